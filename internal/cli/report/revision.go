package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// A Role is the part that a revision plays.
type Role string

// The roles.
const (
	// Current is the Squad's template once it has been rolled out, and New is that until then.
	Current Role = "current"
	New     Role = "new"
	Aborted Role = "aborted"
	// Stable is the last good revision, while the Squad's template is not rolled out.
	Stable Role = "stable"
	Old    Role = "old"
)

// A Revision is one of a Squad's sets.
type Revision struct {
	Number int64  `json:"revision"`
	Set    string `json:"set"`
	Role   Role   `json:"role"`
	// Images has the game's first.
	Images      []Image     `json:"images"`
	ChangeCause string      `json:"changeCause,omitempty"`
	Created     metav1.Time `json:"created"`
	Counts      Counts      `json:"counts"`
	// Servers are a sample.
	Servers []Server `json:"servers,omitempty"`

	uid     types.UID
	isGoing bool
}

// Owns reports whether a server belongs to the revision, which a label alone does not settle.
func (r *Revision) Owns(server *v1alpha1.GameServer) bool {
	owner := metav1.GetControllerOfNoCopy(server)
	return owner != nil && owner.UID == r.uid
}

// An Image is what a container runs.
type Image struct {
	Container string `json:"container"`
	Image     string `json:"image"`
}

// Counts are the servers of a Squad or a revision, by what they are doing.
type Counts struct {
	Desired   int32 `json:"desired"`
	Total     int32 `json:"total"`
	Serving   int32 `json:"serving"`
	Available int32 `json:"available"`
	Allocated int32 `json:"allocated"`
	Reserved  int32 `json:"reserved"`
	Draining  int32 `json:"draining"`
}

func countsOf(desired, total int32, t *v1alpha1.Tally) Counts {
	return Counts{desired, total, t.ServingReplicas, t.AvailableReplicas, t.AllocatedReplicas, t.ReservedReplicas, t.DrainingReplicas}
}

// IsActive reports whether the revision has servers, or is meant to.
func (r *Revision) IsActive() bool { return r.Counts.Desired+r.Counts.Total > 0 || r.HasTemplate() }

// HasTemplate reports whether the revision has the Squad's present template.
func (r *Revision) HasTemplate() bool { return r.Role == Current || r.Role == New || r.Role == Aborted }

// Revisions describes those of the sets that the Squad owns, newest first.
func Revisions(squad *v1alpha1.Squad, sets []v1alpha1.GameServerSet) []Revision {
	revisions := []Revision{}
	for i := range sets {
		set := &sets[i]
		if !metav1.IsControlledBy(set, squad) {
			continue
		}
		revisions = append(revisions, Revision{
			Number: set.Revision(), Set: set.Name, Role: roleOf(squad, set), Images: imagesOf(&set.Spec.Template.Spec),
			ChangeCause: set.Annotations["kubernetes.io/change-cause"], Created: set.CreationTimestamp,
			Counts: countsOf(set.Spec.Replicas, set.Status.Replicas, &set.Status.Tally), uid: set.UID, isGoing: set.DeletionTimestamp != nil,
		})
	}
	slices.SortFunc(revisions, func(a, b Revision) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(b.Set, a.Set)) })
	return revisions
}

func roleOf(squad *v1alpha1.Squad, set *v1alpha1.GameServerSet) Role {
	rollout := &squad.Status.Rollout
	isLead, isDone := set.Name == rollout.Set, rollout.CompletedAt != nil
	switch hasTemplate := equality.Semantic.DeepEqual(&set.Spec.Template, &squad.Spec.Template); {
	case set.DeletionTimestamp != nil:
		return Old
	case hasTemplate && isLead && rollout.Abort != nil:
		return Aborted
	case hasTemplate && isLead && isDone:
		return Current
	case hasTemplate:
		return New
	case isLead && isDone, set.Name == rollout.Fallback && !isDone:
		return Stable
	default:
		return Old
	}
}

func imagesOf(spec *v1alpha1.GameServerSpec) []Image {
	images := []Image{}
	for _, container := range slices.Concat(spec.Template.Spec.Containers, spec.Template.Spec.InitContainers) {
		at := len(images)
		if container.Name == spec.GameContainer() {
			at = 0
		}
		images = slices.Insert(images, at, Image{container.Name, container.Image})
	}
	return images
}

// ImageList is the images in one string.
func (r *Revision) ImageList() string {
	names := make([]string, len(r.Images))
	for i, image := range r.Images {
		names[i] = image.Image
	}
	return strings.Join(names, ", ")
}

// Previous is where an undo goes: the last good revision if there is one, so never to a build that was
// aborted since, and otherwise the newest that is not the present one. It is nil if there is none.
func Previous(squad *v1alpha1.Squad, revisions []Revision) *Revision {
	return cmp.Or(
		first(revisions, func(r Revision) bool { return r.Role == Stable }),
		first(revisions, func(r Revision) bool { return r.Role == Old && r.Set == squad.Status.Rollout.Fallback }),
		first(revisions, func(r Revision) bool { return r.Role == Old }),
	)
}

// Numbered is the revision of that number, or nil if there is none to return to.
func Numbered(revisions []Revision, number int64) *Revision {
	return first(revisions, func(r Revision) bool { return r.Number == number })
}

// first passes over the revisions that are being deleted, as the manager does.
func first(revisions []Revision, fits func(Revision) bool) *Revision {
	if at := slices.IndexFunc(revisions, func(r Revision) bool { return fits(r) && !r.isGoing }); at >= 0 {
		return &revisions[at]
	}
	return nil
}

// History is a table of revisions.
func History(revisions []Revision, now time.Time) []screen.Line {
	var heading screen.Line
	for _, title := range []string{"REVISION", "ROLE", "SERVERS", "AGE", "IMAGES"} {
		heading = append(heading, screen.Bold.In(title))
	}
	if slices.ContainsFunc(revisions, func(r Revision) bool { return r.ChangeCause != "" }) {
		heading = append(heading, screen.Bold.In("CHANGE-CAUSE"))
	}
	rows := []screen.Line{heading}
	for _, r := range revisions {
		rows = append(rows, screen.Line{
			screen.Text(fmt.Sprint(r.Number)), r.Role.span(), screen.Text(fmt.Sprint(r.Counts.Total)),
			screen.Text(since(r.Created.Time, now)), screen.Text(r.ImageList()), screen.Text(r.ChangeCause),
		})
	}
	return screen.Table(rows)
}

func (r Role) span() screen.Span {
	return map[Role]screen.Style{Current: screen.Green, Stable: screen.Green, New: screen.Cyan, Aborted: screen.Red, Old: screen.Faint}[r].In(string(r))
}

// since allows for a clock that is behind the cluster's.
func since(then, now time.Time) string { return duration.HumanDuration(max(0, now.Sub(then))) }
