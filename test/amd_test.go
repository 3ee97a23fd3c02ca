//go:build linux

package test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

// The stand-in driver runs no kernel, so this keeps to copies.
func init() {
	bodies["amd"] = func(r *rank) {
		box := alloc[int64](r, r.n)
		for pe := range r.n {
			ok(box.Put(pe, r.me, []int64{int64(r.me)}))
		}
		ok(r.Barrier())
		assert.Equal(r, ramp[int64](r.n, 0, 1), local(r, box))
		program := must(r.Compile("app.hip", `extern "C" __global__ void app(long *box) { rocshmem_long_p(box, 1, 0); }`))
		ok(program.Launch("app", hip.Dim{X: 2}, hip.Dim{X: 64}, box))
		ok(r.Synchronize())
	}
}

// onFakeAMD runs a job on the stand-in for AMD's driver, and returns the calls too.
func onFakeAMD(t *testing.T, j job) (output, calls string) {
	t.Helper()
	fake := hiptest.NewFake(t, "6")
	j.body, j.env = "amd", append(append(j.env, fake.Environ()...), "HIP_PLATFORM=amd")
	output = j.passes(t)
	return output, fake.Calls()
}

// heapAllocation matches the allocation of the harness's heap, of just over 48 MiB.
const heapAllocation = `hipExtMallocWithFlags gpu=%d flags=%d bytes=5\d{7}\n`

func TestEightPEsStartOnEightAMDGPUs(t *testing.T) {
	for how, mapping := range map[string]string{"one process": "hipDeviceEnablePeerAccess", "id": "hipIpcOpenMemHandle"} {
		t.Run(how, func(t *testing.T) {
			output, calls := onFakeAMD(t, job{pes: 8, how: how, env: []string{"FAKE_HIP_GPUS=8"}})
			assert.Contains(t, output, "passed on ipc, amd")
			for gpu := range 8 {
				assert.Regexp(t, fmt.Sprintf(heapAllocation, gpu, 3), calls)
				assert.Contains(t, calls, fmt.Sprintf("hipModuleLaunchKernel gpu=%d app grid=2 block=64", gpu))
				for peer := range 8 {
					assert.Equal(t, peer != gpu, strings.Contains(calls, fmt.Sprintf("%s gpu=%d peer=%d\n", mapping, gpu, peer)), "%d to %d", gpu, peer)
				}
			}
			for take, give := range map[string]string{
				"hipExtMallocWithFlags": "hipFree", "hipHostMalloc": "hipHostFree", "hipHostRegister": "hipHostUnregister",
				"hipIpcOpenMemHandle": "hipIpcCloseMemHandle", "hipStreamCreateWithFlags": "hipStreamDestroy", "hipModuleLoadData": "hipModuleUnload",
			} {
				assert.Equal(t, strings.Count(calls, take+" "), strings.Count(calls, give+" "), "%s and %s", take, give)
			}
		})
	}
}

func TestEightPEsShareOneAMDGPU(t *testing.T) {
	_, calls := onFakeAMD(t, job{pes: 8, env: []string{"GPU_MAX_HW_QUEUES=2"}})
	assert.Contains(t, calls, "queues=128")
	assert.Less(t, strings.Count(calls, "hipStreamCreateWithFlags"), 128)
}

func TestTheHeapAllocatorFollowsItsSetting(t *testing.T) {
	for kind, want := range map[string]struct {
		flags   int
		warning string
	}{"uncached": {3, ""}, "finegrained": {1, ""}, "coarsegrained": {0, "need not see"}, "vmm_posix": {3, "only the C++ library has"}} {
		output, calls := onFakeAMD(t, job{pes: 2, env: []string{"HEAP_ALLOCATOR_TYPE=" + kind, "DEBUG_LEVEL=WARN"}})
		assert.Regexp(t, fmt.Sprintf(heapAllocation, 0, want.flags), calls, kind)
		assert.NotRegexp(t, `flags=[01] bytes=\d{1,6}\n`, calls, "the runtime's own words stay uncached")
		assert.Contains(t, output, want.warning)
		assert.Equal(t, want.warning != "", strings.Contains(output, "WARN"), output)
	}
}

func TestTheROQueueLiesWhereItsSettingSays(t *testing.T) {
	gpuAllocations := func(setting string) int {
		_, calls := onFakeAMD(t, job{pes: 2, how: "openmpi", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1", setting}})
		return len(regexp.MustCompile(`hipExtMallocWithFlags .* bytes=\d{5,}\n`).FindAllString(calls, -1))
	}
	assert.Equal(t, 2, gpuAllocations("RO_NET_CPU_QUEUE=0")-gpuAllocations("RO_NET_CPU_QUEUE=1"))
}

func TestDoctorTriesTheAMDGPU(t *testing.T) {
	fake := hiptest.NewFake(t, "6").Environ()
	command := build(t, "cmd/rocshmem-env")
	for variables, want := range map[string]string{
		"":                      "amd: Fake Instinct",
		"FAKE_HIP_FAIL=hipInit": "error: ROCSHMEM_HIP_PLATFORM=amd cannot run here: hipErrorInvalidValue",
		"FAKE_HIP_ARCH=gfx950":  "error: kernels cannot run on the Fake Instinct: hipErrorNotSupported: gfx950 needs a later ROCm",
		"FAKE_HIP_ARCH=gfx1100 HSA_FORCE_FINE_GRAIN_PCIE=0": "no fine-grained memory",
		"GPU_FORCE_BLIT_COPY_SIZE=16":                       "warning: GPU_FORCE_BLIT_COPY_SIZE=16 makes copies run as kernels",
	} {
		cmd := exec.CommandContext(t.Context(), command, "doctor", "--target", "go")
		cmd.Env = slices.Concat(os.Environ(), fake, strings.Fields(variables), []string{"ROCSHMEM_HIP_PLATFORM=amd"})
		out, err := cmd.CombinedOutput()
		assert.Contains(t, string(out), want)
		if variables == "" {
			assert.NoError(t, err, "%s", out)
		}
	}
}
