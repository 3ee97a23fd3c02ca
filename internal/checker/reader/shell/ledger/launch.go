package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Launch is a launch, with what is needed to weigh it against the others.
type Launch struct {
	fact.Launch
	// Got holds the places of its values, and Lost those that met a barrier on their way to it.
	Got  map[Place]bool
	Lost []Loss
	// Task tells one job from another wherever its file lies: train.py, for python /w/train.py.
	Task string
	// Launched means that a launcher starts it.
	Launched bool
	// LikeJob means that its words are like those of a job. That is a guess, so it never gives silence.
	LikeJob bool
	// Main means that it runs in a container with a GPU, or was added to one that was running.
	Main bool
	// Started is when it starts by the machine's clock, and Newest when the last of its values was set.
	Started, Newest int
}

// Launch records one.
func (l *Ledger) Launch(launch Launch) {
	fate := got | Used
	if launch.Main {
		fate |= gotByMain
	}
	if launch.Role != fact.End {
		fate |= gotByProgram
	}
	// torchrun and accelerate serve one host, and leave the others to ssh.
	if launch.Launched && launch.Via[0] != "torchrun" && launch.Via[0] != "accelerate" || launch.IsOpen() {
		fate |= gotByJob
	}
	for v := range launch.Got {
		l.Note(v.Name, v.At, fate)
		l.gotBy[[2]string{launch.Task, v.Name}] = launch.Task != ""
	}
	l.Launches = append(l.Launches, launch)
}

// HasProgram reports whether a launch since a mark is more than a helper.
func (l *Ledger) HasProgram(mark int) bool {
	return slices.ContainsFunc(l.Launches[mark:], func(launch Launch) bool { return launch.Role == fact.Program || launch.Role == fact.Job })
}

// Mark implements [state.Log].
func (l *Ledger) Mark() int { return len(l.Launches) }

// Drop implements [state.Log].
func (l *Ledger) Drop(mark int) { l.Launches = l.Launches[:mark] }

// Merge implements [state.Log]: a command that was tried with several values is one launch.
func (l *Ledger) Merge(marks []int, why value.Reason) {
	merged := slices.Clone(l.Launches[marks[0]:marks[1]])
	for i := 1; i+1 < len(marks); i++ {
		for j, launch := range l.Launches[marks[i]:marks[i+1]] {
			if j < len(merged) && merged[j].At == launch.At && merged[j].Part == launch.Part {
				l.machine.Spend(len(launch.Env) * len(launch.Env) / 8)
				merged[j].join(launch, why)
			} else {
				merged = append(merged, launch)
			}
		}
	}
	l.Launches = append(l.Launches[:marks[0]], merged...)
}

func (l *Launch) join(other Launch, why value.Reason) {
	for _, v := range slices.Concat(other.Env, l.Env) {
		ours, _ := l.Get(v.Name)
		theirs, _ := other.Get(v.Name)
		v.Value = ours.Value.Join(theirs.Value, why)
		l.Set(v)
	}
	maps.Copy(l.Got, other.Got)
	for _, loss := range other.Lost {
		if i := slices.IndexFunc(l.Lost, func(known Loss) bool { return known.place() == loss.place() }); i < 0 {
			l.Lost = append(l.Lost, loss)
		} else {
			l.Lost[i].Perhaps = cmp.Or(l.Lost[i].Perhaps, loss.Perhaps)
		}
	}
	for i, loss := range l.Lost {
		if l.Got[loss.place()] {
			l.Lost[i].Perhaps = cmp.Or(loss.Perhaps, why)
		}
	}
	if l.Respelled != fact.AsWritten && other.Respelled != fact.Respelled {
		l.Respelled = other.Respelled
	}
	l.Open, l.Sealed, l.ManyHosts = cmp.Or(l.Open, other.Open), l.Sealed && other.Sealed, l.ManyHosts && other.ManyHosts
	l.Role, l.Newest = max(l.Role, other.Role), max(l.Newest, other.Newest)
}

// commitLaunches keeps the last of those that are the same.
func (l *Ledger) commitLaunches() {
	lastLaunched := 0
	for i, launch := range l.Launches {
		if launch.Launched && (launch.LikeJob || launch.Role == fact.Job || launch.Env != nil) { // unlike a database
			lastLaunched = launch.Started
		} else if !launch.Launched && launch.Role == fact.Program && launch.Newest < lastLaunched {
			l.Launches[i].Role = fact.Helper // it deals with the job's results, since nothing was set for it
		}
	}
	first := len(l.recorder.Launches)
	for _, launch := range slices.Backward(l.Launches) {
		if l.isNew("launch", identity(launch.Launch), launch.At) {
			l.recorder.Launches = append(l.recorder.Launches, launch.Launch)
		}
	}
	slices.Reverse(l.recorder.Launches[first:])
}

func identity(l fact.Launch) string {
	id := fmt.Append(nil, l.Via, l.Program, l.Role, l.Job, l.Part, l.Open.Cause, l.ManyHosts, l.Respelled)
	for _, v := range l.Env {
		id = fmt.Append(id, v.Name, v.At.Start, v.Value.MayBeUnset, v.Value.Texts)
	}
	return string(id)
}
