{{- $ours := include "squadron.labels" . }}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
{{- $metrics := dict "app.kubernetes.io/name" "squadron" "app.kubernetes.io/component" "metrics" }}
---
apiVersion: v1
kind: Service
metadata:
  name: squadron-metrics
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (fromJson $ours) $metrics | toJson }}
spec:
  clusterIP: None
  selector: {{ include "squadron.managerLabels" $ }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: squadron
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (fromJson $ours) (.labels | default dict) | toJson }}
spec:
  selector:
    matchLabels: {{ toJson $metrics }}
  endpoints:
    - port: metrics
      {{- with .interval }}
      interval: {{ . }}
      {{- end }}
      # The label "namespace" is the Squad's, and must not give way to the manager's.
      honorLabels: true
{{- end }}
{{- end }}
{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: squadron
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (fromJson $ours) (.labels | default dict) | toJson }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: squadron-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (fromJson $ours) (.labels | default dict) | toJson }}
data:
  squadron.json: {{ $.Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
{{- end }}
