{{- /*
A watched namespace that is being deleted loses the manager's Role at once. The manager could then take its
finalizer off no Squad or set there, and the namespace would never go. These refuse the Role's deletion for
as long as the namespace has one: a policy is evaluated once for each parameter, and with none not at all.
*/}}
{{- if .Values.watchNamespaces }}
{{- range $kind := list "Squad" "GameServerSet" }}
{{- $name := printf "squadron-keep-role-for-%ss" (lower $kind) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{ include "squadron.labels" $ }}
spec:
  # Without the CRDs there is nothing to wait for.
  failurePolicy: Ignore
  paramKind: {apiVersion: carrier.ocgi.dev/v1alpha1, kind: {{ $kind }}}
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson $.Values.watchNamespaces }}}
    objectSelector:
      matchLabels: {app.kubernetes.io/name: squadron}
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [roles, rolebindings]
  validations:
    - expression: oldObject.metadata.name != 'squadron-manager' || !has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: the manager needs its rights until the last {{ $kind }} of the namespace has gone
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{ include "squadron.labels" $ }}
spec:
  policyName: {{ $name }}
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- end }}
{{- end }}
