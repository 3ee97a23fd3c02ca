package ranks

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// outline writes a dump as "0-1 NAME=value | 2 | ! note".
func outline(text string) string {
	d, err := Read("dump", textfile.Decode(strings.NewReader(text)), Either)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, g := range d.Groups {
		part := ranges.Format(g.Ranks)
		if d.Names != nil {
			_, part, _ = strings.Cut(strings.ReplaceAll(d.Noun.Name(g.Ranks, d.Names), ",", ""), " ")
		}
		for _, v := range d.AppendVars(nil, g) {
			part += " " + v.Name + "=" + v.Text
		}
		parts = append(parts, part)
	}
	for _, f := range d.Findings {
		parts = append(parts, "! "+f.Message)
	}
	return strings.ReplaceAll(strings.Join(parts, " | "), "ROCSHMEM_BACKEND", "$B")
}

func expand(text string) string { return strings.ReplaceAll(text, "$B", "ROCSHMEM_BACKEND") }

const unread = " | ! $B is not read here: the line is not one rank's NAME=value"

var cases = []struct{ name, text, want string }{
	{"srun", " 1: $B=ro\nsrun: hello\n 0: $B=ro\n 2: A=b", "0-1 $B=ro | 2"},
	{"Open MPI 4", "[1,1]<stdout>:$B=ro\n[1,0]<stderr>:A=b\n[1,0]<stdout>:$B=ro\n", "0-1 $B=ro"},
	{"Open MPI 5", "[prterun-a-7@1,1]<stdout>: $B=ro\n[prterun-a-7@1,0]<stdout>: $B=gda\n", "0 $B=gda | 1 $B=ro"},
	{"CRLF", "[0] $B=ro\r\n[1] $B=ro\r\n", "0-1 $B=ro"},
	{"return in one value", "0: $B=ro\n1: $B=ro\r\n", "0 $B=ro | 1 $B=ro\r"},
	{"look-alikes", "12:30:01 a=b\n2026: a=b\n1700000000: a=b\n[7] a=b\n40: done\n0: A=b\n1: A=b\n", "0-1"},
	{"glued", "[0] A=b\n[0] ROCSH[1] $B=r[0] MEM_BACKEND=ro\n[1] o\n", "0-1 $B=ro"},
	{"glued to a message", "[1,0]<stdout>:A=b\nwait...[1,0]<stdout>:$B=r[1,1]<stderr>:oops\n[1,0]<stdout>:o\n", "0 $B=ro"},
	{"label in a value", "[0] A=x [1] y z\n[0] C=[1] d=e\n[0] $B=ro\n[1] $B=ro\n", "0-1 $B=ro"},
	{"name in a value", "0: SLURM_EXPORT_ENV=ALL,$B=ro\n1: A=b\n", "0-1"},
	{"function", "0: BASH_FUNC_f%%=() {  a;\n0:  $B=ro\n0: }\n1: A=b\n", "0-1"},
	{"two lines", "[1,0]<stdout>:$B=a\n[1,0]<stdout>:b\n", "0 $B=a\nb"},
	{"two lines or a message", "0: $B=a\n0: b\n", "0 $B=a | ! $B of rank 0 may go on in this line, which is left out of its value"},
	{"gap", "0: A=b\n3: A=b\n", "0,3 | ! the environment of ranks 1-2 is missing"},
	{"short", "0: SLURM_NTASKS=3\n1: A=b\n", "0-1 | ! the environment of rank 2 is missing"},
	{"failed", "0: A=b\n1: execve failed\n", "0 | ! the environment of rank 1 is missing"},
	{"no label", "0: A=b\n$B=ro\n", "0" + unread},
	{"srun glued", "0: A=b1: $B=ro\n", "0" + unread},
	{"two runs", "0: $B=ro\n0: $B=gda\n", `0 $B=gda | ! rank 0 has two values of $B, here and on line 1, and only this one is read; is this more than one run?`},
	{"torchrun", "W1225 launching\n[default1]:$B=ro\n[default0]:$B=gda\n", "0 $B=gda | 1 $B=ro"},
	{"torchrun on more hosts", "[rank0]: WORLD_SIZE=3\n[rank1]: $B=ro\n", "0 | 1 $B=ro | ! the environment of rank 2 is missing"},
	{"pdsh", "n10: $B=ro\nWarning: a new key\nn9: $B=gda\nn11: ssh: no route\nhead: $B=ro\n", "n9 $B=gda | n10 head $B=ro | ! the environment of host n11 is missing"},
	{"kubectl", "[pod/b/c] $B=ro\n[pod/a/c] 2026-01-02T03:04:05.6Z $B=gda\n", "a/c $B=gda | b/c $B=ro"},
	{"torchrun under srun", "1: hello\n1: [default0]:$B=ro\n0: [default0]:$B=ro\n0: [default1]:A=b\n", "0/0 1/0 $B=ro | 0/1"},
	{"export -p", "0: declare -x OLDPWD\n0: declare -x $B=\"ro\"\n1: export $B='ro'\n2: typeset -x $B=ro\n", "0-2 $B=ro"},
	{"export -p, two lines", "0: declare -x A=\"a\n1: declare -x $B=\"a\n0: $B=ro\n0: \"\n1: b\"\n", "0 | 1 $B=a\nb"},
	{"export -p, cut short", "0: export A=b\n0: export $B='ro\n", "0 | ! this line of rank 0 is within a function or a quote that does not end, so it is not read"},
	{"export in a message", "0: A=b\n0: export $B=$X\n", "0" + unread},
	{"here-document", "0: BASH_FUNC_f%%=() {  cat <<'X'\n0: }\n0: $B=ro\n0: X\n0: }\n0: A=b\n", "0"},
	{"function of export -f", "0: declare -x $B=\"ro\"\n0: f () \n0: { \n0:     $B=x;\n0:     cat <<E\n0: $B=y\n0: E\n0: }\n0: declare -fx f\n", "0 $B=ro"},
	{"return after a quote", "0: export $B='ro'\n1: export $B='ro'\r\n", "0-1 $B=ro"},
	{"string in a function", "0: BASH_FUNC_f%%=() {  echo 'a\n0: $B=ro\n0: '\n0: }\n0: A=b\n", "0"},
	{"function without its end", "0: BASH_FUNC_f%%=() {  echo \"it's\" $((1<<n));\n0: $B=ro\n", "0 $B=ro"},
	{"a log", "0: loss=1\n", "0 | ! this seems to be no output of env, and it " + ErrNoPrintout.Error()},
	{"binary", "0: A=b\n\x00", "dump: is a binary file"},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		assert.Equal(t, c.want, outline(expand(c.text)), c.name)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand("0: $B=ro\r\n1: $B=ro"))
	require.NoError(t, err)
	assert.Equal(t, "0-1 $B=ro", outline(wide))
	assert.Equal(t, "0 $B=ro", outline(expand(strings.Repeat("waiting\n", 50_000)+"0: A="+strings.Repeat("x", 1<<20)+"\n0: $B=ro")))
	assert.Contains(t, outline(strings.Repeat("x", maxLine+1)), "limit of 16 MiB")
	assert.Contains(t, outline("A=b\n"), "has no line of")
	_, err = Read("dump", textfile.Decode(iotest.ErrReader(os.ErrClosed)), Either)
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestJob(t *testing.T) {
	d, err := Read("dump", textfile.Decode(strings.NewReader(expand("2: $B=ro\n1: A=b\n0: $B=ro\n"))), Either)
	require.NoError(t, err)
	j := d.Job()
	assert.Equal(t, "rank 1", j.Launches[0].Label)
	assert.Equal(t, "ranks 0,2", j.Main().Label)
	assert.Equal(t, "dump:3", j.Main().Vars[0].Pos.String())
}

func TestRecognize(t *testing.T) {
	for text, want := range map[string]bool{
		"0: A=b": true, "srun: queued\nsrun: started\nhello\n 0: A=b\n 1: A=b\n": true, "[1,0]<stdout>:A=b\n": true,
		"": false, "A=b\nC=d\n": false, "#!/bin/sh\n0: A=b\n1: A=b\n": false, "env:\n  0: A=b\n  1: A=c\n": false,
		"export A=b\ncat <<E\n[0] A=b\nE\n": false, "[1] 1234\n": false,
		"a: A=b\nb: A=b\n": true, "[pod/a/c] A=b\n[pod/b/c] A=b\n": true, "[rank0]:A=b\n": true, "0: declare -x A=\"b\"\n": true,
		"name: x\nrun: A=b c\n": false, "INFO: lr=1\nINFO: step=2\n": false, "A=b\x00C=\n0: A=b\n1: A=b\n2: A=b\x00": false,
	} {
		assert.Equal(t, want, Recognize([]byte(text)), "%q", text)
	}
}

// However a launcher cuts and mixes the ranks' output, the result is the same.
func TestAnyCuts(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		label := rapid.SampledFrom([]string{"[1,%d]<stdout>:", "[a@1,%d]<stdout>: "}).Draw(t, "label")
		output := expand("A=b\n$B=gda\nC=d e\n")
		left := []string{output, output, output}
		text := fmt.Sprintf(label+"FIRST=1\n", 0)
		for strings.Join(left, "") != "" {
			rank := rapid.IntRange(0, 2).Draw(t, "rank")
			for left[rank] == "" {
				rank = (rank + 1) % 3
			}
			n := rapid.IntRange(1, len(left[rank])).Draw(t, "n")
			for line := range strings.Lines(left[rank][:n]) {
				text += fmt.Sprintf(label, rank) + line
			}
			left[rank] = left[rank][n:]
		}
		assert.Equal(t, "0-2 $B=gda", outline(text))
	})
}

// The recordings are of TestLaunchers' commands.
const launched = "0-2 $B=ro | 3 $B=gda"

func TestRecorded(t *testing.T) {
	for _, path := range []string{"testdata/openmpi.txt", "testdata/hydra.txt"} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, Recognize(data), path)
		assert.Equal(t, launched, outline(string(data)), path)
	}
}

func TestLaunchers(t *testing.T) {
	// The setting lies across byte 4096, where a launcher may cut.
	env := []string{"env", "-i", "LINES=a\nb", "PAD=" + strings.Repeat("x", 4071)}
	for program, flags := range map[string]string{
		"mpirun.openmpi": "--allow-run-as-root --oversubscribe --host localhost:4 --tag-output", "mpiexec.hydra": "-launcher fork -hosts localhost -l",
	} {
		t.Run(program, func(t *testing.T) {
			args := strings.Fields(flags)
			args = append(append(append(args, "-n", "3"), env...), expand("$B=ro"), "env", ":")
			args = append(append(append(args, "-n", "1"), env...), expand("$B=gda"), "env")
			out, err := exec.CommandContext(t.Context(), testkit.Program(t, program), args...).Output()
			require.NoError(t, err)
			assert.Equal(t, launched, outline(string(out)))
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(expand(c.text)))
	}
	f.Add([]byte(labelled("[0] ", short("BACKEND=ro")) + top + full("HEAP_SIZE", "1", "2", "using default") + footer))
	f.Fuzz(func(t *testing.T, data []byte) {
		Recognize(data)
		d, err := Read("dump", textfile.Decode(bytes.NewReader(data)), Either)
		if err != nil {
			return
		}
		seen := map[int]bool{}
		for _, g := range d.Groups {
			for _, rank := range g.Ranks {
				require.False(t, seen[rank])
				seen[rank] = true
			}
		}
		for rank := range seen {
			require.True(t, rank < len(seen) || d.printed || len(d.Findings) > 0, "a gap passed as clean")
		}
		require.Len(t, d.Job().Launches, len(d.Groups))
	})
}
