package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Launch is a launch, with what is needed to weigh it against the others.
type Launch struct {
	fact.Launch
	// Got holds the places of its values, and Lost those that met a barrier on their way to it.
	Got  []Place
	Lost []Loss
	// Task tells one job from another wherever its file lies: train.py, for python /w/train.py.
	Task string
	// Launched means that a launcher starts it.
	Launched bool
	// LikeJob means that its words are like those of a job. That is a guess, so it may only add a note.
	LikeJob bool
	// Main means that it runs in a container with a GPU, or was added to one that was running.
	Main bool
	// Cluster means that it is a node of Ray, whose jobs bring variables of their own.
	Cluster bool
	// Started is when it starts by the machine's clock, and Newest when the last of its values was set.
	Started, Newest int
}

// Launch records one.
func (l *Ledger) Launch(launch Launch) {
	for _, at := range launch.Got {
		l.got[at], l.gotByTask[[2]string{launch.Task, at.Name}] = true, true
		l.gotByMain[at.Name] = l.gotByMain[at.Name] || launch.Main
		l.Serve(at)
	}
	l.launches = append(l.launches, launch)
}

// Since returns the launches after a mark, which the caller may change.
func (l *Ledger) Since(mark int) []Launch { return l.launches[mark:] }

// AnyProgram reports whether a launch after a mark is more than a helper.
func (l *Ledger) AnyProgram(mark int) bool { return slices.ContainsFunc(l.launches[mark:], isProgram) }

func isProgram(l Launch) bool { return l.Role == fact.Program || l.Role == fact.Job }

// Mark implements [state.Log].
func (l *Ledger) Mark() int { return len(l.launches) }

// Drop implements [state.Log].
func (l *Ledger) Drop(mark int) { l.launches = l.launches[:mark] }

// Merge implements [state.Log]: a command that was tried with several values is one launch.
func (l *Ledger) Merge(marks []int, why value.Reason) {
	merged := slices.Clone(l.launches[marks[0]:marks[1]])
	for i := 1; i+1 < len(marks); i++ {
		for j, launch := range l.launches[marks[i]:marks[i+1]] {
			if j < len(merged) && merged[j].At == launch.At && merged[j].Part == launch.Part {
				l.machine.Spend(len(launch.Env) * len(launch.Env) / 8)
				merged[j].join(launch, why)
			} else {
				merged = append(merged, launch)
			}
		}
	}
	l.launches = append(l.launches[:marks[0]], merged...)
}

func (l *Launch) join(other Launch, why value.Reason) {
	for i, v := range l.Env {
		var theirs value.Value
		if k := indexOf(other.Env, v.Name); k >= 0 {
			theirs = other.Env[k].Value
		}
		l.Env[i].Value = v.Value.Join(theirs, why)
	}
	for _, v := range other.Env {
		if indexOf(l.Env, v.Name) < 0 {
			v.Value = v.Value.Join(value.Value{}, why)
			l.Env = append(l.Env, v)
		}
	}
	for _, at := range other.Got {
		if !slices.Contains(l.Got, at) {
			l.Got = append(l.Got, at)
		}
	}
	for _, loss := range other.Lost {
		if i := slices.IndexFunc(l.Lost, func(known Loss) bool { return known.place() == loss.place() }); i < 0 {
			l.Lost = append(l.Lost, loss)
		} else if l.Lost[i].isSure() {
			l.Lost[i].Perhaps = loss.Perhaps
		}
	}
	for i, loss := range l.Lost {
		if loss.isSure() && slices.Contains(l.Got, loss.place()) {
			l.Lost[i].Perhaps = why
		}
	}
	if l.Open == (value.Reason{}) {
		l.Open = other.Open
	}
	if l.Respelled != fact.AsWritten && other.Respelled != fact.Respelled {
		l.Respelled = other.Respelled
	}
	l.Sealed = l.Sealed && other.Sealed
	l.Role, l.Newest, l.ManyHosts = max(l.Role, other.Role), max(l.Newest, other.Newest), l.ManyHosts && other.ManyHosts
}

func indexOf(env []fact.Variable, name string) int {
	return slices.IndexFunc(env, func(v fact.Variable) bool { return v.Name == name })
}

// commitLaunches keeps the last of those that are the same.
func (l *Ledger) commitLaunches() {
	lastLaunched, firstJob := 0, 0
	if slices.ContainsFunc(l.launches, func(launch Launch) bool { return launch.Job != 0 }) {
		for _, earlier := range l.recorder.Launches {
			firstJob = max(firstJob, earlier.Job)
		}
	}
	for i := range l.launches {
		launch := &l.launches[i]
		switch {
		case launch.Launched:
			lastLaunched = launch.Started
		case launch.Role == fact.Program && launch.Newest < lastLaunched:
			launch.Role = fact.Helper // it deals with the job's results, since nothing was set for it
		}
		if launch.Job != 0 {
			launch.Job += firstJob
		}
	}
	var distinct once[string, fact.Launch]
	for _, launch := range slices.Backward(l.launches) {
		distinct.add(identity(launch.Launch), launch.Launch)
	}
	slices.Reverse(distinct.items)
	l.recorder.Launches = append(l.recorder.Launches, distinct.items...)
}

func identity(l fact.Launch) string {
	var b strings.Builder
	fmt.Fprint(&b, l.At, l.Via, l.Program, l.Role, l.Job, l.Part, l.Open.Cause, l.ManyHosts, l.Respelled)
	for _, v := range l.Env {
		fmt.Fprint(&b, v.Name, v.At.Start, v.Value.MayBeUnset)
		for _, t := range v.Value.Texts {
			b.WriteString("\n" + t.String())
		}
	}
	return b.String()
}
