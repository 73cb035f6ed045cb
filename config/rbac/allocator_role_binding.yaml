apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: squadron-allocator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: squadron-allocator}
subjects:
  - {kind: ServiceAccount, name: squadron-manager, namespace: squadron-system}
