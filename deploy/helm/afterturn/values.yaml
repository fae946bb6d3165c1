# Built from deploy/Dockerfile and pushed to your registry. The tag defaults to the chart's appVersion.
image:
  repository: afterturn
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# A Secret that you create. The chart never holds a secret's value.
secret:
  name: afterturn
  keys:
    databaseUrl: database-url
    adminToken: admin-token
    internalToken: internal-token
    llmApiKey: llm-api-key # May be missing from the Secret.

# An OpenAI-compatible endpoint and the default model. Without them, pipelines use `builtin`.
llm:
  baseUrl: ""
  model: ""

# A Secret with tls.crt, tls.key and ca.crt turns on TLS for REST, for gRPC and between the roles.
tls:
  secretName: ""

# Accept JWTs of this issuer. With `kubernetes`, its keys are fetched with the pod's service account.
oidc:
  issuer: ""
  audience: afterturn
  kubernetes: false
  # With these, each JWT is an end user's: it acts as that principal, limited to the actor in that claim.
  actorClaim: ""
  actorPrincipal: ""

# For every role: further settings as NAME: value, and sources and volumes in Kubernetes' own form.
env: {}
envFrom: []
volumes: []
volumeMounts: []

# How long a stopping pod may finish its requests.
drainSeconds: 20

# Each role also takes env, nodeSelector, tolerations and affinity. With databaseUrlKey, which is a further key of the
# Secret, a service has a database of its own. Workers use that of pipelines.
roles:
  gateway:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 192Mi}
      limits: {memory: 1Gi}
    autoscaling: &autoscaling
      enabled: false
      maxReplicas: 8
      cpuUtilization: 70
  sessions:
    replicas: 2
    resources:
      requests: {cpu: 250m, memory: 192Mi}
      limits: {memory: 1Gi}
    autoscaling: *autoscaling
  memory:
    replicas: 1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
      limits: {memory: 2Gi}
    autoscaling: *autoscaling
  # Searches conversations and builds contexts. With no replicas, the memory pods do that as well.
  recall:
    replicas: 0
    resources:
      requests: {cpu: 500m, memory: 1Gi}
      limits: {memory: 2Gi}
    autoscaling: *autoscaling
  pipelines:
    replicas: 1
    resources:
      requests: {cpu: 100m, memory: 512Mi}
      limits: {memory: 2Gi}
    autoscaling: *autoscaling
  worker:
    replicas: 1
    resources:
      requests: {cpu: 500m, memory: 1Gi}
      limits: {memory: 2Gi}
    autoscaling: *autoscaling

# A Job that migrates the database before an install or upgrade touches any pod.
migration:
  enabled: true
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}

disruptionBudgets:
  enabled: true
  maxUnavailable: 1

service:
  type: ClusterIP
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  annotations: {}

# When enabled, the gateway's API is open to `clients` (empty: everyone), and the other roles only to each other.
networkPolicy:
  enabled: false
  clients: []
  grpcClients: [] # May call the roles behind the gateway directly.
  monitoring: [] # May read /metrics.

podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
