//go:build linux

package hip_test

import (
	_ "embed"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
)

var (
	//go:embed testdata/plain.hip
	plainCode string
	//go:embed testdata/everyday.hip
	everydayCode string

	plain        = hip.Source{Name: "plain.hip", Code: plainCode}
	everyday     = hip.Source{Name: "everyday.hip", Code: everydayCode}
	plainKernels = []string{"a::b::c::deep", "a::later", "a::twice", "aborts", "aliased", "anonymous", "asserts", "count", "hidden", "members", "z::twice"}
)

// use makes a source the rig's module.
func (r *rig) use(src hip.Source) {
	r.t.Helper()
	var err error
	r.module, err = r.Compile(src)
	require.NoError(r.t, err)
}

func TestEverydayHIP(t *testing.T) {
	everywhere(t, func(r *rig) {
		r.use(everyday)
		for kernel, threads := range map[string]int{"places": 3, "numbers": 1, "shorts": 64, "scoped": 128, "spins": 256, "lanes": 128} {
			assert.Zero(r.t, r.run(kernel, one, hip.Dim{X: threads}, 4)[0], "the line that failed in %s", kernel)
		}
	})
}

var inFolders = hip.Source{
	Name:    "app/main.hip",
	Code:    "#include \"../lib/sum.h\"\n#include \"two.h\"\n__global__ void sum(int64_t* out) { *out = SUM; }",
	Headers: map[string]string{"lib/sum.h": "#include \"one.h\"\n#define SUM ONE + TWO", "lib/one.h": "#define ONE 1", "one.h": "#error", "two.h": "#define TWO 2"},
}

func TestAnIncludeIsFoundFromItsOwnFolder(t *testing.T) {
	everywhere(t, func(r *rig) {
		r.use(inFolders)
		assert.Equal(r.t, []int64{3}, r.run("sum", one, one, 1))
	})
}

func TestKernelsNeedNoExternC(t *testing.T) {
	everywhere(t, func(r *rig) {
		r.use(plain)
		for name, want := range map[string]int64{"hidden": 1, "anonymous": 2, "a::twice": 3, "deep": 4, "::a::b::c::deep": 4, "later": 5, "z::twice": 6} {
			assert.Equal(r.t, []int64{want}, r.run(name, one, one, 1), name)
		}
		for _, name := range []string{"twice", "overloaded", "scaled", "eep"} {
			assert.ErrorContains(r.t, r.module.Launch(r.stream, name, one, one), "the module has: a::b::c::deep, a::later, ", name)
		}
	})
}

var inClasses = hip.Source{Code: `
	struct Base {};
	namespace app __attribute__((visibility("default"))) {
	class alignas(8) Plain final : public ::Base {
		__global__ static void within(int64_t* out) { *out = 1; }
		__global__ static void other(int64_t* out) { *out = 2; }
		struct [[nodiscard]] Nested { __global__ static void within(int64_t* out) { *out = 3; } };
	};
	template <class T> class Data {
	 private:
		__global__ static void fill(int64_t* out) { *out = sizeof(T); }
	};
	__global__ void fill(int64_t* out) { *out = 5; }
	}`}

func TestAKernelMayBeAMemberOfAClassOnTheCPU(t *testing.T) {
	r := open(t, hip.Options{Platform: "cpu"})
	r.use(inClasses)
	for name, want := range map[string]int64{"Plain::within": 1, "other": 2, "app::Plain::Nested::within": 3, "app::Data<int>::fill": 4, "fill": 5} {
		assert.Equal(t, []int64{want}, r.run(name, one, one, 1), name)
	}
}

func TestAsManyBlocksAsAnMI300XHoldsCanWaitForEachOtherOnTheCPU(t *testing.T) {
	const blocks = 304
	r := open(t, hip.Options{Platform: "cpu"})
	r.use(hip.Source{Code: `__global__ void meet(int64_t* arrived) {
		atomicAdd(arrived, 1);
		for (uint64_t start = hipx_clock_ns(); *(volatile int64_t*)arrived < gridDim.x && hipx_clock_ns() - start < 60000000000;) hipx_yield();
		atomicAdd(arrived + 1, *(volatile int64_t*)arrived == gridDim.x);
	}`})
	assert.Equal(t, []int64{blocks, blocks}, r.run("meet", hip.Dim{X: blocks}, one, 2))
}

func TestInstancesOfATemplateShareTheModulesVariables(t *testing.T) {
	everywhere(t, func(r *rig) {
		r.use(plain)
		require.NoError(r.t, r.module.SetGlobal("offset", word(1000)))
		var got []int64
		for _, name := range []string{"count", "a::scaled<int64_t, 10>", "a::scaled<long>", "a::scaled<int64_t, 10>", "count"} {
			got = append(got, r.run(name, one, one, 1)...)
		}
		require.NoError(r.t, r.module.SetGlobal("offset", word(2000)))
		got = append(got, r.run("a::scaled<long>", one, one, 1)...)
		assert.Equal(r.t, []int64{1, 1020, 1003, 1040, 5, 2006}, got)

		assert.ErrorContains(r.t, r.module.Launch(r.stream, "a::scaled<Nothing>", one, one), "Nothing")
		assert.ErrorContains(r.t, r.module.Launch(r.stream, "a<1>; int b", one, one), "is not the name of a kernel")
	})
}

// The second device's first launch must not wait for the first's kernel, which waits for it.
func TestInstancesOnOneGPUCanWaitForEachOther(t *testing.T) {
	src := hip.Source{Code: `template <int n> __global__ void meet(int64_t* arrived) {
		atomicAdd(arrived, 1);
		for (uint64_t start = hipx_clock_ns(); *(volatile int64_t*)arrived < n && hipx_clock_ns() - start < 10000000000;) hipx_yield();
		atomicAdd(arrived + 1, *(volatile int64_t*)arrived == n);
	}`}
	everywhere(t, func(first *rig) {
		second := open(first.t, hip.Options{Platform: first.Platform()})
		words := first.alloc(2)
		first.use(src)
		second.use(src)
		var group sync.WaitGroup
		for _, r := range []*rig{first, second} {
			require.NoError(r.t, r.module.Launch(r.stream, "meet<2>", one, one, words))
			group.Go(func() { assert.NoError(r.t, r.stream.Synchronize()) })
		}
		group.Wait()
		assert.Equal(first.t, []int64{2, 2}, first.read(words, 2))
	})
}

func TestDynamicSharedMemory(t *testing.T) {
	everywhere(t, func(r *rig) {
		r.use(plain)
		const n = 15_000 // over NVIDIA's usual limit
		out := r.alloc(3)
		require.NoError(r.t, r.module.Launch(r.stream, "reversed<int>", hip.Dim{X: 3}, hip.Dim{X: 96}, hip.SharedMemory(4*n), out, int32(n)))
		assert.Equal(r.t, []int64{n - 1, n, n + 1}, r.read(out, 3))
		require.NoError(r.t, r.module.Launch(r.stream, "aliased", one, one, out, hip.SharedMemory(4)))
		assert.Equal(r.t, []int64{1}, r.read(out, 1))
		assert.ErrorContains(r.t, r.module.Launch(r.stream, "aliased", one, one, out, hip.SharedMemory(-1)), "dynamic shared memory, not -1")
	})
}

// quad is four ints, as a team is.
type quad struct{}

func (quad) KernelArg() []byte { return append(word(0), word(8<<32)...) }
func (quad) KernelAlign() int  { return 4 }

func TestStructArguments(t *testing.T) {
	type inner struct {
		c int8
		d float64
	}
	type outer struct {
		flag  bool
		three [3]int16
		inner inner
		out   hip.Pointer
		last  int8
		Team  quad
	}
	everywhere(t, func(r *rig) {
		r.use(plain)
		out := r.alloc(7)
		launch := func(arg any) error { return r.module.Launch(r.stream, "members", one, one, int8(2), arg) }
		require.NoError(r.t, launch(outer{true, [3]int16{2: -4}, inner{5, 6}, out, 7, quad{}}))
		assert.Equal(r.t, []int64{2, 1, -4, 5, 6, 7, 8}, r.read(out, 7))
		assert.ErrorContains(r.t, launch(struct{ A [1]struct{ N int } }{}), "field A: element 0: field N: convert it")
		assert.ErrorContains(r.t, launch(struct{ team quad }{}), "field team: its KernelArg method cannot be called")
		assert.ErrorContains(r.t, launch(struct{ P *int32 }{}), "field P: pass a number")
	})
}

func TestAssertAndAbortEndOnlyTheKernelOnTheCPU(t *testing.T) {
	r := open(t, hip.Options{Platform: "cpu", SyncCheck: true})
	launch := func(kernel string, args ...any) error {
		stream, err := r.NewStream()
		require.NoError(t, err)
		return r.module.Launch(stream, kernel, one, one, args...)
	}
	for _, include := range []string{"", "#include <cassert>\n#include <cstdlib>\n#line 1\n"} {
		r.use(hip.Source{Name: "plain.hip", Code: include + plainCode})
		assert.NoError(t, launch("asserts", int32(1)))
		assert.Regexp(t, `hipErrorAssert .* plain.hip:\d+: block \(0,0,0\), thread \(0,0,0\): assertion failed: n == 1$`, launch("asserts", int32(2)))
		assert.ErrorContains(t, launch("aborts", int32(2)), "kernel aborts: abort in block (0,0,0)")
	}
	assert.ErrorContains(t, launch("reversed<int>", r.alloc(1), int32(1000), hip.SharedMemory(400)), "illegal access")
	r.use(hip.Source{Code: plainCode, Defines: []string{"NDEBUG"}})
	assert.NoError(t, launch("asserts", int32(2)))
}
