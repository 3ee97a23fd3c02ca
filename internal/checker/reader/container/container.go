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

// Launch records the launches of a container's command, or else the container's own.
func Launch(x *interpolate.Expander, own fact.Launch, env interpolate.Env, argv []value.Text) {
	const launchItems = 10
	size := interpolate.ItemSize * (launchItems + len(env))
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

// Unused returns the variables that a step has set for no launch, given the facts before and
// after it. It leaves out those that met a barrier, and those of a script that is followed only in part.
func Unused(before, after fact.Facts) []interpolate.Entry {
	assigned := after.Assignments[len(before.Assignments):]
	own, used := map[value.Span]bool{}, map[string]bool{}
	for _, a := range assigned {
		own[a.At] = true
	}
	for _, l := range after.Launches[len(before.Launches):] {
		for _, v := range l.Env {
			used[v.Name] = used[v.Name] || own[v.At] && l.Role != fact.End
		}
	}
	for _, l := range after.Losses[len(before.Losses):] {
		used[l.Name] = true
	}
	var unused []interpolate.Entry
	for _, a := range slices.Backward(assigned) {
		inPart := len(after.Gaps) > len(before.Gaps) && a.At.File != after.Files[0].Name
		if !used[a.Name] && !inPart && a.Path == fact.Straight && a.Value.IsSet() {
			used[a.Name] = true
			unused = append(unused, interpolate.Entry{Name: a.Name, At: a.At, Text: a.Value.Texts[0]})
		}
	}
	return unused
}
