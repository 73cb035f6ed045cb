apiVersion: v1
kind: Service
metadata:
  name: squadron-allocator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "squadron.labels" . }}
  {{- with .Values.allocator.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.allocator.service.type }}
  {{- if eq .Values.allocator.service.type "LoadBalancer" }}
  # The allocator limits new credentials by the caller's address, which this preserves.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{ include "squadron.managerLabels" . }}
  ports:
    - {name: https, port: 443, targetPort: allocator}
---
{{- $role := .Files.Get "generated/rbac/matchmaker_role.yaml" | fromYaml }}
{{- $_ := set $role.metadata "labels" (include "squadron.labels" . | fromJson) }}
{{ toYaml $role }}
