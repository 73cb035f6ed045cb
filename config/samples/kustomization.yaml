apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - hooks.yaml
  - arena.yaml
  - gameserver.yaml
  - rolling.yaml
  - recreate.yaml
  - canary.yaml
  - canary-steps.yaml
  - inplace.yaml
  - sdk.yaml
  - autoscaler.yaml
