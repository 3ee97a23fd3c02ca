package reader

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/testing/jobtest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var printout = strings.ReplaceAll("=\n#          rocSHMEM Environment Variables          #\n=\n# ROCSHMEM_HEAP_SIZE=8\n=\n", "=\n", strings.Repeat("#", 80)+"\n")

func TestOpenTellsALog(t *testing.T) {
	for _, c := range [][3]string{
		{"slurm-1.out", "step: 1\n" + printout, "launch HEAP_SIZE=8@5"},
		{"<stdin>", "0: loss=1\n1: loss=2\n" + printout, "launch HEAP_SIZE=8@6"},
		{"slurm-1.out", "step 1\n", "launch open; unresolved @1"},
		{"slurm-1.out", "0: loss=1\n1: loss=2\n", "launch; unresolved @1"},
		{"ranks", "[rank0]:ROCSHMEM_BACKEND=ro\r[rank1]:ROCSHMEM_BACKEND=ro\r", "launch BACKEND=ro@1"},
		{"ranks", "0: export ROCSHMEM_BACKEND='ro'  \n", "launch BACKEND=ro@1"},
		{"job", "#!/bin/sh\n" + printout, "launch"},
		{"job.env", printout + "ROCSHMEM_BACKEND=ro", "launch BACKEND=ro@6"},
		{"slurm-1.out", strings.Repeat(strings.Repeat("x", 1023)+"\n", 20_000) + printout, "launch HEAP_SIZE=8@20004"},
	} {
		in, err := Open(c[0], strings.NewReader(c[1]), nil, "")
		require.NoError(t, err)
		assert.Equal(t, c[2], strings.Join(jobtest.Summary(in.Job()), "; "), "%s %.40q", c[0], c[1])
	}
}

func TestALargeFileWithNoPrintoutIsRefused(t *testing.T) {
	_, err := Open("big", strings.NewReader(strings.Repeat(strings.Repeat("x", 1023)+"\n", 20_000)), nil, "")
	assert.ErrorIs(t, err, textfile.ErrTooLarge)
	assert.ErrorIs(t, err, ranks.ErrNoPrintout)
}

func TestOpenReadsTheEnvironmentOfAProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /proc/PID/environ")
	}
	cmd := exec.CommandContext(t.Context(), testkit.Program(t, "cat"))
	cmd.Env = []string{"NOTE=\n0: A=b\n1: A=b\n2: A=b\n" + printout + "ROCSHMEM_BACKEND=ro", "ROCSHMEM_HEAP_SIZE=8GB"}
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(stdin, "x") // its answer shows that it runs
	require.NoError(t, err)
	_, err = stdout.Read(make([]byte, 1))
	require.NoError(t, err)

	path := "/proc/" + strconv.Itoa(cmd.Process.Pid) + "/environ"
	f, err := os.Open(path)
	require.NoError(t, err)
	defer f.Close()
	in, err := Open(path, f, nil, "")
	require.NoError(t, err)
	assert.Equal(t, []string{"launch HEAP_SIZE=8GB@2"}, jobtest.Summary(in.Job()))
	require.NoError(t, stdin.Close())
	require.NoError(t, cmd.Wait())
}
