//go:build linux

package test

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed testdata/mistakes.hip
var mistakesSource string

// nextLine prints the place of the line after its caller's, for a test to find.
func nextLine(name string) {
	_, file, line, _ := runtime.Caller(1)
	fmt.Printf("%s is %s:%d\n", name, filepath.Base(file), line+1)
}

// lineOf returns what nextLine printed.
func lineOf(t *testing.T, output, name string) string {
	t.Helper()
	_, rest, found := strings.Cut(output, name+" is ")
	require.True(t, found, output)
	place, _, _ := strings.Cut(rest, "\n")
	return place
}

func init() {
	bodies["mistake"] = func(r *rank) {
		a, b := alloc[int64](r, 4), alloc[int64](r, 4)
		nextLine("the signal")
		signal := must(shmem.Alloc[uint64](r.PE, 3))
		r.compiled = must(r.Compile("mistakes.hip", mistakesSource))
		for kernel := range strings.FieldsSeq(os.Getenv("KERNEL")) {
			_ = r.compiled.Launch(kernel, hip.Dim{}, hip.Dim{X: 128}, a, b, signal) // another PE may have failed
		}
		ok(r.Synchronize())
	}
	bodies["skipped-on-host"] = func(r *rank) {
		if r.me != 1 {
			nextLine("the first")
			ok(r.Barrier())
		}
		nextLine("the second")
		ok(r.World().Barrier())
		nextLine("the last")
		ok(r.Barrier())
	}
	bodies["unmet-in-slice"] = func(r *rank) {
		nextLine("the buffer")
		b := must(shmem.Alloc[int16](r.PE, 9))
		nextLine("the wait")
		must(b.Slice(4, 9).WaitUntil(2, shmem.EQ, 1))
	}
	bodies["other-type"] = func(r *rank) {
		if r.me == 0 {
			b := alloc[int64](r, 2)
			nextLine("the first")
			ok(shmem.Reduce(r.World(), b, b, shmem.Sum))
		}
		b := alloc[float64](r, 2)
		nextLine("the second")
		ok(shmem.Reduce(r.World(), b, b, shmem.Sum))
	}
}

// mistake runs kernels of mistakes.hip in a row, once that is in the cache of compiled code.
func mistake(t *testing.T, j job, kernels string) string {
	t.Helper()
	needKernels(t)
	j.body = "mistake"
	j.passes(t)
	j.env = append(j.env, "WAIT_TIMEOUT=2", "KERNEL="+kernels)
	return j.fails(t)
}

func TestNothingRunsOnAfterAFailedWait(t *testing.T) {
	mostlyWaits(t)
	for kernel, line := range map[string]int{"no_signal": 5, "no_signal_in_wave": 12} {
		t.Run(kernel, func(t *testing.T) {
			mostlyWaits(t)
			output := mistake(t, job{pes: 2}, kernel+" queued")
			assert.Contains(t, output, fmt.Sprintf("mistakes.hip:%d: block 0, thread 0: wait: element 2 of the buffer allocated at %s is 0, and the wait never saw it >= 1 (timed out",
				line, lineOf(t, output, "the signal")))
			assert.NotContains(t, output, "ran on")
		})
	}
}

func TestKernelsInDifferentCallsNameBothLines(t *testing.T) {
	for kernel, want := range map[string][2]string{
		"other_operator": {"sum_reduce of 4 int64 at mistakes.hip:23", "max_reduce of 4 int64 at mistakes.hip:22"},
		"other_call":     {"prod_reduce of 1 int64 at mistakes.hip:28", "barrier at mistakes.hip:27"},
		"other_type":     {"sum_reduce of 4 int64 at mistakes.hip:33", "sum_reduce of 4 float64 at mistakes.hip:32"},
		"other_count":    {"sum_reduce of 2 int64 at mistakes.hip:36", "sum_reduce of 3 int64 at mistakes.hip:36"},
		"other_root":     {"broadcast of 2 int64 from root 0 at mistakes.hip:38", "broadcast of 2 int64 from root 1 at mistakes.hip:38"},
	} {
		t.Run(kernel, func(t *testing.T) {
			output, reported := mistake(t, job{pes: 2}, kernel), 0
			for pe := range 2 { // one may be stopped before it sees for itself
				call, line, _ := strings.Cut(want[pe], " at ")
				reported += strings.Count(output, fmt.Sprintf("PE %d: %s: block 0, thread 0: bad argument: this PE calls %s, but PE %d calls %s", pe, line, call, 1-pe, want[1-pe]))
			}
			assert.NotZero(t, reported, output)
		})
	}
}

func TestASkippedBarrierIsFoundInKernels(t *testing.T) {
	mostlyWaits(t)
	for _, j := range []job{{pes: 2}, {pes: 10}, {pes: 2, how: "openmpi", env: []string{"BACKEND=ro", "DISABLE_MIXED_IPC=1"}}} {
		t.Run(fmt.Sprint(j.pes, j.how), func(t *testing.T) {
			mostlyWaits(t)
			output := mistake(t, j, "skipped_barrier")
			assert.Contains(t, output, fmt.Sprintf("mistakes.hip:43: block 0, thread 0: barrier: %d of %d arrived; missing: PE 1 (timed out", j.pes-1, j.pes))
			assert.Contains(t, output, "\nthe PEs' barriers first differed where PE 0 was at mistakes.hip:41, and PE 1 at mistakes.hip:42")
		})
	}
}

func TestABarrierThatSeveralThreadsCall(t *testing.T) {
	mostlyWaits(t)
	assert.Contains(t, mistake(t, job{pes: 2}, "crowded"), "mistakes.hip:58: block 0, thread 0: barrier: several threads of this PE were in it at once")
}

func TestABlocksCallThatOneThreadMakesOnTheCPU(t *testing.T) {
	assert.Contains(t, mistake(t, job{pes: 1, env: []string{"HIP_PLATFORM=cpu"}}, "part_of_a_block"),
		"thread 0 waits in a call that the whole block must make, and thread 1 in __syncthreads at line 64")
}

// aborter fails a job with the first record that it logs.
type aborter struct {
	slog.Handler
	pe *shmem.PE
}

func (a *aborter) WithAttrs([]slog.Attr) slog.Handler { return a }

func (a *aborter) Handle(_ context.Context, r slog.Record) error {
	r.Attrs(func(attr slog.Attr) bool { a.pe.Abort(fmt.Errorf("%s: %v", r.Message, attr)); return false })
	return nil
}

func TestAKernelsOwnLoopIsLoggedAndEndsWithTheJobOnTheCPU(t *testing.T) {
	testkit.Program(t, "c++")
	cfg, handler := onCPU(), &aborter{Handler: slog.DiscardHandler}
	cfg.WaitTimeout = 1
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(handler))
	err := shmem.Run(t.Context(), cfg, 1, func(pe *shmem.PE) error {
		handler.pe = pe
		words := must(shmem.Alloc[int64](pe, 1))
		ok(must(pe.Compile("mistakes.hip", mistakesSource)).Launch("own_loop", hip.Dim{}, hip.Dim{X: 128}, words, words, words))
		return pe.Synchronize()
	})
	assert.Regexp(t, "a kernel has run for longer than ROCSHMEM_WAIT_TIMEOUT.*last_launched=own_loop(;|$)", err, "and no word of a kernel that does not stop")
}

func TestAKernelThatOutlastsAPeersTimeOutIsNamed(t *testing.T) {
	testkit.Program(t, "c++")
	cfg := onCPU()
	cfg.WaitTimeout = 2
	err := shmem.Run(t.Context(), cfg, 2, func(pe *shmem.PE) error {
		words, program := must(shmem.Alloc[int64](pe, 1)), must(pe.Compile("mistakes.hip", mistakesSource))
		if pe.Rank() == 0 {
			return pe.Barrier()
		}
		ok(program.Launch("own_loop", hip.Dim{}, hip.Dim{X: 128}, words, words, words))
		return pe.Synchronize()
	})
	assert.Regexp(t, "PE 1: synchronize: .*; a kernel was still running here, and the last one launched was own_loop", err)
}

func TestASkippedBarrierIsFoundOnTheHost(t *testing.T) {
	mostlyWaits(t)
	for _, j := range []job{{pes: 3, how: "id"}, {pes: 20}} {
		j.body, j.env = "skipped-on-host", []string{"WAIT_TIMEOUT=2", "HIP_PLATFORM=cpu"}
		output := j.fails(t)
		assert.Contains(t, output, fmt.Sprintf("barrier: %d of %d arrived; missing: PE 1 (timed out after 2s; ROCSHMEM_WAIT_TIMEOUT sets the limit), called at %s\n"+
			"the PEs' barriers first differed where PE 0 was at %s, and PE 1 at %s",
			j.pes-1, j.pes, lineOf(t, output, "the last"), lineOf(t, output, "the first"), lineOf(t, output, "the second")))
	}
}

func TestAWaitNamesItsBuffer(t *testing.T) {
	mostlyWaits(t)
	output := job{body: "unmet-in-slice", pes: 1, env: []string{"WAIT_TIMEOUT=1"}}.fails(t)
	assert.Contains(t, output, fmt.Sprintf("called at %s; that is element 6 of the buffer allocated at %s", lineOf(t, output, "the wait"), lineOf(t, output, "the buffer")))
}

func TestReduceNoticesAnotherType(t *testing.T) {
	output := job{body: "other-type", pes: 2, how: "id"}.fails(t)
	assert.Contains(t, output, fmt.Sprintf("reduce: bad argument: the type is int64 on PE 0, but float64 on PE 1; they call it at %s and %s",
		lineOf(t, output, "the first"), lineOf(t, output, "the second")))
}

func onCPU() config.Config {
	cfg := config.Default()
	cfg.HIP.Platform, cfg.HeapSize, cfg.Bootstrap.SocketIfname = "cpu", 1<<20, "=lo"
	return cfg
}

func sharedMappings(t *testing.T) int {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	return strings.Count(string(maps), "/memfd:rocshmem")
}

func TestAFailedJobIsFreedWithItsLastContext(t *testing.T) {
	cfg, before := onCPU(), sharedMappings(t)
	cfg.MaxNumHostContexts = 2
	j, err := shmem.Start(t.Context(), cfg, 2)
	require.NoError(t, err)
	c, err := j.PEs()[1].NewContext()
	require.NoError(t, err)
	j.PEs()[1].Abort(os.ErrPermission)
	require.ErrorIs(t, j.Close(), os.ErrPermission)
	assert.Greater(t, sharedMappings(t), before)
	require.ErrorIs(t, c.Close(), os.ErrPermission)
	assert.Equal(t, before, sharedMappings(t))
	assert.NoError(t, c.Close())
}

func TestAnErrorFromClosingIsKept(t *testing.T) {
	cfg, folder := onCPU(), filepath.Join(t.TempDir(), "logs")
	require.NoError(t, os.Mkdir(folder, 0o700))
	cfg.SyncLog.File = filepath.Join(folder, "sync.log")
	err := shmem.Run(t.Context(), cfg, 1, func(*shmem.PE) error { return errors.Join(os.RemoveAll(folder), os.ErrPermission) })
	assert.ErrorIs(t, err, os.ErrPermission)
	assert.ErrorIs(t, err, os.ErrNotExist, "the log could not be written")
}

func TestAStallInTheStartCostsTheTimeOut(t *testing.T) {
	cfg := onCPU()
	cfg.WaitTimeout, cfg.Bootstrap.Timeout = 1, 120
	id, err := bootstrap.NewID(cfg)
	require.NoError(t, err)
	stalled := make(chan *bootstrap.Group)
	go func() {
		group, _ := bootstrap.Join(t.Context(), cfg, id, 1, 2) // it meets the other, and does no more
		stalled <- group
	}()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	defer time.AfterFunc(50*time.Second, cancel).Stop()
	_, err = shmem.InitWithID(ctx, cfg, id, 0, 2)
	assert.ErrorIs(t, err, shmem.ErrTimeout)
	assert.ErrorContains(t, err, "missing: PE 1")
	assert.NoError(t, (<-stalled).Close())
}

func TestCancellingStopsACompile(t *testing.T) {
	folder := t.TempDir()
	compiler, started := filepath.Join(folder, "c++"), filepath.Join(folder, "started")
	require.NoError(t, os.WriteFile(compiler, []byte("#!/bin/sh\n: >'"+started+"'\nexec sleep 3600\n"), 0o700))
	t.Setenv("CXX", compiler)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	assert.ErrorIs(t, shmem.Run(ctx, onCPU(), 2, func(pe *shmem.PE) error { return failure(pe.Compile("slow.hip", "")) }), context.Canceled)
}

func TestNilAndZeroValuesGiveErrors(t *testing.T) {
	var errs []error
	for _, pe := range []*shmem.PE{nil, {}} {
		pe.Abort(nil)
		assert.Equal(t, []int{-1, -1}, []int{pe.Rank(), pe.Size()})
		assert.Empty(t, pe.Backend())
		assert.Nil(t, pe.Device())
		errs = append(errs, pe.Barrier(), pe.Quiet(), pe.Fence(), pe.Synchronize(), pe.Close(),
			failure(pe.NewContext()), failure(pe.Compile("", "")), failure(shmem.Alloc[int8](pe, 1)))
	}
	var b shmem.Buffer[int64]
	for _, team := range []*shmem.Team{nil, {}} {
		errs = append(errs, team.Barrier(), failure(team.Split(0, 1, 1)), shmem.Broadcast(team, b, 0), shmem.Reduce(team, b, b, shmem.Sum),
			shmem.ExclusiveScan(team, b, b, shmem.Scan[int64]{}))
	}
	for _, c := range []*shmem.Context{nil, {}} {
		errs = append(errs, c.Quiet(), c.Fence(), c.Close(), b.On(c).Store(0, 0, 1))
	}
	for _, j := range []*shmem.Job{nil, {}} {
		assert.Empty(t, j.PEs())
		errs = append(errs, j.Close(), j.Each((*shmem.PE).Barrier))
	}
	for _, p := range []*shmem.Program{nil, {}} {
		errs = append(errs, p.Launch("k", hip.Dim{}, hip.Dim{}))
	}
	var noContext context.Context
	errs = append(errs, b.Free(), failure(b.WaitUntil(0, shmem.EQ, 0)), b.PutSignal(0, 0, nil, shmem.Buffer[uint64]{}, shmem.SignalSet, 1),
		shmem.ExclusiveScanAll(nil, nil, shmem.Scan[int64]{}), shmem.Run(t.Context(), onCPU(), 1, nil), failure(shmem.Init(noContext, onCPU())))
	for i, err := range errs {
		assert.ErrorIs(t, err, shmem.ErrArgument, "call %d", i)
	}
	assert.Error(t, failure(shmem.Start(t.Context(), config.Config{}, 1)))
	for _, group := range []*bootstrap.Group{nil, {}} {
		group.Fail(nil)
		assert.Empty(t, group.Host(0))
		assert.Error(t, failure(group.Allgather(t.Context(), "", nil)))
		assert.Error(t, group.Close())
	}
}
