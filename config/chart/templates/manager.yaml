{{- if gt (int .Values.hostPorts.min) (int .Values.hostPorts.max) }}
{{- fail "hostPorts.min must not be above hostPorts.max" }}
{{- end }}
{{- $manager := include "squadron.managerLabels" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: squadron-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "squadron.labels" . }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{ $manager }}
  template:
    metadata:
      labels: {{ merge (fromJson $manager) (.Values.podLabels | default dict) | toJson }}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: squadron-manager
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {{ $manager }}}
          matchLabelKeys: [pod-template-hash]
      {{- /* Not a second spread constraint: nodes that have no zone would then be left out of the first. */}}
      {{- if not .Values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector: {matchLabels: {{ $manager }}}
                matchLabelKeys: [pod-template-hash]
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: {{ include "squadron.image" (list . "manager") | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --min-port={{ .Values.hostPorts.min }}
            - --max-port={{ .Values.hostPorts.max }}
            - --zap-log-level={{ .Values.logLevel }}
            - --sidecar-image={{ .Values.image.sidecar | default (include "squadron.image" (list . "sidecar")) }}
            - --sidecar-pull-policy={{ .Values.image.pullPolicy }}
            {{- range .Values.imagePullSecrets }}
            - --sidecar-pull-secrets={{ .name }}
            {{- end }}
            {{- with .Values.watchNamespaces }}
            - --watch-namespaces={{ join "," . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          {{- with .Values.resources }}
          resources: {{ toJson . }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
