package gameserverset

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"
	"strings"
)

// keepSpread reorders each run of candidates of equal worth, so that wherever a scale-down stops, it has
// taken from the fullest domains. The order that they come in breaks ties.
func keepSpread(candidates []candidate, seen Observation) {
	if len(seen.Spreads) == 0 {
		return
	}
	tallies := make([]*tally, len(seen.Spreads))
	for i, spread := range seen.Spreads {
		tallies[i] = newTally(spread)
	}
	slices.SortStableFunc(tallies, func(a, b *tally) int { return cmp.Compare(len(b.Count), len(a.Count)) })
	for len(candidates) > 0 {
		n := 1
		for n < len(candidates) && compareWorth(candidates[0], candidates[n], seen.Set.Spec.Priorities) == 0 {
			n++
		}
		takeInTurn(candidates[:n], tallies)
		candidates = candidates[n:]
	}
}

// takeInTurn keeps a heap of the domains of the first tally, which is the finest, for each mix of the
// others' domains. Those mixes, such as zones, are few, so each turn can weigh the head of every heap.
func takeInTurn(run []candidate, tallies []*tally) {
	waiting := slices.Clone(run)
	heaps := sortIntoCells(waiting, tallies)
	for i := range run {
		at, least := 0, heaps[0].head(tallies[0]).harm(tallies)
		for j := 1; j < len(heaps); j++ {
			if harm := heaps[j].head(tallies[0]).harm(tallies); slices.Compare(harm[:], least[:]) < 0 {
				at, least = j, harm
			}
		}
		from := (*heaps[at])[0]
		run[i], from.queue = waiting[from.queue[0]], from.queue[1:]
		for k, t := range tallies {
			t.take(from.domains[k])
		}
		if len(from.queue) > 0 {
			heap.Fix(heaps[at], 0)
		} else if heap.Pop(heaps[at]); heaps[at].Len() == 0 {
			heaps = slices.Delete(heaps, at, at+1)
		}
	}
}

func sortIntoCells(run []candidate, tallies []*tally) (heaps []*cells) {
	byMix, byDomains := map[string]*cells{}, map[[2]string]*cell{}
	for i, c := range run {
		domains := make([]string, len(tallies))
		for k, t := range tallies {
			if stays(c.server) {
				domains[k] = t.Domain[c.server.Status.NodeName]
			}
		}
		mix := strings.Join(domains[1:], "/") // which no label value holds
		if byMix[mix] == nil {
			byMix[mix] = &cells{}
			heaps = append(heaps, byMix[mix])
		}
		if key := [2]string{domains[0], mix}; byDomains[key] != nil {
			byDomains[key].queue = append(byDomains[key].queue, i)
		} else {
			byDomains[key] = &cell{domains: domains, queue: []int{i}, count: tallies[0].count(domains[0])}
			heap.Push(byMix[mix], byDomains[key])
		}
	}
	return heaps
}

// A tally follows one spread as servers are taken from it.
type tally struct {
	Spread
	// having is the number of domains at each count, from which most is kept.
	having map[int]int
	most   int
}

func newTally(spread Spread) *tally {
	t := &tally{Spread: spread, having: map[int]int{}}
	t.Count = maps.Clone(spread.Count)
	for _, count := range t.Count {
		t.having[count]++
		t.most = max(t.most, count)
	}
	return t
}

// count is highest for no domain: a server there adds nothing to the spread, so it goes first.
func (t *tally) count(domain string) int {
	if domain == "" {
		return math.MaxInt
	}
	return t.Count[domain]
}

func (t *tally) take(domain string) {
	if domain == "" {
		return
	}
	t.having[t.Count[domain]]--
	t.Count[domain]--
	t.having[t.Count[domain]]++
	if t.having[t.most] == 0 {
		t.most--
	}
}

// A cell holds the candidates that lie in the same domain of every spread.
type cell struct {
	domains []string
	// queue is the candidates' positions in their run.
	queue []int
	// count is that of the first domain, when it was last looked at.
	count int
}

// harm ranks the taking of a cell's next server: by how far it leaves its domains past a required
// maxSkew, then past a preferred one, then by how much of their tolerance is used.
func (c *cell) harm(tallies []*tally) [4]float64 {
	var required, preferred, used float64
	for k, t := range tallies {
		behind := max(-1, t.most-t.count(c.domains[k]))
		if past := float64(max(0, behind+1-t.MaxSkew)); t.Required {
			required += past
		} else {
			preferred += past
		}
		used += float64(behind) / float64(t.MaxSkew)
	}
	return [...]float64{required, preferred, used, float64(c.queue[0])}
}

// cells is a heap, fullest first.
type cells []*cell

// head is the fullest cell. Counts only fall, so one that is out of date is mended when it comes to the top.
func (h *cells) head(finest *tally) *cell {
	for {
		top := (*h)[0]
		count := finest.count(top.domains[0])
		if count == top.count {
			return top
		}
		top.count = count
		heap.Fix(h, 0)
	}
}

func (h *cells) Len() int      { return len(*h) }
func (h *cells) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *cells) Push(c any)    { *h = append(*h, c.(*cell)) }

func (h *cells) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	return a.count > b.count || a.count == b.count && a.queue[0] < b.queue[0]
}

func (h *cells) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
