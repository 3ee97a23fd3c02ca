//go:build linux

// Package hiptest compiles kernels for GPUs that the machine need not have.
package hiptest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// Folders lists where else tests look for the vendors' libraries.
func Folders() []string { return filepath.SplitList(os.Getenv("ROCSHMEM_TEST_LIBRARY_PATH")) }

// waveSizes has the AMD GPUs among the Targets.
var waveSizes = map[string]int{"gfx90a": 64, "gfx942": 64, "gfx1100": 32, "gfx1201": 32}

// Targets lists the GPUs that every kernel must compile for.
func Targets() []string { return []string{"gfx90a", "gfx942", "gfx1100", "gfx1201", "sm_90"} }

// Compiler returns the vendor's own compiler for one of the Targets.
func Compiler(tb testing.TB, target string) *rtc.Compiler {
	tb.Helper()
	var compiler *rtc.Compiler
	var err error
	if target == "sm_90" {
		compiler, err = rtc.NVIDIA(target, 13, Folders())
	} else {
		compiler, err = rtc.AMD(rtc.AMDTarget{Arch: target, WaveSize: waveSizes[target], ClockKHz: 100_000}, AMDDriver(tb).File())
	}
	if err != nil {
		testkit.Missing(tb, "needs a compiler for %s, perhaps in ROCSHMEM_TEST_LIBRARY_PATH: %v", target, err)
	}
	return compiler
}

// AMDDriver returns the real libamdhip64, which loads without a GPU.
func AMDDriver(tb testing.TB) *gpuapi.Driver {
	tb.Helper()
	driver, err := gpuapi.LoadDriver(gpuapi.AMD, Folders())
	if errors.Is(err, gpuapi.ErrNoLibrary) {
		testkit.Missing(tb, "needs libamdhip64, perhaps in ROCSHMEM_TEST_LIBRARY_PATH: %v", err)
	}
	require.NoError(tb, err)
	return driver
}

// CrossCompile requires that src compiles for the targets, or if none is named for all
// the Targets. Given a *testing.T it makes a subtest of each, so that a missing
// compiler skips no other.
func CrossCompile(tb testing.TB, src hip.Source, targets ...string) {
	tb.Helper()
	if len(targets) == 0 {
		targets = Targets()
	}
	for _, target := range targets {
		if t, ok := tb.(*testing.T); ok {
			t.Run(target, func(t *testing.T) { compile(t, target, src) })
		} else {
			compile(tb, target, src)
		}
	}
}

func compile(tb testing.TB, target string, src hip.Source) {
	tb.Helper()
	if _, err := Compiler(tb, target).Compile(tb.Context(), rtc.Source(src)); err != nil {
		require.FailNow(tb, "does not compile for "+target, "%v", err)
	}
}
