package ledger

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

type assignment struct {
	fact.Assignment
	exported bool
	live     bool
	// strings has each of its values. It is false for a hole that only stands for what would make unreachable code run.
	strings map[textKey]bool
}

// Assign records one value that a place gives to a followed name.
func (l *Ledger) Assign(at Place, t value.Text, path fact.Path, exported bool) {
	l.machine.Spend(10)
	live := l.machine.Reach == state.Live
	if !live && t.Size() == 0 { // whatever makes this code run would fill it in
		l.Claim(value.Computed(at.Name, at.At), fact.PassesOn)
		return
	}
	fresh := &assignment{Assignment: fact.Assignment{Variable: fact.Variable{Name: at.Name, At: at.At}, Path: path}}
	a := l.assignments.add(at, fresh)
	if a == fresh {
		a.strings = map[textKey]bool{}
	}
	a.Path, a.exported, a.live = max(a.Path, path), a.exported || exported, a.live || live
	key := textKey{t.At(), t.String()}
	isReal, known := a.strings[key]
	if !known {
		a.Value.Texts = append(a.Value.Texts, t)
	}
	a.strings[key] = isReal || live || t.Reason().Cause != value.Branch
	if len(a.Value.Texts) > 1 {
		a.Value.Why = value.Reason{Cause: value.Branch, At: at.At}
	}
}

// Export records that the value of a place was exported after it was assigned.
func (l *Ledger) Export(at Place) {
	if i, known := l.assignments.index[at]; known {
		l.assignments.items[i].exported = true
	}
}

func (l *Ledger) commitAssignments() {
	last := map[string]*assignment{}
	for _, a := range l.assignments.items {
		last[a.Name] = a
	}
	for _, a := range l.assignments.items {
		at, name := Place{a.Name, a.At}, l.Identify(a.Name)
		if a.live { // one round of a loop may pass over what the next runs
			a.Value.Texts = slices.DeleteFunc(a.Value.Texts, func(t value.Text) bool { return !a.strings[textKey{t.At(), t.String()}] })
		}
		switch {
		case l.got[at]:
		case name.Kind == catalog.Unknown && !a.exported && (name.Meant == "" || l.readNames[a.Name]):
			l.recorder.Claim(a.At, fact.Assigns) // a variable of the script's own
			continue
		case l.read[at] && last[a.Name] != a && (!a.exported || a.live && l.servedNames[a.Name]):
			a.Path = fact.Transient // as the first of N=8; N=$((N << 30))
		}
		l.recorder.Assign(a.Assignment)
	}
}

// launchedWith reports whether some launch got this string, from any place.
func (l *Ledger) launchedWith(name string, t value.Text) bool {
	return t.Known() && slices.ContainsFunc(l.launches, func(launch Launch) bool {
		return slices.ContainsFunc(launch.Env, func(v fact.Variable) bool {
			return v.Name == name && slices.ContainsFunc(v.Value.Texts, t.TrimRight("\r").Equal)
		})
	})
}
