{{/* The labels of every object, as one line of JSON. The manual's full removal selects by the name. */}}
{{- define "squadron.labels" -}}
{{ dict "app.kubernetes.io/name" "squadron" "app.kubernetes.io/instance" .Release.Name "app.kubernetes.io/version" .Chart.AppVersion | toJson }}
{{- end }}

{{/* The labels that select the manager's Pods. */}}
{{- define "squadron.managerLabels" -}}
{{ dict "app.kubernetes.io/name" "squadron" "app.kubernetes.io/component" "manager" | toJson }}
{{- end }}

{{/* The image of a command: include "squadron.image" (list $ "manager") */}}
{{- define "squadron.image" -}}
{{- $root := first . -}}
{{ $root.Values.image.registry }}/squadron-{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{/*
A role and its binding to the manager, cluster-wide if the namespace is empty:
include "squadron.grant" (dict "root" $ "name" NAME "namespace" NAMESPACE "rules" RULES)
*/}}
{{- define "squadron.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $metadata := dict "name" .name "labels" (include "squadron.labels" .root | fromJson) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ .name }}}
subjects:
  - {kind: ServiceAccount, name: squadron-manager, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}
