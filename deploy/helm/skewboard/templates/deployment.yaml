{{- if and .Values.auth.proxyHeader (not .Values.networkPolicy.enabled) }}
{{- fail "auth.proxyHeader needs networkPolicy.enabled, with the proxy in networkPolicy.from: whoever reaches the pod can send that header." }}
{{- end }}
{{- if and .Values.auth.proxyHeader (or .Values.auth.existingSecret .Values.serviceMonitor.enabled) }}
{{- fail "auth.proxyHeader takes the place of the token, which auth.existingSecret and serviceMonitor.enabled are for. Scrape through the proxy." }}
{{- end }}
{{- $repository := required "image.repository is required. No image is published: build the Dockerfile and push it to a registry of yours." .Values.image.repository }}
{{- $history := .Values.history | default dict }}
{{- $podSecurityContext := .Values.podSecurityContext }}
{{- if and $history.enabled $history.fsGroup }}
{{- /* Otherwise every mount would make the database readable by that group again. */}}
{{- $podSecurityContext = merge (dict) $podSecurityContext (dict "fsGroup" $history.fsGroup "fsGroupChangePolicy" "OnRootMismatch") }}
{{- end }}
{{- $kubeconfig := .Values.kubeconfig -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "skewboard.metadata" . | nindent 2 }}
spec:
  # Imports are held in one process's memory, and history has one writer.
  replicas: 1
  strategy:
    {{- if $history.enabled }}
    # The old pod must have closed the database and let go of the volume before the new one starts.
    type: Recreate
    {{- else }}
    # These are the defaults. Server-side apply can change to Recreate later only if it has set them itself.
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    {{- end }}
  selector:
    matchLabels:
      {{- include "skewboard.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "skewboard.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        # Settings are read at the start, so a change has to replace the pod.
        checksum/settings: {{ toJson .Values.settings | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "skewboard.serviceAccount" . }}
      automountServiceAccountToken: {{ not (empty (include "skewboard.readsThisCluster" .)) }}
      enableServiceLinks: false
      securityContext:
        {{- toYaml $podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: skewboard
          image: {{ printf "%s:%s" $repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --host=0.0.0.0
            - --port=3000
            - --config=/etc/skewboard/config/skewboard.yaml
            {{- if $kubeconfig.existingSecret }}
            - --all-contexts
            {{- end }}
            {{- if and (eq .Values.rbac.tier "readiness") .Values.refreshVerdicts }}
            - --refresh-verdicts={{ .Values.refreshVerdicts }}
            {{- end }}
            {{- if $history.enabled }}
            - --history-days={{ int $history.days }}
            {{- else }}
            - --no-history
            {{- end }}
            {{- with .Values.auth.proxyHeader }}
            - --auth-proxy-header={{ . }}
            {{- end }}
            {{- with .Values.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          env:
            {{- if not .Values.auth.proxyHeader }}
            - name: SKEWBOARD_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "skewboard.tokenSecret" . }}
                  key: token
            {{- end }}
            - name: SKEWBOARD_CLUSTER_NAME
              value: {{ .Values.clusterName | quote }}
            {{- if $kubeconfig.existingSecret }}
            - name: KUBECONFIG
              value: {{ if $kubeconfig.includeThisCluster }}/etc/skewboard/config/this-cluster.kubeconfig:{{ end }}/etc/skewboard/clusters/{{ $kubeconfig.key }}
            {{- end }}
            {{- if $history.enabled }}
            - name: SKEWBOARD_DATA_DIR
              value: /var/lib/skewboard
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: 3000
          # /healthz depends on no cluster, so the page stays up to say that one is down.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - name: config
              mountPath: /etc/skewboard/config
              readOnly: true
            {{- if $kubeconfig.existingSecret }}
            - name: clusters
              mountPath: /etc/skewboard/clusters
              readOnly: true
            {{- end }}
            {{- if $history.enabled }}
            - name: history
              mountPath: /var/lib/skewboard
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "skewboard.name" . }}
        {{- with $kubeconfig.existingSecret }}
        - name: clusters
          secret:
            secretName: {{ . }}
        {{- end }}
        {{- if $history.enabled }}
        - name: history
          persistentVolumeClaim:
            claimName: {{ $history.existingClaim | default (include "skewboard.name" .) | quote }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
