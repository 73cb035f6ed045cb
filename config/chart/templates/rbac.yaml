apiVersion: v1
kind: ServiceAccount
metadata:
  name: squadron-manager
  namespace: {{ .Release.Namespace | quote }}
  labels: {{ include "squadron.labels" . }}

{{- range list "namespace_role" "allocator_role" }}
  {{- $home := $.Files.Get (printf "generated/rbac/%s.yaml" .) | fromYaml }}
  {{- include "squadron.grant" (dict "root" $ "name" $home.metadata.name "namespace" $.Release.Namespace "rules" $home.rules) }}
{{- end }}

{{- $role := .Files.Get "generated/rbac/role.yaml" | fromYaml }}
{{- $everywhere := $role.rules }}
{{- if .Values.watchNamespaces }}
  {{- /* Only resources that have no namespace stay in the ClusterRole. One generated rule may hold both sorts. */}}
  {{- $unscoped := list "nodes" "namespaces" "tokenreviews" "subjectaccessreviews" }}
  {{- $everywhere = list }}
  {{- $watched := list }}
  {{- range $rule := $role.rules }}
    {{- range $rule.resources }}
      {{- $single := set (deepCopy $rule) "resources" (list .) }}
      {{- if has . $unscoped }}
        {{- $everywhere = append $everywhere $single }}
      {{- else }}
        {{- $watched = append $watched $single }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- range .Values.watchNamespaces }}
    {{- include "squadron.grant" (dict "root" $ "name" $role.metadata.name "namespace" . "rules" $watched) }}
  {{- end }}
{{- end }}
{{- include "squadron.grant" (dict "root" . "name" $role.metadata.name "namespace" "" "rules" $everywhere) }}
