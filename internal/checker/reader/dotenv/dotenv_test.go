package dotenv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// A wanted text has line:NAME=value, line:NAME? if unresolved, and line!NAME for a finding.
var cases = []struct{ text, want string }{
	{"", ""},
	{"# ROCSHMEM_BACKEND=ro\n\n export A = 1 # one\nB=a#b\nC= # none\nD: 4", "3:A=1|4:B=a#b|5:C=|6:D=4"},
	{"A=1\nA=2\nexport A\nB", "2:A=2|4:B?"},
	{`A="a\t\"b\" # \$c" # d`, "1:A=a\t\"b\" # $c"},
	{`A='$B\n\'c'`, `1:A=$B\n'c`},
	{"A=\"x\nB=1\"\nC=2", "1:A=x\nB=1|3:C=2"},
	{"A=4\nB=${A}G$A$$", "1:A=4|2:B=4G4$"},
	{"E=\nA=${X:-${Y-4}}\nB=${E-1}${E:-2}${E+3}${E:+4}${X+5}", "1:E=|2:A=4|3:B=23"},
	{"A=$X\nB=${A:-1}\nC=${X:?}\nD=${X%a}\nE=${X", "1:A?|2:B?|3:C?|4:D?|5:E?"},
	{"A=$(nproc)\nB=`nproc`\nC=$((1<<30))\nD='1'2", "1:A?|2:B?|3:C?|4:D?"},
	{"source other.env\nsetenv ROCSHMEM_BACKEND ro", "1!"},
	{`A='a'\''b'` + "\n" + `B='a\'` + "\nC='c'", `1:A=a'b|2:B=a\|3:C=c|1!|2!`},
	{"A=1 ROCSHMEM_BACKEND=ro", "1:A=1 ROCSHMEM_BACKEND=ro"},
}

func TestParse(t *testing.T) {
	for _, c := range cases {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text+"\n", "\n", "\r\n")} {
			file, err := Parse(textfile.File{Name: ".env", Text: text})
			require.NoError(t, err, text)
			var got []string
			for _, v := range file.Env.All() {
				value := "=" + v.Text
				if v.Unresolved != "" {
					value = "?"
				}
				got = append(got, fmt.Sprintf("%d:%s%s", v.Pos.Line, v.Name, value))
			}
			for _, f := range file.Findings {
				got = append(got, fmt.Sprintf("%d!%s", f.Line, f.Name))
			}
			assert.Equal(t, c.want, strings.Join(got, "|"), text)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nB=\"x\nC=2":                        `^\.env:2: .* never closed`,
		"\n\x00":                                 `^\.env:2: .* NUL`,
		"A=x\n" + strings.Repeat("A=$A$A\n", 99): `^\.env:\d+: .* 1 MiB`,
		"A=" + strings.Repeat("${X:-", 999) + strings.Repeat("}", 999): `^\.env:1: .* deeper`,
	} {
		_, err := Read(textfile.File{Name: ".env", Text: text})
		require.Error(t, err)
		assert.Regexp(t, want, err.Error())
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text + "\nROCSHMEM_BACKEND=$A")
	}
	f.Fuzz(func(t *testing.T, text string) {
		j, err := Read(textfile.File{Name: ".env", Text: text})
		if err != nil {
			require.Regexp(t, `^\.env:\d+: `, err.Error())
			return
		}
		for _, v := range j.Main().Vars {
			assert.True(t, job.Relevant(v.Name))
			assert.Positive(t, v.Pos.Line)
		}
	})
}
