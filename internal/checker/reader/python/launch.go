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
	label string
	at    value.Span
	dict  *dict
	block *block
	// sizes holds how long the history of each followed key was then.
	sizes map[string]int
}

// start is a call that starts a process.
type start struct {
	at    value.Span
	block *block
	argv  []value.Text
	env   pass
}

var starters = []string{
	"subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen",
	"os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn", "asyncio.create_subprocess_",
}

func startsProcess(path string) bool {
	return slices.ContainsFunc(starters, func(head string) bool { return strings.HasPrefix(path, head) })
}

func (r *reader) start(callee string, a arguments) {
	command, env := a.get(0, "key"), r.environ
	var argv []value.Text
	for _, item := range command.items {
		argv = append(argv, wordOf(item, a.at).With(value.Quoted))
	}
	if shell := a.get(-1, "shell"); argv == nil && (shell != nil || callee == "os.system" || callee == "os.popen") {
		argv = container.Shell(wordOf(*command, a.at), a.at)
	}
	if own := a.get(-1, "env"); own != nil {
		env = cmp.Or(own.dict, &dict{})
	}
	r.starts = append(r.starts, start{at: a.at, block: r.block, argv: argv, env: r.snapshot(env, callee, a.at)})
	// The last argument of os.execve and its like is the environment.
	if last := len(a.positional) - 1; last > 0 && strings.HasPrefix(callee, "os.") && a.positional[last].dict != nil {
		r.pass(a.positional[last].dict, callee, a.at)
		a.positional = a.positional[:last]
	}
	r.unknownCall(callee, a)
}

// wordOf returns the one text that an operand surely is, or else a hole.
func wordOf(o operand, at value.Span) value.Text {
	if len(o.options) != 1 || o.guarded {
		o = unknown(at)
	}
	return o.options[0].text
}

// pass records that a call gets a dict as its environment.
func (r *reader) pass(d *dict, label string, at value.Span) {
	p := r.snapshot(d, label, at)
	for key := range p.sizes {
		found, _ := d.entries[key].reaching(r.block)
		for _, def := range found {
			if startsProcess(label) { // any other callee may spell the values first
				r.needStrings(def)
			}
			for _, s := range def.stores {
				s.reached = true
			}
		}
	}
	r.passes = append(r.passes, p)
}

func (r *reader) snapshot(d *dict, label string, at value.Span) pass {
	p := pass{label: label, at: at, dict: d, block: r.block, sizes: map[string]int{}}
	for _, key := range d.keys {
		if r.x.Spend(stepSize, at) && r.x.Follows(key) {
			p.sizes[key] = len(d.entries[key])
		}
	}
	return p
}

// launch returns the environment of a pass, now that all is known of where its dicts go.
func (r *reader) launch(p pass, role fact.Role, missed map[*store]bool) fact.Launch {
	l := fact.Launch{Program: p.label, At: p.at, Role: role}
	for _, key := range p.dict.keys {
		if !r.x.Spend(stepSize, p.at) || p.sizes[key] == 0 {
			continue
		}
		found, sure := p.dict.entries[key][:p.sizes[key]].reaching(p.block)
		if v := r.variable(key, found, missed); v.Value.IsSet() {
			v.Value.MayBeUnset = v.Value.MayBeUnset || !sure
			if at := p.dict.escaped; at != (value.Span{}) {
				v.Value = changedAt(v.Value, p.dict, at)
			}
			l.Env = append(l.Env, v)
		}
	}
	r.eachSource(p.dict, func(d *dict) {
		if d.open != (value.Span{}) {
			l.Open = value.Reason{Cause: value.UnreadCode, At: d.open}
		}
	})
	return l
}

func (r *reader) variable(name string, found []definition, missed map[*store]bool) fact.Variable {
	v := fact.Variable{Name: name, At: found[0].at}
	v.Value.Why = value.Reason{Cause: value.Branch, At: found[0].at}
	for _, def := range slices.Backward(found) {
		v.Value.MayBeUnset = v.Value.MayBeUnset || def.removed
		if def.options != nil && def.stores == nil { // there were too many
			v.Value.Texts = append(v.Value.Texts, def.options[0].text)
		}
		for _, s := range def.stores {
			v.At = s.at
			v.Value.Texts = append(v.Value.Texts, s.texts()...)
			r.x.Spend(interpolate.ItemSize*len(s.options), s.at)
			switch {
			case missed[s]:
				v.Value.MayBeUnset, v.Value.Why = true, value.Reason{Cause: value.UsedElsewhere, At: s.at}
			case s.into.escaped != value.Span{}:
				v.Value = changedAt(v.Value, s.into, s.into.escaped)
			case s.guarded:
				v.Value.MayBeUnset = true
			}
		}
	}
	return v
}

// changedAt returns what is left of a value whose dict has escaped. A function that gets a copy of
// os.environ most likely starts a process with it, so that draws no note.
func changedAt(v value.Value, d *dict, at value.Span) value.Value {
	why := value.Reason{Cause: value.ChangedDict, At: at}
	if d.inherits {
		v.MayBeUnset, v.Why = true, why
		return v
	}
	return v.Join(value.Of(value.Unknown(why)), why)
}

// eachSource visits a dict, and all that it took entries from.
func (r *reader) eachSource(d *dict, visit func(*dict)) {
	seen := map[*dict]bool{}
	for stack := []*dict{d}; len(stack) > 0 && r.x.Spend(stepSize, d.at); {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !seen[next] {
			seen[next], stack = true, append(stack, next.sources...)
			visit(next)
		}
	}
}
