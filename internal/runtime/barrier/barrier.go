// Package barrier is what the barriers of the host and of kernels have in common:
// who tells whom, the memory in which they do, and how a stalled one is explained.
//
// A barrier spreads in steps. In the first, a member tells the next seven that it
// has come. Once it has heard from the seven before it, it tells those 8, 16, ...
// 56 places on, and so forth. A team of eight needs one step, and one of 4,096 four.
//
// A message says which call its sender is in, and at which line. A member that
// hears only of its own call knows, by induction over the steps, that all are in it.
package barrier

import "github.com/rocshmem-go/rocshmem/internal/runtime/site"

// Radix is the factor by which the members that have been heard of grow in a step.
const Radix = 8

// Team is a strided set of PEs, and the slot that holds the memory of its barriers.
type Team struct{ Slot, Start, Stride, Size int }

// PE returns the rank in the job of a member. Members count round, so that -1 is the last.
func (t Team) PE(member int) int {
	if member < 0 {
		member += t.Size
	} else if member >= t.Size {
		member -= t.Size
	}
	return t.Start + member*t.Stride
}

// Member returns the rank in the team of a PE, and whether it has one.
func (t Team) Member(pe int) (int, bool) {
	steps := pe - t.Start
	return steps / t.Stride, steps >= 0 && steps%t.Stride == 0 && steps/t.Stride < t.Size
}

// Distances lists how many places away the members are that each one tells, and
// hears from. Each step but the last has Radix-1 of them.
func Distances(size int) []int {
	var all []int
	for unit := 1; unit < size; unit *= Radix {
		for distance := unit; distance < min(size, unit*Radix); distance += unit {
			all = append(all, distance)
		}
	}
	return all
}

// Line is the size of a Progress and of an Inbox: a cache line each.
const Line = 64

// Bytes returns the memory that a member needs: a Progress, then an Inbox for
// each distance.
func Bytes(size int) uint64 { return uint64(Line * (1 + len(Distances(size)))) }

// Progress is rs::Progress of barrier.hpp: what a member notes for the day that
// a barrier stalls.
type Progress struct {
	Round uint64 // how many barriers it has entered
	// The first round in which a message came from another line than its own, or 0.
	DifferedAt   uint64
	Mine, Theirs site.ID
	Sender       uint64 // a rank of the job
	_            [3]uint64
}

// Inbox takes the messages of one sender. Rounds take turns between two places,
// since the sender may enter the next barrier before this one's message is read.
type Inbox struct {
	Rounds [2]Message
	_      [4]uint64
}

// Message is two words. The low byte of each is that of the round, so they may
// arrive in any order. Above it, the first has the call, and the second the line.
type Message [2]uint64

// NewMessage takes the low 56 bits of call.
func NewMessage(round, call uint64, line site.ID) Message {
	return Message{call<<8 | round&0xff, uint64(line)<<8 | round&0xff}
}

// IsOf reports whether all of a round's message has come.
func (m Message) IsOf(round uint64) bool {
	return uint8(m[0]) == uint8(round) && uint8(m[1]) == uint8(round)
}

// Call returns what the sender said of its call.
func (m Message) Call() uint64 { return m[0] >> 8 }

// Site returns the sender's line.
func (m Message) Site() site.ID { return site.ID(m[1] >> 8 & (1<<site.Bits - 1)) }
