{{/* Leaves room for the longest role within a DNS label. */}}
{{- define "afterturn.name" -}}
{{- $name := contains "afterturn" .Release.Name | ternary .Release.Name (printf "%s-afterturn" .Release.Name) -}}
{{- $name | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{/* The roles that get pods of their own, as YAML. Values that an upgrade carries over may lack `recall`. */}}
{{- define "afterturn.roles" -}}
{{- $apart := dig "recall" "replicas" 0 .Values.roles | int -}}
{{- gt $apart 0 | ternary .Values.roles (omit .Values.roles "recall") | toYaml -}}
{{- end -}}

{{/* Those of them that serve calls from the others, as a YAML list. */}}
{{- define "afterturn.services" -}}
{{- without (include "afterturn.roles" . | fromYaml | keys | sortAlpha) "gateway" "worker" | toYaml -}}
{{- end -}}

{{/* These three take (list $ ROLE). */}}
{{- define "afterturn.selector" -}}
app.kubernetes.io/name: afterturn
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "afterturn.labels" -}}
{{ include "afterturn.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "afterturn.metadata" -}}
name: {{ include "afterturn.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace }}
labels: {{- include "afterturn.labels" . | nindent 2 }}
{{- end -}}

{{/* Takes (list $ VARIABLE KEY). KEY names one of `secret.keys`, or is itself a key of the Secret. */}}
{{- define "afterturn.secretVariable" -}}
{{- $secret := (first .).Values.secret -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef:
      name: {{ $secret.name }}
      key: {{ get $secret.keys (last .) | default (last .) }}
      optional: {{ eq (last .) "llmApiKey" }}
{{- end -}}

{{/* Takes a map. Helm reads every number as a float, and toJson keeps large ones whole. */}}
{{- define "afterturn.variables" -}}
{{- range $name, $value := . }}
- name: {{ $name }}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end -}}

{{- define "afterturn.pod" -}}
enableServiceLinks: false
securityContext: {{- toYaml .Values.podSecurityContext | nindent 2 }}
imagePullSecrets: {{- toYaml .Values.imagePullSecrets | nindent 2 }}
{{- end -}}

{{- define "afterturn.container" -}}
image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext: {{- toYaml .Values.securityContext | nindent 2 }}
envFrom: {{- toYaml .Values.envFrom | nindent 2 }}
{{- end -}}

{{/* Takes (list $ ROLE). The role's settings that are not secret, as YAML. */}}
{{- define "afterturn.server.settings" -}}
{{- $root := first . -}}
{{- $values := $root.Values -}}
AFTERTURN_AUTO_MIGRATE: {{ not $values.migration.enabled }}
AFTERTURN_DRAIN_SECONDS: {{ $values.drainSeconds }}
{{- range include "afterturn.services" $root | fromYamlArray }}
AFTERTURN_{{ upper . }}_ADDRESS: dns:///{{ include "afterturn.name" $root }}-{{ . }}.{{ $root.Release.Namespace }}.svc:50051
{{- end }}
{{- if has (last .) (list "pipelines" "worker") }}
AFTERTURN_LLM_BASE_URL: {{ $values.llm.baseUrl | quote }}
AFTERTURN_LLM_MODEL: {{ $values.llm.model | quote }}
{{- end }}
{{- if $values.tls.secretName }}
AFTERTURN_TLS_CERT_FILE: /etc/afterturn/tls/tls.crt
AFTERTURN_TLS_KEY_FILE: /etc/afterturn/tls/tls.key
AFTERTURN_TLS_CA_FILE: /etc/afterturn/tls/ca.crt
{{- end }}
{{- if $values.oidc.actorClaim }}
{{- /* The gateway too, which tells MCP clients where to sign in. */}}
AFTERTURN_OIDC_ACTOR_CLAIM: {{ $values.oidc.actorClaim | quote }}
AFTERTURN_OIDC_ACTOR_PRINCIPAL: {{ required "oidc.actorClaim needs oidc.actorPrincipal" $values.oidc.actorPrincipal | quote }}
{{- if eq (last .) "gateway" }}
AFTERTURN_OIDC_ISSUER: {{ required "oidc.actorClaim needs oidc.issuer" $values.oidc.issuer | quote }}
{{- end }}
{{- end }}
{{- if and $values.oidc.issuer (has (last .) (include "afterturn.services" $root | fromYamlArray)) }}
AFTERTURN_OIDC_ISSUER: {{ $values.oidc.issuer | quote }}
AFTERTURN_OIDC_AUDIENCE: {{ $values.oidc.audience | quote }}
{{- if $values.oidc.kubernetes }}
AFTERTURN_OIDC_CA_FILE: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
AFTERTURN_OIDC_TOKEN_FILE: /var/run/secrets/kubernetes.io/serviceaccount/token
{{- end }}
{{- end }}
{{- end -}}
