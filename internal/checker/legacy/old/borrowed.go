package old

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// pythonNone is the text that Python itself makes of a missing value.
const pythonNone = "None"

var firstWord = lazy.Compile(`\w+`)

// markBorrowed marks each value that is no literal of its name, and does not start as one
// on its line does: that of N=$HF_TOKEN. It asks the text and not the readers, so it holds for them all.
func markBorrowed(j *job.Job) {
	written := map[entry]bool{}
	for _, f := range j.Files {
		for _, m := range f.Mentions {
			switch m.Role {
			case mention.Computed: // a placeholder that stays as it is, such as @HEAP@
				rest := f.Text[m.End:max(m.End, m.Statement.End)]
				written[entry{job.Claim{Name: m.Name}, strings.Trim(rest, `=: "'`)}] = true
			case mention.Literal:
				written[entry{job.Claim{Name: m.Name}, m.Value}] = true
				written[entry{claimOf(f, m), firstWord().FindString(m.Value)}] = true
			}
		}
	}
	mark := func(name string, v *job.Value) {
		v.Borrowed = v.Text != "" && v.Text != pythonNone && !written[entry{job.Claim{Name: name}, v.Text}] &&
			!written[entry{job.Claim{Name: name, Pos: v.Pos}, firstWord().FindString(v.Text)}]
	}
	markAll := func(vars []job.Var) {
		for i := range vars {
			v := &vars[i]
			mark(v.Name, &v.Value)
			v.Maybe = slices.Clone(v.Maybe) // another name may share them
			for k := range v.Maybe {
				mark(v.Name, &v.Maybe[k])
			}
		}
	}
	for _, launch := range j.Launches {
		markAll(launch.Vars)
	}
	markAll(j.Aside)
}
