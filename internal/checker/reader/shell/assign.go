package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// exportAll is the name under which "set -a" is kept, so that branches undo it.
const exportAll = "-a"

// assign gives name a value, and keeps its attributes.
func (s *shell) assign(name string, v value) {
	if !syntax.ValidName(name) {
		return
	}
	for _, old := range s.get(name).values {
		if old.readonly && len(s.get(name).values) == 1 {
			if s.relevant(name) && !s.ghost {
				s.report(finding.Warning, finding.NoEffect, placed{name, v.pos}, "", "%s is read-only since line %d, so this assignment fails", name, old.pos.Line)
			}
			return
		}
		v.integer = v.integer || old.integer
	}
	if v.integer && len(v.items) == 1 {
		v.items = []text{s.operand(v.text(), true).text(v.pos)}
	}
	v.soft = s.soft
	v.exported = v.exported || s.isExported(name) || s.pick(exportAll).set
	s.put(name, only(v))
	s.noteAssignment(name, v)
}

func (s *shell) isExported(name string) bool {
	values := s.get(name).values
	if slices.ContainsFunc(values, func(v value) bool { return v.exported != values[0].exported }) {
		return s.pick(name).exported
	}
	return values[0].exported
}

// change applies edit to each value that name may have.
func (s *shell) change(name string, edit func(*value)) {
	old := s.get(name)
	changed := &variable{values: slices.Clone(old.values), why: old.why, origin: old.origin}
	for i := range changed.values {
		edit(&changed.values[i])
	}
	s.put(name, changed)
}

// evaluate returns the value that an assignment gives.
func (s *shell) evaluate(a *syntax.Assign) value {
	name, pos := a.Name.Value, s.at(a)
	var old value
	if a.Append || a.Index != nil || a.Array != nil && s.get(name).values[0].associative {
		old = s.pick(name)
		s.spend(len(old.items) / 8)
	}
	v := value{pos: pos, attributes: attributes{set: true, associative: old.associative}}
	if a.Append || a.Index != nil {
		v.items, v.keys = slices.Clone(old.items), slices.Clone(old.keys)
	}
	switch {
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				s.setElement(&v, element.Index, s.string(element.Value, bare), false)
			} else if element.Value != nil && !v.associative {
				v.items = append(v.items, s.fields(element.Value)...)
			}
		}
	case a.Index != nil:
		s.setElement(&v, a.Index, s.string(a.Value, bare), a.Append)
	default:
		t := s.string(a.Value, bare)
		if s.src.crlf != nil && s.relevant(name) && s.src.endsInCR(a) {
			t = slices.Concat(t, literal("\r", pos))
		}
		return s.appended(old, t, pos)
	}
	return v
}

// appended is old+=t.
func (s *shell) appended(old value, t text, pos finding.Pos) value {
	if old.integer && old.set {
		t = slices.Concat(literal("+", pos), t)
	}
	t = slices.Concat(old.text(), t)
	if s.spend(len(t) / 8); t.size() > maxValueSize {
		s.refuse("%v: expands to more than the limit of %d KiB", pos, maxValueSize>>10)
	}
	return scalar(t, pos)
}

func (s *shell) setElement(v *value, index syntax.ArithmExpr, t text, appends bool) {
	i, why := s.subscript(*v, index)
	switch {
	case why == "" && i >= 0 && i < len(v.items) && appends:
		v.items[i] = s.appended(scalar(v.items[i], v.pos), t, v.pos).text()
	case why == "" && i >= 0 && i < len(v.items):
		v.items[i] = t
	case why == "" && v.associative:
		v.items, v.keys = append(v.items, t), append(v.keys, s.key(index).String())
	case why == "" && i == len(v.items):
		v.items = append(v.items, t)
	default:
		v.items, v.keys, v.associative = append(v.items, t, unknown("depends on a sparse or computed index", v.pos)), nil, false
	}
}

// declarer is export, declare, local or readonly, with the options read so far.
type declarer struct {
	*shell
	command string
	options string
	minus   string // the options given with +
}

func (s *shell) declaration(c *syntax.DeclClause) {
	d := declarer{shell: s, command: c.Variant.Value}
	// Bash expands every argument before it assigns any.
	var steps []func()
	for _, a := range c.Args {
		switch {
		case a.Name == nil:
			steps = append(steps, d.later(s.fields(a.Value)))
		case a.Naked:
			steps = append(steps, d.later([]text{literal(a.Name.Value, s.at(a))}))
		case a.Array != nil || a.Index != nil:
			steps = append(steps, func() { d.declare(a.Name.Value, func() value { return s.evaluate(a) }) })
		case a.Value != nil && len(s.braces(a.Value)) > 1:
			for _, word := range s.braces(a.Value) {
				steps = append(steps, d.later([]text{slices.Concat(literal(a.Name.Value+"=", s.at(a)), s.string(word, bare))}))
			}
		default:
			v := s.evaluate(a)
			steps = append(steps, func() { d.declare(a.Name.Value, func() value { return v }) })
		}
	}
	for _, step := range steps {
		step()
	}
	s.status = yes
}

func (d *declarer) later(args []text) func() { return func() { d.words(args) } }

// words takes arguments that were not assignments until they were expanded.
func (d *declarer) words(args []text) {
	for _, arg := range args {
		name, t, assigns := arg.cut("=")
		switch word := name.String(); {
		case name.why() != "":
			d.unread("", arg.pos(), "%s is given a name that %s, so what it sets is not checked", d.command, name.why())
		case strings.HasPrefix(word, "-"):
			d.options += word
		case strings.HasPrefix(word, "+"):
			d.minus += word
		case strings.ContainsAny(d.options, "fFp"):
		case word == "" || !syntax.ValidName(word):
			d.misassigned(word, args)
		case assigns:
			d.declare(word, func() value { return scalar(t, arg.pos()) })
		default:
			d.declare(word, nil)
			if d.relevant(word) && !d.get(word).delivered() {
				d.bareName = placed{word, arg.pos()}
			}
		}
	}
}

// misassigned reports "export NAME = 1" and names that bash refuses.
func (d *declarer) misassigned(word string, args []text) {
	at := placed{word, args[0].pos()}
	if word == "" && d.bareName.pos == at.pos {
		at = d.bareName
	}
	if job.Relevant(at.name) {
		d.report(finding.Error, finding.Invalid, at, "", "%s is not set: a shell allows no space around =, and only letters, digits and _ in a name", shown(at.name))
	}
}

func (d *declarer) declare(name string, evaluate func() value) {
	if d.locals != nil && d.command != "export" && d.command != "readonly" && !strings.Contains(d.options, "g") {
		if _, already := d.locals[name]; !already {
			d.locals[name] = d.get(name)
			d.put(name, only(value{attributes: attributes{exported: d.isExported(name)}}))
		}
	}
	if strings.ContainsAny(d.options, "Ai") {
		d.change(name, func(v *value) {
			v.associative, v.integer = strings.Contains(d.options, "A"), strings.Contains(d.options, "i")
			v.items, v.keys, v.outside = nil, nil, false
		})
	}
	exports := d.command == "export" || strings.Contains(d.options, "x")
	removes := d.command == "export" && strings.Contains(d.options, "n") || strings.Contains(d.minus, "x")
	if evaluate != nil {
		v := evaluate()
		if !removes && strings.ContainsAny(d.options, "nlu") {
			d.mentions(v.text(), "a reference or a variable that changes case", false)
			v.items, v.keys, v.associative = []text{unknown("depends on "+d.command+" "+d.options, v.pos)}, nil, false
		}
		v.exported = exports
		d.assign(name, v)
	}
	if d.command == "readonly" || strings.Contains(d.options, "r") {
		d.change(name, func(v *value) { v.readonly = true })
	}
	if removes || exports && evaluate == nil {
		d.change(name, func(v *value) { v.exported = !removes })
		d.relevant(name)
		if d.ghost {
			d.setAside(name, d.get(name))
		}
	}
}
