# The shape of "kubectl get fleets,gameservers,fleetautoscalers -o yaml", with what Agones fills in.
apiVersion: v1
kind: List
metadata: {resourceVersion: ""}
items:
  - apiVersion: agones.dev/v1
    kind: Fleet
    metadata:
      name: harbor
      namespace: games
      uid: 0b0e7d5c-0000-4000-8000-000000000001
      resourceVersion: "812"
      generation: 3
      creationTimestamp: "2026-05-01T10:00:00Z"
      labels: {team: blue}
      annotations:
        agones.dev/sdk-version: 1.57.0
        kubectl.kubernetes.io/last-applied-configuration: |
          {"kind":"Fleet"}
    spec:
      replicas: 7
      scheduling: Packed
      strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 25%}}
      template:
        metadata: {creationTimestamp: null}
        spec:
          container: game
          health: {}
          sdkServer: {}
          eviction: {safe: OnUpgrade}
          players: {initialCapacity: 8}
          ports:
            - {name: game, containerPort: 7654, protocol: TCPUDP}
            - {name: admin, portPolicy: Static, containerPort: 80, hostPort: 8080, protocol: TCP, container: proxy}
          template:
            metadata: {creationTimestamp: null}
            spec:
              containers:
                - {name: proxy, image: "proxy:1", resources: {}}
                - {name: game, image: "harbor:4", resources: {}}
              volumes: [{name: scratch, emptyDir: {}}]
    status: {replicas: 7, readyReplicas: 5, allocatedReplicas: 2, reservedReplicas: 0}
  - apiVersion: agones.dev/v1
    kind: GameServer
    metadata:
      name: harbor-x7k2p-9qv4d
      namespace: games
      ownerReferences: [{apiVersion: agones.dev/v1, kind: GameServerSet, name: harbor-x7k2p, uid: u, controller: true}]
    spec: {}
  - apiVersion: agones.dev/v1
    kind: GameServer
    metadata:
      name: lobby-4f9zt
      generateName: lobby-
      namespace: games
      finalizers: [agones.dev/controller]
      annotations: {agones.dev/ready-container-id: "containerd://1f"}
    spec:
      container: lobby
      scheduling: Packed
      health: {initialDelaySeconds: 5, periodSeconds: 5, failureThreshold: 3}
      sdkServer: {grpcPort: 9357, httpPort: 9358, logLevel: Info}
      eviction: {safe: Never}
      ports:
        - {name: chat-tcp, range: default, portPolicy: Dynamic, container: lobby, containerPort: 7000, hostPort: 7311, protocol: TCP}
        - {name: query, range: default, portPolicy: Passthrough, container: lobby, containerPort: 7402, hostPort: 7402, protocol: UDP}
        - {name: chat-udp, range: default, portPolicy: Dynamic, container: lobby, containerPort: 7000, hostPort: 7311, protocol: UDP}
      template: {spec: {containers: [{name: lobby, image: "lobby:2"}]}}
    status: {state: Ready, address: 203.0.113.9, immutableReplicas: 1}
  - apiVersion: autoscaling.agones.dev/v1
    kind: FleetAutoscaler
    metadata: {name: harbor, namespace: games}
    spec:
      fleetName: harbor
      sync: {type: FixedInterval, fixedInterval: {seconds: 10}}
      policy:
        type: Schedule
        schedule:
          between: {start: null, end: null}
          activePeriod: {startCron: "@daily", duration: 1h30m, timezone: ""}
          policy: {type: Buffer, buffer: {bufferSize: 20%, minReplicas: 10, maxReplicas: 40}}
    status: {ableToScale: true, currentReplicas: 7}
