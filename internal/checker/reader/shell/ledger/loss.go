package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Loss is a value that met a barrier.
type Loss struct {
	fact.Loss
	Unless Unless
}

// Unless says what would show that a value was never meant to pass a barrier, so that it is no loss.
type Unless uint8

// What may show it.
const (
	Nothing Unless = iota
	// UsedElsewhere excuses the loss if some launch gets the value, unless that runs the same program as this one.
	// It is for launchers that mostly do chores, such as ssh.
	UsedElsewhere
	// GPUContainerGets excuses it if a container with a GPU, or a docker exec, gets the name. It is for one that may only prepare.
	GPUContainerGets
)

var usedElsewhere = value.Reason{Cause: value.UsedElsewhere}

func (l Loss) place() Place { return Place{l.Name, l.At} }

// Stopped returns the loss of a value at a barrier.
func Stopped(name string, b state.Binding, by fact.Barrier) fact.Loss {
	return fact.Loss{Variable: fact.Variable{Name: name, At: b.At, Value: value.Of(b.Text())}, Barrier: by}
}

// Lose records a loss that is at no launch. It stands unless the value is used, or has met a barrier.
func (l *Ledger) Lose(name string, b state.Binding, kind fact.BarrierKind) {
	t := b.Text()
	if kind == fact.AfterLaunch && t.Known() && slices.ContainsFunc(l.Launches, func(launch Launch) bool {
		got, _ := launch.Get(name)
		return slices.ContainsFunc(got.Value.Texts, t.TrimRight("\r").Equal)
	}) {
		return // it is only set again
	}
	l.losses = append(l.losses, Stopped(name, b, fact.Barrier{Kind: kind, At: b.At}))
}

// lose records a loss at a launch, which is zero if there is none. A variable that is not exported may get to the job in
// text that escapes, and then that text is judged in its place. But a file may be only a log, so it leaves a note:
//
//	N=8; submit "N=$N"        # no loss
//	N=8; echo "N=$N" >run.txt # perhaps a loss
func (l *Ledger) lose(loss fact.Loss, at Launch) {
	holds := func(t value.Text) bool { return strings.Contains(t.String(), loss.Name+"=") }
	if loss.Barrier.Kind == fact.NotExported && l.Was(loss.Name, loss.At, Read) && slices.ContainsFunc(l.recorder.Escaped, holds) {
		switch written := slices.ContainsFunc(l.written, holds); {
		case at.Role != fact.Job && (!written || at.Role != fact.Program):
			return
		case at.Role != fact.Job || !written || at.IsOpen():
			loss.Perhaps = cmp.Or(loss.Perhaps, usedElsewhere)
		}
	}
	if l.mayBeLocal(loss.Variable, Compared|Given) {
		loss.Perhaps = cmp.Or(loss.Perhaps, usedElsewhere)
	}
	l.Note(loss.Name, loss.At, stopped)
	l.recorder.Losses = append(l.recorder.Losses, loss)
}

func (l *Ledger) commitLosses(file string) {
	l.atBarriers(file)
	for _, loss := range l.losses {
		isTold := loss.Barrier.Kind == fact.NotExported && l.Was(loss.Name, anywhere, stopped)
		loss.Perhaps = l.Listed
		if !isTold && !l.Was(loss.Name, loss.At, Used|stopped) {
			l.lose(loss, Launch{})
		}
	}
	for _, f := range l.recorder.Flaws {
		l.Note(f.Name, anywhere, stopped)
	}
	if l.HasProgram(0) {
		l.loseInSubshells()
		l.loseInFunctions(file)
		l.loseToOtherPrograms()
	}
}

func (l *Ledger) atBarriers(file string) {
	for _, launch := range l.Launches {
		for _, loss := range launch.Lost {
			used, isOwn := l.Was(loss.Name, loss.At, Used), loss.Barrier.Kind == fact.NotExported
			mayBeJob := launch.LikeJob || launch.Role == fact.Job
			switch {
			case loss.Unless == GPUContainerGets && l.Was(loss.Name, anywhere, gotByMain), isOwn && used:
			case launch.Role == fact.Helper: // that is a guess, so a note is left if nothing else gets the value
				loss.Perhaps = usedElsewhere
				if !l.Was(loss.Name, anywhere, gotByProgram) && (!isOwn || l.Was(loss.Name, loss.At, Read)) {
					l.lose(loss.Loss, launch)
				}
			case loss.Unless != UsedElsewhere || !used || l.gotBy[[2]string{launch.Task, loss.Name}]:
				isShared := loss.At.File != file && !isOwn && !mayBeJob // many scripts may source that file
				// A container that runs a tool, such as make, may lack what another launch gets.
				isChore := launch.Program != "" && !launch.LikeJob &&
					(launch.Main && l.Was(loss.Name, loss.At, gotByMain) || loss.Unless == GPUContainerGets && l.Was(loss.Name, loss.At, gotByJob))
				if isShared || isChore {
					loss.Perhaps = cmp.Or(loss.Perhaps, usedElsewhere)
				}
				l.lose(loss.Loss, launch)
			case mayBeJob && !l.Was(loss.Name, anywhere, gotByJob): // a local program got it, and this may be the job all the same
				loss.Perhaps = usedElsewhere
				l.lose(loss.Loss, launch)
			}
		}
	}
}

// loseInSubshells records the losses of names that were exported, and yet met neither a launch nor a barrier.
func (l *Ledger) loseInSubshells() {
	for _, a := range l.assignments {
		if l.Was(a.Name, a.At, Exported) && l.Was(a.Name, a.At, Reached) && !l.Was(a.Name, anywhere, Used|stopped) {
			loss := fact.Loss{Variable: a.Variable, Barrier: fact.Barrier{Kind: fact.Subshell, At: a.At}, Perhaps: l.Listed}
			l.recorder.Losses = append(l.recorder.Losses, loss)
		}
	}
}

// loseInFunctions records the losses of names that only a function sets which nothing calls. One of another file may serve other scripts.
func (l *Ledger) loseInFunctions(file string) {
	mayCall := slices.ContainsFunc(l.Launches, func(launch Launch) bool { return strings.Contains(launch.Task, value.Hole) })
	if mayCall || l.Listed.Cause != "" || !slices.ContainsFunc(l.Launches, func(launch Launch) bool { return launch.Role == fact.Job }) {
		return // "$@" may call it, or another script
	}
	for _, a := range l.assignments {
		holds := func(body value.Span) bool { return body.Holds(a.At) }
		if a.At.File == file && !l.Was(a.Name, anywhere, Reached) && slices.ContainsFunc(l.Uncalled, holds) {
			l.recorder.MayLose(fact.Barrier{Kind: fact.Uncalled}, a.Variable)
		}
	}
}

// loseToOtherPrograms records the losses of names that some other program gets in the place of the job. That may be meant.
func (l *Ledger) loseToOtherPrograms() {
	builds := func(launch Launch) bool { return slices.Contains([]string{"make", "gmake", "configure"}, launch.Task) }
	i := slices.IndexFunc(l.Launches, func(launch Launch) bool { return launch.Role == fact.Job })
	if i < 0 {
		i = slices.IndexFunc(l.Launches, func(launch Launch) bool { return launch.Role == fact.Program && !builds(launch) })
	}
	if i < 0 {
		return
	}
	job, arrives := l.Launches[i], map[string]bool{}
	for _, launch := range l.Launches {
		for _, v := range launch.Env {
			arrives[v.Name] = arrives[v.Name] || launch.Launched || launch.IsOpen() || job.Role != fact.Job && !builds(launch)
		}
	}
	for _, launch := range l.Launches {
		for _, v := range launch.Env {
			if !arrives[v.Name] && !l.Was(v.Name, anywhere, Removed|stopped) && launch.Role != fact.End {
				l.lose(fact.Loss{
					Variable: v, Barrier: fact.Barrier{Kind: fact.OtherProgram, Who: launch.Program, At: launch.At},
					Launch: job.At, Perhaps: usedElsewhere,
				}, job)
			}
		}
	}
}
