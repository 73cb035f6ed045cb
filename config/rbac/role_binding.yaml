apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: squadron-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: squadron-manager}
subjects:
  - {kind: ServiceAccount, name: squadron-manager, namespace: squadron-system}
