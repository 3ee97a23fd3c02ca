package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
)

// record is all that has been seen of settings.
type record struct {
	launches []launch
	findings []finding.Finding
	aside    []job.Var
	handed   []job.Var
	claims   []job.Claim
	printed  []job.Claim
	names    []string     // the relevant ones so far
	assigned []assignment // every value of one of them, wherever it went
	// unexported holds the values that stayed in their shell.
	unexported []assignment
	lostAt     []loss
	gotBy      map[programSetting]bool
	inMain     map[string]bool // the names that a [launcher.Route.Main] container gets
	// askedPast holds the names that a launcher was to pass on, each with the place of a
	// barrier that had already dropped it.
	askedPast map[job.Claim]bool

	relevance                   map[string]bool
	used, removed               map[string]bool // the names that the script has read, and has unset
	consumed                    map[job.Claim]bool
	claimed, wasPrinted, passed map[job.Claim]bool
	// delivered holds the places of the values that a launch got, and with no place their names.
	delivered                      map[job.Claim]bool
	judged, wasHanded, wasAssigned map[asideKey]bool
	reported                       map[string]int // into findings
}

func newRecord() record {
	return record{
		gotBy: map[programSetting]bool{}, inMain: map[string]bool{}, askedPast: map[job.Claim]bool{},
		relevance: map[string]bool{}, used: map[string]bool{}, removed: map[string]bool{}, reported: map[string]int{},
		consumed: map[job.Claim]bool{}, claimed: map[job.Claim]bool{}, delivered: map[job.Claim]bool{},
		wasPrinted: map[job.Claim]bool{}, passed: map[job.Claim]bool{},
		judged: map[asideKey]bool{}, wasHanded: map[asideKey]bool{}, wasAssigned: map[asideKey]bool{},
	}
}

// loss is a finding that stands only if no launch gets the value, or if the program
// that lost it gets it elsewhere.
type loss struct {
	finding.Finding
	program string
	look    look // one like a job keeps it as a note
	// prepares means that it stands unless the main container gets the value.
	prepares bool
}

type programSetting struct{ program, name string }

type assignment struct {
	name string
	value
	reach  reach
	launch finding.Pos // that did not get it
}

func (a assignment) at() job.Claim { return job.Claim{Name: a.name, Pos: a.pos} }

type asideKey struct {
	name string
	job.Value
}

// relevant reports whether name is, or resembles, a setting, and remembers it if so.
func (r *record) relevant(name string) bool {
	is, known := r.relevance[name]
	if !known {
		if is = job.Relevant(name); is {
			r.names = append(r.names, name)
		}
		r.relevance[name] = is
	}
	return is
}

// claim says that the mention of a name needs no verdict of its own.
func (r *record) claim(name string, pos finding.Pos) {
	if at := (job.Claim{Name: name, Pos: pos}); !r.claimed[at] {
		r.claimed[at], r.claims = true, append(r.claims, at)
	}
}

// remove says that a name is dropped on purpose.
func (s *shell) remove(name string, pos finding.Pos) {
	s.claim(name, pos)
	s.noteDelivery(name, unset)
	s.removed[name] = true
}

func newFinding(severity finding.Severity, code finding.Code, at job.Claim, fix, format string, args ...any) finding.Finding {
	return finding.Finding{Severity: severity, Code: code, Name: at.Name, Pos: at.Pos, Message: fmt.Sprintf(format, args...), Fix: fix}
}

func (r *record) report(severity finding.Severity, code finding.Code, at job.Claim, format string, args ...any) {
	r.add(newFinding(severity, code, at, "", format, args...))
}

func (r *record) add(f finding.Finding) {
	key := f.Pos.String() + f.Message
	if f.Name == "" { // one such note serves for a file
		key = f.File + f.Message
	}
	i, known := r.reported[key]
	if !known {
		r.reported[key], r.findings = len(r.findings), append(r.findings, f)
		return
	}
	for _, pos := range f.Related {
		if old := &r.findings[i]; len(old.Related) < maxUnrolled && !slices.Contains(old.Related, pos) {
			old.Related = append(old.Related, pos)
		}
	}
}

// note tells of something that this run meets and that is not read.
func (s *shell) note(pos finding.Pos, format string, args ...any) {
	if s.reach == live {
		s.add(job.Unread("", pos, format, args...))
	}
}

// unread is note for code, which may change any variable. Doubt says so in words
// that follow a variable's name.
func (s *shell) unread(pos finding.Pos, doubt, format string, args ...any) {
	s.note(pos, format, args...)
	s.doubtAll(doubt)
}

func (r *reader) mainPos() finding.Pos { return finding.Pos{File: r.main} }

// checkName judges a name that has no value here.
func (r *record) checkName(name string, pos finding.Pos) {
	r.claim(name, pos)
	if n := config.Identify(name); n.Kind == config.NameUnknown && n.Current != "" && name == strings.ToUpper(name) && !strings.HasSuffix(name, "_") {
		r.report(finding.Warning, finding.Unknown, job.Claim{Name: name, Pos: pos}, "%s is not a rocSHMEM variable; did you mean %s?", name, n.Current)
	}
}

func (s *shell) noteAssignment(name string, v value) {
	inner := launcher.InContainer(name)
	if !s.relevant(inner) {
		if i := strings.Index(name, "_ROCSHMEM_"); i >= 0 && !v.exported { // the script's own variable
			s.claim(name[i+1:], v.pos)
		}
		if v.exported && name != launcher.EnvListVariable { // a program may make a setting of it
			s.handOver(v)
		}
		return
	}
	s.spend(10)
	if t := v.text(); len(t) > 0 && t[0].Kind == failure && s.reach == live {
		s.report(finding.Error, finding.Invalid, job.Claim{Name: name, Pos: v.pos}, "%s %s", name, t.Why())
	}
	if s.reach != live && v.text().Size() == 0 { // what makes this code run would fill it in
		v = v.forgotten("is empty unless a variable is set from outside", v.pos)
	}
	if inner != name {
		s.setAside(inner, v)
	} else if key := (asideKey{name, plainVar(name, v).Value}); !s.wasAssigned[key] {
		s.wasAssigned[key], s.assigned = true, append(s.assigned, assignment{name: name, value: v, reach: s.reach})
	}
}

// plainVar turns one value into a variable of a job.
func plainVar(name string, v value) job.Var {
	t := v.text()
	out := job.Var{Name: name, Value: job.Value{Pos: v.pos}, Unresolved: t.Why()}
	if all := t.String(); out.Unresolved == "" {
		out.Text = all
	} else {
		out.Tail = all[strings.LastIndex(all, hole)+1:]
	}
	return out
}

// export turns a variable into what a process gets, if it gets any.
func (r *reader) export(name string, v *variable) (job.Var, bool) {
	out, found := job.Var{Name: name}, false
	var doubted *string
	for _, w := range v.values {
		if !w.set || !w.exported {
			continue
		}
		one := plainVar(name, w)
		found, doubted, r.judged[asideKey{name, one.Value}] = true, cmp.Or(doubted, r.doubtOf(w)), true
		if out.Pos = w.pos; one.Unresolved == "" {
			out.Maybe = append(out.Maybe, one.Value)
		}
		out.Unresolved, out.Tail = cmp.Or(out.Unresolved, one.Unresolved), cmp.Or(out.Tail, one.Tail)
	}
	differs := func(m job.Value) bool { return m.Text != out.Maybe[0].Text }
	switch {
	case !found:
	case out.Unresolved != "" && len(v.values) == 1:
	case out.Unresolved != "" || len(out.Maybe) < len(v.values) || slices.ContainsFunc(out.Maybe, differs):
		out.Unresolved = cmp.Or(v.why, out.Unresolved)
	case doubted != nil: // the note about that code stands for this
		out.Unresolved, out.Checked = *doubted, true
	default:
		for _, other := range out.Maybe[1:] {
			delete(r.judged, asideKey{name, other})
		}
		out.Value, out.Maybe = out.Maybe[0], nil
	}
	return out, found
}

// setAside has values checked though they reach no launch.
func (r *record) setAside(name string, values ...value) {
	for _, v := range values {
		if out := plainVar(name, v); v.set && r.relevant(name) && !r.judged[asideKey{name, out.Value}] {
			r.judged[asideKey{name, out.Value}], r.aside = true, append(r.aside, out)
		}
	}
}
