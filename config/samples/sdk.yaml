# A fleet of the example game on Agones' SDK. Each server hosts one match, and is then replaced.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata:
  name: sdk
spec:
  replicas: 2
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP}
      # The SDK's Ready passes this gate.
      readinessGates: [carrier.ocgi.dev/ready]
      # A game that stops calling Health is replaced.
      health: {}
      template:
        spec:
          containers:
            - name: server
              image: squadron-example-game:v1
              env:
                # What the game does after its match: shutdown, ready or exit.
                - {name: GAME_SDK, value: shutdown}
              resources:
                requests: {cpu: 50m, memory: 32Mi}
