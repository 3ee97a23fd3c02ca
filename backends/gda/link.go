//go:build linux

package gda

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// link is the way from one stream to one PE. Requests go one way only: at the other
// end is a pair with no room to send, which costs that PE next to nothing.
type link struct {
	pe         int
	pair       pair
	memory     keys
	maxMessage int

	held     []verbs.Request // not yet posted
	end      backend.Address // of the last of those
	listed   bool            // in its stream's holding
	inFlight int             // requests that have not completed, the held ones included
	fences   uint64          // how many the stream had before the last request

	// What the last swap left in a word. The next is likely to find it there.
	swappedAt backend.Address
	swapped   uint64
}

// endpoint is one end of a connection, as the two PEs tell each other through
// the bootstrap.
type endpoint struct {
	Stream int // the index of the one that sends, by which both PEs choose a port
	Port   verbs.Port
	Number uint32
	Reads  uint8
	Memory keys `json:",omitzero"` // in the answer
}

// newEndpoint makes a pair for a stream of this PE or another.
func (b *transport) newEndpoint(q queue, stream, depth int) (pair, endpoint, error) {
	port := b.ports[stream%len(b.ports)]
	p, err := newPair(b.device, q, port, depth)
	if err != nil {
		return nil, endpoint{}, err
	}
	return p, endpoint{Stream: stream, Port: port, Number: p.Number(), Reads: b.device.Limits().Reads}, nil
}

// roceServiceLevel is rocSHMEM's. It is the priority in a VLAN tag, by which a network may choose the class.
const roceServiceLevel = 1

func (b *transport) route(to endpoint) verbs.Route {
	route := verbs.Route{Port: to.Port, Number: to.Number, Reads: min(b.device.Limits().Reads, to.Reads)}
	if to.Port.Ethernet {
		route.TrafficClass, route.ServiceLevel = b.job.Config.GDA.TrafficClass, roceServiceLevel
	}
	return route
}

// connect makes the stream's link to a PE.
func (s *stream) connect(pe int) (*link, error) {
	b := s.backend
	p, mine, err := b.newEndpoint(s.queue, s.index, b.depth)
	if err != nil {
		return nil, err
	}
	question, err := json.Marshal(mine)
	if err != nil {
		return nil, err
	}
	ctx, cancel := b.job.Watch.Bound(context.Background())
	defer cancel()
	answer, err := b.job.Group.Relay().Ask(ctx, pe, question)
	if err != nil {
		return nil, err
	}
	var theirs endpoint
	if err := json.Unmarshal(answer, &theirs); err != nil {
		return nil, err
	}
	if err := p.Connect(b.route(theirs)); err != nil {
		return nil, err
	}
	s.links[pe] = &link{pe: pe, pair: p, memory: theirs.Memory, maxMessage: int(min(mine.Port.MaxMessage, theirs.Port.MaxMessage, 1<<30))}
	return s.links[pe], nil
}

// accept answers the connect of a stream of some PE.
func (b *transport) accept(_ int, question []byte) ([]byte, error) {
	var theirs endpoint
	if err := json.Unmarshal(question, &theirs); err != nil {
		return nil, err
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.answering == nil || theirs.Stream < 0 {
		return nil, errors.New("that PE takes no more connections")
	}
	p, mine, err := b.newEndpoint(b.answering, theirs.Stream, 1)
	if err == nil {
		err = p.Connect(b.route(theirs))
	}
	if err != nil {
		return nil, fmt.Errorf("on its %s: %w", b.nic, err)
	}
	mine.Memory = b.memory
	return json.Marshal(mine)
}
