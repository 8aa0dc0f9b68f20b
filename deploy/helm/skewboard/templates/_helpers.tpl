{{/* Short enough to take a suffix. */}}
{{- define "skewboard.name" -}}
{{- ternary .Release.Name (printf "%s-skewboard" .Release.Name) (contains "skewboard" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "skewboard.selectorLabels" -}}
app.kubernetes.io/name: skewboard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "skewboard.labels" -}}
{{ include "skewboard.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Labels come last, so that a template can add to them. */}}
{{- define "skewboard.metadata" -}}
name: {{ include "skewboard.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "skewboard.labels" . | nindent 2 }}
{{- end }}

{{- define "skewboard.serviceAccount" -}}
{{- if .Values.serviceAccount.create }}
{{- .Values.serviceAccount.name | default (include "skewboard.name" .) }}
{{- else }}
{{- required "serviceAccount.name is required when serviceAccount.create is false." .Values.serviceAccount.name }}
{{- end }}
{{- end }}

{{- define "skewboard.tokenSecret" -}}
{{- .Values.auth.existingSecret | default (include "skewboard.name" .) }}
{{- end }}

{{/* Not empty when the service account is used. Otherwise it gets neither rights nor a token. */}}
{{- define "skewboard.readsThisCluster" -}}
{{- if or (not .Values.kubeconfig.existingSecret) .Values.kubeconfig.includeThisCluster }}true{{ end }}
{{- end }}
