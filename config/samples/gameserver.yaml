# One server on its own. Nothing replaces it when it ends.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: GameServer
metadata:
  name: solo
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
