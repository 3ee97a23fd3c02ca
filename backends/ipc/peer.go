//go:build linux

package ipc

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/cleanup"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// peer is the host memory of a PE. A process maps it once, however many of its
// PEs use it: Linux allows a process only some 65,000 mappings.
type peer struct {
	memory     [2][]byte // the heap, which is nil if it is in a GPU, then the control memory
	heapTicket region.Ticket

	key     string
	users   int // guarded by the mutex of mapped
	cleanup cleanup.Stack
}

var mapped = struct {
	sync.Mutex
	byTickets map[string]*peer
}{byTickets: map[string]*peer{}}

// openPeer takes the two tickets of a PE, in JSON.
func openPeer(encoded []byte) (*peer, error) {
	mapped.Lock()
	defer mapped.Unlock()
	p := mapped.byTickets[string(encoded)]
	if p == nil {
		p = &peer{key: string(encoded)}
		if err := p.open(encoded); err != nil {
			return nil, errors.Join(err, p.cleanup.Run())
		}
		mapped.byTickets[p.key] = p
	}
	p.users++
	return p, nil
}

func (p *peer) open(encoded []byte) error {
	var tickets [2]region.Ticket
	if err := json.Unmarshal(encoded, &tickets); err != nil {
		return err
	}
	p.heapTicket = tickets[0]
	for i, ticket := range tickets {
		if ticket.Path == "" {
			continue
		}
		r, err := region.Open(ticket, nil, false)
		if err != nil {
			return err
		}
		p.memory[i] = r.Host
		p.cleanup.Push(r.Close)
	}
	return nil
}

func (p *peer) close() error {
	mapped.Lock()
	defer mapped.Unlock()
	p.users--
	if p.users > 0 {
		return nil
	}
	delete(mapped.byTickets, p.key)
	return p.cleanup.Run()
}
