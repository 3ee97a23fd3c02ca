package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// pass is a dict that becomes an environment.
type pass struct {
	*dict
	stores []*store // as they were then
	callee string
	at     value.Span
}

func (r *reader) pass(d *dict, callee string, at value.Span) pass {
	r.x.Spend(interpolate.ItemSize*len(d.stores), at)
	for _, s := range d.stores {
		s.reached = true
		// Python itself takes only strings. Any other callee may spell the values first.
		if s.kind != str && s.kind != anything && s.Path != fact.Guarded && (d == r.environ || startsProcess(callee)) {
			r.x.Flaw(fact.Flaw{Kind: fact.NotString, At: s.At, Name: s.Name, Subject: string(s.kind)})
		}
	}
	return pass{d, slices.Clone(d.stores), callee, at}
}

var starters = strings.Fields(`subprocess.run subprocess.call subprocess.check_ subprocess.Popen
	os.system os.popen os.exec os.spawn os.posix_spawn asyncio.create_subprocess_`)

func startsProcess(path string) bool {
	return slices.ContainsFunc(starters, func(head string) bool { return strings.HasPrefix(path, head) })
}

// start reads a call that starts a process, and gives a literal command to the shell's reader.
func (r *reader) start(callee string, call token) {
	env, command := cmp.Or(r.arguments(callee, call), r.environ), call.argument(0, "args")
	if b := r.block.lookup(command.get(0)); len(command) == 1 && b.value != nil && b.uses == 1 {
		command = b.value // nothing has changed the list
	}
	var argv []value.Text
	switch {
	case len(command) == 1 && command[0].opens("["):
		for _, word := range command[0].inner.split(",") {
			argv = append(argv, r.text(word, call.at).With(value.Quoted))
		}
	case call.argument(-1, "shell") != nil, callee == "os.system", callee == "os.popen":
		argv = interpolate.Shell(r.text(command, call.at), call.at)
	}
	r.starts = append(r.starts, line{code{call}, r.block})
	r.startsJob = argv == nil || r.follow(r.pass(env, callee, call.at), argv) || r.startsJob
}

// follow reports whether a command may be more than a tool.
func (r *reader) follow(p pass, argv []value.Text) bool {
	var env interpolate.Env
	for _, s := range p.stores {
		env.Set(interpolate.Entry{Name: s.Name, At: s.At, Text: s.Value.Texts[0]})
	}
	x, before := r.x, r.x.Facts
	x.Launch(fact.Launch{Program: p.callee, At: p.at, Role: fact.Job}, env, argv)
	unused := x.Unused(before)
	launches, losses := x.Launches[len(before.Launches):], slices.Clone(x.Losses[len(before.Losses):])
	x.Losses, x.Gaps = before.Losses, before.Gaps
	if len(x.Assignments) == len(before.Assignments)+len(unused) { // the launch of the dict stands for them
		x.Launches = before.Launches
	}
	for i := len(before.Assignments); i < len(x.Assignments); i++ {
		if x.Assignments[i].Path == fact.Straight { // the string may serve more than this call
			x.Assignments[i].Path = fact.Indirect
		}
	}
	for _, v := range unused {
		x.Lose(v, fact.Barrier{Kind: fact.OwnShell, At: p.at})
	}
	for _, l := range losses { // a program may well run ssh or sudo for a chore, and load the library itself
		if slices.Contains(jobBarriers, l.Barrier.Kind) && l.Perhaps == (value.Reason{}) {
			l.Perhaps = value.UsedElsewhere.At(l.At)
			x.Losses = append(x.Losses, l)
		}
	}
	isLaunched := func(l fact.Launch) bool { return l.Via != nil }
	return !value.Concat(argv, "").Known() || slices.ContainsFunc(launches, isLaunched)
}

var jobBarriers = []fact.BarrierKind{fact.NewContainer, fact.OpenMPI, fact.AssumedOpenMPI}

// finish records the facts that depend on the whole file. Own is os.environ as the file leaves it.
func (r *reader) finish(own pass) {
	for _, b := range r.constants {
		if b.looked && b.uses == 0 { // it is only a key
			r.x.Claim(b.value[0].at, fact.Reads)
		}
		if name := b.name; b.uses > 0 && r.stored[name.text] { // it is judged where it is stored
			r.x.Claim(name.at, fact.Reads)
		} else if b.uses > 0 { // what reads it may convert it, or hand it on
			r.x.Record(interpolate.Entry{Name: name.text, At: name.at, Text: r.text(b.value, name.at)}, fact.Doubtful)
		}
	}
	for _, s := range r.stores {
		r.record(s)
		if barrier, missed := r.barrierOf(s); missed {
			s.Value.MayBeUnset, s.Value.Why = true, value.UsedElsewhere.At(s.At)
			r.x.MayLose(s.Variable, barrier)
		}
	}
	for _, p := range r.passes {
		r.x.Launches = append(r.x.Launches, r.launch(p))
	}
	if l := r.launch(own); l.Env != nil {
		r.x.Launches = append(r.x.Launches, l)
	} else if len(r.x.Launches) == 0 { // it stands for the file, which may set something in a way that is not followed
		l.Role = fact.End
		r.x.Launches = append(r.x.Launches, l)
	}
	slices.SortStableFunc(r.x.Launches, func(a, b fact.Launch) int { return a.At.Start - b.At.Start })
}

func (r *reader) record(s *store) {
	switch table := s.into != nil && !s.into.inherits; {
	case s.Path == fact.Guarded, s.reached && table && s.into.converted:
		s.Path = fact.Guarded
	case s.literal && s.into == r.environ:
		s.Path = fact.Straight
	case s.reached, s.into == r.environ:
		s.Path = fact.Indirect
	case table && s.into.copied && !isNothing(s.Value.Texts[0]): // it stays unseen
	case table && s.into.consulted: // the program picks values from it, and may well convert them
		s.Path = fact.Doubtful
	case table && s.literal && r.x.Mentions(s.At): // the scanner tells a table of settings from one of other things
		return
	}
	a := s.Assignment
	a.Value.MayBeUnset = false
	r.x.Assign(a)
}

// barrierOf returns what seems to keep a value from every process. That is never sure: another
// module may import a copy, and the program may load the library itself.
func (r *reader) barrierOf(s *store) (fact.Barrier, bool) {
	if d := s.into; d != r.environ || !r.startsJob {
		unpassed := d != nil && d != r.environ && d.inherits && !d.hasEscaped() && !s.reached && !s.block.inLoop
		return fact.Barrier{Kind: fact.UnpassedCopy, At: s.At}, unpassed
	}
	mayFollow := func(start line) bool { // only within one function, and outside loops, is the order known
		b := start.block
		return b.scope != s.block.scope || start.code[0].at.Start > s.At.Start || b.inLoop && s.block.inLoop
	}
	first, last := r.starts[0], r.starts[len(r.starts)-1]
	return fact.Barrier{Kind: fact.AfterTheStart, At: last.code[0].at}, !mayFollow(first) && !mayFollow(last)
}

// launch returns the environment of a pass, now that all is known of where its dicts go.
func (r *reader) launch(p pass) fact.Launch {
	l := fact.Launch{Program: p.callee, At: p.at, Role: fact.Job, Open: p.open}
	for _, s := range r.environ.stores { // a function that sets one may be called first
		if r.x.Spend(len(p.stores), p.at) && s.block.outer != nil && !slices.Contains(p.stores, s) {
			p.stores = append(p.stores, s)
		}
	}
	for _, s := range p.stores {
		v, _ := l.Get(s.Name)
		v.Name, v.At, v.Value.Why, v.Value.Texts = s.Name, s.At, s.Value.Why, append(v.Value.Texts, s.Value.Texts...)
		v.Value.MayBeUnset = v.Value.MayBeUnset || s.Value.MayBeUnset || p.unsure || s.Path == fact.Guarded
		for _, d := range slices.Compact([]*dict{s.into, p.dict}) {
			if d != r.environ && d.hasEscaped() {
				changed := value.ChangedDict.At(d.escaped)
				v.Value.Texts = append(v.Value.Texts, value.Unknown(changed))
			}
		}
		if r.x.Spend(interpolate.ItemSize+len(l.Env), p.at) {
			l.Set(v)
		}
	}
	return l
}
