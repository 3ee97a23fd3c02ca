//go:build linux

package hip_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

func TestKernelsCompileForEveryGPU(t *testing.T) {
	hiptest.CrossCompile(t, kernels)
	hiptest.CrossCompile(t, everyday)
	hiptest.CrossCompile(t, inFolders, "gfx942", "sm_90")
}

// With several unknown names in one expression, the search for corrections exhausts memory.
func TestHiprtcSuggestsNoNames(t *testing.T) {
	_, err := hiptest.Compiler(t, "gfx942").Compile(t.Context(), rtc.Source{Code: "__device__ int counter; __global__ void k() { countr++; }"})
	require.ErrorContains(t, err, "countr")
	assert.NotContains(t, err.Error(), "did you mean")
}

func TestSymbolsOfEveryGPU(t *testing.T) {
	for _, target := range hiptest.Targets() {
		t.Run(target, func(t *testing.T) {
			compiler := hiptest.Compiler(t, target)
			built, err := compiler.Compile(t.Context(), rtc.Source(kernels))
			require.NoError(t, err)
			assert.Equal(t, []string{
				"arguments", "atomics", "globals", "meet", "nothing", "others", "places", "store", "sum", "votes", "waves",
			}, slices.Sorted(maps.Keys(built.Kernels)))
			assert.EqualValues(t, 8, built.Variables["constant"].Size)
			assert.True(t, built.Variables["variable"].Mutable)

			built, err = compiler.Compile(t.Context(), rtc.Source(plain))
			require.NoError(t, err)
			assert.Equal(t, plainKernels, slices.Sorted(maps.Keys(built.Kernels)))
			built, err = compiler.Instantiate(t.Context(), rtc.Source(plain), "a::scaled<int64_t, 3>")
			require.NoError(t, err)
			assert.Equal(t, map[string]string{"a::scaled<int64_t, 3>": "_ZN1a6scaledIlLi3EEEvPT_"}, built.Kernels)

			_, err = compiler.Compile(t.Context(), rtc.Source{Name: "bad.hip", Code: "\n\nint a = mistake;"})
			require.Error(t, err)
			assert.Regexp(t, `bad\.hip[:(]3\b.*mistake`, err.Error())
		})
	}
}

func TestAKernelMayBeAMemberOfAClassOnAMD(t *testing.T) {
	compiler := hiptest.Compiler(t, "gfx942")
	built, err := compiler.Compile(t.Context(), rtc.Source(inClasses))
	require.NoError(t, err)
	assert.Equal(t, []string{"app::Plain::Nested::within", "app::Plain::other", "app::Plain::within", "app::fill"}, slices.Sorted(maps.Keys(built.Kernels)))
	built, err = compiler.Instantiate(t.Context(), rtc.Source(inClasses), "app::Data<int>::fill")
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"app::Data<int>::fill": "_ZN3app4DataIiE4fillEPl"}, built.Kernels)
}

func TestEveryHIPFunctionExists(t *testing.T) {
	driver := hiptest.AMDDriver(t)
	for code, want := range map[int]string{
		600: "hipErrorNotReady", 700: "hipErrorIllegalAddress", 704: "hipErrorPeerAccessAlreadyEnabled",
	} {
		name, _ := driver.Describe(code)
		assert.Equal(t, want, name)
	}
}
