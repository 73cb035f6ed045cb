apiVersion: v1
kind: Namespace
metadata:
  name: squadron-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
