# A foreground deletion has the garbage collector delete an owner's dependents at once, whatever finalizer
# holds the owner. This keeps it from servers that may have players; their set drains them instead.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: squadron-protect-matches
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [carrier.ocgi.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [gameservers]
  matchConditions:
    - name: garbage-collector
      expression: >-
        request.userInfo.username in ['system:serviceaccount:kube-system:generic-garbage-collector', 'system:kube-controller-manager']
  variables:
    - name: conditions
      expression: oldObject.?status.?conditions.orValue([])
    - name: gates
      expression: oldObject.spec.?deletableGates.orValue([])
    - name: taken
      expression: has(oldObject.status.allocation)
    # Ready can trail the gates, so a running server counts as having been ready.
    - name: protected
      expression: >-
        size(variables.gates) == 0 ? variables.taken :
        !variables.gates.all(gate, variables.conditions.exists(c, c.type == gate && c.status == 'True')) &&
        (variables.taken || variables.conditions.exists(c, c.type == 'Ready' || c.type == 'PodReady' && c.status == 'True'))
  validations:
    - expression: >-
        !variables.protected || oldObject.status.state in ['Exited', 'Failed'] || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: the server may have players, and goes when its match has ended
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: squadron-protect-matches
spec:
  policyName: squadron-protect-matches
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: squadron-do-not-terminate
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [carrier.ocgi.dev]
        apiVersions: ["*"]
        operations: [DELETE]
        resources: [squads, gameserversets]
  validations:
    - expression: >-
        oldObject.spec.?terminationPolicy.orValue('') != 'DoNotTerminate' || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: spec.terminationPolicy is DoNotTerminate; change it to Drain or Delete first
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: squadron-do-not-terminate
spec:
  policyName: squadron-do-not-terminate
  validationActions: [Deny]
