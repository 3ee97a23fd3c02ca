//go:build linux

package test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

func init() {
	bodies["crowd"] = func(r *rank) {
		b := alloc[int64](r, 2)
		ok(b.Store(r.next, 0, int64(r.me)))
		ok(r.Barrier())
		assert.EqualValues(r, r.prev, must(b.Load(r.me, 0)))
		ok(shmem.Reduce(r.World(), b.Slice(1, 2), b.Slice(0, 1), shmem.Sum))
		assert.EqualValues(r, r.n*(r.n-1)/2, must(b.Load(r.me, 1)))
		ok(b.Store(r.me, 0, 1))
		ok(shmem.ExclusiveScan(r.World(), b.Slice(0, 1), b.Slice(0, 1), shmem.Scan[int64]{}))
		assert.EqualValues(r, r.me, must(b.Load(r.me, 0)))
	}
}

func TestAProcessRunsUpTo1024PEs(t *testing.T) {
	pes := 1024
	if testkit.Race {
		pes = 200
	}
	job{body: "crowd", pes: pes, env: []string{"HIP_PLATFORM=cpu"}}.passes(t)
	assert.Contains(t, job{body: "nothing", pes: 1025}.fails(t), "a process runs at most 1024 PEs, not 1025")
}

// Past eight members, a barrier takes several steps.
func TestTheSuiteWithSeveralSteps(t *testing.T) {
	suite(t, job{pes: 11, env: []string{"HIP_PLATFORM=cpu"}})
}
