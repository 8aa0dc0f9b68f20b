{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "skewboard.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # Makes the job "skewboard", which the alert rules count on.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "skewboard.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ .Values.serviceMonitor.interval }}
      # The cluster label names the cluster that was read, which need not be this one.
      honorLabels: true
      authorization:
        credentials:
          name: {{ include "skewboard.tokenSecret" . }}
          key: token
{{- end }}
