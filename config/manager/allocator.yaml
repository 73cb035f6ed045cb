apiVersion: v1
kind: Service
metadata:
  name: squadron-allocator
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: squadron, app.kubernetes.io/component: manager}
  ports:
    - {name: https, port: 443, targetPort: allocator}
