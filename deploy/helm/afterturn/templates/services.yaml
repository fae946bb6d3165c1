apiVersion: v1
kind: Service
metadata:
  {{- include "afterturn.metadata" (list $ "gateway") | nindent 2 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "afterturn.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: {{ .Values.tls.secretName | empty | ternary "http" "https" }}}
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
{{- range include "afterturn.services" . | fromYamlArray }}
---
# Headless: a caller learns every pod's address and spreads its calls. A cluster IP would pin it to one pod.
apiVersion: v1
kind: Service
metadata: {{- include "afterturn.metadata" (list $ .) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "afterturn.selector" (list $ .) | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: grpc}
{{- end }}
