package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// selectorsOf takes an absent required selector as an empty one, which any available server matches.
func selectorsOf(in *pb.AllocationRequest) []*pb.GameServerSelector {
	if selectors := in.GetGameServerSelectors(); len(selectors) > 0 {
		return selectors
	}
	return append(slices.Clone(in.GetPreferredGameServerSelectors()), in.GetRequiredGameServerSelector())
}

func (r *Request) addSelector(in *pb.GameServerSelector) error {
	if _, known := pb.GameServerSelector_GameServerState_name[int32(in.GetGameServerState())]; !known {
		return fmt.Errorf("gameServerState must be READY or ALLOCATED, not %d", in.GetGameServerState())
	}
	s := Selector{Class: Class{Allocated: in.GetGameServerState() == pb.GameServerSelector_ALLOCATED}}
	err := cmp.Or(
		eachEntry("matchLabels", in.GetMatchLabels(), func(key, value string) error {
			s.Labels = append(s.Labels, Pair{cmp.Or(agones.StoredLabels[key], key), value})
			return checkLabel(key, value)
		}),
		eachEntry("counters", in.GetCounters(), func(name string, c *pb.CounterSelector) error {
			return addBounds(&s.Counters, Bounds{Name: name, Count: Range{c.GetMinCount(), c.GetMaxCount()}, Available: Range{c.GetMinAvailable(), c.GetMaxAvailable()}})
		}),
		eachEntry("lists", in.GetLists(), func(name string, l *pb.ListSelector) error {
			if l.GetContainsValue() != "" {
				s.Members = append(s.Members, Pair{name, l.GetContainsValue()})
			}
			return addBounds(&s.Lists, Bounds{Name: name, Available: Range{l.GetMinAvailable(), l.GetMaxAvailable()}})
		}),
	)
	if players := in.GetPlayers(); players.GetMaxAvailable() > 0 {
		free := Range{saturated(players.GetMinAvailable()), saturated(players.GetMaxAvailable())}
		if fault := addBounds(&s.Lists, Bounds{Name: v1alpha1.PlayersList, Available: free, Optional: true}); fault != nil {
			return fmt.Errorf("players: %w", fault)
		}
	}
	r.Selectors = append(r.Selectors, s)
	return err
}

func addBounds(to *[]Bounds, bounds Bounds) error {
	for _, r := range []Range{bounds.Count, bounds.Available} {
		if r.Min < 0 || r.Max < 0 {
			return errors.New("a bound must not be negative")
		}
		if r.Max != 0 && r.Max < r.Min {
			return fmt.Errorf("the maximum %d is below the minimum %d", r.Max, r.Min)
		}
	}
	*to = append(*to, bounds)
	return checkName(bounds.Name)
}

func checkLabel(key, value string) error {
	return faults(append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...))
}

func checkAnnotation(key string) error {
	return faults(validation.IsQualifiedName(strings.ToLower(key)))
}

func faults(found []string) error {
	if len(found) == 0 {
		return nil
	}
	return errors.New(strings.Join(found, "; "))
}

// checkNotOwn keeps a matchmaker from steering Squadron, or a deployment tool, through a server's metadata.
func checkNotOwn(key string) error {
	switch {
	case strings.HasPrefix(key, v1alpha1.KeyPrefix) && !IsGameKey(key), agones.StoredLabels[key] != "", key == agones.LastAllocatedAnnotation:
		return errors.New("this key is Squadron's own")
	case len(inherit.Keys(map[string]string{key: ""})) == 0:
		return errors.New("this key would have a deployment tool prune the server")
	}
	return nil
}

// IsGameKey reports whether a label or an annotation is one that games set through an SDK.
func IsGameKey(key string) bool {
	return strings.HasPrefix(key, v1alpha1.CarrierSDKPrefix) || strings.HasPrefix(key, v1alpha1.AgonesSDKPrefix)
}
