apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: squadron-system
resources:
  - service_account.yaml
  - role.yaml
  - role_binding.yaml
  - namespace_role.yaml
  - namespace_role_binding.yaml
  - allocator_role.yaml
  - allocator_role_binding.yaml
  - matchmaker_role.yaml
