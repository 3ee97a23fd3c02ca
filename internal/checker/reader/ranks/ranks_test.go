package ranks_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/printout"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// recorded is the variable of the recordings, in which the launchers have cut it.
const recorded = "ROCSHMEM_BACKEND"

type withRecorded struct{ toy.Catalog }

func (c withRecorded) Identify(name string) catalog.Name {
	return c.Catalog.Identify(strings.Replace(name, recorded, "CAR_NAME", 1))
}

func read(text string) (*fact.Facts, error) {
	f, _, err := printout.Read(withRecorded{}, "dump", textfile.Decode(strings.NewReader(text)), language.Ranks)
	return f, err
}

// outline writes a dump as "0-1 NAME=value | 2 | ! gap".
func outline(text string) string {
	f, err := read(text)
	if err != nil {
		return err.Error()
	}
	slices.SortFunc(f.Launches, func(a, b fact.Launch) int { return a.Ranks.Numbers[0] - b.Ranks.Numbers[0] })
	var parts []string
	for _, l := range f.Launches {
		_, part, _ := strings.Cut(strings.ReplaceAll(l.Ranks.String(), ", ", " "), " ")
		for _, v := range l.Env {
			part += " " + v.Name + "=" + v.Value.Texts[0].String()
		}
		parts = append(parts, part)
	}
	for _, g := range f.Gaps {
		parts = append(parts, strings.Join(strings.Fields(fmt.Sprintln("!", g.Kind, g.Name, g.Why.Subject)), " "))
	}
	return strings.Join(parts, " | ")
}

const unread = " | ! stray line CAR_NAME"

var cases = []struct{ name, text, want string }{
	{"srun", " 1: CAR_NAME=ro\nsrun: hello\n 0: CAR_NAME=ro\n 2: A=b", "0-1 CAR_NAME=ro | 2"},
	{"Open MPI 4", "[1,1]<stdout>:CAR_NAME=ro\n[1,0]<stderr>:A=b\n[1,0]<stdout>:CAR_NAME=ro\n", "0-1 CAR_NAME=ro"},
	{"Open MPI 5", "[prterun-a-7@1,1]<stdout>: CAR_NAME=ro\n[prterun-a-7@1,0]<stdout>: CAR_NAME=gda\n", "0 CAR_NAME=gda | 1 CAR_NAME=ro"},
	{"CRLF", "[0] CAR_NAME=ro\r\n[1] CAR_NAME=ro\r\n", "0-1 CAR_NAME=ro"},
	{"return in one value", "0: CAR_NAME=ro\n1: CAR_NAME=ro\r\n", "0 CAR_NAME=ro | 1 CAR_NAME=ro\r"},
	{"look-alikes", "12:30:01 a=b\n2026: a=b\n1700000000: a=b\n[7] a=b\n40: done\n0: A=b\n1: A=b\n", "0-1"},
	{"glued", "[0] A=b\n[0] CAR_N[1] CAR_NAME=r[0] AME=ro\n[1] o\n", "0-1 CAR_NAME=ro"},
	{"glued to a message", "[1,0]<stdout>:CAR_NAME=r[1,1]<stderr>:oops\n[1,0]<stdout>:o\n", "0 CAR_NAME=ro"},
	{"glued to the launcher's message", "[1,0]<stdout>:A=b\nwait...[1,0]<stdout>:CAR_NAME=ro\n", "0" + unread},
	{"label in a value", "[0] A=x [1] y z\n[0] C=[1] d=e\n[0] CAR_NAME=ro\n[1] CAR_NAME=ro\n", "0-1 CAR_NAME=ro"},
	{"name in a value", "0: SLURM_EXPORT_ENV=ALL,CAR_NAME=ro\n1: A=b\n", "0-1"},
	{"function", "0: BASH_FUNC_f%%=() {  a;\n0:  CAR_NAME=ro\n0: }\n1: A=b\n", "0-1"},
	{"two lines or a message", "0: CAR_NAME=a\n0: b\n", "0 CAR_NAME=a | ! may go on CAR_NAME rank 0"},
	{"gap", "0: A=b\n3: A=b\n", "0,3 | ! missing ranks ranks 1-2"},
	{"short", "0: SLURM_NTASKS=3\n1: A=b\n", "0-1 | ! missing ranks rank 2"},
	{"failed", "0: A=b\n1: execve failed\n", "0 | ! missing ranks rank 1"},
	{"no label", "0: A=b\nCAR_NAME=ro\n", "0" + unread},
	{"srun glued", "0: A=b\n0: loss=31: CAR_NAME=ro\n", "0" + unread},
	{"two runs", "0: CAR_NAME=ro\n0: CAR_NAME=gda\n", `0 CAR_NAME=gda | ! two values CAR_NAME rank 0`},
	{"torchrun", "W1225 launching\n[default1]:CAR_NAME=ro\n[default0]:CAR_NAME=gda\n", "0 CAR_NAME=gda | 1 CAR_NAME=ro"},
	{"torchrun on more hosts", "[rank0]: WORLD_SIZE=3\n[rank1]: CAR_NAME=ro\n", "0 | 1 CAR_NAME=ro | ! missing ranks rank 2"},
	{"pdsh", "n10: CAR_NAME=ro\nWarning: a new key\nn9: CAR_NAME=gda\nn11: ssh: no route\nhead: CAR_NAME=ro\n", "n9 CAR_NAME=gda | n10 head CAR_NAME=ro | ! missing ranks host n11"},
	{"kubectl", "[pod/b/c] CAR_NAME=ro\n[pod/a/c] 2026-01-02T03:04:05.6Z CAR_NAME=gda\n", "a/c CAR_NAME=gda | b/c CAR_NAME=ro"},
	{"torchrun under srun", "1: hello\n1: [default0]:CAR_NAME=ro\n0: [default0]:CAR_NAME=ro\n0: [default1]:A=b\n", "0/0 1/0 CAR_NAME=ro | 0/1"},
	{"export -p", "0: declare -x OLDPWD\n0: declare -x CAR_NAME=\"ro\"\n1: export CAR_NAME='ro'\n2: typeset -x CAR_NAME=ro\n", "0-2 CAR_NAME=ro"},
	{"export -p, two lines", "0: declare -x A=\"a\n1: declare -x CAR_NAME=\"a\n0: CAR_NAME=ro\n0: \"\n1: b\"\n", "0 | 1 CAR_NAME=a\nb"},
	{"export -p, cut short", "0: export A=b\n0: export CAR_NAME='ro\n", "0 | ! never closed rank 0"},
	{"export in a message", "0: A=b\n0: export CAR_NAME=$X\n", "0" + unread},
	{"here-document", "0: BASH_FUNC_f%%=() {  cat <<'X'\n0: }\n0: CAR_NAME=ro\n0: X\n0: }\n0: A=b\n", "0"},
	{"return after a quote", "0: export CAR_NAME='ro'\n1: export CAR_NAME='ro'\r\n", "0-1 CAR_NAME=ro"},
	{"function with padded lines", "0: BASH_FUNC_f%%=() {  cat <<X \n0: CAR_NAME=ro \n0: X \n0: } \n0: A=b\n", "0"},
	{"hosts", "0: HOSTNAME=n1 \n1: HOSTNAME=n2\n2: HOSTNAME=a b\n", "0-2 (n1 n2)"},
	{"the launcher's host", "0: HOSTNAME=n1\n1: HOSTNAME=n1\n", "0-1"},
	{"string in a function", "0: BASH_FUNC_f%%=() {  echo 'a\n0: CAR_NAME=ro\n0: '\n0: }\n0: A=b\n", "0"},
	{"function without its end", "0: BASH_FUNC_f%%=() {  echo \"it's\" $((1<<n));\n0: CAR_NAME=ro\n", "0 CAR_NAME=ro"},
	{"a log", "0: loss=1\n", "dump: has no line of a labelled environment, as 'srun --label env' prints it"},
	{"binary", "0: A=b\n\x00", "dump: is a binary file"},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		assert.Equal(t, c.want, outline(c.text), c.name)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("0: CAR_NAME=ro\r\n1: CAR_NAME=ro")
	require.NoError(t, err)
	assert.Equal(t, "0-1 CAR_NAME=ro", outline(wide))
	assert.Equal(t, "0 CAR_NAME=ro", outline(strings.Repeat("waiting\n", 50_000)+"0: A="+strings.Repeat("x", 1<<20)+"\n0: CAR_NAME=ro"))
	assert.Contains(t, outline(strings.Repeat("x", 16<<20+1)), "limit of 16 MiB")
	assert.Contains(t, outline("A=b\n"), "has no line of")
	_, _, err = printout.Read(toy.Catalog{}, "dump", iotest.ErrReader(os.ErrClosed), "")
	assert.ErrorIs(t, err, os.ErrClosed)
}

func TestTheLowestRankStandsForTheJob(t *testing.T) {
	f, err := read("2: CAR_NAME=ro\n1: A=b\n0: CAR_NAME=ro\n")
	require.NoError(t, err)
	require.Len(t, f.Launches, 2)
	assert.Equal(t, "rank 1", f.Launches[0].Ranks.String())
	assert.Equal(t, "ranks 0,2", f.Launches[1].Ranks.String())
	assert.Equal(t, 3, f.Launches[1].At.Line)
	assert.Len(t, f.Assignments, 1, "so that it draws its findings once")
}

func TestProgressBars(t *testing.T) {
	bars := strings.Repeat("\r 50%|#####     | 5/10 [00:01<00:01]", 20<<20/36)
	f, err := read("0: CAR_NAME=a\n1: A=b\n1: " + bars + "\n1: CAR_NAME=b\n")
	require.NoError(t, err)
	assert.Empty(t, f.Gaps)
	assert.Equal(t, 4, f.Launches[0].Env[0].At.Line)
}

func TestValuesWithoutEndAreRefused(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "%d: CAR_%d=a\n", i, i)
	}
	assert.Contains(t, outline(text.String()), "limit of 512 MiB")
}

func TestAnIDOfEachRankMakesNoLaunches(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "%d: CAR_NAME=n%d\n%[1]d: CAR_DOORS=%[3]d\n", i, i, i/1000)
	}
	assert.Equal(t, "0-999 CAR_DOORS=0 CAR_NAME=n0 | 1000-1999 CAR_DOORS=1 CAR_NAME=n1000", outline(text.String()))
	f, err := read(text.String())
	require.NoError(t, err)
	assert.Len(t, f.Assignments, 2002, "each value is still checked")
}

func isDump(text string) bool {
	_, sure, _ := printout.Read(withRecorded{}, "dump", strings.NewReader(text), "")
	return sure
}

func TestWhatIsADump(t *testing.T) {
	for text, want := range map[string]bool{
		"0: A=b": true, "srun: queued\nsrun: started\nhello\n 0: CAR_NAME=a\n 1: CAR_NAME=a\n": true, "[1,0]<stdout>:A=b\n": true,
		"": false, "A=b\nC=d\n": false, "env:\n  a1: CAR_NAME=a ./x\n  b: c\n  a2: CAR_NAME=b ./x\n": false,
		"export A=b\ncat <<E\n[0] A=b\nE\n": false, "[1] 1234\n": false,
		"a: A=b\nb: A=b\n": true, "[pod/a/c] A=b\n[pod/b/c] A=b\n": true, "[rank0]:A=b\n": true, "0: declare -x A=\"b\"\n": true,
		"name: x\nrun: A=b c\n": false, "INFO: lr=1\nINFO: step=2\n": false, "A=b\x00C=\n0: A=b\n1: A=b\n2: A=b\x00": false,
	} {
		assert.Equal(t, want, isDump(text), "%q", text)
	}
}

// However a launcher cuts and mixes the ranks' output, the result is the same.
func TestAnyCuts(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]string{"[1,%d]<stdout>:", "[a@1,%d]<stdout>: "}).Draw(t, "label")
		output := "A=b\nCAR_NAME=gda\nC=d e\n"
		left := []string{output, output, output}
		text := fmt.Sprintf(form+"FIRST=1\n", 0)
		for strings.Join(left, "") != "" {
			rank := rapid.IntRange(0, 2).Draw(t, "rank")
			for left[rank] == "" {
				rank = (rank + 1) % 3
			}
			n := rapid.IntRange(1, len(left[rank])).Draw(t, "n")
			for line := range strings.Lines(left[rank][:n]) {
				text += fmt.Sprintf(form, rank) + line
			}
			left[rank] = left[rank][n:]
		}
		assert.Equal(t, "0-2 CAR_NAME=gda", outline(text))
	})
}

// The recordings are of TestLaunchers' commands.
const launched = "0-2 CAR_NAME=ro | 3 CAR_NAME=gda"

func TestRecorded(t *testing.T) {
	for _, path := range []string{"testdata/openmpi.txt", "testdata/hydra.txt"} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, isDump(string(data)), path)
		assert.Equal(t, launched, strings.ReplaceAll(outline(string(data)), recorded, "CAR_NAME"), path)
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
			args = append(append(append(args, "-n", "3"), env...), "CAR_NAME=ro", "env", ":")
			args = append(append(append(args, "-n", "1"), env...), "CAR_NAME=gda", "env")
			out, err := exec.CommandContext(t.Context(), testkit.Program(t, program), args...).Output()
			require.NoError(t, err)
			assert.Equal(t, launched, outline(string(out)))
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		facts, err := read(string(data))
		if err != nil {
			return
		}
		seen := map[int]bool{}
		for _, l := range facts.Launches {
			assert.NotEmpty(t, l.Ranks.String())
			for _, rank := range l.Ranks.Numbers {
				require.False(t, seen[rank])
				seen[rank] = true
			}
		}
		for rank := range seen {
			require.True(t, rank < len(seen) || len(facts.Gaps) > 0, "a missing rank passed as clean")
		}
	})
}
