{{- if and .Values.rbac.create (include "skewboard.readsThisCluster" .) }}
{{- /* These objects live outside the release's namespace, so their name includes it. */}}
{{- $name := printf "skewboard:%s:%s" .Release.Namespace .Release.Name }}
{{- range $kind, $rules := get (.Files.Get "files/roles.yaml" | fromYaml) .Values.rbac.tier }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- if eq $kind "Role" }}
  namespace: kube-system
  {{- end }}
  labels:
    {{- include "skewboard.labels" $ | nindent 4 }}
rules:
  {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name }}
  {{- if eq $kind "Role" }}
  namespace: kube-system
  {{- end }}
  labels:
    {{- include "skewboard.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "skewboard.serviceAccount" $ }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}
