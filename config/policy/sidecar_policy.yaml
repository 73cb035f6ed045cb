# Confines a sidecar's token to its own GameServer, and there to what the SDKs can change. The rules list
# what is allowed, so a field that is added later is refused.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: squadron-sidecar
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [carrier.ocgi.dev]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [gameservers, gameservers/status]
  # Others' writes pay for this one comparison.
  matchConditions:
    - name: sidecar
      expression: request.userInfo.username.endsWith(':carrier-sdk') && request.userInfo.username.startsWith('system:serviceaccount:')
  variables:
    - name: old
      expression: dyn(oldObject)
    - name: new
      expression: dyn(object)
  validations:
    - expression: >-
        request.userInfo.username == 'system:serviceaccount:' + request.namespace + ':carrier-sdk' &&
        request.userInfo.?extra[?'authentication.kubernetes.io/pod-name'].orValue([]) == [request.name]
      message: a sidecar may change only the GameServer of the Pod to which its token is bound
      reason: Forbidden
    # The API server counts a generation for any change outside metadata and status.
    - expression: object.metadata.generation == oldObject.metadata.generation
      message: a sidecar may not change the spec
      reason: Forbidden
    - expression: >-
        [variables.old.metadata, variables.new.metadata].all(side, side.all(field,
          field in ['labels', 'annotations', 'managedFields', 'resourceVersion', 'generation'] ||
          variables.old.metadata[?field] == variables.new.metadata[?field]))
      message: of the metadata, a sidecar may change only labels and annotations
      reason: Forbidden
    - expression: >-
        ['labels', 'annotations'].all(field, variables.old.metadata[?field] == variables.new.metadata[?field] ||
          [variables.old.metadata, variables.new.metadata].all(side, side[?field].orValue({}).all(key,
            key.startsWith('carrier.ocgi.dev/sdk-') || key.startsWith('agones.dev/sdk-') ||
            variables.old.metadata[?field][?key] == variables.new.metadata[?field][?key])))
      message: a sidecar may change only the labels and annotations that start with carrier.ocgi.dev/sdk- or agones.dev/sdk-
      reason: Forbidden
    - expression: >-
        [variables.old.status, variables.new.status].all(side, side.all(field,
          field in ['conditions', 'counters', 'lists', 'allocation'] ||
          variables.old.status[?field] == variables.new.status[?field]))
      message: of the status, a sidecar may change only conditions, counters, lists and allocation
      reason: Forbidden
    - expression: >-
        ['PodReady', 'PodOutdated', 'SidecarForbidden', 'NodeLeaving', 'Evictable', 'ServiceReady'].all(name,
          variables.old.status.?conditions.orValue([]).filter(c, c.type == name) ==
          variables.new.status.?conditions.orValue([]).filter(c, c.type == name))
      message: a sidecar may not change the conditions that the manager keeps, such as PodReady
      reason: Forbidden
    # An allocation's labels and annotations count as the server's own.
    - expression: >-
        ['labels', 'annotations'].all(field, variables.new.status.?allocation[?field].orValue({}).all(key,
          key.startsWith('carrier.ocgi.dev/sdk-') || key.startsWith('agones.dev/sdk-') ||
          variables.old.status.?allocation[?field][?key] == variables.new.status.?allocation[?field][?key]))
      message: in an allocation, a sidecar may set only the labels and annotations that start with carrier.ocgi.dev/sdk- or agones.dev/sdk-
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: squadron-sidecar
spec:
  policyName: squadron-sidecar
  validationActions: [Deny]
