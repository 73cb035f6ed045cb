# A new template reaches as many servers as the threshold says. A completed rollout resets the
# threshold to 0, so set it with each new template, and raise it to go on.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: canary
spec:
  replicas: 4
  strategy:
    type: CanaryUpdate
    canaryUpdate:
      type: createFirst
      threshold: 1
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
