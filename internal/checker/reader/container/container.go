// Package container hands the commands of containers, and of the steps of builds and workflows,
// to the shell's reader.
package container

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// launchSize is what a launch itself counts for, in variables.
const launchSize = 10

// Launch records the launches of a container's command, or else the container's own.
func Launch(x *interpolate.Expander, own fact.Launch, env *interpolate.Env, argv []value.Text) {
	size := interpolate.ItemSize * (launchSize + len(env.All()))
	for _, arg := range argv { // many containers may inherit one command
		size += interpolate.ItemSize + 4*arg.Size()
	}
	if x.Spend(size, own.At) {
		x.Keep(shell.Command(x.Recorder, argv, env.Variables(), own))
	}
}

// Shell returns the command that gives a script to sh.
func Shell(script value.Text, at value.Span) []value.Text {
	return []value.Text{value.Computed("sh", at), value.Computed("-c", at), script}
}

// Step is a shell that ends with its script, and so leaves nothing to later steps.
type Step struct {
	r                                   *fact.Recorder
	assignments, launches, losses, gaps int // how many preceded it
}

// Begin marks the start of a step's facts.
func Begin(r *fact.Recorder) Step {
	return Step{r, len(r.Assignments), len(r.Launches), len(r.Losses), len(r.Gaps)}
}

// Launches returns those of the step.
func (s Step) Launches() []fact.Launch { return s.r.Launches[s.launches:] }

// Unused returns the variables that the step sets for no launch of a role or a surer one.
// It leaves out those that met a barrier within the step, and those of a script that is followed only in part.
func (s Step) Unused(least fact.Role) []interpolate.Entry {
	assigned := s.r.Assignments[s.assignments:]
	own, used := map[value.Span]bool{}, map[string]bool{}
	for _, a := range assigned {
		own[a.At] = true
	}
	for _, l := range s.Launches() {
		for _, v := range l.Env {
			used[v.Name] = used[v.Name] || own[v.At] && l.Role >= least && l.Role != fact.End
		}
	}
	for _, l := range s.r.Losses[s.losses:] {
		used[l.Name] = true
	}
	var unused []interpolate.Entry
	for _, a := range slices.Backward(assigned) {
		inPart := len(s.r.Gaps) > s.gaps && a.At.File != s.r.Files[0].Name
		if !used[a.Name] && !inPart && a.Path == fact.Straight && a.Value.IsSet() {
			used[a.Name] = true
			unused = append(unused, interpolate.Entry{Name: a.Name, At: a.At, Text: a.Value.Texts[0]})
		}
	}
	return unused
}
