package stock

import (
	"iter"
	"slices"

	"k8s.io/utils/third_party/forked/golang/btree"

	"github.com/squadron-dev/squadron/internal/allocator/request"
)

// A view is the servers of one class, in one order. An allocation changes the rank of every server
// on its node, so they are ranked together, as a shelf.
type view struct {
	class request.Class
	order order

	ranked  *btree.BTree[*shelf]
	shelves map[place]*shelf
	lastUse uint64
}

type place struct {
	node *node
	tier tier
}

// A shelf is never empty while it is ranked.
type shelf struct {
	view *view
	place
	// load is the node's, as of when the shelf was ranked.
	load    load
	entries []*entry
}

func newView(class request.Class, by order, entries iter.Seq[*entry]) *view {
	const degree = 8
	v := &view{class: class, order: by, shelves: map[place]*shelf{}}
	v.ranked = btree.New(degree, func(a, b *shelf) bool { return by.compareShelves(a, b) < 0 })
	for e := range entries {
		v.add(e)
	}
	return v
}

func (v *view) add(e *entry) {
	if !v.class.Includes(e.server) {
		return
	}
	at := place{e.node, e.tier}
	s := v.shelves[at]
	if s == nil {
		s = &shelf{view: v, place: at, load: e.node.load}
		v.shelves[at] = s
		e.node.shelves.Insert(s)
	}
	i, _ := slices.BinarySearchFunc(s.entries, e, v.order.compareEntries)
	s.change(func() { s.entries = slices.Insert(s.entries, i, e) })
}

func (v *view) remove(e *entry) {
	s := v.shelves[place{e.node, e.tier}]
	if s == nil {
		return
	}
	if i := slices.Index(s.entries, e); i >= 0 {
		s.change(func() { s.entries = slices.Delete(s.entries, i, i+1) })
	}
	if len(s.entries) == 0 {
		delete(v.shelves, s.place)
		s.node.shelves.Delete(s)
	}
}

// change keeps the shelf out of the tree while its rank changes.
func (s *shelf) change(edit func()) {
	if len(s.entries) > 0 {
		s.view.ranked.Delete(s)
	}
	edit()
	if len(s.entries) > 0 {
		s.view.ranked.ReplaceOrInsert(s)
	}
}

// all yields the best server first. Those after it come shelf by shelf.
func (v *view) all(yield func(*entry) bool) {
	v.ranked.Ascend(func(s *shelf) bool {
		return !slices.ContainsFunc(s.entries, func(e *entry) bool { return !yield(e) })
	})
}

func (v *view) close() {
	for _, s := range v.shelves {
		s.node.shelves.Delete(s)
	}
}
