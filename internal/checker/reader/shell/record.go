package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// placed is a name at one line.
type placed struct {
	name string
	pos  finding.Pos
}

// launch is a job.Launch, and how sure it is to be a job.
type launch struct {
	job.Launch
	// sure is true for what a launcher starts, and for ./app or python. Any
	// other command may only be a tool that the script uses.
	sure bool
	via  string
}

// relevant reports whether name is, or resembles, a setting, and remembers it if so.
func (r *reader) relevant(name string) bool {
	is, known := r.relevance[name]
	if !known {
		if is = job.Relevant(name); is {
			r.names = append(r.names, name)
		}
		r.relevance[name] = is
	}
	return is
}

func isSetting(name string) bool {
	_, ok := config.Registry().Lookup(name)
	return ok
}

func (r *reader) report(severity finding.Severity, code finding.Code, at placed, fix, format string, args ...any) {
	r.add(finding.Finding{Severity: severity, Code: code, Name: at.name, Pos: at.pos, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (r *reader) unread(name string, pos finding.Pos, format string, args ...any) {
	r.add(job.Unread(name, pos, format, args...))
}

func (r *reader) add(f finding.Finding) {
	if key := f.Pos.String() + f.Message; !r.reported[key] {
		r.reported[key], r.findings = true, append(r.findings, f)
	}
}

// checkName judges a name that has no value here.
func (r *reader) checkName(name string, pos finding.Pos) {
	if n := config.Identify(name); n.Kind == config.NameUnknown && n.Current != "" && name == strings.ToUpper(name) && !strings.HasSuffix(name, "_") {
		r.report(finding.Warning, finding.Unknown, placed{name, pos}, "", "%s is not a rocSHMEM variable; did you mean %s?", name, n.Current)
	}
}

func (s *shell) noteAssignment(name string, v value) {
	inner := name
	for _, prefix := range containerPrefixes {
		inner = strings.TrimPrefix(inner, prefix)
	}
	if !s.relevant(inner) {
		return
	}
	s.read[placed{name, v.pos}] = true
	if why := v.text().why(); strings.HasPrefix(why, failsInBash) && !s.ghost {
		s.report(finding.Error, finding.Invalid, placed{name, v.pos}, "", "%s %s", name, why)
	}
	if v.exported && !s.ghost && inner == name {
		s.assigned = append(s.assigned, stranded{placed{name, v.pos}, v})
	}
	if v.exported && s.ghost || inner != name {
		v.exported = true
		s.setAside(inner, only(v))
	}
}

// export turns a variable into what a process gets, if it gets any.
func export(name string, v *variable) (job.Var, bool) {
	out, found := job.Var{Name: name}, false
	for _, w := range v.values {
		if !w.set || !w.exported {
			continue
		}
		found, out.Pos = true, w.pos
		if why := w.text().why(); why != "" {
			out.Unresolved = cmp.Or(out.Unresolved, why)
		} else {
			out.Maybe = append(out.Maybe, job.Value{Text: w.text().String(), Pos: w.pos})
		}
	}
	differs := func(m job.Value) bool { return m.Text != out.Maybe[0].Text }
	if out.Unresolved == "" && found && len(out.Maybe) == len(v.values) && !slices.ContainsFunc(out.Maybe, differs) {
		out.Value, out.Maybe = out.Maybe[0], nil
	} else if len(v.values) > 1 {
		out.Unresolved = cmp.Or(v.why, out.Unresolved)
	}
	return out, found
}

// setAside has a value checked though it reaches no launch.
func (r *reader) setAside(name string, v *variable) {
	if !r.relevant(name) {
		return
	}
	for _, w := range v.values {
		if out, ok := export(name, only(w)); ok && !r.setApart[asideKey{name, out.Value}] {
			r.setApart[asideKey{name, out.Value}], r.aside = true, append(r.aside, out)
		}
	}
}

func valueOf(w value) job.Value {
	out, _ := export("", only(w))
	return out.Value
}

type asideKey struct {
	name string
	job.Value
}

func (s *shell) launch(cmd command) {
	name := ""
	if len(cmd.args) > 0 {
		name = shown(cmd.args[0].String())
	}
	l := launch{
		Launch: job.Launch{Label: strings.TrimSpace(cmd.via + " " + name), Pos: cmd.pos, Respelled: cmd.respelled},
		sure:   cmd.via != "" || strings.Contains(name, "/") || strings.HasPrefix(name, "python") || name == "...",
		via:    cmd.via,
	}
	s.spend(10 + 4*len(s.names))
	for _, name := range s.names {
		env := cmd.env.get(name)
		if v, ok := export(name, env); ok {
			l.Vars = append(l.Vars, v)
			s.noteDelivery(name, env)
		} else if l.sure && !s.ghost {
			s.notForwarded(name, cmd.env)
		}
	}
	if !s.ghost {
		s.launches = append(s.launches, l)
	}
}

func (s *shell) noteDelivery(name string, v *variable) {
	// A shell's own value counts too: it may be passed on as NAME=$NAME.
	values := v.values
	for sh := s; sh != nil; sh = sh.parent {
		values = slices.Concat(values, sh.get(name).values)
	}
	for _, w := range values {
		s.delivered[placed{name, w.pos}] = true
	}
	s.delivered[placed{name: name}] = true
}

func (s *shell) notForwarded(name string, env *environ) {
	v, b := env.lost(name)
	if v == nil {
		return
	}
	for _, w := range v.values {
		at := placed{name, w.pos}
		switch {
		case !w.set:
		case b == nil:
			s.unexported = append(s.unexported, stranded{at, w})
		case isSetting(name) && !s.ghost:
			fix := b.fix
			if strings.Contains(fix, "%") {
				fix = fmt.Sprintf(fix, name)
			}
			f := finding.Finding{Severity: finding.Warning, Code: finding.NotForwarded, Name: name, Pos: w.pos, Fix: fix}
			f.Message = fmt.Sprintf("%s does not reach the job: at line %d, %s %s", name, b.pos.Line, b.who, b.reason)
			if b.who == "ssh" || b.who == "sudo" {
				s.lostAt = append(s.lostAt, deferred{at, f})
			} else {
				s.add(f)
			}
		}
	}
	s.setAside(name, v)
}

// deferred is a finding that stands only if no other launch gets the value, since
// ssh and sudo mostly do housekeeping.
type deferred struct {
	at      placed
	finding finding.Finding
}

// stranded is a value that stayed in its shell.
type stranded struct {
	at placed
	value
}

// mergeLaunches makes one launch of those that the trials of one command gave.
// Trial i made launches[starts[i]:starts[i+1]].
func (s *shell) mergeLaunches(starts []int, why string) {
	merged := slices.Clone(s.launches[starts[0]:starts[1]])
	for i := 1; i+1 < len(starts); i++ {
		for j, l := range s.launches[starts[i]:starts[i+1]] {
			if j >= len(merged) || merged[j].Pos != l.Pos {
				merged = append(merged, l)
				continue
			}
			merged[j].Vars = mergeVars(merged[j].Vars, l.Vars, why)
			merged[j].Respelled = merged[j].Respelled && l.Respelled
			merged[j].sure = merged[j].sure || l.sure
		}
	}
	s.launches = append(s.launches[:starts[0]], merged...)
}

func mergeVars(a, b []job.Var, why string) []job.Var {
	possible := func(v job.Var) []job.Value {
		if v.Unresolved == "" {
			return []job.Value{v.Value}
		}
		return v.Maybe
	}
	var merged []job.Var
	for i, v := range slices.Concat(a, b) {
		others := b
		if i >= len(a) {
			others = a
		}
		j := slices.IndexFunc(others, func(w job.Var) bool { return w.Name == v.Name })
		if j >= 0 && i >= len(a) {
			continue
		}
		if j < 0 || !sameVar(v, others[j]) {
			values := slices.Clone(possible(v))
			if j >= 0 {
				values = append(values, slices.DeleteFunc(slices.Clone(possible(others[j])), func(m job.Value) bool { return slices.Contains(values, m) })...)
			}
			v.Text, v.Maybe, v.Unresolved = "", values, cmp.Or(v.Unresolved, why)
		}
		merged = append(merged, v)
	}
	return merged
}

func sameVar(a, b job.Var) bool {
	return a.Name == b.Name && a.Text == b.Text && a.Unresolved == b.Unresolved && slices.Equal(a.Maybe, b.Maybe)
}
