package python

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// finish records the facts that depend on the whole file.
func (r *reader) finish() {
	for _, b := range r.bindings {
		r.claim(b)
	}
	startsJob := false
	for _, s := range r.starts {
		startsJob = len(r.x.Files[0].Mentions) > 0 && r.follow(s) || startsJob
	}
	var copies []*dict
	for _, s := range r.stores {
		r.record(s)
		if barrier, missed := r.barrierOf(s, startsJob); missed {
			s.missed = true
			r.x.MayLose(interpolate.Entry{Name: s.name, At: s.at, Text: s.texts(s.options)[0]}, barrier)
		}
		if s.isUnpassed() && !slices.Contains(copies[max(len(copies)-maxOptions, 0):], s.into) {
			copies = append(copies, s.into)
		}
	}
	launches := r.x.Launches // those of the commands
	for _, p := range r.passes {
		launches = append(launches, r.launch(p, fact.Job))
	}
	for _, d := range copies {
		r.block = d.scope.body
		launches = append(launches, r.launch(r.snapshot(d, "copy of os.environ", d.at), fact.Program))
	}
	r.block = r.scopes[0].body
	if own := r.launch(r.snapshot(r.environ, "os.environ", r.environ.at), fact.Job); own.Env != nil {
		launches = append(launches, own)
	} else if len(launches) == 0 { // it stands for the file, which may still set something in a way that is not followed
		own.Role = fact.End
		launches = append(launches, own)
	}
	slices.SortStableFunc(launches, func(a, b fact.Launch) int { return a.At.Start - b.At.Start })
	r.x.Launches = launches
}

// claim accounts for the mentions in a constant, and in its name.
func (r *reader) claim(b *binding) {
	for _, code := range b.values {
		if !isPlainString(code) {
			continue
		}
		if b.isKey && !b.escaped {
			r.x.Claim(code[0].at, fact.Reads)
		}
		if name := b.name.text; (b.isKey || b.escaped) && b.count == 1 && r.x.Mentions(b.name.at) {
			r.x.Claim(b.name.at, fact.Reads)
			// It is judged where it is stored. If it is not, what reads it may convert it, or hand it on.
			if text := r.text(code, b.name.at); r.x.IsSetting(name) && !r.stored[name] && text.String() != name {
				r.x.Record(interpolate.Entry{Name: name, At: b.name.at, Text: text}, fact.Doubtful)
			}
		}
	}
}

// texts returns some values of a store. What is not a string is spelled as one by whatever takes it on, except
// for None, which stands for no value.
func (s *store) texts(options []option) []value.Text {
	var all []value.Text
	for _, o := range options {
		if o.kind != none {
			all = append(all, o.text)
		}
	}
	if all == nil {
		return []value.Text{value.Unknown(value.Reason{Cause: value.NotAString, At: s.at})}
	}
	return all
}

// isUnpassed reports whether s is in a copy of os.environ that is not seen to become an environment.
func (s *store) isUnpassed() bool { return !s.reached && s.into != nil && s.into.inherits }

func (r *reader) record(s *store) {
	path := fact.Unseen
	switch table := s.into != nil && !s.into.inherits; {
	case s.guarded, s.reached && table && s.into.escaped != value.Span{}:
		path = fact.Guarded
	case s.literal && s.into == r.environ:
		path = fact.Straight
	case s.reached, s.isUnpassed():
		path = fact.Indirect
	case table && s.into.consulted: // the program picks values from it, and may well convert them
		path = fact.Doubtful
	case table && s.literal && r.x.Mentions(s.at): // the scanner tells a table of settings from one of other things
		return
	}
	assign := func(options []option, path fact.Path) {
		if len(options) > 0 {
			v := value.Value{Texts: s.texts(options), Why: value.Reason{Cause: value.Expression, At: s.at}}
			r.x.Assign(fact.Assignment{Variable: fact.Variable{Name: s.name, At: s.at, Value: v}, Path: path})
		}
	}
	assign(slices.DeleteFunc(slices.Clone(s.options), option.isGuarded), path)
	assign(slices.DeleteFunc(slices.Clone(s.options), func(o option) bool { return !o.guarded }), fact.Guarded)
}

// barrierOf returns what seems to keep a value from every process. That is never sure: another
// module may import a copy, and the program may load the library itself.
func (r *reader) barrierOf(s *store, startsJob bool) (fact.Barrier, bool) {
	if s.isUnpassed() {
		// A file that ends with the copy leaves it to what imports it.
		module := r.scopes[0].lines
		left := len(r.starts) == 0 && s.into.scope.outer == nil && module[len(module)-1].tokens[0].at.Start <= s.into.at.Start
		return fact.Barrier{Kind: fact.UnpassedCopy, At: s.at}, !left && s.into.escaped == value.Span{} && !s.block.inLoop
	}
	if s.into != r.environ || s.starts < len(r.starts) || !startsJob {
		return fact.Barrier{}, false
	}
	// Only within one function, and outside loops, is the order known. The lines of a function are read together.
	first, last := r.starts[0], r.starts[len(r.starts)-1]
	ordered := first.block.scope == s.block.scope && (!s.block.inLoop || !last.block.inLoop)
	return fact.Barrier{Kind: fact.AfterTheStart, At: last.at}, ordered
}
