# What the allocator may do in the manager's own namespace: keep its certificate, and the records of
# idempotency keys.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: squadron-allocator
rules:
  # RBAC cannot limit a create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [squadron-allocator-tls]
    verbs: [get, update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update, delete]
