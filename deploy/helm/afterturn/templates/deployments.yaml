{{- $scheme := .Values.tls.secretName | empty | ternary "HTTP" "HTTPS" }}
{{- range $role, $config := include "afterturn.roles" . | fromYaml }}
{{- $checksTokens := has $role (include "afterturn.services" $ | fromYamlArray) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "afterturn.metadata" (list $ $role) | nindent 2 }}
spec:
  {{- if not $config.autoscaling.enabled }}
  replicas: {{ $config.replicas }}
  {{- end }}
  # Gives the other roles time to find a new pod before an old one goes.
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "afterturn.selector" (list $ $role) | nindent 6 }}
  template:
    metadata:
      labels: {{- include "afterturn.labels" (list $ $role) | nindent 8 }}
      annotations:
        {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" "8080" "prometheus.io/scheme" (lower $scheme) }}
        {{- mergeOverwrite $scrape $.Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "afterturn.pod" $ | nindent 6 }}
      automountServiceAccountToken: {{ and $.Values.oidc.kubernetes $checksTokens }}
      terminationGracePeriodSeconds: {{ add $.Values.drainSeconds 15 }}
      {{- with pick $config "nodeSelector" "tolerations" "affinity" }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "afterturn.selector" (list $ $role) | nindent 14 }}
      containers:
        - name: {{ $role }}
          {{- include "afterturn.container" $ | nindent 10 }}
          command: [afterturn, serve, {{ $role }}, --host, 0.0.0.0, --port, "8080", --grpc-port, "50051"]
          ports:
            - {name: http, containerPort: 8080}
            {{- if ne $role "worker" }}
            - {name: grpc, containerPort: 50051}
            {{- end }}
          env:
            {{- if ne $role "gateway" }}
            {{- $ownDatabase := dig (eq $role "worker" | ternary "pipelines" $role) "databaseUrlKey" "" $.Values.roles }}
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_DATABASE_URL" ($ownDatabase | default "databaseUrl")) | nindent 12 }}
            {{- if $ownDatabase }}
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_ACCESS_DATABASE_URL" "databaseUrl") | nindent 12 }}
            {{- end }}
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_INTERNAL_TOKEN" "internalToken") | nindent 12 }}
            {{- end }}
            {{- if eq $role "sessions" }}
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_ADMIN_TOKEN" "adminToken") | nindent 12 }}
            {{- end }}
            {{- if has $role (list "pipelines" "worker") }}
            {{- include "afterturn.secretVariable" (list $ "AFTERTURN_LLM_API_KEY" "llmApiKey") | nindent 12 }}
            {{- end }}
            {{- $settings := include "afterturn.server.settings" (list $ $role) | fromYaml }}
            {{- include "afterturn.variables" (mergeOverwrite $settings $.Values.env ($config.env | default dict)) | indent 12 }}
          startupProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            # A gateway's /readyz needs every service. Probing it would let an outage of one take down the others.
            httpGet: {path: {{ eq $role "gateway" | ternary "/healthz" "/readyz" }}, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Keeps serving until the pod's removal has reached DNS and the proxies.
            preStop:
              sleep: {seconds: 5}
          resources: {{- toYaml $config.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $.Values.tls.secretName }}
            - {name: tls, mountPath: /etc/afterturn/tls, readOnly: true}
            {{- end }}
            {{- with $.Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- with $.Values.tls.secretName }}
        - name: tls
          secret: {secretName: {{ . }}, defaultMode: 288} # 0440
        {{- end }}
        {{- with $.Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
