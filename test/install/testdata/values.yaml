image: {registry: "games.example:5000/studio", tag: "1.10", pullPolicy: Always}
imagePullSecrets: [{name: pull}]
# Unquoted, YAML would take these for a number and a flag.
watchNamespaces: ["123", "no"]
hostPorts: {min: 7000, max: 8000}
logLevel: debug
replicas: 3
resources: {limits: {memory: 1Gi}}
nodeSelector: {pool: system}
tolerations: [{key: system, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: spot, operator: DoesNotExist}]}]
priorityClassName: high
podLabels: {team: online, app.kubernetes.io/component: ignored}
podAnnotations: {note: "a: b\n{{ c }}"}
