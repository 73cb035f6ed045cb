apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: squadron-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "squadron.labels" . }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ include "squadron.managerLabels" . }}
