package integration_test

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// report matches an object with a condition whose line, "Type=Status Reason: message", starts with
// prefix and has the given words. A status that answers an earlier generation reports nothing.
func report(prefix string, words ...string) OmegaMatcher {
	line := HavePrefix(prefix)
	for _, word := range words {
		line = And(line, ContainSubstring(word))
	}
	return WithTransform(conditionLines, ContainElement(line))
}

func conditionLines(object client.Object) ([]string, error) {
	var seen struct {
		Status struct {
			ObservedGeneration *int64
			Conditions         []metav1.Condition
		}
	}
	text, err := json.Marshal(object)
	if err == nil {
		err = json.Unmarshal(text, &seen)
	}
	if observed := seen.Status.ObservedGeneration; observed != nil && *observed != object.GetGeneration() {
		return nil, err
	}
	return each(seen.Status.Conditions, func(c metav1.Condition) string {
		return fmt.Sprintf("%s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message)
	}), err
}

func beReady() OmegaMatcher { return report("Ready=True") }

func beRolledOut() OmegaMatcher {
	return And(beReady(), report("Progressing=True NewGameServerSetReady"))
}

// beGone matches what current reads for an object that does not exist.
func beGone() OmegaMatcher { return HaveField("UID", BeEmpty()) }

func haveState(state v1alpha1.GameServerState) OmegaMatcher { return HaveField("Status.State", state) }

// count matches an object whose status has this number in the named field.
func count(field string, n int) OmegaMatcher { return HaveField("Status."+field, BeEquivalentTo(n)) }

// keepWithin matches a history in which the fleet never left these bounds.
func keepWithin(fewestAvailable, mostLive int) OmegaMatcher {
	return And(HaveField("FewestAvailable", BeNumerically(">=", fewestAvailable)), HaveField("MostLive", BeNumerically("<=", mostLive)))
}

// turnOver matches a history in which just so many servers came and went.
func turnOver(created, deleted int) OmegaMatcher {
	return And(HaveField("Created", created), HaveField("Deleted", deleted))
}
