package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// pass is a dict as a call gets it.
type pass struct {
	label   string
	at      value.Span
	dict    *dict
	block   *block
	entries []entry
}

// start is a call that starts a process.
type start struct {
	pass
	argv []value.Text // nil if it is not known
}

var starters = []string{
	"subprocess.run", "subprocess.call", "subprocess.check_", "subprocess.Popen",
	"os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn", "asyncio.create_subprocess_",
}

func startsProcess(path string) bool {
	return slices.ContainsFunc(starters, func(head string) bool { return strings.HasPrefix(path, head) })
}

func (r *reader) start(callee string, call token) {
	items, env, command := split(call.inner, ","), r.environ, argument(call, 0, "args")
	if len(command) == 1 {
		if b := r.block.scope.lookup(command[0]); b != nil && b.count == 1 && len(b.values) == 1 && !b.escaped {
			command = b.values[0] // nothing has changed the list
		}
	}
	// The last argument of os.execve and its like is the environment.
	if n := len(items) - 1; n > 0 && strings.HasPrefix(callee, "os.") && len(items[n]) == 1 {
		if b := r.block.scope.lookup(items[n][0]); b != nil && b.dict != nil {
			r.pass(b.dict, callee, call.at)
			call.inner = items[0]
		}
	}
	if own := r.unknownCall(callee, call); argument(call, -1, "env") != nil {
		env = cmp.Or(own, &dict{})
	}
	var argv []value.Text
	switch {
	case len(command) == 1 && command[0].opens("["):
		for _, word := range split(command[0].inner, ",") {
			argv = append(argv, r.text(word, call.at).With(value.Quoted))
		}
	case argument(call, -1, "shell") != nil, callee == "os.system", callee == "os.popen":
		argv = container.Shell(r.text(command, call.at), call.at)
	}
	r.starts = append(r.starts, start{r.snapshot(env, callee, call.at), argv})
}

// pass records that a call gets a dict, which may be nil, as its environment.
func (r *reader) pass(d *dict, label string, at value.Span) {
	if d == nil {
		return
	}
	p := r.snapshot(d, label, at)
	for _, e := range p.entries {
		for _, s := range e.stores {
			r.reach(s, startsProcess(label)) // any other callee may spell the values first
		}
	}
	r.passes = append(r.passes, p)
}

func (r *reader) snapshot(d *dict, label string, at value.Span) pass {
	p := pass{label: label, at: at, dict: d, block: r.block}
	for _, e := range d.entries {
		if e.stores != nil && r.x.Spend(interpolate.ItemSize*len(e.stores), at) {
			p.entries = append(p.entries, e)
		}
	}
	return p
}

// launch returns the environment of a pass, now that all is known of where its dicts go.
func (r *reader) launch(p pass, role fact.Role) fact.Launch {
	l := fact.Launch{Program: p.label, At: p.at, Role: role, Open: p.dict.open}
	for _, e := range p.entries {
		l.Env = append(l.Env, r.variable(e, p))
	}
	for _, e := range r.environ.entries { // a function that sets one may be called first
		if _, has := l.Get(e.name); r.x.Spend(len(l.Env), p.at) && !has && e.stores != nil && e.block.scope.outer != nil {
			e.removed = true
			l.Env = append(l.Env, r.variable(e, p))
		}
	}
	return l
}

func (r *reader) variable(e entry, p pass) fact.Variable {
	at := e.stores[len(e.stores)-1].at
	v := value.Value{MayBeUnset: !e.isSure(p.block), Why: value.Reason{Cause: value.Branch, At: at}}
	for _, s := range e.stores {
		v.Texts = append(v.Texts, s.texts(s.options)...)
		v.MayBeUnset = v.MayBeUnset || s.guarded || s.missed || slices.ContainsFunc(s.options, option.isGuarded)
		r.x.Spend(interpolate.ItemSize*len(s.options), at)
		if s.missed {
			v.Why = value.Reason{Cause: value.UsedElsewhere, At: s.at}
		}
		for _, d := range slices.Compact([]*dict{s.into, p.dict}) {
			if d != r.environ && d.escaped != (value.Span{}) {
				v.MayBeUnset, v.Why = true, value.Reason{Cause: value.ChangedDict, At: d.escaped}
				// A function that gets a copy of os.environ most likely starts a process with it, so that draws no note.
				if !d.inherits {
					v.Texts = append(v.Texts, value.Unknown(v.Why))
				}
			}
		}
	}
	return fact.Variable{Name: e.name, At: at, Value: v}
}

// jobBarriers are those that are worth a note for a variable of os.environ. A program may
// well run ssh or sudo for a chore, and load the library itself.
var jobBarriers = []fact.BarrierKind{fact.NewContainer, fact.OpenMPI, fact.AssumedOpenMPI}

// follow gives the command of a call to the shell's reader, and reports whether it may be more than a tool.
func (r *reader) follow(s start) bool {
	if s.argv == nil {
		return true
	}
	var env interpolate.Env
	for _, v := range r.launch(s.pass, fact.Job).Env {
		text, resolved := v.Value.Resolved()
		if !resolved {
			text = value.Unknown(value.Reason{Cause: value.NotFollowed, At: v.At})
		}
		env.Set(interpolate.Entry{Name: v.Name, At: v.At, Text: text})
	}
	x := r.x
	before, step := x.Facts, container.Begin(x.Recorder)
	container.Launch(x, fact.Launch{Program: s.label, At: s.at, Role: fact.Job}, &env, s.argv)
	job := slices.ContainsFunc(step.Launches(), func(l fact.Launch) bool { return len(l.Via) > 0 && l.Role != fact.Helper })
	unused, losses := step.Unused(fact.Helper), slices.Clone(x.Losses[len(before.Losses):])
	x.Losses, x.Gaps = before.Losses, before.Gaps
	for _, e := range unused {
		x.Lose(e, fact.Barrier{Kind: fact.OwnShell, At: s.at})
	}
	for _, l := range losses {
		if slices.Contains(jobBarriers, l.Barrier.Kind) && l.Perhaps == (value.Reason{}) {
			l.Perhaps = value.Reason{Cause: value.UsedElsewhere, At: l.At}
			x.Losses = append(x.Losses, l)
		}
	}
	assigned := x.Assignments[len(before.Assignments):]
	for i, a := range assigned {
		if a.Path == fact.Straight { // the string may serve more than this call
			assigned[i].Path = fact.Indirect
		}
	}
	if len(assigned) == len(unused) { // the launch of the dict stands for it
		x.Launches = before.Launches
	}
	return job || slices.ContainsFunc(s.argv, func(word value.Text) bool { return !word.Known() })
}
