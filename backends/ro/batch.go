//go:build linux

package ro

import (
	"fmt"
	"sync"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

type kind uint8

const (
	put kind = iota
	get
	update
)

// A label says what an operation is, for errors.
type label struct {
	stream *stream
	kind   kind
	pe     int
}

func (l label) String() string {
	return fmt.Sprintf("%s: %s PE %d", l.stream.name, [...]string{"put to", "get from", "atomic on"}[l.kind], l.pe)
}

// lane is the way from one stream to one PE. It has one batch under way at a time,
// which orders the batches, and lets the next one grow meanwhile.
type lane struct {
	pe int

	// Its stream's own, so that an operation takes no lock:
	open   *batch // nil unless it has held operations back
	listed bool   // among the stream's held lanes
	fences uint64 // how many the stream had before the last record

	// Under the engine's mutex:
	waiting []*batch
	handed  bool // the worker will come back to it
}

// transfer is a put or a get that has a one-sided call of its own.
type transfer struct {
	kind kind
	at   backend.Address
	data []byte
}

// maxTransfers bounds the work between two signs of life from the worker.
const maxTransfers = 256

// batch is operations for one PE that start together. Its records take effect in
// order. Its transfers take effect in any, so a batch that has some spans no fence.
type batch struct {
	label // of the first operation
	lane  *lane
	// How many fences its stream had before the first operation, and before the last.
	firstFences, lastFences uint64

	transfers []transfer
	message   []byte // room for an envelope, then the records
	records   int
	results   [][]byte // where the parts of the reply go
	fetched   int      // their length

	// Once it has started:
	number   uint32
	since    time.Time // when it was first found incomplete
	gets     []mpi.Handle
	awaiting bool // a reply
}

var batches = sync.Pool{New: func() any { return &batch{message: make([]byte, envelopeBytes)} }}

// extent is what operations would add to a batch.
type extent struct {
	transfers, recorded, fetched int
	lastFences                   uint64
}

func (b *batch) takes(more extent) bool {
	transfers := len(b.transfers) + more.transfers
	return (transfers == 0 || b.firstFences == more.lastFences) && transfers <= maxTransfers &&
		len(b.message)+more.recorded <= maxMessage && envelopeBytes+b.fetched+more.fetched <= maxMessage
}

// absorb adds the operations of the next batch, and reports whether it could.
func (b *batch) absorb(next *batch) bool {
	records := next.message[envelopeBytes:]
	if !b.takes(extent{len(next.transfers), len(records), next.fetched, next.lastFences}) {
		return false
	}
	b.transfers, b.message = append(b.transfers, next.transfers...), append(b.message, records...)
	b.results, b.fetched = append(b.results, next.results...), b.fetched+next.fetched
	b.records, b.lastFences = b.records+next.records, next.lastFences
	return true
}

// unwrapLone makes a transfer of a put or get that is the only record. It would gain nothing
// from a message, and most networks can do a one-sided call without the other PE's help.
func (b *batch) unwrapLone() {
	if b.records != 1 {
		return
	}
	r, data := firstRecord(b.message[envelopeBytes:]), b.message[envelopeBytes+recordBytes:]
	if r.kind() == update {
		return
	}
	if r.kind() == get {
		data = b.results[0]
	}
	b.transfers, b.records = append(b.transfers, transfer{r.kind(), r.at, data}), 0
}

// release keeps only the buffers, for another batch.
func (b *batch) release() {
	clear(b.transfers)
	clear(b.results)
	*b = batch{transfers: b.transfers[:0], message: b.message[:envelopeBytes], results: b.results[:0], gets: b.gets[:0]}
	batches.Put(b)
}
