package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
)

// jobOf makes a part of each text. Its words are variables, or the launch's flags.
func jobOf(parts ...string) job.Job {
	var j job.Job
	for i, words := range parts {
		pos := finding.Pos{File: "f", Line: i + 1}
		l := job.Launch{Label: string(rune('a' + i)), Pos: pos, Group: "g"}
		for word := range strings.FieldsSeq(words) {
			name, text, assigns := strings.Cut(word, "=")
			v := job.Var{Name: "ROCSHMEM_" + name, Value: job.Value{Text: text, Pos: pos}}
			if text == "?" {
				v.Unresolved = "is not known"
			}
			if assigns {
				l.Set(v)
			}
			l.Open, l.Minor, l.Respelled, l.ManyHosts = l.Open || word == "open", l.Minor || word == "minor", l.Respelled || word == "exec", l.ManyHosts || word == "hosts"
			if word == "apart" {
				l.Group = "h"
			}
		}
		j.Launches = append(j.Launches, l)
	}
	return j
}

func TestPartsAreCompared(t *testing.T) {
	const big = "HEAP_SIZE=4294967296"
	for _, c := range []struct {
		target rocshmem.Target
		parts  []string
		want   string
	}{
		{rocshmem.CXX, []string{big, "", big}, "1 error 4 GiB in a and c; 1 GiB in b"},
		{rocshmem.CXX, []string{"HEAP_SIZE=0x40000000", ""}, ""},
		{rocshmem.CXX, []string{big, "HEAP_SIZE=4G"}, `2 error 4 GiB in a; 4 GiB (written "4G": the C++ library takes 4 bytes) in b`},
		{rocshmem.CXX, []string{big, "exec HEAP_SIZE=4G"}, ""},
		{rocshmem.Go, []string{big, "HEAP_SIZE=4G"}, ""},
		{rocshmem.CXX, []string{big, "HEAP_SIZE=?"}, ""},
		{rocshmem.CXX, []string{big, "open"}, ""},
		{rocshmem.CXX, []string{big, "open HEAP_SIZE=2147483648"}, "2 error 4 GiB in a; 2 GiB in b"},
		{rocshmem.CXX, []string{big, "minor"}, ""},
		{rocshmem.CXX, []string{big, "apart"}, ""},
		{rocshmem.CXX, []string{"USE_IB_HCA=x", "USE_IB_HCA=y"}, "2 note x in a; y in b"},
	} {
		got := ""
		for _, f := range Parts(legacy.Facts(jobOf(c.parts...)), rocshmem.Options{Target: c.target}) {
			if _, sides, _ := strings.Cut(f.Message, "one job: "); f.Code == finding.Mismatch {
				got += fmt.Sprintf("%d %s %s", f.Line, f.Severity, sides)
			}
		}
		assert.Equal(t, c.want, got, c.parts)
	}
}
