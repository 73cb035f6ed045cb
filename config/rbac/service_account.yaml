apiVersion: v1
kind: ServiceAccount
metadata:
  name: squadron-manager
