//go:build linux

// Package streamtest holds a network against a plain model, in which each operation
// takes effect at once, in the order of the program.
package streamtest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Kind is what a Step does.
type Kind uint64

// The kinds. Post is an atomic that fetches nothing.
const (
	Put Kind = iota
	Get
	Post
	Atomic
	Fence
	Quiet
)

// Step is one operation, on words of 8 bytes. A kernel can read it as it is.
type Step struct {
	Kind             Kind
	PE, At, Words    uint64
	Local            uint64 // where in Program.Local its data is, or its result goes
	Op               uint64 // a backend.Op
	Operand, Compare uint64
}

// Words is how much of each PE's memory a program uses. That starts as zeros.
const Words = 1024

// Program is random steps, with a fence only where the outcome would otherwise be open.
type Program struct {
	Steps []Step
	// Local is the memory of the PE that runs the steps.
	Local []uint64
	// What the model leaves there, and in the memory of each PE.
	WantLocal []uint64
	Want      [][]uint64
}

// New returns the program of a seed, which has at least n steps.
func New(seed uint64, pes, n int) Program {
	random, p := rand.New(rand.NewPCG(seed, 0)), Program{Want: make([][]uint64, pes)}
	for pe := range p.Want {
		p.Want[pe] = make([]uint64, Words)
	}
	touched, largeEvery := make([]bool, pes*Words), 2<<random.IntN(8)
	var s Step
	for range n {
		s = p.draw(random, s, random.IntN(largeEvery) == 0)
		span := touched[s.PE*Words+s.At:][:s.Words]
		if slices.Contains(span, true) {
			p.Steps = append(p.Steps, Step{Kind: Fence + Kind(random.IntN(16)/15)})
			clear(touched)
		}
		for i := range span {
			span[i] = true
		}
		p.add(s, random)
	}
	return p
}

// draw often continues or repeats the place of the last step, to be merged with it or to race with it.
func (p *Program) draw(random *rand.Rand, last Step, large bool) Step {
	s := Step{Kind: []Kind{Put, Put, Put, Get, Post, Post, Atomic}[random.IntN(7)], PE: last.PE, At: last.At, Words: 1}
	switch random.IntN(8) {
	case 0:
	case 1, 2, 3:
		s.At += last.Words
	default:
		s.PE, s.At = random.Uint64N(uint64(len(p.Want))), random.Uint64N(Words)
	}
	if s.Kind <= Get {
		s.Words += random.Uint64N(3)
		if large {
			s.Words = 1 + random.Uint64N(Words*3/4)
		}
	}
	s.At = min(s.At, Words-s.Words)
	s.Operand, s.Compare = random.Uint64(), p.Want[s.PE][s.At]+random.Uint64N(2)
	if s.Op = random.Uint64N(uint64(backend.Xor) + 1); s.Kind == Post {
		s.Op = uint64([]backend.Op{backend.Add, backend.Add, backend.Add, backend.Swap, backend.Xor}[random.IntN(5)])
	}
	return s
}

// add appends a step, and has the model carry it out.
func (p *Program) add(s Step, random *rand.Rand) {
	s.Local = uint64(len(p.Local))
	for range s.Words {
		word := random.Uint64()
		p.Local, p.WantLocal = append(p.Local, word), append(p.WantLocal, word)
	}
	here, there := p.WantLocal[s.Local:], p.Want[s.PE][s.At:][:s.Words]
	if s.Kind == Get || s.Kind == Atomic {
		copy(here, there)
	}
	if s.Kind == Put {
		copy(there, here)
	} else if s.Kind != Get {
		there[0] = s.atomic().Apply(there[0])
	}
	p.Steps = append(p.Steps, s)
}

func (s Step) atomic() backend.Atomic {
	return backend.Atomic{Op: backend.Op(s.Op), Size: 8, Operand: s.Operand, Compare: s.Compare}
}

// Check runs the program of a seed on a stream. Heaps has the memory of each PE.
func Check(t *testing.T, seed uint64, steps int, stream backend.Stream, heaps ...[]byte) {
	t.Helper()
	p, random := New(seed, len(heaps), steps), rand.New(rand.NewPCG(seed, 1))
	for _, heap := range heaps {
		clear(heap[:8*Words])
	}
	for _, s := range p.Steps {
		require.NoError(t, s.start(stream, region.Bytes(p.Local[s.Local:][:s.Words])))
		if random.IntN(50) == 0 {
			require.NoError(t, stream.Send())
		}
	}
	require.NoError(t, stream.Quiet())
	require.True(t, slices.Equal(p.WantLocal, p.Local), "what was fetched, with seed %d", seed)
	for pe, heap := range heaps {
		require.True(t, slices.Equal(p.Want[pe], region.Values[uint64](heap)[:Words]), "the memory of PE %d, with seed %d", pe, seed)
	}
}

func (s Step) start(stream backend.Stream, local []byte) error {
	pe, at := int(s.PE), backend.Address(8*s.At)
	switch s.Kind {
	case Put:
		return stream.Put(pe, at, local, true)
	case Get:
		return stream.Get(pe, at, local, true)
	case Post:
		return stream.StartAtomic(pe, at, s.atomic(), nil)
	case Atomic:
		return stream.StartAtomic(pe, at, s.atomic(), local)
	case Fence:
		stream.Fence()
		return nil
	}
	return stream.Quiet()
}
