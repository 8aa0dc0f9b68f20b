apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "skewboard.metadata" . | nindent 2 }}
data:
  skewboard.yaml: |
    {{- merge (dict) .Values.settings (dict "version" 1) | toYaml | nindent 4 }}
  {{- if and .Values.kubeconfig.existingSecret .Values.kubeconfig.includeThisCluster }}
  # Given a kubeconfig, Skewboard uses the service account only through a context.
  this-cluster.kubeconfig: |
    apiVersion: v1
    kind: Config
    contexts:
      - name: {{ .Values.clusterName | quote }}
        context: {cluster: skewboard-this-cluster, user: skewboard-service-account}
    clusters:
      - name: skewboard-this-cluster
        cluster:
          server: https://kubernetes.default.svc
          certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
    users:
      - name: skewboard-service-account
        user:
          tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
  {{- end }}
