//go:build linux

package test

import (
	_ "embed"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/testing/streamtest"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/model.hip
var modelSource string

// againstTheModel has every PE run a random program at once, each on its own part of
// all heaps. Run returns the program's local memory.
func againstTheModel(r *rank, run func(p streamtest.Program, memory shmem.Buffer[uint64]) []uint64) {
	if r.cfg.HIP.Sanitize { // which holds that a fence does not order a get, as in rocSHMEM
		return
	}
	all := alloc[uint64](r, r.n*streamtest.Words)
	p, memory := streamtest.New(uint64(r.me), r.n, 150), all.Slice(r.me*streamtest.Words, (r.me+1)*streamtest.Words)
	assert.True(r, slices.Equal(p.WantLocal, run(p, memory)), "what was fetched")
	for pe, want := range p.Want {
		got := make([]uint64, len(want))
		ok(memory.Get(pe, 0, got))
		assert.True(r, slices.Equal(want, got), "the memory of PE %d", pe)
	}
	ok(all.Free())
}

func hostAgainstTheModel(r *rank) {
	againstTheModel(r, func(p streamtest.Program, memory shmem.Buffer[uint64]) []uint64 {
		for _, s := range p.Steps {
			switch here := p.Local[s.Local:][:s.Words]; s.Kind {
			case streamtest.Put:
				ok(memory.PutNBI(int(s.PE), int(s.At), here))
			case streamtest.Get:
				ok(memory.GetNBI(int(s.PE), int(s.At), here))
			case streamtest.Post:
				must(hostAtomic(s, memory))
			case streamtest.Atomic:
				here[0] = must(hostAtomic(s, memory))
			case streamtest.Fence:
				ok(r.Fence())
			case streamtest.Quiet:
				ok(r.Quiet())
			}
		}
		ok(r.Quiet())
		return p.Local
	})
}

func hostAtomic(s streamtest.Step, memory shmem.Buffer[uint64]) (uint64, error) {
	pe, at, op := int(s.PE), int(s.At), backend.Op(s.Op)
	if op == backend.Fetch {
		return shmem.Fetch(memory, pe, at)
	}
	if op == backend.CompareSwap {
		return shmem.CompareSwap(memory, pe, at, s.Compare, s.Operand)
	}
	return map[backend.Op]func(shmem.Buffer[uint64], int, int, uint64) (uint64, error){
		backend.Add: shmem.FetchAdd[uint64], backend.Swap: shmem.Swap[uint64],
		backend.And: shmem.FetchAnd[uint64], backend.Or: shmem.FetchOr[uint64], backend.Xor: shmem.FetchXor[uint64],
	}[op](memory, pe, at, s.Operand)
}

func kernelAgainstTheModel(r *rank) {
	program := must(r.Compile("model.hip", modelSource))
	steps, own := alloc[uint64](r, 1<<12), alloc[uint64](r, 1<<17)
	againstTheModel(r, func(p streamtest.Program, memory shmem.Buffer[uint64]) []uint64 {
		ok(steps.Put(r.me, 0, region.Values[uint64](region.Bytes(p.Steps))))
		ok(own.Put(r.me, 0, p.Local))
		ok(program.Launch("run_steps", hip.Dim{}, hip.Dim{}, steps, int32(len(p.Steps)), memory, own))
		ok(r.Synchronize())
		return local(r, own.Slice(0, len(p.Local)))
	})
	ok(steps.Free())
	ok(own.Free())
}

// lockOnEachPE has all PEs count under a lock, which lies on each of them in turn.
func lockOnEachPE(r *rank) {
	const rounds = 3
	words := alloc[int64](r, 2)
	for owner := range r.n {
		for range rounds {
			for must(shmem.CompareSwap(words, owner, 0, 0, 1)) != 0 {
				continue
			}
			ok(words.Store(owner, 1, must(words.Load(owner, 1))+1))
			ok(r.Quiet())
			must(shmem.Swap(words, owner, 0, 0))
		}
	}
	ok(r.Barrier())
	assert.Equal(r, []int64{0, rounds * int64(r.n)}, local(r, words))
	ok(words.Free())
}
