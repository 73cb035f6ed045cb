apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: squadron-system
resources:
  - namespace.yaml
  - manager.yaml
  - budget.yaml
  - allocator.yaml
