//go:build linux

package test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// An element is the map x -> high*x + low, and the operator composes two. That does
// not commute, and odd factors keep every element's trace in the result.
const (
	affineSource   = "__device__ T combine(T a, T b) { return (a >> 32) * (b >> 32) << 32 | (unsigned)((b >> 32) * a + b); }"
	affineIdentity = 1 << 32
)

func affine(a, b uint64) uint64 { return (a>>32)*(b>>32)<<32 | uint64(uint32((b>>32)*a+b)) }

func sequential[T any](ranges [][]T, initial T, combine func(a, b T) T) [][]T {
	all := make([][]T, len(ranges))
	for pe, values := range ranges {
		all[pe] = make([]T, len(values))
		for i, value := range values {
			all[pe][i], initial = initial, combine(initial, value)
		}
	}
	return all
}

// scanInSuite gives odd members of the team nothing, and the others uneven ranges.
func scanInSuite[T shmem.Scannable](r *rank, team *shmem.Team, b shmem.Buffer[T], scan shmem.Scan[T], value func(i int) T, combine func(a, b T) T) {
	if team == nil {
		return
	}
	ranges := make([][]T, team.Size())
	for member := range ranges {
		for i := range (member + 1) % 2 * (b.Len() - member) {
			ranges[member] = append(ranges[member], value(i+member))
		}
	}
	mine := b.Slice(0, len(ranges[team.Rank()]))
	ok(mine.Put(r.me, 0, ranges[team.Rank()]))
	ok(shmem.ExclusiveScan(team, mine, mine, scan))
	assert.True(r, slices.Equal(sequential(ranges, scan.Initial, combine)[team.Rank()], local(r, mine)), "%T, operator %d", scan, scan.Op)
}

func builtinScansOf[T shmem.Scannable](r *rank, ops ...shmem.Op) {
	b := alloc[T](r, 50)
	for _, op := range ops {
		scanInSuite(r, r.World(), b, shmem.Scan[T]{Op: op, Initial: 2},
			func(i int) T {
				if op == shmem.Product { // exact in any order, for floats too
					return T(1 + i%25/24)
				}
				return T(i%7) - T(i/9)
			},
			[]func(a, b T) T{
				func(a, b T) T { return a + b }, func(a, b T) T { return a * b }, func(a, b T) T { return min(a, b) }, func(a, b T) T { return max(a, b) },
			}[op])
	}
	ok(b.Free())
}

func builtinScans(r *rank) {
	builtinScansOf[int32](r, shmem.Sum, shmem.Max)
	builtinScansOf[float64](r, shmem.Min)
	b := alloc[int64](r, 2)
	if r.n > 1 {
		assert.ErrorContains(r, shmem.ExclusiveScan(r.World(), b, b, shmem.Scan[int64]{Initial: int64(r.me)}), "initial value")
	}
	assert.ErrorIs(r, shmem.ExclusiveScan(r.World(), b.Slice(0, 2-r.me/max(r.n-1, 1)), b.Slice(0, min(r.n, 2)), shmem.Scan[int64]{}), shmem.ErrArgument)
	ok(b.Free())
}

func ownOperator(r *rank) {
	b, tail := alloc[uint64](r, 9000), must(r.World().Split(r.n/2, 1, r.n-r.n/2))
	for _, team := range []*shmem.Team{r.World(), tail} {
		scanInSuite(r, team, b, shmem.Scan[uint64]{Combine: affineSource, Identity: affineIdentity, Initial: 3<<32 | 5},
			func(i int) uint64 { return uint64(2*i+1)<<32 | uint64(i) }, affine)
	}
	ok(tail.Close())
}

func init() {
	bodies["scans"] = func(r *rank) {
		all := []shmem.Op{shmem.Sum, shmem.Product, shmem.Min, shmem.Max}
		for _, run := range []func(*rank, ...shmem.Op){
			builtinScansOf[int32], builtinScansOf[uint32], builtinScansOf[int64], builtinScansOf[uint64], builtinScansOf[float32], builtinScansOf[float64],
		} {
			run(r, all...)
		}
	}
}

func init() {
	bodies["no-identity"] = func(r *rank) {
		b := alloc[uint64](r, 2)
		ok(shmem.ExclusiveScan(r.World(), b, b, shmem.Scan[uint64]{Combine: affineSource, Initial: affineIdentity}))
	}
}

func TestAForgottenIdentityIsAnError(t *testing.T) {
	needKernels(t)
	assert.Contains(t, job{body: "no-identity", pes: 1}.fails(t), "Identity is not that of its operator")
}

func TestEveryBuiltinScan(t *testing.T) { job{body: "scans", pes: 3}.passes(t) }

func TestScanAgreesWithASequentialOne(t *testing.T) {
	needKernels(t)
	longest := 20_000
	if onGPU(t) {
		longest = 1_500_000 // several groups of tiles, of either size
	}
	cfg, err := config.Load()
	require.NoError(t, err)
	cfg.HeapSize = 32 << 20
	jobs := map[int]*shmem.Job{}
	buffers := map[int][]shmem.Buffer[uint64]{}
	defer func() {
		for _, l := range jobs {
			assert.NoError(t, l.Close())
		}
	}()

	testkit.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 8).Draw(t, "PEs")
		if jobs[n] == nil {
			jobs[n], buffers[n] = must(shmem.Start(t.Context(), cfg, n)), make([]shmem.Buffer[uint64], n)
			require.NoError(t, jobs[n].Each(func(pe *shmem.PE) (err error) {
				buffers[n][pe.Rank()], err = shmem.Alloc[uint64](pe, 2*longest+4)
				return err
			}))
		}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		scan, combine := shmem.Scan[uint64]{Initial: random.Uint64() | affineIdentity}, func(a, b uint64) uint64 { return a + b }
		if rapid.IntRange(0, 3).Draw(t, "operator") > 0 {
			scan.Combine, scan.Identity, combine = affineSource, affineIdentity, affine
		}
		ranges, dst, src := make([][]uint64, n), make([]shmem.Buffer[uint64], n), make([]shmem.Buffer[uint64], n)
		for pe, b := range buffers[n] {
			ranges[pe] = make([]uint64, rapid.OneOf(rapid.Just(0), rapid.IntRange(1, 5000), rapid.IntRange(longest/2, longest)).Draw(t, "length"))
			for i := range ranges[pe] {
				ranges[pe][i] = random.Uint64() | affineIdentity
			}
			from := rapid.IntRange(0, 1).Draw(t, "misalignment")
			to := from + rapid.SampledFrom([]int{0, longest + 2}).Draw(t, "distance to the destination")
			src[pe], dst[pe] = b.Slice(from, from+len(ranges[pe])), b.Slice(to, to+len(ranges[pe]))
			require.NoError(t, src[pe].Put(pe, 0, ranges[pe]))
		}
		require.NoError(t, shmem.ExclusiveScanAll(dst, src, scan))
		for pe, want := range sequential(ranges, scan.Initial, combine) {
			got := make([]uint64, len(want))
			require.NoError(t, dst[pe].Get(pe, 0, got))
			require.True(t, slices.Equal(want, got), "PE %d", pe)
		}
	})
}

func init() {
	bodies["same-bits"] = func(r *rank) {
		longest, scan := 40<<20, shmem.Scan[float32]{}
		if r.Device().Platform() == "cpu" { // where only an operator of one's own takes the kernel
			longest, scan.Combine = 300_000, "__device__ T combine(T a, T b) { return a + b; }"
		}
		to, from, random := alloc[float32](r, longest+3), alloc[float32](r, longest+3), rand.New(rand.NewPCG(1, 2))
		values := make([]float32, longest)
		for i := range values {
			values[i] = random.Float32()
		}
		for _, n := range []int{longest / 30, longest} {
			var first []float32
			for run := range 8 {
				dst, src := to.Slice(run%4, run%4+n), from.Slice(run/4, run/4+n)
				ok(src.Put(r.me, 0, values[:n]))
				ok(shmem.ExclusiveScan(r.World(), dst, src, scan))
				if run == 0 {
					first = local(r, dst)
				}
				assert.True(r, slices.Equal(first, local(r, dst)), "run %d of %d elements", run, n)
			}
			var sum, worst float64
			for i, got := range first {
				worst, sum = max(worst, math.Abs(float64(got)-sum)/(sum+1)), sum+float64(values[i])
			}
			assert.Less(r, worst, 1e-5)
		}
	}
}

func TestAScanOfFloatsGivesTheSameBitsAtAnyTimeAndAlignment(t *testing.T) {
	needKernels(t)
	job{body: "same-bits", pes: 1, env: []string{"HEAP_SIZE=400M"}}.passes(t)
}
