# What the sidecar may do. The manager binds this role to the account carrier-sdk in each namespace that
# has servers, and sidecar_policy.yaml narrows its writes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: carrier-sdk
rules:
  - apiGroups: [carrier.ocgi.dev]
    resources: [gameservers]
    verbs: [get, list, watch, patch]
  - apiGroups: [carrier.ocgi.dev]
    resources: [gameservers/status]
    verbs: [patch, update]
  - apiGroups: [carrier.ocgi.dev]
    resources: [webhookconfigurations]
    verbs: [list, watch]
