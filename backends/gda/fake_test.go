//go:build linux

package gda

import (
	"errors"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/native/verbs"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// fake is a NIC that all PEs of a test share. It is as strict and as late as a real
// one may be: it refuses what is over a limit, and acts only when polled.
type fake struct {
	infiniBand, stuck bool
	status            verbs.Status

	mutex    sync.Mutex
	memories [][]byte // by key
	accesses []verbs.Access
}

const fakeMessage = 40 << 10

func (*fake) Close() error { return nil }

func (*fake) Limits() verbs.Limits {
	return verbs.Limits{Pairs: 16, Depth: 1024, Completions: 5, Reads: 1, Atomics: true}
}

func (f *fake) Port(number int) (verbs.Port, error) {
	return verbs.Port{Number: uint8(number), Ethernet: !f.infiniBand, MaxMessage: fakeMessage}, nil
}

func (f *fake) Register(memory []byte, access verbs.Access) (verbs.Memory, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	key := uint32(len(f.memories))
	f.memories, f.accesses = append(f.memories, memory), append(f.accesses, access)
	return verbs.Memory{Address: verbs.Address(memory), LocalKey: key, RemoteKey: key}, nil
}

func (f *fake) NewQueue(s verbs.Shape) (queue, error) {
	if s.Completions > f.Limits().Completions {
		return nil, errors.New("too many completions")
	}
	return &fakeQueue{nic: f, shape: s, routes: make([]verbs.Route, s.Pairs), inFlight: make([]int, s.Pairs)}, nil
}

type fakeQueue struct {
	nic      *fake
	shape    verbs.Shape
	routes   []verbs.Route
	inFlight []int
	posted   []posting
	polls    int
}

type posting struct {
	verbs.Request
	pair int
}

func (*fakeQueue) Number(int) uint32 { return 0 }

func (q *fakeQueue) Connect(pair int, to verbs.Route) error {
	q.routes[pair] = to
	return nil
}

func (q *fakeQueue) Query(pair int) (verbs.State, error) {
	return verbs.State{Depth: q.shape.Depth, Port: q.shape.Port.Number, TrafficClass: q.routes[pair].TrafficClass}, nil
}

func (q *fakeQueue) Post(pair int, r verbs.Request) error {
	if q.inFlight[pair] == q.shape.Depth || len(q.posted) == q.shape.Completions || len(r.Local) > fakeMessage {
		return errors.New("over a limit")
	}
	q.inFlight[pair]++
	q.posted = append(q.posted, posting{r, pair})
	return nil
}

func (q *fakeQueue) Poll() ([]verbs.Completion, error) {
	q.polls++
	if len(q.posted) == 0 || q.nic.stuck {
		return nil, nil
	}
	q.nic.mutex.Lock()
	defer q.nic.mutex.Unlock()
	r := q.posted[0]
	q.posted = q.posted[1:]
	q.inFlight[r.pair]--
	at := func(key uint32, address uint64) []byte {
		memory := q.nic.memories[key]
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
	return []verbs.Completion{{Pair: uint64(r.pair), Status: q.nic.status}}, nil
}
