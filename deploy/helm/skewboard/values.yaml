image:
  # Required. No image is published: build the Dockerfile and push it to a registry of yours.
  repository: ""
  # The chart's appVersion unless given.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The name of this cluster on the page, in exports, in waivers and in the metrics' cluster label.
clusterName: in-cluster

rbac:
  create: true
  # inventory: nodes, and the pods of kube-system.
  # readiness: also what a verdict needs, which includes listing the pods of every namespace.
  tier: readiness

# In the readiness tier, how often each cluster's next upgrade is judged for the metrics. "" turns that off.
refreshVerdicts: 1h

# Keeps history on a volume. Without one, nothing is recorded.
history:
  enabled: false
  days: 400
  size: 1Gi
  # The cluster's default unless given. It must be block storage: SQLite is not safe on NFS.
  storageClassName: ""
  # A PersistentVolumeClaim of yours, in place of the chart's.
  existingClaim: ""
  # The group that is given the volume. Set it to null where the platform assigns one, as OpenShift does.
  fsGroup: 1000

serviceAccount:
  create: true
  # Named after the release unless given.
  name: ""
  annotations: {}

auth:
  # A Secret of yours whose key "token" has at least 16 characters. Without one, the chart generates a token
  # and keeps it across upgrades. Tools that only render the chart, such as Argo CD, cannot keep it.
  existingSecret: ""
  # In place of the token, trust this header from an authenticating proxy, such as X-Forwarded-User.
  # Needs networkPolicy.enabled.
  proxyHeader: ""

# More clusters: every context of a kubeconfig that you keep in a Secret.
kubeconfig:
  existingSecret: ""
  key: config
  # Also show this cluster, read with the service account.
  includeThisCluster: true

# The settings file: poolLabels, skip and waivers.
settings: {}

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  # A TLS Secret for the host. Leave it empty only where TLS ends in front of the Ingress.
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: false
  # The NetworkPolicy peers that may connect. With none, only kubectl port-forward reaches the pod.
  from: []
  # NetworkPolicy egress rules. With none, egress is not restricted.
  egress: []

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 60s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
  # Names of alerts to leave out.
  disabledAlerts: []

# Enough for 5,000 nodes and one large import at a time.
resources:
  requests:
    cpu: 50m
    memory: 320Mi
  limits:
    memory: 1Gi

podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}

# Further flags of skewboard serve, such as --policy=upstream.
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
