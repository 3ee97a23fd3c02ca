package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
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
	// Served means that some launch gets the value, and that this launch's task gets it nowhere. It is for
	// launchers that mostly do housekeeping, such as ssh.
	Served
	// MainGets means that a Main launch gets the name. It is for a container that may only prepare for one.
	MainGets
)

func (l Loss) place() Place { return Place{l.Name, l.At} }
func (l Loss) isSure() bool { return l.Perhaps == value.Reason{} }

// fates holds what has become of the values.
type fates struct {
	got                    map[Place]bool // by a launch
	served                 map[Place]bool // got, or else replaced or removed on purpose
	read                   map[Place]bool // by the script
	servedNames, readNames map[string]bool
	removedNames           map[string]bool
	submitted              map[string]bool // with a job for Ray
	gotByMain              map[string]bool
	gotByTask              map[[2]string]bool
	// Listed is the last place at which the script listed its variables, or read one by a name that is
	// not known. From there on, unknown text may hold any of them.
	Listed value.Reason
	// RuntimeEnv is why the variables of a job for Ray are not known. They may hold any that its cluster lacks.
	RuntimeEnv value.Reason
}

func newFates() fates {
	return fates{
		got: map[Place]bool{}, served: map[Place]bool{}, read: map[Place]bool{},
		servedNames: map[string]bool{}, readNames: map[string]bool{}, removedNames: map[string]bool{},
		submitted: map[string]bool{}, gotByMain: map[string]bool{}, gotByTask: map[[2]string]bool{},
	}
}

// Serve records that a value has served its purpose, whether or not a launch got it.
func (f *fates) Serve(at Place) { f.served[at], f.servedNames[at.Name] = true, true }

// IsServed reports whether Serve was called for a value.
func (f *fates) IsServed(at Place) bool { return f.served[at] }

// Inspect records that a name was set for a command that only looks at it.
func (f *fates) Inspect(name string) { f.servedNames[name] = true }

// Submit records that a job for Ray brings a name to each node.
func (f *fates) Submit(name string) { f.submitted[name] = true }

// Remove records that a name is dropped on purpose.
func (f *fates) Remove(name string) { f.removedNames[name], f.servedNames[name] = true, true }

// Read records that the script has read a value.
func (f *fates) Read(at Place) { f.read[at], f.readNames[at.Name] = true, true }

// IsRead reports whether Read was called for a value.
func (f *fates) IsRead(at Place) bool { return f.read[at] }

// Lose records a loss that is at no launch. It stands unless the value is served.
func (l *Ledger) Lose(at Place, t value.Text, barrier fact.BarrierKind) {
	v := fact.Variable{Name: at.Name, At: at.At, Value: value.Of(t)}
	l.losses = append(l.losses, Loss{fact.Loss{Variable: v, Barrier: fact.Barrier{Kind: barrier, At: at.At}}, Served})
}

// LoseAfterLaunch is Lose for a value that is exported after the last launch.
func (l *Ledger) LoseAfterLaunch(at Place, t value.Text) {
	if !l.launchedWith(at.Name, t) {
		l.Lose(at, t, fact.AfterLaunch)
	}
}

func (l *Ledger) standingLosses() []fact.Loss {
	type key struct {
		Place
		launch value.Span
		sure   bool
	}
	var all once[key, fact.Loss]
	told, stopped := map[string]bool{}, map[Place]bool{}
	for _, f := range l.flaws.items {
		told[f.Name] = true
	}
	add := func(loss Loss, task string) {
		if loss.Barrier.Kind == fact.NotExported && l.read[loss.place()] && l.isHanded(loss.Name) {
			return // the script's own copy; what was handed is judged in its place
		}
		if l.IsSetting(loss.Name) && !l.excuses(loss, task) {
			all.add(key{loss.place(), loss.Launch, loss.isSure()}, loss.Loss)
			told[loss.Name], stopped[loss.place()] = true, true
		}
	}
	launched := l.launchedNames()
	for _, launch := range l.launches {
		for _, loss := range launch.Lost {
			// A local program got it, and this may be the job all the same.
			mayBeJob := launch.LikeJob && !launched[loss.Name] && loss.Barrier.Kind != fact.NotExported
			if mayBeJob && loss.Unless == Served && l.excuses(loss, launch.Task) {
				loss.Unless, loss.Perhaps = Nothing, value.Reason{Cause: value.UsedElsewhere}
			}
			if launch.Cluster {
				if l.submitted[loss.Name] {
					continue
				}
				loss.Perhaps = cmp.Or(loss.Perhaps, l.RuntimeEnv)
			}
			add(loss, launch.Task)
		}
	}
	for _, loss := range l.losses {
		if !stopped[loss.place()] && (!told[loss.Name] || loss.Barrier.Kind != fact.NotExported) {
			loss.Perhaps = l.Listed
			add(loss, "")
		}
	}
	return slices.Concat(all.items, l.confined(told), l.diverted(told))
}

// isHanded reports whether a name is given a value in text that is not followed.
func (l *Ledger) isHanded(name string) bool {
	return slices.ContainsFunc(l.handed.items, func(t value.Text) bool { return strings.Contains(t.String(), name+"=") })
}

// launchedNames returns those that reach the program of a launcher which can start a whole job.
func (l *Ledger) launchedNames() map[string]bool {
	names := map[string]bool{}
	for _, launch := range l.launches {
		// These serve one host, and leave the others to ssh.
		whole := launch.Launched && launch.Via[0] != "torchrun" && launch.Via[0] != "accelerate"
		for _, v := range launch.Env {
			names[v.Name] = names[v.Name] || whole || launch.IsOpen()
		}
	}
	return names
}

func (l *Ledger) excuses(loss Loss, task string) bool {
	switch loss.Unless {
	case Served:
		sameTask := task != "" && loss.Barrier.Kind != fact.NotExported && l.gotByTask[[2]string{task, loss.Name}]
		return l.served[loss.place()] && !sameTask
	case MainGets:
		return l.gotByMain[loss.Name]
	}
	return false
}

// confined returns the losses of names that were exported, and yet met neither a launch nor a barrier.
func (l *Ledger) confined(told map[string]bool) []fact.Loss {
	var losses []fact.Loss
	anyProgram := l.AnyProgram(0)
	for _, a := range l.assignments.items {
		if anyProgram && a.exported && a.live && !l.servedNames[a.Name] && !told[a.Name] && l.IsSetting(a.Name) {
			losses = append(losses, fact.Loss{Variable: a.Variable, Barrier: fact.Barrier{Kind: fact.Subshell, At: a.At}, Perhaps: l.Listed})
		}
	}
	return losses
}

// diverted returns the losses of names that some other program gets in the place of the job. That may be meant.
func (l *Ledger) diverted(told map[string]bool) []fact.Loss {
	builds := func(launch Launch) bool { return slices.Contains([]string{"make", "gmake", "configure"}, launch.Task) }
	i := slices.IndexFunc(l.launches, func(launch Launch) bool { return launch.Role == fact.Job })
	if i < 0 {
		i = slices.IndexFunc(l.launches, func(launch Launch) bool { return isProgram(launch) && !builds(launch) })
	}
	if i < 0 {
		return nil
	}
	job := l.launches[i]
	for _, launch := range l.launches {
		if launch.Launched || launch.IsOpen() || job.Role != fact.Job && !builds(launch) {
			for _, v := range launch.Env {
				told[v.Name] = true
			}
		}
	}
	var losses []fact.Loss
	for _, launch := range l.launches {
		for _, v := range launch.Env {
			if !told[v.Name] && !l.removedNames[v.Name] && l.IsSetting(v.Name) && launch.Role != fact.End {
				told[v.Name] = true
				losses = append(losses, fact.Loss{
					Variable: v, Barrier: fact.Barrier{Kind: fact.OtherProgram, Who: launch.Program, At: launch.At},
					Launch: job.At, Perhaps: value.Reason{Cause: value.UsedElsewhere, At: launch.At},
				})
			}
		}
	}
	return losses
}
