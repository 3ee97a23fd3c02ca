//go:build linux

package hip_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
)

func TestNilAndZeroValuesGiveErrors(t *testing.T) {
	second := func(_ any, err error) error { return err }
	for _, d := range []*hip.Device{nil, {}} {
		for _, err := range []error{
			second(d.Alloc(1)), d.Free(1), second(d.Map(nil)), d.Unmap(nil), second(d.Export(1)), second(d.Import(nil)), d.Unimport(1),
			d.EnablePeerAccess(d), second(d.NewStream()), second(d.Compile(kernels)), d.Close(),
		} {
			assert.ErrorContains(t, err, "the device is nil, or did not come from Open")
		}
		assert.Empty(t, d.Platform()+d.Name()+d.ID())
		assert.Zero(t, d.WaveSize()+d.Multiprocessors()+int(d.MemorySize()))
	}
	for _, s := range []*hip.Stream{nil, {}} {
		for _, err := range []error{s.Write(1, nil), s.Read(nil, 1), s.Copy(1, 2, 1), s.Zero(1, 1), second(s.Done()), s.Synchronize(), s.Close()} {
			assert.ErrorContains(t, err, "the stream is nil")
		}
	}
	for _, m := range []*hip.Module{nil, {}} {
		for _, err := range []error{m.SetGlobal("a", nil), m.Launch(nil, "a", one, one), m.Close()} {
			assert.ErrorContains(t, err, "the module is nil")
		}
	}
}

func TestCancellingKillsTheCompiler(t *testing.T) {
	folder := t.TempDir()
	compiler, pidFile := filepath.Join(folder, "c++"), filepath.Join(folder, "pids")
	require.NoError(t, os.WriteFile(compiler, []byte("#!/bin/sh\nsleep 600 &\necho $! >>"+pidFile+"\nwait\n"), 0o700))
	t.Setenv("CXX", compiler)
	device, err := hip.Open(hip.Options{Platform: "cpu"})
	require.NoError(t, err)
	defer device.Close()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error)
	go func() {
		_, err := device.CompileContext(ctx, kernels)
		result <- err
	}()
	var pid int
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(pidFile)
		line, _, _ := strings.Cut(string(text), "\n")
		pid, _ = strconv.Atoi(line)
		return pid > 0
	}, time.Minute, time.Millisecond)
	cancel()
	assert.ErrorIs(t, <-result, context.Canceled)
	assert.Eventually(t, func() bool {
		status, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
		return err != nil || strings.Contains(string(status), "zombie")
	}, time.Minute, time.Millisecond, "the compiler's child lives on")
}

func TestAGuardedStreamSkipsKernelsThatWereQueued(t *testing.T) {
	everywhere(t, func(r *rig) {
		module, err := r.Compile(hip.Source{Code: `
			extern "C" __global__ void hold(volatile long* words) {
				for (uint64_t start = hipx_clock_ns(); !words[0] && hipx_clock_ns() - start < 30000000000;) hipx_yield();
			}
			extern "C" __global__ void append(long* words, long digit) { words[1] = 10 * words[1] + digit; }`})
		require.NoError(r.t, err)
		var stop atomic.Bool
		stream, err := r.NewGuardedStream(stop.Load)
		require.NoError(r.t, err)

		for failed, want := range map[bool][]int64{false: {1, 123, 12}, true: {1, 0, 0}} {
			words := r.alloc(3)
			stop.Store(false)
			require.NoError(r.t, module.Launch(stream, "hold", one, one, words))
			require.NoError(r.t, module.Launch(stream, "append", one, one, words, int64(1)))
			require.NoError(r.t, module.Launch(stream, "append", one, one, words, int64(2)))
			require.NoError(r.t, stream.Copy(words+16, words+8, 8))
			require.NoError(r.t, module.Launch(stream, "append", one, one, words, int64(3)))
			done, err := stream.Done()
			require.NoError(r.t, err)
			assert.False(r.t, done)

			stop.Store(failed)
			require.NoError(r.t, r.stream.Write(words, word(1)))
			require.NoError(r.t, stream.Synchronize())
			assert.Equal(r.t, want, r.read(words, 3))
		}
		assert.NoError(r.t, module.Close())
	})
}
