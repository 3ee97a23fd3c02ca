// Package container follows the command of a container, for the readers of
// Dockerfiles and manifests.
package container

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	shell "github.com/rocshmem-go/rocshmem/internal/checker/reader/oldshell"
)

// launchCost is the memory of a launch itself, counted in variables.
const launchCost = 10

// Launch adds to j the launches of a container's command, or else the
// container's own. The work is charged to budget.
func Launch(j *job.Job, own job.Launch, env *interpolate.Env, argv []job.Var, budget *interpolate.Expander) error {
	inner, err := Command(j, argv, env, budget)
	if err != nil {
		return err
	}
	j.Aside, j.Findings = append(j.Aside, inner.Aside...), append(j.Findings, inner.Findings...)
	if len(inner.Launches) == 0 {
		own.Vars, own.Open = env.Relevant(), own.Open || inner.Lost != nil
		j.Launches = append(j.Launches, own)
		return budget.Copy(launchCost+len(env.All()), own.Pos)
	}
	if !slices.ContainsFunc(inner.Launches, func(l job.Launch) bool { return !l.Minor }) {
		inner.Launches[len(inner.Launches)-1].Minor = false
	}
	scope := strconv.Itoa(len(j.Launches)) + " " // containers may share a command
	for _, l := range inner.Launches {
		if l.Group != "" {
			l.Group = scope + l.Group
		}
		l.Label, l.Minor, l.Open = own.Label+": "+l.Label, l.Minor || own.Minor, l.Open || own.Open
		j.Launches = append(j.Launches, l)
	}
	return nil
}

// Command returns what a command does, and adds to j the mentions that this
// accounts for. A command that cannot be read is Lost, with a note.
func Command(j *job.Job, argv []job.Var, env *interpolate.Env, budget *interpolate.Expander) (job.Job, error) {
	if len(argv) == 0 || strings.HasPrefix(argv[0].Text, "-") { // these are options of the image's entrypoint
		return job.Job{}, nil
	}
	inner, err := shell.Command(argv, env.All())
	if err != nil {
		inner = job.Job{Lost: err}
		inner.Findings = append(inner.Findings, job.Unread("", argv[0].Pos, "the command is not followed: %v", err))
	}
	j.Claims, j.Handed = append(j.Claims, inner.Claims...), append(j.Handed, inner.Handed...)
	cost := len(env.All()) + len(inner.Aside)
	for _, arg := range argv {
		cost += 1 + len(arg.Text)/16 // many containers may inherit one command
	}
	for _, l := range inner.Launches {
		cost += len(l.Vars)
	}
	return inner, budget.Copy(cost, argv[0].Pos)
}
