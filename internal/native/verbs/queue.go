//go:build linux

package verbs

import (
	"fmt"
	"syscall"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// Shape says what a Queue is made of.
type Shape struct {
	Port                      Port
	Pairs, Depth, Completions int
}

// Queue is some reliable queue pairs, and the completion queue that they share.
// It is for one goroutine at a time.
type Queue struct {
	port             Port
	cq               uintptr
	pairs            []uintptr
	inline           uint32
	postSend, pollCQ uintptr

	// The arguments of Post and Poll live here, so that neither allocates.
	request     cSendWR
	piece       cSGE
	refused     uintptr
	completions [32]Completion
}

// NewQueue returns pairs that are yet to be connected.
func (d *Device) NewQueue(s Shape) (*Queue, error) {
	cq, err := d.own("ibv_create_cq", "ibv_destroy_cq", d.context, uintptr(s.Completions), 0, 0, 0)
	if err != nil {
		return nil, err
	}
	ops := view[cContext](d.context)
	q := &Queue{port: s.Port, cq: cq, inline: 64, postSend: ops.postSend, pollCQ: ops.pollCQ}
	for len(q.pairs) < s.Pairs {
		wish := cQPInitAttr{sendCQ: cq, recvCQ: cq, depth: uint32(s.Depth), sendSGEs: 1, maxInline: q.inline, kind: reliable}
		pair, err := d.own("ibv_create_qp", "ibv_destroy_qp", d.domain, uintptr(unsafe.Pointer(&wish)))
		if err != nil && q.inline > 0 {
			q.inline = 0 // a device tells its inline limit only by refusing
			continue
		}
		if err == nil {
			err = modify(pair, &cQPAttr{state: stateInit, port: s.Port.Number, access: uint32(Shared)}, maskInit)
		}
		if err != nil {
			return nil, err
		}
		q.pairs = append(q.pairs, pair)
	}
	return q, nil
}

func modify(pair uintptr, a *cQPAttr, mask uintptr) error {
	return call("ibv_modify_qp", pair, uintptr(unsafe.Pointer(a)), mask)
}

// Number returns what the other end calls a pair.
func (q *Queue) Number(pair int) uint32 { return view[cQP](q.pairs[pair]).number }

// Route leads to the other end of a pair.
type Route struct {
	Port                Port
	Number              uint32
	Reads, TrafficClass uint8
}

// Connect makes a pair ready. Post only once the other end is ready too.
func (q *Queue) Connect(pair int, to Route) error {
	a := cQPAttr{
		state: stateReadyToReceive, pathMTU: min(q.port.MTU, to.Port.MTU), destQP: to.Number,
		destLID: to.Port.LID, pathPort: q.port.Number, readsIn: to.Reads, readsOut: to.Reads,
		timeout: 18, retries: 6, // about a second apart; Soft-RoCE takes 7 to mean for ever
	}
	otherSubnet := [8]byte(q.port.GID[:]) != [8]byte(to.Port.GID[:])
	if q.port.Global || to.Port.Global || otherSubnet {
		a.global, a.destGID, a.gidIndex, a.hopLimit, a.trafficClass = 1, to.Port.GID, q.port.GIDIndex, 255, to.TrafficClass
	}
	if err := modify(q.pairs[pair], &a, maskReadyToReceive); err != nil {
		return err
	}
	a.state = stateReadyToSend
	return modify(q.pairs[pair], &a, maskReadyToSend)
}

// State is what the device says of a pair. It may round the depth up.
type State struct {
	Depth              int
	Port, TrafficClass uint8
}

// Query asks the device about a pair.
func (q *Queue) Query(pair int) (State, error) {
	var a cQPAttr
	var made cQPInitAttr
	err := call("ibv_query_qp", q.pairs[pair], uintptr(unsafe.Pointer(&a)), maskQuery, uintptr(unsafe.Pointer(&made)))
	return State{int(a.depth), a.port, a.trafficClass}, err
}

// Request is one operation. An atomic one leaves the old value in Local.
type Request struct {
	Opcode              Opcode
	Local               []byte
	LocalKey, RemoteKey uint32
	Remote              uint64
	// Operand is what FetchAdd adds, or what CompareSwap stores.
	Operand, Compare uint64
}

// Post rings the doorbell. Every request gives a completion, for which the caller
// must leave room.
func (q *Queue) Post(pair int, r Request) error {
	q.piece = cSGE{Address(r.Local), uint32(len(r.Local)), r.LocalKey}
	w := &q.request
	*w = cSendWR{id: uint64(pair), list: &q.piece, count: 1, opcode: r.Opcode, flags: sendSignaled, remote: r.Remote, atomicKey: r.RemoteKey}
	switch r.Opcode {
	case FetchAdd:
		w.compareAdd = r.Operand
	case CompareSwap:
		w.compareAdd, w.swap = r.Compare, r.Operand
	default:
		*(*uint32)(unsafe.Pointer(&w.compareAdd)) = r.RemoteKey
	}
	if r.Opcode == Write && q.piece.length <= q.inline {
		w.flags |= sendInline
	}
	if code := int32(dl.Call(q.postSend, q.pairs[pair], uintptr(unsafe.Pointer(w)), uintptr(unsafe.Pointer(&q.refused)))); code != 0 {
		return fmt.Errorf("ibv_post_send: %w", syscall.Errno(max(code, -code)))
	}
	return nil
}

// Poll returns some completions, which last until the next call. It does not wait.
func (q *Queue) Poll() ([]Completion, error) {
	n := int32(dl.Call(q.pollCQ, q.cq, uintptr(len(q.completions)), uintptr(unsafe.Pointer(&q.completions))))
	if n < 0 {
		return nil, fmt.Errorf("ibv_poll_cq returned %d", n)
	}
	return q.completions[:n], nil
}
