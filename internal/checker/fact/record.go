package fact

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Flaw records a flaw, if it is about a followed name.
func (r *Recorder) Flaw(f Flaw) {
	if r.Follows(f.Name) {
		r.Flaws = append(r.Flaws, f)
	}
}

// Gap records something that was not followed, and returns the reason for a launch's Open.
func (r *Recorder) Gap(kind GapKind, at value.Span, why value.Reason) value.Reason {
	r.Gaps = append(r.Gaps, Gap{Kind: kind, At: at, Why: why})
	return why
}

// Unread is Gap for something of a name that cannot be read.
func (r *Recorder) Unread(kind GapKind, name string, at value.Span) value.Reason {
	return r.Gap(kind, at, value.UnreadFile.Of(value.Shown(name), at))
}

// Lose records that some settings surely stop at a barrier. One with no place is at each setting.
func (r *Recorder) Lose(barrier Barrier, vars ...Variable) {
	r.lose(barrier, vars, value.Reason{})
}

// MayLose is Lose for settings that another file may use.
func (r *Recorder) MayLose(barrier Barrier, vars ...Variable) {
	r.lose(barrier, vars, value.Reason{Cause: value.UsedElsewhere})
}

func (r *Recorder) lose(barrier Barrier, vars []Variable, perhaps value.Reason) {
	for _, v := range vars {
		if r.IsSetting(v.Name) {
			loss := Loss{Variable: v, Barrier: barrier, Perhaps: perhaps}
			loss.Barrier.At = cmp.Or(barrier.At, v.At)
			r.Losses = append(r.Losses, loss)
		}
	}
}

// Unused returns the variables that a step has set for no launch, given the facts from before it. It
// leaves out those that met a barrier, and those of a script that is followed only in part.
func (r *Recorder) Unused(before Facts) (unused []Variable) {
	assigned := r.Assignments[len(before.Assignments):]
	own, used := map[value.Span]bool{}, map[string]bool{}
	for _, a := range assigned {
		own[a.At] = true
	}
	for _, l := range r.Launches[len(before.Launches):] {
		for _, v := range l.Env {
			used[v.Name] = used[v.Name] || own[v.At] && l.Role != End
		}
	}
	for _, l := range r.Losses[len(before.Losses):] {
		used[l.Name] = true
	}
	for _, a := range slices.Backward(assigned) {
		inPart := len(r.Gaps) > len(before.Gaps) && a.At.File != r.Files[0].Name
		if !used[a.Name] && !inPart && a.Path == Straight && a.Value.IsSet() {
			used[a.Name], unused = true, append(unused, a.Variable)
		}
	}
	return unused
}
