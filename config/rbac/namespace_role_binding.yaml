apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: squadron-manager-home
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: squadron-manager-home}
subjects:
  - {kind: ServiceAccount, name: squadron-manager, namespace: squadron-system}
