# Every value of the chart. What starts with "marked-" must show in the rendered objects.
image: { repository: marked-repository, tag: marked-tag, pullPolicy: Always }
imagePullSecrets: [{ name: marked-pull-secret }]
clusterName: marked-cluster
rbac: { create: true, tier: readiness }
serviceAccount: { create: true, name: marked-account, annotations: { a: marked-account-annotation } }
auth: { existingSecret: marked-token-secret, proxyHeader: "" }
kubeconfig: { existingSecret: marked-kubeconfig-secret, key: marked-kubeconfig-key, includeThisCluster: true }
settings: { poolLabels: [marked-pool-label] }
service: { type: NodePort, port: 8080, annotations: { a: marked-service-annotation } }
ingress:
  enabled: true
  className: marked-ingress-class
  host: marked-host.example
  tlsSecret: marked-tls-secret
  annotations: { a: marked-ingress-annotation }
networkPolicy:
  enabled: true
  from: [{ podSelector: { matchLabels: { a: marked-peer } } }]
  egress: [{ to: [{ podSelector: { matchLabels: { a: marked-egress } } }] }]
serviceMonitor: { enabled: true, interval: 30s, labels: { a: marked-monitor-label } }
prometheusRule: { enabled: true, labels: { a: marked-rule-label }, disabledAlerts: [] }
resources: { limits: { example.com/marked-resource: 1 } }
podSecurityContext: { seLinuxOptions: { user: marked-pod-security } }
securityContext: { seLinuxOptions: { user: marked-container-security } }
podAnnotations: { a: marked-pod-annotation }
podLabels: { a: marked-pod-label }
priorityClassName: marked-priority
nodeSelector: { a: marked-node-selector }
tolerations: [{ key: marked-toleration, operator: Exists }]
affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: marked-affinity }] } }
extraArgs: [--skip=marked-argument]
extraEnv: [{ name: EXTRA, value: marked-variable }]
extraVolumes: [{ name: extra, configMap: { name: marked-volume } }]
extraVolumeMounts: [{ name: extra, mountPath: /marked-mount }]
refreshVerdicts: 30m
history: { enabled: true, days: 90, size: 2Gi, storageClassName: marked-storage-class, fsGroup: 2000 }
