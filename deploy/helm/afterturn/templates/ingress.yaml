{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is required" .Values.ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "afterturn.metadata" (list $ "gateway") | nindent 2 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - {hosts: [{{ quote $host }}], secretName: {{ . }}}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- /* Not /metrics, which needs no token. */}}
          {{- $discovery := list "/.well-known/databricks-config" "/.well-known/oauth-protected-resource" "/openapi.json" }}
          {{- range concat (list "/api" "/console" "/mcp" "/oidc") $discovery }}
          - path: {{ . }}
            pathType: {{ contains "." . | ternary "ImplementationSpecific" "Prefix" }}
            backend:
              service:
                name: {{ include "afterturn.name" $ }}-gateway
                port: {name: http}
          {{- end }}
{{- end }}
