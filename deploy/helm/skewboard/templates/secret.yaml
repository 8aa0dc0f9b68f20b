{{- if not (or .Values.auth.existingSecret .Values.auth.proxyHeader) }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "skewboard.name" .) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "skewboard.metadata" . | nindent 2 }}
type: Opaque
data:
  token: {{ dig "data" "token" (randAlphaNum 40 | b64enc) $installed | quote }}
{{- end }}
