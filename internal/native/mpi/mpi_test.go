//go:build linux

package mpi

import (
	"bytes"
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/mpitest"
)

// onRanks runs the calling test again as two ranks of each MPI, and there body.
func onRanks(t *testing.T, body func(ABI)) {
	t.Helper()
	flavors := map[string]ABI{"openmpi": OpenMPI, "mpich": MPICH}
	if abi, ok := flavors[os.Getenv("TEST_FLAVOR")]; ok {
		body(abi)
		return
	}
	test := t.Name()
	for flavor := range flavors {
		t.Run(flavor, func(t *testing.T) {
			cmd := mpitest.Command(t, flavor, 2, os.Args[0], "-test.run=^"+test+"$", "-test.timeout=2m")
			cmd.Env = append(cmd.Env, "TEST_FLAVOR="+flavor)
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}

func TestWorld(t *testing.T) {
	onRanks(t, func(abi ABI) {
		ctx := t.Context()
		w, err := Open(ctx, abi)
		require.NoError(t, err)
		assert.Equal(t, abi, w.ABI)

		var nowhere *World
		assert.Panics(t, func() { nowhere.Rank++ }, "Go still handles SIGSEGV")
		assert.ErrorContains(t, w.Do(ctx, "a bad call", func() error {
			return w.Check("MPI_Allgather", w.allgather(new(byte), -1, w.Byte, new(byte), -1, w.Byte, w.Comm))
		}), "MPI_Allgather: ")

		second, err := Open(ctx, abi)
		require.NoError(t, err)
		require.NoError(t, second.Close(ctx))
		all, err := w.Allgather(ctx, bytes.Repeat([]byte("x"), 3*w.Rank))
		require.NoError(t, err)
		assert.Equal(t, [][]byte{{}, []byte("xxx")}, all)

		require.NoError(t, w.Close(ctx))
		_, err = Open(ctx, abi)
		assert.ErrorContains(t, err, "finalized")
	})
}

func TestAProgramThatStartsMPIEndsIt(t *testing.T) {
	onRanks(t, func(abi ABI) {
		ctx := t.Context()
		var l *Library
		require.NoError(t, onThread(ctx, "starting", func() (err error) {
			if l, err = load(abi); err != nil {
				return err
			}
			return l.Check("MPI_Init_thread", l.initThread(0, 0, 0, new(int32)))
		}))
		w, err := Open(ctx, OpenMPI)
		require.NoError(t, err)
		assert.Equal(t, abi, w.ABI, "the library that is loaded wins")
		require.NoError(t, w.Close(ctx))
		assert.NoError(t, onThread(ctx, "ending", func() error { return l.Check("MPI_Finalize", l.finalize()) }))
	})
}

func TestACallThatHangsIsGivenUp(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	release := make(chan struct{})
	defer close(release)
	err := onThread(ctx, "MPI_Barrier", func() error {
		cancel()
		<-release
		return nil
	})
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "MPI_Barrier did not return")
	assert.ErrorContains(t, onThread(ctx, "MPI_Put", nil), "an earlier MPI call")
}
