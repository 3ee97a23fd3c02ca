package audit_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// open has the settings of a source's main launch with their lines, and then the kinds of its gaps.
func open(name string, r io.Reader) (string, error) {
	facts, err := audit.Read(name, r, nil, "", rocshmem.Catalog{})
	if err != nil {
		return "", err
	}
	var all []string
	for _, v := range facts.Main().Env {
		all = append(all, fmt.Sprintf("%s=%s@%d", strings.TrimPrefix(v.Name, rocshmem.Prefix), v.Value.Texts[0], v.At.Line))
	}
	for _, g := range facts.Gaps {
		all = append(all, string(g.Kind))
	}
	return strings.Join(all, " "), nil
}

var printed = strings.ReplaceAll("=\n#          rocSHMEM Environment Variables          #\n=\n# ROCSHMEM_HEAP_SIZE=8\n=\n", "=\n", strings.Repeat("#", 80)+"\n")

func TestOpenTellsALog(t *testing.T) {
	for _, c := range [][3]string{
		{"slurm-1.out", "step: 1\n" + printed, "HEAP_SIZE=8@5"},
		{"<stdin>", "0: loss=1\n1: loss=2\n" + printed, "HEAP_SIZE=8@6"},
		{"slurm-1.out", "step 1\n", "no printout"},
		{"slurm-1.out", "0: loss=1\n1: loss=2\n", "no printout"},
		{"ranks", "[rank0]:ROCSHMEM_BACKEND=ro\r[rank1]:ROCSHMEM_BACKEND=ro\r", "BACKEND=ro@1"},
		{"ranks", "0: export ROCSHMEM_BACKEND='ro'  \n", "BACKEND=ro@1"},
		{"job", "#!/bin/sh\n" + printed, ""},
		{"job.env", printed + "ROCSHMEM_BACKEND=ro", "BACKEND=ro@6"},
		{"slurm-1.out", strings.Repeat(strings.Repeat("x", 1023)+"\n", 20_000) + printed, "HEAP_SIZE=8@20004"},
	} {
		got, err := open(c[0], strings.NewReader(c[1]))
		require.NoError(t, err)
		assert.Equal(t, c[2], got, "%s %.40q", c[0], c[1])
	}
}

func TestALargeFileWithNoPrintoutIsRefused(t *testing.T) {
	_, err := open("big", strings.NewReader(strings.Repeat(strings.Repeat("x", 1023)+"\n", 20_000)))
	assert.ErrorIs(t, err, textfile.ErrTooLarge)
	assert.ErrorContains(t, err, "has no printout")
}

func TestOpenReadsTheEnvironmentOfAProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /proc/PID/environ")
	}
	cmd := exec.CommandContext(t.Context(), testkit.Program(t, "cat"))
	cmd.Env = []string{"NOTE=\n0: A=b\n1: A=b\n2: A=b\n" + printed + "ROCSHMEM_BACKEND=ro", "ROCSHMEM_HEAP_SIZE=8GB"}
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
	got, err := open(path, f)
	require.NoError(t, err)
	assert.Equal(t, "HEAP_SIZE=8GB@2", got)
	require.NoError(t, stdin.Close())
	require.NoError(t, cmd.Wait())
}
