# A fleet with two servers to spare, and at least six on Friday evenings. The Squad gives no replicas.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: autoscaled
spec:
  template:
    metadata:
      annotations:
        carrier.ocgi.dev/webhook-config-name: example-game
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP}
        - {name: hooks, portPolicy: Dynamic, containerPort: 8080, protocol: TCP}
      readinessGates: [example-game/ready]
      template:
        spec:
          hostNetwork: true
          containers:
            - name: server
              image: squadron-example-game:v1
              resources:
                requests: {cpu: 50m, memory: 32Mi}
---
apiVersion: carrier.ocgi.dev/v1alpha1
kind: SquadAutoscaler
metadata:
  name: autoscaled
spec:
  squadName: autoscaled
  maxReplicas: 10
  policies:
    - name: warm
      buffer: {size: 2}
    - name: friday-evening
      replicas: 6
      schedule: {cron: "45 17 * * FRI", durationSeconds: 21600, timeZone: Europe/Berlin}
