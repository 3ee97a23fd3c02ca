//go:build linux

package gda

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// fake is a network that all PEs of a test share. It is as strict and as late as a
// real one may be: it refuses what is over a limit, and acts only when polled.
type fake struct {
	infiniBand, stuck bool
	status            verbs.Status
	refusal           error        // of every pair
	limits            verbs.Limits // tiny ones, if zero

	mutex    sync.Mutex
	memories [][]byte // by key
	accesses []verbs.Access
	pairs    []*fakePair // by number
	nics     map[seat]*fakeNIC
}

const fakeMessage = 40 << 10

var fakeHardware = topology.NIC{Name: "fake0", Ports: []topology.Port{{Number: 1, Active: true}, {Number: 2}, {Number: 3, Active: true}}}

// seat is a PE's node, and its place there.
type seat struct {
	host  string
	place int
}

func (f *fake) newNIC(at seat) *fakeNIC {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.nics == nil {
		f.nics = map[seat]*fakeNIC{}
	}
	f.nics[at] = &fakeNIC{fake: f}
	return f.nics[at]
}

func (f *fake) open(ctx context.Context, job backend.Job) (backend.Network, error) {
	return openOn(ctx, job, fakeHardware, f.newNIC(seat{place: job.Group.Rank()}))
}

// fakeNIC is one PE's, and counts what it is asked for.
type fakeNIC struct {
	*fake
	sending, answering, requests, doorbells atomic.Int64 // the first two count pairs
}

func (*fakeNIC) Close() error { return nil }

func (n *fakeNIC) Limits() verbs.Limits {
	if n.limits.Pairs > 0 {
		return n.limits
	}
	return verbs.Limits{Pairs: 24, Depth: 1024, Completions: 5, Reads: 1, Atomics: true}
}

func (n *fakeNIC) Port(number, gidIndex int) (verbs.Port, error) {
	return verbs.Port{Number: uint8(number), GIDIndex: uint8(max(gidIndex, 0)), Ethernet: !n.infiniBand, MaxMessage: fakeMessage}, nil
}

func (n *fakeNIC) Register(memory []byte, access verbs.Access) (verbs.Memory, error) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	key := uint32(len(n.memories))
	n.memories, n.accesses = append(n.memories, memory), append(n.accesses, access)
	return verbs.Memory{Address: verbs.Address(memory), LocalKey: key, RemoteKey: key}, nil
}

func (n *fakeNIC) NewQueue(completions int) (queue, error) {
	if completions > n.Limits().Completions {
		return nil, errors.New("too many completions")
	}
	return &fakeQueue{nic: n, room: completions}, nil
}

type fakeQueue struct {
	nic    *fakeNIC
	room   int
	posted []posting
	polls  int
}

type posting struct {
	pair  *fakePair
	id    uint64
	batch []verbs.Request
}

type fakePair struct {
	queue           *fakeQueue
	port            verbs.Port
	number          uint32
	depth, inFlight int
	route           *verbs.Route
}

func (q *fakeQueue) NewPair(port verbs.Port, depth int) (pair, error) {
	n, count := q.nic, &q.nic.sending
	if n.refusal != nil {
		return nil, n.refusal
	}
	if q.room == 1 {
		count = &n.answering
	}
	count.Add(1)
	if n.sending.Load()+n.answering.Load() > int64(n.Limits().Pairs) {
		return nil, errors.New("no more pairs")
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	p := &fakePair{queue: q, port: port, depth: depth, number: uint32(len(n.pairs))}
	n.pairs = append(n.pairs, p)
	return p, nil
}

func (p *fakePair) Number() uint32 { return p.number }

func (p *fakePair) Connect(to verbs.Route) error {
	p.queue.nic.mutex.Lock()
	defer p.queue.nic.mutex.Unlock()
	p.route = &to
	return nil
}

func (p *fakePair) Query() (verbs.State, error) {
	return verbs.State{Depth: p.depth, Port: p.port.Number, TrafficClass: p.route.TrafficClass}, nil
}

func (p *fakePair) Post(id uint64, batch []verbs.Request) error {
	q := p.queue
	q.nic.mutex.Lock()
	defer q.nic.mutex.Unlock()
	if other := q.nic.pairs[p.route.Number]; other.route == nil || other.route.Number != p.number {
		return errors.New("the other end is not connected to this one")
	}
	p.inFlight += len(batch)
	tooLong := slices.ContainsFunc(batch, func(r verbs.Request) bool { return len(r.Local) > fakeMessage })
	if p.inFlight > p.depth || len(q.posted) == q.room || len(batch) > verbs.MaxBatch || tooLong {
		return errors.New("over a limit")
	}
	q.nic.doorbells.Add(1)
	q.nic.requests.Add(int64(len(batch)))
	q.posted = append(q.posted, posting{p, id, slices.Clone(batch)})
	return nil
}

func (q *fakeQueue) Poll() ([]verbs.Completion, error) {
	q.polls++
	if len(q.posted) == 0 || q.nic.stuck {
		return nil, nil
	}
	q.nic.mutex.Lock()
	defer q.nic.mutex.Unlock()
	first := q.posted[0]
	q.posted = q.posted[1:]
	first.pair.inFlight -= len(first.batch)
	var reads []verbs.Request // which writes overtake, unless they are told not to
	catchUp := func() {
		for _, r := range reads {
			q.nic.carryOut(r)
		}
		reads = nil
	}
	for _, r := range first.batch {
		if r.AfterReads {
			catchUp()
		}
		if r.Opcode == verbs.Write {
			q.nic.carryOut(r)
		} else {
			reads = append(reads, r)
		}
	}
	catchUp()
	return []verbs.Completion{{ID: first.id, Status: q.nic.status}}, nil
}

func (f *fake) carryOut(r verbs.Request) {
	at := func(key uint32, address uint64) []byte {
		memory := f.memories[key]
		return memory[address-verbs.Address(memory):][:len(r.Local)]
	}
	local, remote := at(r.LocalKey, verbs.Address(r.Local)), at(r.RemoteKey, r.Remote)
	if r.Opcode == verbs.Write {
		local, remote = remote, local
	}
	copy(local, remote)
	switch r.Opcode {
	case verbs.FetchAdd:
		region.Word64(remote, 0).Add(r.Operand)
	case verbs.CompareSwap:
		region.Word64(remote, 0).CompareAndSwap(r.Compare, r.Operand)
	}
}
