//go:build linux

package hip_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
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
