# Bind this in a namespace to let a matchmaker allocate servers there. Only the allocator knows the
# verb, so the role grants nothing on the API server.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: squadron-matchmaker
rules:
  - apiGroups: [carrier.ocgi.dev]
    resources: [gameservers]
    verbs: [allocate]
