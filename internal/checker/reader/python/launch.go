package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// pass is a dict as it was when it became the environment of a process.
type pass struct {
	fact.Launch
	*dict
	stores []*store // as they were then
}

func (r *reader) pass(d *dict, callee string, at value.Span) pass {
	r.Spend(interpolate.ItemSize*len(d.stores), at)
	for _, s := range d.stores {
		s.reached = true
		// Python itself takes only strings. Any other callee may spell the values first.
		if k := s.content.kind; k != str && k != "" && !s.content.guarded && (d == r.environ || startsProcess(callee)) {
			r.Flaw(fact.Flaw{Kind: fact.NotString, At: s.At, Name: s.Name, Subject: string(k)})
		}
	}
	return pass{fact.Launch{Program: callee, At: at, Role: fact.Job}, d, slices.Clone(d.stores)}
}

var starters = strings.Fields(`subprocess.run subprocess.call subprocess.check_ subprocess.Popen
	os.system os.popen os.exec os.spawn os.posix_spawn asyncio.create_subprocess_`)

func startsProcess(path string) bool {
	return slices.ContainsFunc(starters, func(head string) bool { return strings.HasPrefix(path, head) })
}

// start evaluates a call that starts a process, and gives a literal command to the shell's reader.
func (r *reader) start(callee string, call token) {
	command, argv, d := r.arguments(callee, call)
	if argv == nil && (call.argument(-1, "shell") != nil || callee == "os.system" || callee == "os.popen") {
		argv = interpolate.Shell(command.text(call.at), call.at)
	}
	r.lastStart, r.lastEnv = line{code{call}, r.block}, d
	if argv == nil {
		r.startsJob = true
		return
	}
	p, env, before := r.pass(d, callee, call.at), interpolate.Env{}, r.Facts
	for _, s := range p.stores {
		env.Set(interpolate.Entry{Name: s.Name, At: s.At, Text: s.Value.Texts[0]})
	}
	r.Launch(p.Launch, env, argv)
	unused, assigned := r.Unused(before), r.Assignments[len(before.Assignments):]
	r.startsJob = r.startsJob || !value.Concat(argv, "").Known() ||
		slices.ContainsFunc(r.Launches[len(before.Launches):], func(l fact.Launch) bool { return l.Via != nil })
	if len(assigned) == len(unused) { // the launch of the dict stands for them
		r.Launches = before.Launches
	}
	for i, a := range assigned {
		if a.Path == fact.Straight { // the string may serve more than this call
			assigned[i].Path = fact.Indirect
		}
	}
	losses := r.Losses[len(before.Losses):]
	r.Losses, r.Gaps = before.Losses, before.Gaps
	for _, l := range losses { // a program may well run ssh or sudo for a chore, and load the library itself
		if slices.Contains(jobBarriers, l.Barrier.Kind) && l.Perhaps.Cause == "" {
			l.Perhaps = value.UsedElsewhere.At(l.At)
			r.Losses = append(r.Losses, l)
		}
	}
	r.Lose(fact.Barrier{Kind: fact.OwnShell, At: call.at}, unused...)
}

var jobBarriers = []fact.BarrierKind{fact.NewContainer, fact.OpenMPI, fact.AssumedOpenMPI}

// finish records the facts that depend on the whole file. Own is os.environ as the file leaves it.
func (r *reader) finish(own pass) {
	for _, s := range r.scopes {
		for _, b := range slices.SortedFunc(maps.Values(s.names), func(a, b *binding) int { return a.name.at.Start - b.name.at.Start }) {
			r.constant(b)
		}
	}
	for _, s := range r.stores {
		r.record(s)
	}
	if len(own.stores) == 0 { // it stands for the file, which may set something in a way that is not followed
		own.Role = fact.End
	}
	if len(own.stores) > 0 || len(r.passes)+len(r.Launches) == 0 {
		r.passes = append(r.passes, own)
	}
	for _, p := range r.passes {
		r.Launches = append(r.Launches, r.launch(p))
	}
	slices.SortStableFunc(r.Launches, func(a, b fact.Launch) int { return a.At.Start - b.At.Start })
}

// constant accounts for a name that is given a string, and then used.
func (r *reader) constant(b *binding) {
	switch name := b.name; {
	case !b.literal || b.uses == 0:
	case b.uses == b.keys:
		r.Claim(b.text(name.at).At(), fact.Reads)
	case r.stored[name.text]: // it is judged where it is stored
		r.Claim(name.at, fact.Reads)
	default: // what reads it may convert it, or hand it on
		r.Record(interpolate.Entry{Name: name.text, At: name.at, Text: b.text(name.at)}, fact.Doubtful)
	}
}

// record records a store, and what seems to keep its value from every process. That is never
// sure: another module may import a copy, and the program may load the library itself.
func (r *reader) record(s *store) {
	d := s.into
	switch table := d != nil && !d.inherits; {
	case s.content.guarded, s.reached && table && d.converted:
		s.Path = fact.Guarded
	case s.content.literal && d == r.environ:
		s.Path = fact.Straight
	case s.reached, d == r.environ:
		s.Path = fact.Indirect
	case table && d.copied && !isNothing(s.Value.Texts[0]): // it stays unseen
	case table && d.consulted: // the program picks values from it, and may well convert them
		s.Path = fact.Doubtful
	case table && s.content.literal && r.MentionsAt(s.At): // the scanner tells a table of settings from one of other things
		return
	}
	r.Assign(s.Assignment)
	barrier := fact.Barrier{Kind: fact.UnpassedCopy}
	missed := d != nil && d != r.environ && d.inherits && !d.converted && !s.reached
	if last := r.lastStart; d == r.environ && r.startsJob { // only within one function is the order known
		barrier = fact.Barrier{Kind: fact.AfterTheStart, At: last.code[0].at}
		missed = last.scope == s.scope && barrier.At.Start < s.At.Start
	}
	if env := r.lastEnv; d == r.environ && !missed && env != nil && env != d && env.lacks(s.Name) && r.lastStart.scope == s.scope {
		barrier, missed = fact.Barrier{Kind: fact.OtherEnv, At: r.lastStart.code[0].at}, true
	}
	s.Value.MayBeUnset = s.Path == fact.Guarded || d != nil && d.block != s.block
	if missed && !s.inLoop {
		s.Value.MayBeUnset, s.Value.Why = true, value.UsedElsewhere.At(s.At)
		r.MayLose(barrier, s.Variable)
	}
}

// launch returns the environment of a pass, now that all is known of where its dicts go.
func (r *reader) launch(p pass) fact.Launch {
	p.Open = p.open
	for _, s := range r.environ.stores { // a function that sets one may be called first
		if r.Spend(len(p.stores), p.At) && s.outer != nil && !slices.Contains(p.stores, s) {
			p.stores = append(p.stores, s)
		}
	}
	for _, s := range p.stores {
		v, _ := p.Get(s.Name)
		v.Name, v.At, v.Value.Why, v.Value.Texts = s.Name, s.At, s.Value.Why, append(v.Value.Texts, s.Value.Texts...)
		v.Value.MayBeUnset = v.Value.MayBeUnset || s.Value.MayBeUnset || p.unsure
		for _, d := range slices.Compact([]*dict{s.into, p.dict}) {
			if d != r.environ && d.changed.Cause != "" {
				v.Value.Texts = append(v.Value.Texts, value.Unknown(d.changed))
			}
		}
		if r.Spend(interpolate.ItemSize+len(p.Env), p.At) {
			p.Set(v)
		}
	}
	return p.Launch
}
