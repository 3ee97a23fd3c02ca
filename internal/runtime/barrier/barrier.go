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

// Message is two words of 56 bits each: the call, and the line. A network may write
// them a byte at a time and in any order, as Soft-RoCE does. So each byte has seven
// bits of data, and a top bit that differs from the one it replaces.
type Message [2]uint64

const topBits = 0x8080808080808080

// phase returns the top bits of a round's message. An inbox starts at zero, and each
// of its places is written in every second round, from rounds 1 and 2 on.
func phase(round uint64) uint64 { return (round + 1) / 2 % 2 * topBits }

// spread puts the low 56 bits of x in the low seven bits of each byte.
func spread(x uint64) uint64 {
	x = x&0x000000000fffffff | x<<4&0x0fffffff00000000
	x = x&0x00003fff00003fff | x<<2&0x3fff00003fff0000
	return x&0x007f007f007f007f | x<<1&0x7f007f007f007f00
}

// pack undoes spread.
func pack(x uint64) uint64 {
	x = x&0x007f007f007f007f | x&0x7f007f007f007f00>>1
	x = x&0x00003fff00003fff | x&0x3fff00003fff0000>>2
	return x&0x000000000fffffff | x&0x0fffffff00000000>>4
}

// NewMessage takes the low 56 bits of call.
func NewMessage(round, call uint64, line site.ID) Message {
	return Message{spread(call) | phase(round), spread(uint64(line)) | phase(round)}
}

// IsOf reports whether all of a round's message has come, if that of two rounds before had.
func (m Message) IsOf(round uint64) bool {
	return m[0]&topBits == phase(round) && m[1]&topBits == phase(round)
}

// Call returns what the sender said of its call.
func (m Message) Call() uint64 { return pack(m[0]) }

// Site returns the sender's line.
func (m Message) Site() site.ID { return site.ID(pack(m[1]) & (1<<site.Bits - 1)) }
