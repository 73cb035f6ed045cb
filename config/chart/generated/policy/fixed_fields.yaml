# What a server's Pod and Service were built from cannot change under them. These are not rules of the CRD,
# which the API server would run on every status write too, at a tenth of that write's cost.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: squadron-fixed-fields
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [carrier.ocgi.dev]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [gameservers]
  variables:
    # Go clients send an empty list as null, or leave it out, so those are all the same.
    - name: changed
      expression: |-
        ['ports', 'readinessGates', 'deletableGates', 'container', 'sdkServer', 'service'].filter(field,
          dyn(object.spec)[?field] != dyn(oldObject.spec)[?field] &&
          ![object.spec, oldObject.spec].all(spec, dyn(spec)[?field].orValue(null) in [dyn(null), dyn([])]))
  validations:
    - expression: size(variables.changed) == 0
      messageExpression: |-
        "a server's " + variables.changed[0] + " cannot be changed"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: squadron-fixed-fields
spec:
  policyName: squadron-fixed-fields
  validationActions: [Deny]
