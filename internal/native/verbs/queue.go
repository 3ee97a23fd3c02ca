//go:build linux

package verbs

import (
	"fmt"
	"syscall"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
)

// Queue is a completion queue. It and its pairs are for one goroutine at a time.
type Queue struct {
	device           *Device
	cq               uintptr
	inline           uint32
	postSend, pollCQ uintptr

	// The arguments of Post and Poll live here, so that neither allocates.
	requests    [MaxBatch]cSendWR
	pieces      [MaxBatch]cSGE
	refused     uintptr
	completions [32]Completion
}

// MaxBatch is the most requests in one Post.
const MaxBatch = 32

// NewQueue returns a queue with room for so many completions.
func (d *Device) NewQueue(completions int) (*Queue, error) {
	cq, err := d.own("ibv_create_cq", "ibv_destroy_cq", d.context, uintptr(completions), 0, 0, 0)
	if err != nil {
		return nil, err
	}
	ops := view[cContext](d.context)
	return &Queue{device: d, cq: cq, inline: 64, postSend: ops.postSend, pollCQ: ops.pollCQ}, nil
}

// Pair is one end of a reliable connection.
type Pair struct {
	queue  *Queue
	port   Port
	qp     uintptr
	inline uint32
}

// NewPair returns a pair that is yet to be connected, with room for depth requests.
func (q *Queue) NewPair(port Port, depth int) (*Pair, error) {
	wish := cQPInitAttr{
		sendCQ: q.cq, recvCQ: q.cq, depth: uint32(depth), sendSGEs: 1, maxInline: q.inline, kind: reliable,
		recvSGEs: 1, // nothing is received, but the driver of AMD's Pollara refuses 0
	}
	qp, err := q.device.own("ibv_create_qp", "ibv_destroy_qp", q.device.domain, uintptr(unsafe.Pointer(&wish)))
	if err != nil && q.inline > 0 {
		q.inline = 0 // a device tells its inline limit only by refusing
		return q.NewPair(port, depth)
	}
	if err != nil {
		return nil, err
	}
	return &Pair{q, port, qp, q.inline}, modify(qp, &cQPAttr{state: stateInit, port: port.Number, access: uint32(Shared)}, maskInit)
}

func modify(pair uintptr, a *cQPAttr, mask uintptr) error {
	return call("ibv_modify_qp", pair, uintptr(unsafe.Pointer(a)), mask)
}

// Number returns what the other end calls the pair.
func (p *Pair) Number() uint32 { return view[cQP](p.qp).number }

// Route leads to the other end of a pair.
type Route struct {
	Port                Port
	Number              uint32
	Reads, TrafficClass uint8
	ServiceLevel        uint8
}

// Connect makes the pair ready. Post only once the other end is ready too.
func (p *Pair) Connect(to Route) error {
	a := cQPAttr{
		state: stateReadyToReceive, pathMTU: min(p.port.MTU, to.Port.MTU), destQP: to.Number,
		destLID: to.Port.LID, serviceLevel: to.ServiceLevel, pathPort: p.port.Number, readsIn: to.Reads, readsOut: to.Reads,
		timeout: 18, retries: 6, // about a second apart; Soft-RoCE takes 7 to mean for ever
	}
	otherSubnet := [8]byte(p.port.GID[:]) != [8]byte(to.Port.GID[:])
	if p.port.Global || to.Port.Global || otherSubnet {
		a.global, a.destGID, a.gidIndex, a.hopLimit, a.trafficClass = 1, to.Port.GID, p.port.GIDIndex, 255, to.TrafficClass
	}
	if err := modify(p.qp, &a, maskReadyToReceive); err != nil {
		return err
	}
	a.state = stateReadyToSend
	return modify(p.qp, &a, maskReadyToSend)
}

// State is what the device says of a pair. It may round the depth up.
type State struct {
	Depth              int
	Port, TrafficClass uint8
}

// Query asks the device about the pair.
func (p *Pair) Query() (State, error) {
	var a cQPAttr
	var made cQPInitAttr
	err := call("ibv_query_qp", p.qp, uintptr(unsafe.Pointer(&a)), maskQuery, uintptr(unsafe.Pointer(&made)))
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
	// AfterReads holds the request back until the pair's earlier reads and atomics
	// are complete. It follows earlier writes in any case.
	AfterReads bool
}

// Post sends 1 to MaxBatch requests with one ring of the doorbell. They give one
// completion with the id, or one each if they fail. The caller must leave room.
func (p *Pair) Post(id uint64, batch []Request) error {
	q := p.queue
	for i, r := range batch {
		q.pieces[i] = cSGE{Address(r.Local), uint32(len(r.Local)), r.LocalKey}
		w := &q.requests[i]
		*w = cSendWR{id: id, list: &q.pieces[i], count: 1, opcode: r.Opcode, remote: r.Remote, atomicKey: r.RemoteKey}
		switch r.Opcode {
		case FetchAdd:
			w.compareAdd = r.Operand
		case CompareSwap:
			w.compareAdd, w.swap = r.Compare, r.Operand
		default:
			*(*uint32)(unsafe.Pointer(&w.compareAdd)) = r.RemoteKey
		}
		if r.Opcode == Write && len(r.Local) <= int(p.inline) {
			w.flags |= sendInline
		}
		if r.AfterReads {
			w.flags |= sendFence
		}
		if i+1 < len(batch) {
			w.next = &q.requests[i+1]
		} else {
			w.flags |= sendSignaled
		}
	}
	if code := int32(dl.Call(q.postSend, p.qp, uintptr(unsafe.Pointer(&q.requests)), uintptr(unsafe.Pointer(&q.refused)))); code != 0 {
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
