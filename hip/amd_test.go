//go:build linux

package hip_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// onFake runs test in a process whose AMD driver is the stand-in of ROCm 6, and
// returns the calls that it made.
func onFake(t *testing.T, test func(), variables ...string) (calls string, inParent bool) {
	t.Helper()
	return onFakeOf(t, "6", test, variables...)
}

func onFakeOf(t *testing.T, major string, test func(), variables ...string) (calls string, inParent bool) {
	t.Helper()
	if os.Getenv("FAKE_HIP_CALLS") != "" {
		test()
		return "", false
	}
	fake := hiptest.NewFake(t, major)
	runAgain(t, append(fake.Environ(), variables...)...)
	return fake.Calls(), true
}

func openAMD(t *testing.T) *hip.Device {
	t.Helper()
	device, err := hip.Open(hip.Options{Platform: "amd"})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, device.Close()) })
	return device
}

func TestTheKindOfMemoryFollowsTheModel(t *testing.T) {
	for arch, want := range map[string]string{"gfx90a:xnack-": "3", "gfx942": "3", "gfx950": "3", "gfx1100": "1", "gfx1201": "1"} {
		t.Run(arch, func(t *testing.T) {
			if calls, ok := onFake(t, func() {
				device := openAMD(t)
				for i, kind := range []string{"", "coarsegrained", "finegrained", "uncached"} {
					_, err := device.AllocKind(uint64(i+1), kind)
					require.NoError(t, err)
				}
				_, err := device.AllocKind(1, "managed")
				assert.ErrorContains(t, err, `unknown kind of memory "managed"`)
			}, "FAKE_HIP_ARCH="+arch); ok {
				assert.Regexp(t, "flags="+want+" bytes=1\n.*flags=0 bytes=2\n.*flags=1 bytes=3\n.*flags=3 bytes=4\n", calls)
			}
		})
	}
}

func TestCoarseMemoryIsNotTakenForFine(t *testing.T) {
	onFake(t, func() {
		_, err := openAMD(t).Alloc(8)
		assert.ErrorContains(t, err, "no fine-grained memory for this gfx1100")
		assert.ErrorContains(t, err, "HSA_FORCE_FINE_GRAIN_PCIE=1")
	}, "FAKE_HIP_ARCH=gfx1100", "HSA_FORCE_FINE_GRAIN_PCIE=0")
}

func TestTheDriverCopiesWithoutKernelsAndHasQueuesEnough(t *testing.T) {
	for variable, want := range map[string]string{
		"GPU_MAX_HW_QUEUES=2":        "queues=128 blit=0",
		"GPU_MAX_HW_QUEUES=200":      "queues=200 blit=0",
		"GPU_FORCE_BLIT_COPY_SIZE=4": "queues=128 blit=4",
	} {
		t.Run(variable, func(t *testing.T) {
			if calls, ok := onFake(t, func() { openAMD(t) }, variable); ok {
				assert.Contains(t, calls, "hipInit gpu=-1 "+want+"\n")
			}
		})
	}
}

func TestStreamsNeverShareAHardwareQueue(t *testing.T) {
	onFake(t, func() {
		first, second := openAMD(t), openAMD(t) // each has a stream of its own
		var last *hip.Stream
		for range 128 - 3 {
			var err error
			last, err = first.NewStream()
			require.NoError(t, err)
		}
		_, err := second.NewStream()
		assert.ErrorContains(t, err, "raise GPU_MAX_HW_QUEUES above 128")

		other, err := hip.Open(hip.Options{Platform: "amd", Ordinal: 1})
		require.NoError(t, err, "another GPU has its own queues")
		require.NoError(t, other.Close())
		require.NoError(t, last.Close())
		_, err = second.NewStream()
		assert.NoError(t, err)
	}, "FAKE_HIP_GPUS=2")
}

func TestTheCompilerMustSuitTheDriverAndTheGPU(t *testing.T) {
	for name, c := range map[string]struct{ major, arch, want string }{
		"suits":     {"6", "gfx942:sramecc+:xnack-", ""},
		"32_lanes":  {"6", "gfx1201", ""},
		"too_old":   {"6", "gfx950", "gfx950 needs a later ROCm than the 6.3 of "},
		"not_alike": {"7", "gfx942", "libamdhip64.so.7 needs the compiler of the same ROCm release: cannot load libhiprtc.so.7"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat("/opt/rocm"); err == nil && c.want != "" {
				testkit.Missing(t, "needs a machine with no ROCm of its own")
			}
			onFakeOf(t, c.major, func() {
				_, err := openAMD(t).Compile(kernels)
				if c.want == "" {
					assert.NoError(t, err)
				} else {
					assert.ErrorContains(t, err, c.want)
				}
			}, "FAKE_HIP_ARCH="+c.arch)
		})
	}
}

func TestABrokenGPUIsNotPassedOver(t *testing.T) {
	const present, absent = "/dev/null", "/dev/null/absent"
	for name, c := range map[string]struct{ amd, nvidia, variables, platform, refusal string }{
		"works":         {present, absent, "", "amd", ""},
		"init_fails":    {present, absent, "FAKE_HIP_FAIL=hipInit", "", "hipInit: hipErrorInvalidValue (1): the stand-in refused; /dev/null shows a GPU"},
		"no_access":     {present, absent, "FAKE_HIP_GPUS=0", "", "hipErrorNoDevice"},
		"hidden":        {present, absent, "FAKE_HIP_GPUS=0 HIP_VISIBLE_DEVICES=-1", "cpu", ""},
		"nvidia_broken": {absent, present, "", "", "/dev/null shows a GPU, so to run on the CPU, name the platform cpu"},
		"none":          {absent, absent, "", "cpu", ""},
	} {
		t.Run(name, func(t *testing.T) {
			onFake(t, func() {
				_, _ = hip.Open(hip.Options{Platform: "amd"}) // so that there is a call to record
				hip.SetDeviceFiles(c.amd, c.nvidia)
				device, err := hip.Open(hip.Options{})
				assert.Equal(t, c.platform, device.Platform())
				if c.refusal != "" {
					assert.ErrorContains(t, err, c.refusal)
				}
			}, append(strings.Fields(c.variables), "CUDA_VISIBLE_DEVICES=99")...) // a real NVIDIA GPU must not answer
		})
	}
}

func TestCloseReportsEveryFailure(t *testing.T) {
	onFake(t, func() {
		device, err := hip.Open(hip.Options{Platform: "amd"})
		require.NoError(t, err)
		_, err = device.Alloc(8)
		require.NoError(t, err)
		assert.Regexp(t, "hipFree: hipErrorInvalidValue.*; also hipHostFree: hipErrorInvalidValue", device.Close())
	}, "FAKE_HIP_FAIL=hipFree hipHostFree")
}
