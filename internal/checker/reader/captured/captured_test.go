package captured_test

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func file(text string) textfile.File { return textfile.File{Name: "env.txt", Text: text} }

func read(text string) (fact.Facts, error) {
	r := toy.Recorder(nil)
	err := captured.Read(r, r.Add(file(text)))
	return r.Facts, err
}

// A wanted text has line=value, line? if unresolved, and line! for a name that is left to the scanner.
var cases = []struct {
	text, want string
	recognized bool
}{
	{"", "", false},
	{"CAR_NAME=\"ro\" # $X", `1="ro" # $X`, false},
	{"SHLVL=1\r\nCAR_NAME=ro\r\n\r\n", "2=ro", true},
	{"SHLVL=1\nCAR_NAME=ro\r\n", "2=ro\r", true},
	{"PATH=/bin\nHOME=/\nFLAGS=-x CAR_NAME=ro\nCAR_NAME=", "4=", true},
	{"PATH=$PATH:/opt\nHOME=/\nCAR_NAME=ro", "3=ro", false},
	{"# mine\nPWD=/\nCAR_NAME=ro", "3=ro", false},
	{"PWD=/\nCAR_NAME=ro\nmpirun app", "2?", false},
	{"BASH_FUNC_f%%=() {  cat <<E\nCAR_NAME=gda\nE\n CAR_NAME=ipc\n}\nCAR_NAME=ro", "6=ro", true},
	{"BASH_FUNC_f%%=() {  a;\nCAR_NAME=ro\n}", "2?", false},
	{"declare -x CAR_NAME=ro\nf () \n{ \n    export CAR_NAME=gda\n}\ndeclare -fx f", "1=ro", true},
	{"0: CAR_NAME=ro", "1!", false},
	{"A=1\n2\x00CAR_NAME=r\r\no\x00", "2=r\r\no", true},
	{"declare -x OLDPWD\ndeclare -x A=\"\nCAR_NAME=gda\"\ndeclare -rx CAR_NAME=$'r\\to\\E'", "4=r\to\x1b", true},
	{"declare -x CAR_NAME=\"$X\"", "1!", false},
	{"export PWD=/\nexport -T PATH path=( /bin )\nexport CAR_NAME='a'\\''b'", "3=a'b", true},
	{"export CAR_NAME=ro", "1=ro", false},
	{`{"version":1,"findings":[],"settings":[` + "\n" + `{"name":"CAR_NAME","set":true,"raw":"","value":null}]}`, "2?", true},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		f, err := read(c.text)
		require.NoError(t, err, c.text)
		got := ""
		for _, v := range f.Launches[0].Env {
			if text, ok := v.Value.Resolved(); ok {
				got += fmt.Sprintf("%d=%s", v.At.Line, text)
			} else {
				got += fmt.Sprintf("%d?", v.At.Line)
			}
		}
		if i := slices.Index(f.Files[0].Claims, fact.Unclaimed); i >= 0 {
			got += fmt.Sprintf("%d!", f.Files[0].Mentions[i].Line)
		}
		assert.Equal(t, c.want, got, c.text)
		assert.Equal(t, c.recognized, captured.Recognize(file(c.text)), c.text)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text, why string
		line      int
	}{
		{"\x7fELF=\x02\x00\x00", "binary", 1},
		{"export A=1\nexport B='", "never closed", 2},
		{`{"version":2,"settings":[]}`, `has version "2"`, 1},
		{`{"version":1,"findings":[]}`, "has no settings", 1},
		{"{\n\n]", "is not the JSON", 1},
	} {
		_, err := read(c.text)
		var failure *fact.Error
		require.ErrorAs(t, err, &failure, c.text)
		assert.Contains(t, failure.Subject, c.why)
		assert.Equal(t, c.line, failure.At.Line, c.text)
	}
	assert.False(t, captured.Recognize(file("\x7fELF=\x02\x00\x00")))
	assert.False(t, captured.Recognize(file(`{"version":"1.0","name":"app"}`)))
}

func pairs(f fact.Facts) []string {
	var all []string
	for _, v := range f.Launches[0].Env {
		all = append(all, v.Name+"="+v.Value.Texts[0].String())
	}
	return all
}

func TestRealOutput(t *testing.T) {
	const function = "f() { cat <<E\nCAR_SEATS=1\nE\nCAR_TURBO=gda; }; export -f f; "
	want := []string{"CAR_TURBO=", "CAR_FUEL=8G\r", "CAR_NAME=a 'b' \"$c\" \\ `d` é", "CAR_DOORS=\t\x01'é"}
	for _, run := range [][2]string{{"bash", function + "env"}, {"bash", function + "env -0"}, {"bash", "export -p"}, {"dash", "export -p"}} {
		want := want
		if run[1] != function+"env" { // which does not show where a value ends
			want = append(slices.Clip(want), "CAR_PATH=~/*\n'\"\n{a,b}", "CAR_TREE=a\\\nb")
		}
		cmd := exec.CommandContext(t.Context(), testkit.Program(t, run[0]), "-c", run[1])
		cmd.Env = append([]string{"PATH=/usr/bin:/bin", "LINES_OF_TEXT=a\nb c"}, want...)
		out, err := cmd.Output()
		require.NoError(t, err)
		f, err := read(string(out))
		require.NoError(t, err)
		assert.True(t, captured.Recognize(file(string(out))), run)
		assert.ElementsMatch(t, want, pairs(f), run)
		assert.NotContains(t, f.Files[0].Claims, fact.Unclaimed, run)
	}
}

func TestOnlyFindingsThatTheSettingsCannotGiveAreKept(t *testing.T) {
	f, err := read(`{"version": 1,
"settings": [{"name": "CAR_DOORS", "set": true, "raw": "x", "value": 4}, {"name": "CAR_FUEL", "value": 50}],
"findings": [{"severity": "error", "code": "invalid", "name": "CAR_DOORS"},
{"severity": "warning", "code": "unknown", "name": "CAR_DORS", "file": "a.sh", "line": 7, "message": "m"}]}`)
	require.NoError(t, err)
	assert.Equal(t, []string{"CAR_DOORS=x"}, pairs(f))
	assert.Equal(t, []fact.Stored{{
		Severity: "warning", Code: "unknown", Name: "CAR_DORS", Message: "m",
		At: value.Span{File: "env.txt", Line: 4}, From: value.Span{File: "a.sh", Line: 7},
	}}, f.Stored)
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		captured.Recognize(file(text))
		facts, err := read(text)
		if err != nil {
			require.ErrorAs(t, err, new(*fact.Error))
			return
		}
		for _, v := range facts.Launches[0].Env {
			require.Positive(t, v.At.Line)
			require.Contains(t, []string{"", v.Name}, text[v.At.Start:v.At.End])
		}
	})
}
