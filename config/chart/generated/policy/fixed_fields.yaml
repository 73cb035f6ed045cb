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
    - name: specs
      expression: "[dyn(object.spec), dyn(oldObject.spec)]"
    - name: services
      expression: variables.specs.map(spec, spec.?service.orValue({}))
    # Go clients send an empty list or map as null, or leave it out, so those are all the same.
    - name: nothing
      expression: "[dyn(null), dyn([]), dyn({})]"
    - name: changed
      expression: |-
        ['ports', 'readinessGates', 'deletableGates', 'container', 'sdkServer'].filter(field,
          variables.specs[0][?field] != variables.specs[1][?field] &&
          !variables.specs.all(spec, spec[?field].orValue(null) in variables.nothing)) +
        ['service'].filter(name, variables.services.exists(side, side.exists(field,
          variables.services[0][?field] != variables.services[1][?field] &&
          !variables.services.all(service, service[?field].orValue(null) in variables.nothing))))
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
