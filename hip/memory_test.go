//go:build linux

package hip_test

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// again returns a command that runs the current test, with more variables.
func again(tb testing.TB, variables ...string) *exec.Cmd {
	tb.Helper()
	child := exec.CommandContext(tb.Context(), os.Args[0], "-test.run=^"+tb.Name()+"$", "-test.v")
	child.Env = append(os.Environ(), variables...)
	return child
}

// runAgain requires that the current test passes in a new process.
func runAgain(tb testing.TB, variables ...string) {
	tb.Helper()
	output, err := again(tb, variables...).CombinedOutput()
	require.NoError(tb, err, "%s", output)
	require.Contains(tb, string(output), "--- PASS: "+tb.Name())
}

func TestCopies(t *testing.T) {
	everywhere(t, func(r *rig) {
		const size = 3<<20 + 8
		a, b := r.alloc(size/8), r.alloc(size/8)
		want, got := make([]byte, size), make([]byte, size)
		require.NoError(r.t, r.stream.Read(got, a))
		assert.True(r.t, bytes.Equal(want, got), "new memory is zero")

		rand.Read(want)
		require.NoError(r.t, r.stream.Write(a, want))
		require.NoError(r.t, r.stream.Copy(b, a, size))
		require.NoError(r.t, r.stream.Zero(b+3, 5))
		require.NoError(r.t, r.stream.Read(got, b))
		clear(want[3:8])
		assert.True(r.t, bytes.Equal(want, got))

		require.NoError(r.t, r.Free(a))
		assert.ErrorContains(r.t, r.Free(a), "is not an allocation")
	})
}

func TestReadAndWriteDoNotAllocate(t *testing.T) {
	everywhere(t, func(r *rig) {
		p, data := r.alloc(1), word(1)
		allocations := testing.AllocsPerRun(100, func() {
			_ = r.stream.Write(p, data)
			_ = r.stream.Read(data, p)
		})
		if r.Platform() == "cpu" || !testkit.Race { // which makes sync.Pool forget
			assert.Zero(r.t, allocations)
		}
	})
}

func TestOtherStreamsWorkWhileAKernelSpins(t *testing.T) {
	everywhere(t, func(r *rig) {
		state := r.alloc(2)
		spinner, err := r.NewStream()
		require.NoError(r.t, err)
		require.NoError(r.t, r.module.Launch(spinner, "meet", one, one, state, int64(5)))
		for r.read(state, 1)[0] == 0 {
			require.NoError(r.t, r.stream.Synchronize())
		}

		late, err := r.NewStream()
		require.NoError(r.t, err)
		scratch := r.alloc(1 << 18)
		require.NoError(r.t, late.Copy(scratch, scratch+1<<20, 1<<20))
		require.NoError(r.t, r.module.SetGlobal("variable", word(1)))
		require.NoError(r.t, r.module.Launch(late, "store", one, one, scratch))
		require.NoError(r.t, late.Close())
		done, err := spinner.Done()
		require.NoError(r.t, err)
		assert.False(r.t, done)

		require.NoError(r.t, r.stream.Write(state, word(5)))
		for !done {
			done, err = spinner.Done()
			require.NoError(r.t, err)
		}
		assert.Equal(r.t, []int64{5, 1}, r.read(state, 2))
	})
}

func TestMapSharedMemory(t *testing.T) {
	everywhere(t, func(r *rig) {
		fd, err := unix.MemfdCreate("test", unix.MFD_CLOEXEC)
		require.NoError(r.t, err)
		defer unix.Close(fd)
		require.NoError(r.t, unix.Ftruncate(fd, 1<<16))
		host, err := unix.Mmap(fd, 0, 1<<16, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		require.NoError(r.t, err)
		defer func() { assert.NoError(r.t, unix.Munmap(host)) }()

		other := open(r.t, hip.Options{Platform: r.Platform()})
		_, err = other.Map(host)
		require.NoError(r.t, err)
		p, err := r.Map(host)
		require.NoError(r.t, err)
		require.NoError(r.t, other.Unmap(host))

		require.NoError(r.t, r.module.Launch(r.stream, "store", one, one, p))
		require.NoError(r.t, r.stream.Copy(p+8, p, 8))
		require.NoError(r.t, r.stream.Write(p+16, word(3)))
		assert.Equal(r.t, []int64{1, 1, 3}, r.read(p, 3))
		assert.Equal(r.t, word(1), host[:8])

		_, err = r.Map(host)
		assert.ErrorContains(r.t, err, "already mapped")
		_, err = r.Map(host[1:])
		assert.ErrorContains(r.t, err, "does not start on a page")
		require.NoError(r.t, r.Unmap(host))
		assert.ErrorContains(r.t, r.Unmap(host), "not mapped")
	})
}

func TestHandlesCrossProcesses(t *testing.T) {
	everywhere(t, func(r *rig) {
		if text := os.Getenv("HIP_TEST_HANDLE"); text != "" {
			handle, err := hex.DecodeString(text)
			require.NoError(r.t, err)
			p, err := r.Import(handle)
			require.NoError(r.t, err)
			require.NoError(r.t, r.stream.Write(p, word(42)))
			require.NoError(r.t, r.Unimport(p))
			return
		}
		_, err := r.Import([]byte{1})
		assert.Error(r.t, err)
		p := r.alloc(1)
		handle, err := r.Export(p)
		if r.Platform() == "cpu" {
			assert.Equal(r.t, "hipErrorNotSupported", asError(r.t, err).Name)
			return
		}
		require.NoError(r.t, err)
		runAgain(r.t, "HIP_TEST_HANDLE="+hex.EncodeToString(handle))
		assert.Equal(r.t, []int64{42}, r.read(p, 1))
	})
}
