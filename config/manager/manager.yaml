# This is the chart's Deployment with the default values. test/install keeps the two alike.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: squadron-manager
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: &manager {app.kubernetes.io/name: squadron, app.kubernetes.io/component: manager}
  template:
    metadata:
      labels: *manager
    spec:
      serviceAccountName: squadron-manager
      nodeSelector: {kubernetes.io/os: linux}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: *manager}
          matchLabelKeys: [pod-template-hash]
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector: {matchLabels: *manager}
                matchLabelKeys: [pod-template-hash]
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: localhost/squadron-manager:0.1.0
          imagePullPolicy: IfNotPresent
          args:
            - --min-port=10000
            - --max-port=20000
            - --zap-log-level=info
            - --sidecar-image=localhost/squadron-sidecar:0.1.0
            - --sidecar-pull-policy=IfNotPresent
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
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
