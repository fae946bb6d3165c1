{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- range $role, $_ := include "afterturn.roles" . | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "afterturn.metadata" (list $ $role) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "afterturn.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- if eq $role "gateway" }}
    - ports: [{port: http}, {port: grpc}]
      from: {{- toYaml $policy.clients | nindent 8 }}
    {{- else if ne $role "worker" }}
    - ports: [{port: grpc}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: afterturn
              app.kubernetes.io/instance: {{ $.Release.Name | quote }}
        {{- with $policy.grpcClients }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    {{- end }}
    {{- with $policy.monitoring }}
    - ports: [{port: http}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}
{{- end }}
