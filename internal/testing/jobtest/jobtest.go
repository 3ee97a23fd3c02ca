// Package jobtest holds what the tests of the readers of job files share.
package jobtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Reader is the Read function of a package.
type Reader func(textfile.File) (job.Job, error)

// Summary writes a launch, a value aside or a finding on each line.
func Summary(j job.Job) []string {
	var lines []string
	for _, l := range j.Launches {
		line := "launch"
		if l.Minor {
			line = "minor"
		}
		if l.Open {
			line += " open"
		}
		for _, v := range l.Vars {
			line += describe(v)
		}
		lines = append(lines, line)
	}
	for _, v := range j.Aside {
		lines = append(lines, "aside"+describe(v))
	}
	for _, f := range j.Findings {
		lines = append(lines, fmt.Sprintf("%s %s@%d", f.Code, strings.TrimPrefix(f.Name, "ROCSHMEM_"), f.Line))
	}
	return slices.Compact(lines)
}

func describe(v job.Var) string {
	if v.Unresolved != "" {
		v.Text = "?"
	}
	return fmt.Sprintf(" %s=%s@%d", strings.TrimPrefix(v.Name, "ROCSHMEM_"), v.Text, v.Pos.Line)
}

// Run reads each case, which is a name, a text and the wanted summary, with each
// kind of line end.
func Run(t *testing.T, read Reader, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		t.Run(c[0], func(t *testing.T) {
			for _, text := range []string{c[1], c[1] + "\n", strings.ReplaceAll(c[1]+"\n", "\n", "\r\n")} {
				j, err := read(textfile.File{Name: "f", Text: text})
				require.NoError(t, err)
				assert.Equal(t, c[2], strings.Join(Summary(j), "; "))
			}
		})
	}
}

// Fuzz starts from the texts of cases, and checks that every result has a place.
func Fuzz(f *testing.F, read Reader, cases [][3]string) {
	f.Helper()
	for _, c := range cases {
		f.Add(c[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		j, err := read(textfile.File{Name: "f", Text: text})
		if err != nil {
			require.ErrorAs(t, err, new(*job.Error))
			return
		}
		for _, l := range j.Launches {
			for _, v := range l.Vars {
				require.True(t, job.Relevant(v.Name))
				require.Positive(t, v.Pos.Line)
			}
		}
		for _, found := range j.Findings {
			require.NotEmpty(t, found.File)
			require.Positive(t, found.Line)
		}
	})
}
