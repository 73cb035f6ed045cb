---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: squadron-manager
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - pods/resize
  verbs:
  - patch
- apiGroups:
  - ""
  resourceNames:
  - carrier-sdk
  resources:
  - serviceaccounts
  verbs:
  - create
  - list
  - patch
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - localsubjectaccessreviews
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - gameservers
  - gameserversets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - gameservers/finalizers
  - gameservers/status
  - gameserversets/finalizers
  - gameserversets/status
  - squads/finalizers
  - squads/status
  verbs:
  - update
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - squadautoscalers
  - webhookconfigurations
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - squadautoscalers/status
  verbs:
  - patch
  - update
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - squads
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - carrier.ocgi.dev
  resources:
  - squads/scale
  verbs:
  - patch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - policy
  resourceNames:
  - squadron-game-servers
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - list
  - patch
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - carrier-sdk
  resources:
  - clusterroles
  verbs:
  - bind
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - carrier-sdk
  resources:
  - rolebindings
  verbs:
  - create
  - delete
  - list
  - patch
  - watch
