{{- /*
The CRDs and policies. They are templates because Helm never upgrades a crds/ folder, and they outlast
the release because running games need them: deleting a CRD would delete every server.
*/}}
{{- $ours := dict "labels" (include "squadron.labels" . | fromJson) "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{- range $path, $_ := .Files.Glob "generated/{crd,policy}/*.yaml" }}
{{- range regexSplit "(?m)^---.*$" ($.Files.Get $path) -1 }}
{{- with fromYaml . }}
{{- with .Error }}{{ fail (printf "%s: %s" $path .) }}{{ end }}
{{- $_ := mergeOverwrite .metadata (deepCopy $ours) }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
