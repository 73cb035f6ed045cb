image:
  # Where you pushed the images. "localhost" suits images that were loaded straight onto the nodes.
  registry: localhost
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # The sidecar's whole image name, if the nodes of your games pull it from elsewhere.
  sidecar: ""

# As in [{name: my-registry}]. The manager is pulled with those in the release's namespace, and the sidecar
# with those of the same names in each game's namespace, which you create.
imagePullSecrets: []

# The namespaces in which games run. They must exist. Empty means all.
watchNamespaces: []

# The host ports for portPolicy Dynamic. Open them to players in the nodes' firewall.
hostPorts:
  min: 10000
  max: 20000

allocator:
  service:
    # LoadBalancer or NodePort opens the allocator to matchmakers outside the cluster.
    type: ClusterIP
    annotations: {}
  # Host names and addresses to add to the certificate that the managers make.
  names: []
  # A kubernetes.io/tls Secret with your own certificate, in the release's namespace.
  tlsSecret: ""
  # A Secret whose ca.crt holds the CAs of matchmakers' client certificates. Without it, only tokens are accepted.
  clientCASecret: ""
  # Instead, accept client certificates that the cluster's own CA has signed, as kubeadm's and kind's kubeconfigs have.
  trustClusterCA: false

# docs/operations.md describes these. The first two need the Prometheus Operator.
monitoring:
  serviceMonitor:
    enabled: false
    # Those by which your Prometheus selects ServiceMonitors, as in {release: kube-prometheus-stack}.
    labels: {}
    interval: 30s
  alerts:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"

# debug, info or error.
logLevel: info

# The rest is for the manager's Pods. One of them leads, and the others stand by.
replicas: 2
# These cover 5,000 servers: see docs/performance.md. There is no memory limit, since the cache grows with the fleet.
resources:
  requests: {cpu: 100m, memory: 128Mi}
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
# The default prefers different zones.
affinity: {}
priorityClassName: ""
podLabels: {}
podAnnotations: {}
