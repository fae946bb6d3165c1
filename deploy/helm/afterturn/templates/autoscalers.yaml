{{- range $role, $config := include "afterturn.roles" . | fromYaml }}
{{- if $config.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "afterturn.metadata" (list $ $role) | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "afterturn.name" $ }}-{{ $role }}
  minReplicas: {{ $config.replicas }}
  maxReplicas: {{ $config.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $config.autoscaling.cpuUtilization }}}
{{- end }}
{{- end }}
