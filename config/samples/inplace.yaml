# A new image, CPU or memory reaches each running Pod once it is empty. Addresses and ports stay.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: inplace
spec:
  replicas: 2
  strategy:
    type: InplaceUpdate
    inplaceUpdate:
      steps:
        - threshold: 100%
          pauseSeconds: 0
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
