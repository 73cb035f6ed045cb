{{- if gt (int .Values.hostPorts.min) (int .Values.hostPorts.max) }}
{{- fail "hostPorts.min must not be above hostPorts.max" }}
{{- end }}
{{- if and .Values.allocator.tlsSecret .Values.allocator.names }}
{{- fail "allocator.names are for the certificate that the managers make; leave them out with allocator.tlsSecret" }}
{{- end }}
{{- if and .Values.allocator.clientCASecret .Values.allocator.trustClusterCA }}
{{- fail "give allocator.clientCASecret or allocator.trustClusterCA, not both" }}
{{- end }}
{{- $volumes := list }}
{{- $mounts := list }}
{{- range $name, $secret := dict "tls" .Values.allocator.tlsSecret "client-ca" .Values.allocator.clientCASecret }}
{{- if $secret }}
{{- $volumes = append $volumes (dict "name" $name "secret" (dict "secretName" $secret)) }}
{{- $mounts = append $mounts (dict "name" $name "mountPath" (print "/etc/squadron/" $name) "readOnly" true) }}
{{- end }}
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
      {{- with $volumes }}
      volumes: {{ toJson . }}
      {{- end }}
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
            {{- range .Values.allocator.names }}
            - {{ printf "--allocator-names=%s" . | quote }}
            {{- end }}
            {{- if .Values.allocator.tlsSecret }}
            - --allocator-cert-file=/etc/squadron/tls/tls.crt
            - --allocator-key-file=/etc/squadron/tls/tls.key
            {{- end }}
            {{- if .Values.allocator.clientCASecret }}
            - --allocator-client-ca-file=/etc/squadron/client-ca/ca.crt
            {{- else if .Values.allocator.trustClusterCA }}
            - --allocator-client-ca-file=/var/run/secrets/kubernetes.io/serviceaccount/ca.crt
            {{- end }}
          {{- with $mounts }}
          volumeMounts: {{ toJson . }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
            - {name: allocator, containerPort: 8443}
          # The allocator goes on answering until the nodes have heard that this Pod is going.
          lifecycle:
            preStop:
              sleep: {seconds: 2}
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
