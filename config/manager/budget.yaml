apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: squadron-manager
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: squadron, app.kubernetes.io/component: manager}
