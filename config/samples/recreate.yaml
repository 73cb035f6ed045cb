# No server of a new template starts until every old one has finished its match and gone.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: recreate
spec:
  replicas: 2
  strategy:
    type: Recreate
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
