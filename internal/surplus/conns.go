// Package surplus bounds the connections that a server keeps open with no good use for them. Closing the
// oldest, where refusing the newest would be simpler, means that they cannot keep anyone else out.
package surplus

import (
	"container/list"
	"io"
	"sync"
)

// Conns is a bounded set of connections. It is safe for concurrent use.
type Conns struct {
	limit int

	mu     sync.Mutex
	order  list.List
	places map[io.Closer]*list.Element
}

// New returns an empty set.
func New(limit int) *Conns { return &Conns{limit: limit, places: map[io.Closer]*list.Element{}} }

// Add puts in a TCP connection that is not there. Past the limit, it closes the one that has been in for longest.
func (c *Conns) Add(conn io.Closer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.places[conn] = c.order.PushBack(conn)
	if c.order.Len() > c.limit {
		oldest := c.order.Remove(c.order.Front()).(io.Closer)
		delete(c.places, oldest)
		_ = oldest.Close()
	}
}

// Remove takes out a connection that has closed or found a use, if it is there.
func (c *Conns) Remove(conn io.Closer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if place := c.places[conn]; place != nil {
		c.order.Remove(place)
		delete(c.places, conn)
	}
}
