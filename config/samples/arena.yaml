# A fleet of the example game. It needs hooks.yaml, as do the other samples but sdk.yaml.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: arena
spec:
  replicas: 2
  # A server that is finishing a match is replaced at once, not when the match ends.
  excludeConstraints: true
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
