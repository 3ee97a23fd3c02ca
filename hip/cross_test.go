//go:build linux

package hip_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/testing/hiptest"
)

func TestKernelsCompileForEveryGPU(t *testing.T) { hiptest.CrossCompile(t, kernels) }

func TestSymbolsOfEveryGPU(t *testing.T) {
	for _, target := range hiptest.Targets() {
		t.Run(target, func(t *testing.T) {
			compiler := hiptest.Compiler(t, target)
			image, err := compiler.Compile(t.Context(), rtc.Source(kernels))
			require.NoError(t, err)
			names, variables, err := rtc.Symbols(image)
			require.NoError(t, err)
			assert.Equal(t, []string{
				"arguments", "atomics", "globals", "meet", "nothing", "others", "places", "store", "sum", "votes", "waves",
			}, names)
			assert.Subset(t, variables, map[string]uint64{"constant": 8, "variable": 8})

			_, err = compiler.Compile(t.Context(), rtc.Source{Name: "bad.hip", Code: "\n\nint a = mistake;"})
			require.Error(t, err)
			assert.Regexp(t, `bad\.hip[:(]3\b.*mistake`, err.Error())
		})
	}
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
