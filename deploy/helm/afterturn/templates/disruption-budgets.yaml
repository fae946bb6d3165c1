{{- if .Values.disruptionBudgets.enabled }}
{{- range $role, $_ := include "afterturn.roles" . | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "afterturn.metadata" (list $ $role) | nindent 2 }}
spec:
  maxUnavailable: {{ $.Values.disruptionBudgets.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "afterturn.selector" (list $ $role) | nindent 6 }}
{{- end }}
{{- end }}
