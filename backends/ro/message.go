//go:build linux

package ro

import (
	"encoding/binary"
	"errors"
	"sync/atomic"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
)

// A message is an envelope and a body. The body of a request is a run of records, which
// its receiver carries out in order. That of the reply is what they fetched, in that order.
const (
	envelopeBytes = 16
	recordBytes   = 16 // without its payload
	// maxMessage holds enough records for the round trip to cost little beside them.
	maxMessage = 64 << 10
	// maxRecorded is the longest put or get that is cheaper to copy than to give a call of MPI.
	maxRecorded = 1 << 10
)

var (
	order        = binary.LittleEndian
	errMalformed = errors.New("another PE sent a malformed message")
)

type envelope struct {
	reply  bool
	sender int
	batch  uint32 // the sender of the request numbers it
}

// seal writes the envelope into the room for it at the start of a message.
func (e envelope) seal(message []byte) []byte {
	order.PutUint32(message, uint32(len(message)))
	order.PutUint32(message[4:], uint32(e.sender))
	order.PutUint32(message[8:], e.batch)
	message[12] = 0
	if e.reply {
		message[12] = 1
	}
	return message
}

func unseal(memory []byte) (e envelope, body []byte, err error) {
	length := int(order.Uint32(memory))
	if length < envelopeBytes || length > len(memory) {
		return e, nil, errMalformed
	}
	e = envelope{reply: memory[12] != 0, sender: int(order.Uint32(memory[4:])), batch: order.Uint32(memory[8:])}
	return e, memory[envelopeBytes:length], nil
}

// record is one small operation. The payload of a put is its data, and that of an
// atomic is its operand and what to compare. As two words it stays in registers.
type record struct {
	at   backend.Address
	word uint64 // the length of the memory that it works on, its kind, its op and its flags
}

// The flags of a record.
const (
	fetches = 1 << (32 + iota)
	fenced  // a fence stands before it
)

func newRecord(k kind, at backend.Address, length int, op backend.Op) record {
	return record{at, uint64(length) | uint64(k)<<16 | uint64(op)<<24}
}

// firstRecord needs a body of at least recordBytes.
func firstRecord(body []byte) record {
	return record{backend.Address(order.Uint64(body)), order.Uint64(body[8:])}
}

func (r record) length() int    { return int(uint16(r.word)) }
func (r record) kind() kind     { return kind(r.word >> 16) }
func (r record) op() backend.Op { return backend.Op(uint8(r.word >> 24)) }

// size includes the payload.
func (r record) size() int {
	switch r.kind() {
	case put:
		return recordBytes + r.length()
	case update:
		return recordBytes + 16
	}
	return recordBytes
}

func (r record) appendTo(message, payload []byte) []byte {
	return append(order.AppendUint64(order.AppendUint64(message, uint64(r.at)), r.word), payload...)
}

// memory is what other PEs can reach of this one.
type memory struct {
	windows [2][]byte // the heap, then the control memory
	fence   atomic.Uint64
	loaded  byte // keeps the compiler from dropping the loads of check
}

// carryOut does what the body of a request says, and appends what that fetches to reply.
func (m *memory) carryOut(body, reply []byte) ([]byte, error) {
	if !m.check(body) {
		return nil, errMalformed
	}
	for len(body) > 0 {
		r := firstRecord(body)
		place, payload := m.windows[windowOf(r.at)][offsetOf(r.at):][:r.length()], body[recordBytes:r.size()]
		if r.word&fenced != 0 {
			m.fence.Add(1) // any atomic addition is a full fence
		}
		switch r.kind() {
		case put:
			copy(place, payload)
		case get:
			reply = append(reply, place...)
		case update:
			a := backend.Atomic{Op: r.op(), Size: uint32(len(place)), Operand: order.Uint64(payload), Compare: order.Uint64(payload[8:])}
			if old := a.On(place); r.word&fetches != 0 {
				reply = order.AppendUint64(reply, old)[:len(reply)+len(place)]
			}
		}
		body = body[r.size():]
	}
	m.fence.Add(1)
	return reply, nil
}

// check reports whether all records are whole and in range. It also loads a byte from the place of
// each: the processor overlaps those misses of its caches, as it cannot those of atomics and stores.
func (m *memory) check(body []byte) bool {
	var sum byte
	for len(body) >= recordBytes {
		r := firstRecord(body)
		window := m.windows[windowOf(r.at)]
		if r.size() > len(body) || offsetOf(r.at)+uint64(max(r.length(), 1)) > uint64(len(window)) {
			return false
		}
		sum += window[offsetOf(r.at)]
		body = body[r.size():]
	}
	m.loaded = sum
	return len(body) == 0
}

func windowOf(at backend.Address) int { return int(at / backend.Control & 1) }

func offsetOf(at backend.Address) uint64 { return uint64(at % backend.Control) }
