package probe

import (
	"encoding/json"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// maxReason is how many bytes of a reply's reason become the condition's message.
const maxReason = 256

// review is the body of a call. The order of the fields, here and below, is part of the format.
type review struct {
	Request  request `json:"request"`
	Response *answer `json:"response"`
}

type request struct {
	UID         types.UID    `json:"uid"`
	Name        string       `json:"name"`
	Namespace   string       `json:"namespace"`
	Constraints []constraint `json:"constraints,omitempty"`
	Status      string       `json:"status"`
}

type constraint struct {
	Type      v1alpha1.ConstraintType `json:"type"`
	Effective *bool                   `json:"effective,omitempty"`
	Message   string                  `json:"message,omitempty"`
	TimeAdded *metav1.Time            `json:"timeAdded,omitempty"`
}

// answer is what a hook said.
type answer struct {
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason"`
}

// requestFor words the question that a hook of the given kind is asked about a server.
func requestFor(kind string, server *v1alpha1.GameServer, uid types.UID) request {
	req := request{UID: uid, Name: server.Name, Namespace: server.Namespace, Status: "Created"}
	if _, updated := server.Annotations[v1alpha1.InplaceUpdatedAnnotation]; updated {
		req.Status = "InplaceUpdated"
	}
	if kind == v1alpha1.ConstraintWebhook {
		for _, c := range server.Spec.Constraints {
			req.Constraints = append(req.Constraints, constraint{c.Type, c.Effective, c.Message, c.TimeAdded})
		}
	}
	return req
}

func (r request) encode() ([]byte, error) {
	return json.Marshal(review{Request: r})
}

// decodeReply reads a reply's body. A constraint hook is only told, so any JSON from it is a yes.
func decodeReply(kind string, body []byte) (answer, error) {
	if !json.Valid(body) {
		return answer{}, failure("the reply is not JSON")
	}
	if kind == v1alpha1.ConstraintWebhook {
		return answer{Allowed: true}, nil
	}
	var reply struct {
		Response *answer `json:"response"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return answer{}, failure(`the reply is not of the form {"response":{"allowed":<boolean>,"reason":<string>}}`)
	}
	if reply.Response == nil {
		return answer{}, failure(`the reply has no "response"`)
	}
	return answer{Allowed: reply.Response.Allowed, Reason: printable(reply.Response.Reason)}, nil
}

// printable makes a hook's text fit to be stored on every server, and shown in a terminal.
func printable(text string) string {
	var clean strings.Builder
	for _, r := range strings.TrimSpace(text) {
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		if clean.Len()+len(string(r)) > maxReason {
			break
		}
		clean.WriteRune(r)
	}
	return clean.String()
}
