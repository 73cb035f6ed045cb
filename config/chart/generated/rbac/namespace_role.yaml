# What the manager may do in its own namespace: hold the leader's lease, and say so.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: squadron-manager-home
rules:
  # RBAC cannot limit a create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [squadron.carrier.ocgi.dev]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
