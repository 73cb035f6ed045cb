package integration_test

import (
	"fmt"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const forbidden = "forbidden by the spec"

var dryRun = client.DryRunAll

// forbid has the API server refuse a kind of write in the spec's namespace, unless a CEL expression
// holds. It returns once attempt, a dry run, is refused. The ban lasts until it is lifted or the spec ends.
func forbid(operation, resource, unless string, attempt func() error) (lift func()) {
	GinkgoHelper()
	policy := fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [%[2]s], resources: [%[3]s]}]
  validations: [{expression: %[4]q, message: %[5]s, reason: Forbidden}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`, namespace, operation, resource, unless, forbidden)
	applyText(policy)
	lift = sync.OnceFunc(func() { kubectl("delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", namespace) })
	DeferCleanup(lift)
	Eventually(attempt).Should(MatchError(ContainSubstring(forbidden)))
	return lift
}
