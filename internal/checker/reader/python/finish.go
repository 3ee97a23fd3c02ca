package python

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// finish records the facts that depend on the whole file.
func (r *reader) finish() {
	for at, c := range r.claims {
		if !r.escaped[at] {
			r.x.Claim(at, c)
		}
	}
	for _, s := range r.starts {
		r.startsJob = r.follow(s) || r.startsJob
	}
	r.recordConstants()
	missed := map[*store]bool{}
	var copies []*dict
	for _, s := range r.stores {
		r.recordStore(s)
		barrier, isMissed := r.barrierOf(s)
		if isMissed {
			missed[s] = true
			r.x.MayLose(interpolate.Entry{Name: s.name, At: s.at, Text: s.texts()[0]}, barrier)
		}
		if s.isUnpassed() && !slices.Contains(copies[max(len(copies)-maxOptions, 0):], s.into) {
			copies = append(copies, s.into)
		}
	}
	var launches []fact.Launch
	for _, p := range r.passes {
		launches = append(launches, r.launch(p, fact.Job, missed))
	}
	for _, d := range copies {
		r.block = d.scope.body
		launches = append(launches, r.launch(r.snapshot(d, "copy of os.environ", d.at), fact.Program, missed))
	}
	r.block = r.scopes[0].body
	own := r.launch(r.snapshot(r.environ, "os.environ", r.environ.at), fact.Job, missed)
	launches = append(launches, r.x.Launches...) // those of the commands
	switch {
	case own.Env != nil:
		launches = append(launches, own)
	case launches == nil: // it stands for the file, which may still set something in a way that is not followed
		own.Role = fact.End
		launches = append(launches, own)
	}
	slices.SortStableFunc(launches, func(a, b fact.Launch) int { return a.At.Start - b.At.Start })
	r.addUnordered(launches)
	r.x.Launches = launches
}

// recordConstants accounts for a constant that has a setting's name and is read, in a file that is
// not seen to store that setting. What reads it may convert it, or hand it on.
func (r *reader) recordConstants() {
	stored := map[string]bool{}
	for _, s := range r.stores {
		stored[s.name] = true
	}
	for _, s := range r.scopes {
		for _, name := range slices.Sorted(maps.Keys(s.names)) {
			if _, read := r.lastRead[name]; !read || stored[name] || !r.x.IsSetting(name) {
				continue
			}
			for _, d := range s.names[name] {
				if text, ok := d.text(); ok && d.literal && text.String() != name {
					r.x.Record(interpolate.Entry{Name: name, At: d.at, Text: text}, fact.Doubtful)
				}
			}
		}
	}
}

// addUnordered gives each launch, as perhaps set, the names that a function puts in os.environ. It may be called first.
func (r *reader) addUnordered(launches []fact.Launch) {
	for _, s := range r.stores {
		if s.into != r.environ || s.block.scope.outer == nil {
			continue
		}
		for i, l := range launches {
			has := slices.ContainsFunc(l.Env, func(v fact.Variable) bool { return v.Name == s.name })
			if r.x.Spend(1+len(l.Env), s.at) && !has {
				v := value.Value{Texts: s.texts(), MayBeUnset: true, Why: value.Reason{Cause: value.NotFollowed, At: s.at}}
				launches[i].Env = append(launches[i].Env, fact.Variable{Name: s.name, At: s.at, Value: v})
			}
		}
	}
}

// texts returns the values of a store. What is not a string is spelled as one by whatever takes it
// on, except for None, which stands for no value.
func (s *store) texts() []value.Text {
	var all []value.Text
	for _, option := range s.options {
		if option.kind != none {
			all = append(all, option.text)
		}
	}
	if all == nil {
		return []value.Text{value.Unknown(value.Reason{Cause: value.NotAString, At: s.at})}
	}
	return all
}

// isUnpassed reports whether s is in a copy of os.environ that is not seen to become an environment.
func (s *store) isUnpassed() bool { return !s.reached && s.into != nil && s.into.inherits }

func (r *reader) recordStore(s *store) {
	a := fact.Assignment{Variable: fact.Variable{Name: s.name, At: s.at, Value: value.Value{Texts: s.texts()}}}
	a.Value.Why = value.Reason{Cause: value.Expression, At: s.at}
	table := s.into != nil && !s.into.inherits
	switch {
	case s.guarded, s.reached && table && s.into.escaped != value.Span{}:
		a.Path = fact.Guarded
	case s.straight:
		a.Path = fact.Straight
	case s.reached, s.isUnpassed():
		a.Path = fact.Indirect
	case table && s.into.consulted: // the program picks values from it, and may well convert them
		a.Path = fact.Doubtful
	case table && s.literal: // the scanner tells a table of settings from one of other things
		return
	}
	r.x.Assign(a)
}

// barrierOf returns what seems to keep a value from every process. That is never sure: another
// module may import a copy, and the program may load the library itself.
func (r *reader) barrierOf(s *store) (fact.Barrier, bool) {
	if s.isUnpassed() {
		// A file that ends with the copy leaves it to what imports it.
		module := r.scopes[0].statements
		last := module[len(module)-1].tokens[0].at
		left := len(r.starts) == 0 && s.into.scope.outer == nil && last.Start <= s.into.at.Start
		return fact.Barrier{Kind: fact.UnpassedCopy, At: s.at}, !left && s.into.escaped == value.Span{} && s.block.loop == nil
	}
	if s.into != r.environ || s.starts < len(r.starts) || len(r.starts) == 0 {
		return fact.Barrier{}, false
	}
	// Only within one function, and outside loops, is the order known.
	last := r.starts[len(r.starts)-1]
	elsewhere := func(other start) bool { return other.block.scope != s.block.scope }
	ordered := r.x.Spend(len(r.starts), s.at) && !slices.ContainsFunc(r.starts, elsewhere)
	late := ordered && (s.block.loop == nil || s.block.loop != last.block.loop) && r.startsJob
	return fact.Barrier{Kind: fact.AfterTheStart, At: last.at}, late
}
