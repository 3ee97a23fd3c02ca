//go:build linux || darwin

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	misreadJob = "export ROCSHMEM_HEAP_SIZE=8G\nsrun ./app\n"
	fixedJob   = "export ROCSHMEM_HEAP_SIZE=8589934592\nsrun ./app\n"
	manyJobs   = 100
)

// signalFix sends a signal to a command that is fixing a folder of jobs, a little after
// its first file. It checks that each is whole and that nothing else is there.
func signalFix(t *testing.T, s syscall.Signal, delay time.Duration, command ...string) (syscall.WaitStatus, int) {
	t.Helper()
	dir := t.TempDir()
	for i := range manyJobs {
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("job%d.sh", i)), []byte(misreadJob), 0o644))
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	said, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	first, err := bufio.NewReader(said).ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, first, "fixed job")
	time.Sleep(delay)
	require.NoError(t, cmd.Process.Signal(s))
	_, _ = io.Copy(io.Discard, said)
	_ = cmd.Wait() // the caller judges the status

	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, left, manyJobs)
	fixed := 0
	for _, entry := range left {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		if string(text) == fixedJob {
			fixed++
		} else {
			assert.Equal(t, misreadJob, string(text))
		}
	}
	return cmd.ProcessState.Sys().(syscall.WaitStatus), fixed
}

func TestASignalLeavesWholeFilesAndNoCopy(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) {
			// A child inherits an ignored signal, but not a handler.
			handled := make(chan os.Signal, 1)
			signal.Notify(handled, s)
			defer signal.Stop(handled)
			for try, stopped := 0, 0; stopped < 3; try++ { // on a busy machine the signal may come too late
				require.Less(t, try, 50, "the signal does not stop the command")
				delay := time.Duration(stopped) * 300 * time.Microsecond
				if status, fixed := signalFix(t, s, delay, "rocshmem-env", "check", "--fix", "."); fixed < manyJobs {
					assert.Equal(t, s, status.Signal())
					stopped++
				}
			}
		})
	}
}

func TestAnIgnoredSignalStaysIgnored(t *testing.T) {
	status, fixed := signalFix(t, syscall.SIGHUP, 0, "sh", "-c", "trap '' HUP; exec rocshmem-env check --fix .")
	assert.Zero(t, status.ExitStatus())
	assert.Equal(t, manyJobs, fixed)
}
