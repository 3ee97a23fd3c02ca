package python

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// jobBarriers are those that are worth a note for a variable of os.environ. A program may
// well run ssh or sudo for a chore, and load the library itself.
var jobBarriers = []fact.BarrierKind{fact.NewContainer, fact.OpenMPI, fact.AssumedOpenMPI}

// follow gives the command of a call to the shell's reader, and reports whether it may be more than a tool.
func (r *reader) follow(s start) bool {
	x := r.x
	if s.argv == nil {
		return true
	}
	var env interpolate.Env
	for _, v := range r.launch(s.env, fact.Job, nil).Env {
		text, resolved := v.Value.Resolved()
		if !resolved {
			text = value.Unknown(value.Reason{Cause: value.NotFollowed, At: v.At})
		}
		env.Set(interpolate.Entry{Name: v.Name, At: v.At, Text: text})
	}
	before, step := x.Facts, container.Begin(x.Recorder)
	container.Launch(x, fact.Launch{Program: s.env.label, At: s.at, Role: fact.Job}, &env, s.argv)
	job := slices.ContainsFunc(step.Launches(), func(l fact.Launch) bool { return len(l.Via) > 0 && l.Role != fact.Helper })
	unused, losses := step.Unused(fact.Helper), slices.Clone(x.Losses[len(before.Losses):])
	x.Losses, x.Gaps = before.Losses, before.Gaps
	for _, e := range unused {
		x.Lose(e, fact.Barrier{Kind: fact.OwnShell, At: s.at})
	}
	for _, l := range losses {
		if slices.Contains(jobBarriers, l.Barrier.Kind) && l.Perhaps == (value.Reason{}) {
			l.Perhaps = value.Reason{Cause: value.UsedElsewhere, At: l.At}
			x.Losses = append(x.Losses, l)
		}
	}
	assigned := x.Assignments[len(before.Assignments):]
	for i, a := range assigned {
		if a.Path == fact.Straight { // the string may serve more than this call
			assigned[i].Path = fact.Indirect
		}
	}
	if len(assigned) == len(unused) { // the launch of the dict stands for it
		x.Launches = before.Launches
	}
	return job || slices.ContainsFunc(s.argv, func(word value.Text) bool { return !word.Known() })
}
