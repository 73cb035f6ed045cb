# A new template reaches one server and waits for a new value of the annotation
# carrier.ocgi.dev/promote. It then reaches half, stays there for two seconds, and takes the rest.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: canary-steps
spec:
  replicas: 4
  strategy:
    type: CanaryUpdate
    canaryUpdate:
      steps:
        - threshold: 1
        - threshold: 50%
          pauseSeconds: 2
  template:
    metadata:
      annotations:
        carrier.ocgi.dev/webhook-config-name: example-game
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP}
        - {name: hooks, portPolicy: Dynamic, containerPort: 8080, protocol: TCP}
      readinessGates: [example-game/ready]
      deletableGates: [example-game/empty]
      template:
        spec:
          hostNetwork: true
          containers:
            - name: server
              image: squadron-example-game:v1
              resources:
                requests: {cpu: 50m, memory: 32Mi}
