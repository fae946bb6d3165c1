{{- if .Values.migration.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "afterturn.metadata" (list $ "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: {{- include "afterturn.labels" (list $ "migrate") | nindent 8 }}
    spec:
      {{- include "afterturn.pod" $ | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        {{- $databases := list "databaseUrl" }}
        {{- range include "afterturn.roles" . | fromYaml }}
        {{- $databases = append $databases .databaseUrlKey | compact | uniq }}
        {{- end }}
        {{- range $number, $key := $databases }}
        - name: migrate{{ if $number }}-{{ $number }}{{ end }}
          {{- include "afterturn.container" $ | nindent 10 }}
          command: [afterturn, migrate]
          env:
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_DATABASE_URL" $key) | nindent 12 }}
            {{- include "afterturn.variables" $.Values.env | indent 12 }}
          resources: {{- toYaml $.Values.migration.resources | nindent 12 }}
          volumeMounts: {{- append $.Values.volumeMounts (dict "name" "tmp" "mountPath" "/tmp") | toYaml | nindent 12 }}
        {{- end }}
      volumes: {{- append .Values.volumes (dict "name" "tmp" "emptyDir" dict) | toYaml | nindent 8 }}
{{- end }}
