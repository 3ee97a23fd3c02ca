//go:build linux

package hip_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
)

func TestErrorNamesTheCallTheLineAndTheRank(t *testing.T) {
	everywhere(t, func(r *rig) {
		_, file, line, _ := runtime.Caller(0)
		_, err := r.Alloc(1 << 60)
		want := map[string]string{
			"cpu":    "Alloc: hipErrorOutOfMemory",
			"amd":    "hipExtMallocWithFlags: hipErrorOutOfMemory",
			"nvidia": "cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY",
		}[r.Platform()]
		assert.ErrorContains(r.t, err, fmt.Sprintf("%s:%d: rank 3: %s (2): ", file, line+1, want))
	})
}

func TestUnknownPlatform(t *testing.T) {
	_, err := hip.Open(hip.Options{Platform: "intel"})
	assert.ErrorContains(t, err, `unknown platform "intel"`)
}

func TestOnlyCompileNeedsACompiler(t *testing.T) {
	t.Setenv("CXX", "absent-compiler")
	device, err := hip.Open(hip.Options{Platform: "cpu", Ordinal: 5})
	require.NoError(t, err)
	defer device.Close()
	assert.Positive(t, device.MemorySize())
	_, err = device.Compile(kernels)
	assert.ErrorContains(t, err, "absent-compiler was not found")
}

func TestCompileErrorHasTheUsersLine(t *testing.T) {
	everywhere(t, func(r *rig) {
		_, err := r.Compile(hip.Source{Name: "bad.hip", Code: "\n\nextern \"C\" __global__ void k() { mistake(); }"})
		assert.Regexp(r.t, `bad\.hip[:(]3\b.*mistake`, asError(r.t, err).Detail)
		_, err = r.Compile(hip.Source{Headers: map[string]string{"../a.h": ""}})
		assert.ErrorContains(r.t, err, `header name "../a.h"`)
	})
}

func TestBadLaunches(t *testing.T) {
	everywhere(t, func(r *rig) {
		launch := func(kernel string, block hip.Dim, args ...any) error {
			return r.module.Launch(r.stream, kernel, one, block, args...)
		}
		assert.ErrorContains(r.t, launch("absent", one), "the module has: arguments, atomics, globals, meet, ")
		assert.ErrorContains(r.t, launch("store", one, 1), "has type int: convert it")
		assert.ErrorContains(r.t, launch("store", one, "text"), "has type string")
		assert.ErrorContains(r.t, launch("store", one, nil), "has type <nil>")
		assert.ErrorContains(r.t, launch("nothing", hip.Dim{Y: -1}), "block.Y is -1")
		assert.ErrorContains(r.t, launch("nothing", hip.Dim{X: 64, Y: 32}), "at most 1024 threads, not 2048")
		assert.ErrorContains(r.t, r.module.Launch(nil, "nothing", one, one), "does not belong")
		if r.Platform() != "amd" {
			assert.ErrorContains(r.t, launch("store", one), "takes 1 arguments, not 0")
			assert.ErrorContains(r.t, launch("store", one, int32(1)), "must have 8 bytes, not 4")
		}
		assert.NoError(r.t, launch("nothing", one))
	})
}

func TestUseAfterClose(t *testing.T) {
	everywhere(t, func(r *rig) {
		require.NoError(r.t, r.module.Launch(r.stream, "store", one, one, r.alloc(1)))
		require.NoError(r.t, r.Close())
		_, err := r.Alloc(1)
		assert.ErrorContains(r.t, err, "the device is closed")
		assert.ErrorContains(r.t, r.stream.Synchronize(), "the stream is closed")
		assert.ErrorContains(r.t, r.module.Launch(r.stream, "nothing", one, one), "the module is closed")
		assert.NoError(r.t, r.stream.Close())
		assert.NoError(r.t, r.module.Close())
	})
}

// A fault ruins a GPU's context, so each has a process of its own. AMD is left
// out, since its runtime may end the process.
func TestFaultIsAnError(t *testing.T) {
	for _, platform := range []string{"cpu", "nvidia"} {
		for _, check := range []bool{false, true} {
			t.Run(fmt.Sprint(platform, "_", check), func(t *testing.T) {
				if os.Getenv("HIP_TEST_CHILD") == "" {
					open(t, hip.Options{Platform: platform})
					runAgain(t, "HIP_TEST_CHILD=1")
					return
				}
				device, err := hip.Open(hip.Options{Platform: platform, SyncCheck: check})
				require.NoError(t, err)
				defer device.Close()
				stream, err := device.NewStream()
				require.NoError(t, err)
				module, err := device.Compile(kernels)
				require.NoError(t, err)

				err = module.Launch(stream, "store", one, one, hip.Pointer(8))
				if !check {
					require.NoError(t, err)
					err = stream.Synchronize()
				}
				assert.Equal(t, 700, asError(t, err).Code)
				_, err = stream.Done()
				assert.Equal(t, 700, asError(t, err).Code)
			})
		}
	}
}

func TestFaultsOnTheCPU(t *testing.T) {
	r := open(t, hip.Options{Platform: "cpu", SyncCheck: true})
	module, err := r.Compile(hip.Source{Code: `
		__device__ __noinline__ int deep(volatile int* p) { volatile int n = *p; return deep(&n) + n; }
		extern "C" __global__ void overflow(int n) { deep(&n); }
		extern "C" __global__ void trap(int) { __builtin_trap(); }
		extern "C" __global__ void others_spin(int n) {
			if (blockIdx.x == 3 && threadIdx.x == 5) *(volatile int*)(long)n = 1;
			for (;;) hipx_yield();
		}
		extern "C" __global__ void deadlock(int) {
			if (threadIdx.x < 7) __syncthreads();
			else __syncthreads();
		}`})
	require.NoError(t, err)
	for kernel, want := range map[string]string{
		"overflow":    "illegal access",
		"trap":        "kernel trap: kernel.hip:4: trap in block",
		"others_spin": "illegal access to address 0x10 in block (3,0,0), thread (5,0,0)",
		"deadlock":    "thread 0 waits in __syncthreads at line 10, and thread 7 in __syncthreads at line 11",
	} {
		stream, err := r.NewStream()
		require.NoError(t, err)
		assert.ErrorContains(t, module.Launch(stream, kernel, hip.Dim{X: 8}, hip.Dim{X: 16}, int32(16)), want)
	}
	assert.Equal(t, 700, asError(t, r.stream.Write(8, word(1))).Code)
	assert.Equal(t, []int64{1}, r.run("store", one, one, 1), "other streams still work")

	var absent *hip.Error
	assert.Panics(t, func() { t.Log(absent.Code) }, "Go still handles its own faults")
}
