package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// assign gives name a value, and keeps its attributes.
func (s *shell) assign(name string, v value) {
	if !syntax.ValidName(name) || !v.reference && s.throughReference(name, v.pos) {
		s.handOver(v)
		return
	}
	s.spend(4)
	olds := s.get(name).values
	for _, old := range olds {
		if old.readonly && len(olds) == 1 {
			if s.relevant(name) && s.reach == live {
				s.report(finding.Warning, finding.NoEffect, job.Claim{Name: name, Pos: v.pos}, "%s is read-only since %s, so this assignment fails", name, old.pos.From(v.pos))
			}
			s.setAside(name, v)
			return
		}
		v.integer, v.recased = v.integer || old.integer, v.recased || old.recased
	}
	switch {
	case v.recased:
		s.setAside(name, v)
		v.items, v.keys, v.associative = []text{unknown("depends on a change of case", v.pos)}, nil, false
	case v.integer && len(v.items) == 1:
		v.items = []text{s.operand(v.text(), true).text(v.pos)}
	case len(v.items) > maxPieces || v.text().Size() > maxValueSize || len(v.text()) > maxPieces:
		s.handOver(v)
		v.items, v.keys, v.associative, v.overflown = []text{unknown(tooLarge, v.pos)}, nil, false, true
	}
	v.traits, v.born = s.traits, s.tick()
	v.exported = v.exported || s.isExported(name) || s.pick(exportAll).set
	s.put(name, only(v))
	s.noteAssignment(name, v)
}

// forget makes a variable unknown.
func (s *shell) forget(name, why string, pos finding.Pos) {
	if name == workingDir {
		s.put(name, unset)
	} else {
		s.assign(name, scalar(unknown(why, pos), pos))
	}
}

// throughReference reports whether name is a reference. If so, the variable that it
// stands for is about to change, and becomes unknown.
func (s *shell) throughReference(name string, pos finding.Pos) (is bool) {
	for _, v := range s.get(name).values {
		if !v.reference {
			continue
		}
		is = true
		switch target, _, _ := v.text().Cut("["); {
		case target.Why() != "" || target.Size() == 0:
			s.computedName("the reference "+name, unknown(cmp.Or(target.Why(), "is not known"), pos))
		case target.String() != name:
			defer s.nest(pos)()
			s.claim(target.String(), target.Pos())
			s.forget(target.String(), "is set through the reference "+name, pos)
		}
	}
	return is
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
		s.spend(len(old.items) / 4)
	}
	if old.overflown && (a.Append || a.Index != nil) { // the scanner still sees what is added
		old.pos = pos
		return old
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
	s.spend(len(t) / 2)
	v := scalar(t, pos)
	v.traits = s.traits
	return v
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
	latest  string // the name that the argument before gave a value, if it did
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
		name, t, assigns := arg.Cut("=")
		if !assigns {
			d.restOfValue(arg)
		}
		switch word := name.String(); {
		case name.Why() != "":
			d.computedName(d.command, name)
		case strings.HasPrefix(word, "-"):
			d.options += word
		case strings.HasPrefix(word, "+"):
			d.minus += word
		case strings.Contains(d.options, "f") && (d.command == "export" || strings.Contains(d.options, "x")):
			d.change(word+defines, func(v *value) { v.exported = true })
		case strings.ContainsAny(d.options, "fFp"):
			d.print(nil)
		case word == "" || !syntax.ValidName(word):
			d.misassigned(word, args)
		case assigns:
			d.declare(word, func() value { return scalar(t, arg.Pos()) })
		default:
			d.declare(word, nil)
			if d.relevant(word) {
				d.claim(word, arg.Pos())
			}
			if d.relevant(word) && !d.get(word).delivered() {
				d.bareName = job.Claim{Name: word, Pos: arg.Pos()}
			}
		}
	}
}

// restOfValue reports the b of "export NAME=a b", unless it may be a variable to export.
func (d *declarer) restOfValue(arg text) {
	name, word := d.latest, arg.String()
	if d.latest = ""; !job.IsSetting(name) || arg.Why() != "" || strings.TrimSpace(word) == "" || d.command != "export" {
		return
	}
	v := d.get(name).values[0]
	if syntax.ValidName(word) {
		// Variables from outside the script are in capitals, but for those of proxies.
		outside := word == strings.ToUpper(word) || strings.HasSuffix(word, "_proxy")
		if d.knows(word) || outside && !strings.HasSuffix(v.text().String(), ",") {
			return
		}
	}
	d.report(finding.Warning, finding.Suspicious, job.Claim{Name: name, Pos: v.pos},
		"%s ends at the space, so the next word is no part of its value; write the value without spaces", name)
}

// knows reports whether the script has a variable of this name, now or on another line.
func (s *shell) knows(name string) bool {
	s.spend(len(s.src.code) / 256)
	return s.relevant(name) || slices.ContainsFunc(s.get(name).values, func(v value) bool { return v.set }) ||
		slices.ContainsFunc([]string{name + "=", "$" + name, "${" + name}, func(use string) bool { return strings.Contains(s.src.code, use) })
}

// misassigned reports "export NAME = 1" and names that bash refuses.
func (d *declarer) misassigned(word string, args []text) {
	at := job.Claim{Name: word, Pos: args[0].Pos()}
	if word == "" && d.bareName.Pos == at.Pos {
		at = d.bareName
	}
	if job.Relevant(at.Name) {
		d.claim(at.Name, at.Pos)
		d.report(finding.Error, finding.Invalid, at, "%s is not set: a shell allows no space around =, and only letters, digits and _ in a name", strings.ReplaceAll(at.Name, hole, "..."))
	}
}

func (d *declarer) declare(name string, evaluate func() value) {
	if d.locals != nil && d.command != "export" && d.command != "readonly" && !strings.Contains(d.options, "g") {
		if _, already := d.locals[name]; !already {
			d.locals[name] = d.get(name)
			d.put(name, only(value{attributes: attributes{exported: d.isExported(name)}}))
		}
	}
	reference := d.command != "export" && strings.Contains(d.options, "n")
	if strings.ContainsAny(d.options, "Ailu") || reference {
		d.change(name, func(v *value) {
			if !v.associative && strings.Contains(d.options, "A") {
				v.items, v.associative = nil, true
			}
			v.integer, v.recased = v.integer || strings.Contains(d.options, "i"), v.recased || strings.ContainsAny(d.options, "lu")
			v.outside, v.reference = false, v.reference || reference
		})
	}
	exports := d.command == "export" || strings.Contains(d.options, "x")
	removes := d.command == "export" && strings.Contains(d.options, "n") || strings.Contains(d.minus, "x")
	if evaluate != nil {
		v := evaluate()
		v.exported, v.reference = exports, reference
		d.assign(name, v)
		d.latest = name
	}
	if d.command == "readonly" || strings.Contains(d.options, "r") {
		d.change(name, func(v *value) { v.readonly = true })
	}
	for _, v := range d.get(name).values {
		if target := v.text().String(); v.reference && exports && syntax.ValidName(target) {
			d.change(target, func(v *value) { v.exported = !removes })
		}
	}
	if removes || exports && evaluate == nil {
		d.change(name, func(v *value) { v.exported = !removes })
		d.relevant(name)
		for _, v := range d.get(name).values {
			if d.reach != live && v.text().Size() > 0 {
				d.setAside(name, v)
			}
		}
	}
}
