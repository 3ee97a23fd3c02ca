//go:build linux

package hip_test

import (
	_ "embed"
	"encoding/binary"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

//go:embed testdata/kernels.hip
var kernelsCode string

var (
	kernels   = hip.Source{Name: "kernels.hip", Code: kernelsCode}
	platforms = []string{"cpu", "nvidia", "amd"}
	one       = hip.Dim{}
)

// A rig is a device with a stream and the test kernels.
type rig struct {
	*hip.Device
	t      testing.TB
	stream *hip.Stream
	module *hip.Module
}

func open(tb testing.TB, options hip.Options) *rig {
	tb.Helper()
	device, err := hip.Open(options)
	if err != nil && options.Platform != "cpu" {
		tb.Skipf("needs a GPU: %v", err)
	}
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, device.Close()) })
	if options.Platform == "cpu" && os.Getenv("CXX") == "" {
		testkit.Program(tb, "c++")
	}
	r := &rig{Device: device, t: tb}
	r.stream, err = device.NewStream()
	require.NoError(tb, err)
	r.module, err = device.Compile(kernels)
	require.NoError(tb, err)
	return r
}

func everywhere(t *testing.T, test func(*rig)) {
	t.Helper()
	for _, platform := range platforms {
		t.Run(platform, func(t *testing.T) { test(open(t, hip.Options{Platform: platform, Rank: 3})) })
	}
}

func (r *rig) alloc(words int) hip.Pointer {
	r.t.Helper()
	p, err := r.Alloc(uint64(8 * words))
	require.NoError(r.t, err)
	return p
}

func (r *rig) read(p hip.Pointer, words int) []int64 {
	r.t.Helper()
	data, values := make([]byte, 8*words), make([]int64, words)
	require.NoError(r.t, r.stream.Read(data, p))
	_, err := binary.Decode(data, binary.NativeEndian, values)
	require.NoError(r.t, err)
	return values
}

// run returns the words that a kernel writes through its one argument.
func (r *rig) run(kernel string, grid, block hip.Dim, words int) []int64 {
	r.t.Helper()
	out := r.alloc(words)
	require.NoError(r.t, r.module.Launch(r.stream, kernel, grid, block, out))
	return r.read(out, words)
}

func word(n int64) []byte { return binary.NativeEndian.AppendUint64(nil, uint64(n)) }

func asError(tb testing.TB, err error) *hip.Error {
	tb.Helper()
	var e *hip.Error
	require.ErrorAs(tb, err, &e)
	return e
}
