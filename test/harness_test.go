//go:build linux

package test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/testing/mpitest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/shmem"
)

// Each job runs in processes of its own, which are this test binary again. The
// variable has "BODY SIZE", and then "RANK ID" for a job that meets by an id.
const childVariable = "ROCSHMEM_TEST_JOB"

// bodies holds what the PEs of a job can run, by name.
var bodies = map[string]func(*rank){}

// rank is one PE under test. It is an assert.TestingT.
type rank struct {
	*shmem.PE
	cfg         config.Config
	me, n, next int
	prev        int
	failures    []error
	compiled    *shmem.Program
}

func (r *rank) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Errorf(format, args...))
}

// stop ends a body at an error that it cannot go on from.
type stop struct{ error }

func ok(err error) {
	if err != nil {
		panic(stop{fmt.Errorf("%w\n%s", err, callers())})
	}
}

func callers() string {
	var lines []string
	for line := range strings.Lines(string(debug.Stack())) {
		if strings.Contains(line, "_test.go") && !strings.Contains(line, "harness_test.go") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func failure[T any](_ T, err error) error { return err }

func TestMain(m *testing.M) {
	words := strings.Fields(os.Getenv(childVariable))
	if len(words) == 0 {
		code := m.Run()
		if programs != "" {
			os.RemoveAll(programs)
		}
		os.Exit(code)
	}
	if err := child(words); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func child(words []string) error {
	cfg, err := config.Load()
	if err != nil {
		return err
	}
	body := func(pe *shmem.PE) (err error) {
		r := &rank{PE: pe, cfg: cfg, me: pe.Rank(), n: pe.Size(), next: (pe.Rank() + 1) % pe.Size(), prev: (pe.Rank() + pe.Size() - 1) % pe.Size()}
		defer func() {
			if p := recover(); p != nil {
				s, stopped := p.(stop)
				if !stopped {
					panic(p)
				}
				r.failures = append(r.failures, s.error)
			}
			if err = errors.Join(r.failures...); err == nil {
				fmt.Printf("PE %d passed on %s, %s\n", r.me, pe.Backend(), pe.Device().Platform())
			}
		}()
		bodies[words[0]](r)
		return nil
	}
	size, _ := strconv.Atoi(words[1])
	if len(words) == 2 {
		return shmem.Run(context.Background(), cfg, size, body)
	}
	var id bootstrap.ID
	me, _ := strconv.Atoi(words[2])
	if err := id.UnmarshalText([]byte(words[3])); err != nil {
		return err
	}
	pe, err := shmem.InitWithID(context.Background(), cfg, id, me, size)
	if err == nil {
		if err = body(pe); err != nil {
			pe.Abort(err)
			_ = pe.Close()
		} else {
			err = pe.Close()
		}
	}
	if err != nil {
		return fmt.Errorf("PE %d: %w", me, err)
	}
	return nil
}

// job describes one run.
type job struct {
	body string
	pes  int
	// how is "one process" (the default), "id", or a flavor of mpitest.Command.
	how string
	// env has NAME=value pairs, with no ROCSHMEM_ before the names of settings.
	env []string
	// own gives the pairs of one rank of an "id" job.
	own    func(rank int) []string
	absent []int // ranks of an "id" job that never start
	// through gives the command, such as env, that runs one rank of an MPI job.
	through func(rank int) []string
}

func environ(pairs ...string) []string {
	all := make([]string, len(pairs))
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		all[i] = pair
		if config.Identify("ROCSHMEM_"+name).Kind == config.NameCurrent {
			all[i] = "ROCSHMEM_" + pair
		}
	}
	return all
}

// limit is far above what any job takes, even under emulation.
const limit = 10 * time.Minute

// run returns all that the job printed, and an error unless each process exited with 0.
func (j job) run(t *testing.T) (string, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	self, err := os.Executable()
	require.NoError(t, err)
	base := environ("HEAP_SIZE=48M", "WAIT_TIMEOUT=120", "BOOTSTRAP_TIMEOUT=120", "BOOTSTRAP_SOCKET_IFNAME==lo", "MAX_NUM_HOST_CONTEXTS=3",
		"MAX_NUM_CONTEXTS=3", "MAX_NUM_TEAMS=3", fmt.Sprintf("%s=%s %d", childVariable, j.body, j.pes))
	base = append(base, environ(j.env...)...)

	var commands []*exec.Cmd
	switch j.how {
	case "openmpi", "openmpi-tcp", "openmpi-ucx", "openmpi5", "openmpi5-tcp", "mpich", "srun-none", "srun-pmix", "srun-pmi2":
		commands = append(commands, j.byLauncher(ctx, t, self))
		commands[0].Env = append(commands[0].Environ(), base...)
	case "id":
		commands = j.byID(ctx, t, self, base)
	default:
		commands = append(commands, exec.CommandContext(ctx, self))
		commands[0].Env = append(os.Environ(), base...)
	}
	outputs := make([]bytes.Buffer, len(commands))
	for i, cmd := range commands {
		cmd.Stdout, cmd.Stderr = &outputs[i], &outputs[i]
		require.NoError(t, cmd.Start())
	}
	var errs []error
	var output string
	for i, cmd := range commands {
		errs = append(errs, cmd.Wait())
		output += outputs[i].String()
	}
	require.NoError(t, ctx.Err(), "the job hung:\n%s", output)
	require.NotContains(t, output, "DATA RACE")
	return output, errors.Join(errs...)
}

func (j job) byLauncher(ctx context.Context, t *testing.T, self string) *exec.Cmd {
	t.Helper()
	n, args := j.pes, []string{self}
	if j.through != nil {
		n, args = 1, append(j.through(0), self)
		for me := 1; me < j.pes; me++ {
			args = slices.Concat(args, []string{":", "-n", "1"}, j.through(me), []string{self})
		}
	}
	return mpitest.CommandContext(ctx, t, j.how, n, args...)
}

func (j job) byID(ctx context.Context, t *testing.T, self string, base []string) []*exec.Cmd {
	t.Helper()
	cfg := config.Default()
	cfg.Bootstrap.SocketIfname, cfg.Bootstrap.Timeout = "=lo", 120
	id, err := bootstrap.NewID(cfg)
	require.NoError(t, err)
	text, err := id.MarshalText()
	require.NoError(t, err)
	var commands []*exec.Cmd
	for me := range j.pes {
		cmd := exec.CommandContext(ctx, self)
		cmd.Env = slices.Concat(os.Environ(), base, []string{fmt.Sprintf("%s=%s %d %d %s", childVariable, j.body, j.pes, me, text)})
		if j.own != nil {
			cmd.Env = append(cmd.Env, environ(j.own(me)...)...)
		}
		if !slices.Contains(j.absent, me) {
			commands = append(commands, cmd)
		}
	}
	return commands
}

// passes requires that every PE ran its body to the end, and returns the output.
func (j job) passes(t *testing.T) string {
	t.Helper()
	output, err := j.run(t)
	require.NoError(t, err, output)
	require.Equal(t, j.pes, strings.Count(output, " passed on "), output)
	t.Log(output[strings.LastIndex(output, " passed on "):])
	return output
}

func (j job) fails(t *testing.T) string {
	t.Helper()
	output, err := j.run(t)
	require.Error(t, err, output)
	return output
}

// needKernels skips where kernels cannot be built: with no GPU, that takes a C++ compiler.
func needKernels(t *testing.T) {
	t.Helper()
	if !onGPU(t) {
		testkit.Program(t, "c++")
	}
}

var platform = sync.OnceValues(func() (string, error) {
	cfg, err := config.Load()
	if err != nil {
		return "", err
	}
	device, err := hip.Open(hip.Options{Platform: string(cfg.HIP.Platform)})
	if err != nil {
		return "", err
	}
	return device.Platform(), device.Close()
})

func onGPU(t *testing.T) bool {
	t.Helper()
	name, err := platform()
	require.NoError(t, err)
	return name != "cpu"
}

// mostlyWaits lets a test that waits for a time-out run beside others. That is not so
// on a GPU, where processes take turns and could use up each other's time-outs.
func mostlyWaits(t *testing.T) {
	t.Helper()
	if !onGPU(t) {
		t.Parallel()
	}
}
