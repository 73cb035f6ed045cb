# The values are those that the tests of Agones' clients expect.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: GameServer
metadata:
  labels: {islocal: "true"}
  annotations: {annotation: "true"}
spec:
  ports: [{name: default, containerPort: 7777}]
  health: {periodSeconds: 3, failureThreshold: 5, initialDelaySeconds: 10}
  counters:
    rooms: {count: 1, capacity: 10}
  lists:
    players: {capacity: 100, values: [test0, test1, test2]}
status:
  state: Ready
