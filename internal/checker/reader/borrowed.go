package reader

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var firstWord = lazy.Compile(`\w+`)

// markBorrowed marks the values that start as no literal of their name does, such as
// that of N=$HF_TOKEN. It asks the text and not the readers, so it holds for them all.
func markBorrowed(j *job.Job) {
	written := map[[2]string]bool{}
	for _, f := range j.Files {
		for _, m := range f.Mentions {
			if m.Role == mention.Literal {
				written[[2]string{m.Name, m.Value}] = true
				written[[2]string{m.Name, firstWord().FindString(m.Value)}] = true
			}
		}
	}
	mark := func(name string, v *job.Value) {
		v.Borrowed = v.Text != "" && !written[[2]string{name, v.Text}] && !written[[2]string{name, firstWord().FindString(v.Text)}]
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
