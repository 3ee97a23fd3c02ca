package captured_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// file takes ¤ for ROCSHMEM_BACKEND.
func file(text string) textfile.File {
	return textfile.File{Name: "env.txt", Text: strings.ReplaceAll(text, "¤", "ROCSHMEM_BACKEND")}
}

// A wanted text has line=value, line? if unresolved, and line! for a finding.
var cases = []struct {
	text, want string
	recognized bool
}{
	{"", "", false},
	{"¤=\"ro\" # $X", `1="ro" # $X`, false},
	{"SHLVL=1\r\n¤=ro\r\n\r\n", "2=ro", true},
	{"SHLVL=1\n¤=ro\r\n", "2=ro\r", true},
	{"PATH=/bin\nHOME=/\nFLAGS=-x ¤=ro\n¤=", "4=", true},
	{"PATH=$PATH:/opt\nHOME=/\n¤=ro", "3=ro", false},
	{"# mine\nPWD=/\n¤=ro", "3=ro", false},
	{"PWD=/\n¤=ro\nmpirun app", "2?", false},
	{"BASH_FUNC_f%%=() {  cat <<E\n¤=gda\nE\n ¤=ipc\n}\n¤=ro", "6=ro", true},
	{"BASH_FUNC_f%%=() {  a;\n¤=ro\n}", "2?", false},
	{"0: ¤=ro", "1!", false},
	{"A=1\n2\x00¤=r\r\no\x00", "2=r\r\no", true},
	{"declare -x OLDPWD\ndeclare -x A=\"\n¤=gda\"\ndeclare -rx ¤=$'r\\to\\E'", "4=r\to\x1b", true},
	{"declare -x ¤=\"$X\"", "1!", false},
	{"export PWD=/\nexport -T PATH path=( /bin )\nexport ¤='a'\\''b'", "3=a'b", true},
	{"export ¤=ro", "1=ro", false},
	{`{"version":1,"findings":[],"settings":[` + "\n" + `{"name":"¤","set":true,"raw":"","value":null}]}`, "2?", true},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		j, err := captured.Read(file(c.text))
		require.NoError(t, err, c.text)
		got := ""
		for _, v := range j.Main().Vars {
			if v.Unresolved != "" {
				got += fmt.Sprintf("%d?", v.Pos.Line)
			} else {
				got += fmt.Sprintf("%d=%s", v.Pos.Line, v.Text)
			}
		}
		for _, f := range j.Findings {
			got += fmt.Sprintf("%d!", f.Line)
		}
		assert.Equal(t, c.want, got, c.text)
		assert.Equal(t, c.recognized, captured.Recognize(file(c.text)), c.text)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\x7fELF=\x02\x00\x00":        `:1: .* binary`,
		"export A=1\nexport B='":      `:2: .* never closed`,
		`{"version":2,"settings":[]}`: `:1: has version "2"`,
		`{"version":1,"findings":[]}`: `:1: has no settings`,
		"{\n\n]":                      `:3: is not the JSON`,
	} {
		_, err := captured.Read(file(text))
		require.Error(t, err, text)
		assert.Regexp(t, `^env\.txt`+want, err.Error())
	}
	assert.False(t, captured.Recognize(file("\x7fELF=\x02\x00\x00")))
	assert.False(t, captured.Recognize(file(`{"version":"1.0","name":"app"}`)))
}

func pairs(j job.Job) []string {
	var all []string
	for _, v := range j.Main().Vars {
		all = append(all, v.Name+"="+v.Text)
	}
	return all
}

func TestRealOutput(t *testing.T) {
	const function = "f() { cat <<E\nROCSHMEM_DEBUG_LEVEL=1\nE\nROCSHMEM_BACKEND=gda; }; export -f f; "
	want := []string{"ROCSHMEM_BACKEND=", "ROCSHMEM_HEAP_SIZE=8G\r", "ROCSHMEM_HCA_LIST=a 'b' \"$c\" \\ `d` é", "ROCSHMEM_USE_IB_HCA=\t\x01'é"}
	for _, run := range [][2]string{{"bash", function + "env"}, {"bash", function + "env -0"}, {"bash", "export -p"}, {"dash", "export -p"}} {
		cmd := exec.CommandContext(t.Context(), testkit.Program(t, run[0]), "-c", run[1])
		cmd.Env = append([]string{"PATH=/usr/bin:/bin", "LINES_OF_TEXT=a\nb c"}, want...)
		out, err := cmd.Output()
		require.NoError(t, err)
		j, err := captured.Read(file(string(out)))
		require.NoError(t, err)
		assert.True(t, captured.Recognize(file(string(out))), run)
		assert.ElementsMatch(t, want, pairs(j), run)
		assert.Empty(t, j.Findings, run)
	}
}

func TestOwnJSON(t *testing.T) {
	set := []string{"ROCSHMEM_HEAP_SIZE=8GB", "ROCSHMEM_SQ_SIZE=64", "ROCSHMEM_MAX_NUM_CONTEXTS=-1"}
	first := job.FromEnviron(append([]string{"ROCSHMEM_BAKEND=ro"}, set...))
	_, settings := rocshmem.Settings(legacy.Facts(first).Main(), rocshmem.Options{})
	var out strings.Builder
	require.NoError(t, output.NewDocument(settings, audit.Source{Facts: legacy.Facts(first), Catalog: rocshmem.Catalog{}}.Findings(rocshmem.Options{})).Write(&out))
	assert.True(t, captured.Recognize(file(out.String())))
	second, err := captured.Read(file(out.String()))
	require.NoError(t, err)
	assert.ElementsMatch(t, set, pairs(second))
	codes := func(j job.Job) (all []finding.Code) {
		for _, f := range (audit.Source{Facts: legacy.Facts(j), Catalog: rocshmem.Catalog{}}).Findings(rocshmem.Options{}) {
			all = append(all, f.Code)
		}
		return all
	}
	assert.ElementsMatch(t, codes(first), codes(second))
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(file(c.text).Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		captured.Recognize(file(text))
		j, err := captured.Read(file(text))
		if err != nil {
			require.Regexp(t, `^env\.txt:\d+: `, err.Error())
			return
		}
		for _, v := range j.Main().Vars {
			assert.True(t, job.Relevant(v.Name))
			assert.Positive(t, v.Pos.Line)
		}
	})
}
