//go:build linux

package hiptest

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

//go:embed testdata/amdhip64.c
var fakeSource string

// A Fake is a ROCm installation whose libamdhip64 is a stand-in that records calls.
// A process loads one driver for good, so it serves only child processes. These
// variables shape it:
//
//	FAKE_HIP_GPUS   how many GPUs there are; 1 if unset
//	FAKE_HIP_ARCH   their model; gfx942 if unset
//	FAKE_HIP_FAIL   the names of functions that fail
type Fake struct {
	tb   testing.TB
	root string
}

// NewFake builds the stand-in, as the driver of a major version of ROCm.
func NewFake(tb testing.TB, major string) Fake {
	tb.Helper()
	f := Fake{tb, tb.TempDir()}
	require.NoError(tb, os.Mkdir(filepath.Join(f.root, "lib"), 0o755))
	cmd := exec.CommandContext(tb.Context(), testkit.Program(tb, "cc"), "-shared", "-fPIC", "-pthread", "-xc", "-",
		"-o", filepath.Join(f.root, "lib", "libamdhip64.so."+major))
	cmd.Stdin = strings.NewReader(fakeSource)
	out, err := cmd.CombinedOutput()
	require.NoError(tb, err, "%s", out)
	return f
}

// Environ returns the variables under which a process loads the stand-in. The
// system's search leads to the real hiprtc, and to the real driver too.
func (f Fake) Environ() []string {
	f.tb.Helper()
	return []string{
		"ROCM_PATH=" + f.root, "FAKE_HIP_CALLS=" + filepath.Join(f.root, "calls"),
		"LD_LIBRARY_PATH=" + filepath.Dir(AMDDriver(f.tb).File()),
	}
}

// Calls returns the calls since it was last asked, each a line such as
// "hipFree gpu=0 ".
func (f Fake) Calls() string {
	f.tb.Helper()
	path := filepath.Join(f.root, "calls")
	data, err := os.ReadFile(path)
	require.NoError(f.tb, err)
	require.NoError(f.tb, os.Remove(path))
	return string(data)
}
