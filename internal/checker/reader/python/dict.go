package python

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// dict is a dict with strings for keys, or an environment.
type dict struct {
	keys                 []string // in order; one that was removed stays
	entries              map[string]entry
	nested               []value // the values that may hold dicts
	scope, repeat, guard *block  // where it was made
	// environment is set for os.environ and for what is copied from it.
	environment bool
	open        bool // it has keys that are not known
	changed     bool // it has a setting that os.environ did not give it
	passed      bool // a launch or another dict has all that it holds
	line        int  // of the last change to a setting

	// epoch counts the changes that were not followed, and doubt describes the last.
	epoch   int
	doubt   string
	shared  bool // such a change may come at any time
	partial bool // it may bring values that nothing else checks
}

type entry struct {
	value
	present bool
	epoch   int // of its dict, when it was stored
	// later says why a function may change it, after any other change.
	later string
}

func (r *reader) newDict() *dict {
	return &dict{scope: r.top().scope, repeat: r.top().repeat, guard: r.top().guard}
}

func (d *dict) value() value { return value{kind: mapping, dict: d} }

// at returns what d holds under a key.
func (d *dict) at(key string) (value, bool) {
	e := d.entries[key]
	if !e.present || !d.shared && e.epoch == d.epoch {
		return e.value, e.present
	}
	v := either(cmp.Or(e.reason(), d.doubt), e.value)
	v.line, v.complete = e.line, v.complete && (!d.partial || e.epoch == d.epoch)
	return v, true
}

func (r *reader) put(d *dict, key string, v value, present bool) {
	if d.entries == nil {
		d.entries = map[string]entry{}
	}
	old, listed := d.entries[key]
	if !listed {
		d.keys = append(d.keys, key)
	}
	if r.top().scope != d.scope {
		old.later = r.branch
	}
	if v.dict != nil || v.kind == sequence {
		d.nested = append(d.nested, v)
	}
	d.entries[key] = entry{v, present, d.epoch, old.later}
}

// targets returns the dicts that a change to d changes. os.putenv changes the
// process only, and so copies of os.environ miss it.
func (r *reader) targets(d *dict) []*dict {
	if d == r.environ {
		return []*dict{d, r.process}
	}
	return []*dict{d}
}

// store is d[key] = v.
func (r *reader) store(d *dict, key, v value, line int) {
	if !key.isComplete() {
		r.lose(d, key.known().head, line)
	}
	if d.shared {
		r.escape(v, true)
	}
	v = placed(v, line)
	for _, choice := range key.choices() {
		if choice.kind == str {
			r.stored[choice.origin] = true
			r.write(d, choice.text, v)
			r.set(d, choice.text, v, cmp.Or(r.branch, uncertain(key)))
		}
	}
}

func uncertain(v value) string {
	if v.kind != unknown {
		return ""
	}
	return v.why()
}

// placed returns v as it is stored on a line.
func placed(v value, line int) value {
	if v.kind == unknown {
		v.items = slices.Clone(v.items)
		for i := range v.items {
			v.items[i].line = line
		}
	}
	v.line = line
	return v
}

// set stores v. If it may not happen, doubt says why.
func (r *reader) set(d *dict, key string, v value, doubt string) {
	relevant := job.Relevant(key)
	for _, target := range r.targets(d) {
		why, stored := cmp.Or(doubt, target.entries[key].later), v
		if target == r.process {
			r.needString(key, v)
		}
		if why != "" {
			stored = either(cmp.Or(v.reason(), why), v)
			if old, had := target.at(key); had {
				old.complete = old.complete || !target.partial // the line that stored it has the note
				stored = either(stored.text, old, v)
			}
			stored.line = v.line
		}
		r.spend(1 + len(stored.items))
		r.put(target, key, stored, true)
		if relevant {
			r.markChanged(target, v.line)
		}
	}
}

// reason returns the reason that an unknown has, if any.
func (v value) reason() string {
	if v.kind != unknown {
		return ""
	}
	return v.text
}

func (r *reader) markChanged(d *dict, line int) {
	if !d.changed {
		r.changed = append(r.changed, d)
	}
	d.changed, d.passed, d.line = true, false, max(d.line, line)
}

func (r *reader) setDefault(d *dict, key, v value, line int) {
	old, had := d.at(key.text)
	if key.kind != str || !had && !d.open {
		r.store(d, key, v, line)
		return
	}
	r.stored[key.origin] = true
	v = placed(v, line)
	r.write(d, key.text, v)
	if old.kind == unknown {
		r.set(d, key.text, v, cmp.Or(old.text, d.doubt, old.why()))
	}
}

func (r *reader) remove(d *dict, key value) {
	r.use(key)
	if !key.isComplete() && job.MayStartSetting(key.known().head) {
		r.unsettle(d, fmt.Sprintf("may be removed on line %d", r.at), false, false)
	}
	doubt := cmp.Or(r.branch, uncertain(key))
	for _, choice := range key.choices() {
		for _, target := range r.targets(d) {
			old, had := target.at(choice.text)
			why := cmp.Or(doubt, target.entries[choice.text].later)
			kept := either(why, old)
			kept.line = old.line
			if r.put(target, choice.text, kept, had && why != ""); !had {
				continue
			}
			if job.Relevant(choice.text) {
				r.markChanged(target, r.at)
			}
		}
	}
}

// update is d.update(from).
func (r *reader) update(d *dict, from value) {
	source := from.dict
	fresh := len(d.keys) == 0 && !d.environment && d != r.process && r.top().guard == d.guard
	if source == nil || source.open {
		r.lose(d, "", r.at)
	}
	if source == nil || !r.spend(len(source.keys)) {
		return
	}
	for _, key := range source.keys {
		switch v, ok := source.at(key); {
		case ok && fresh:
			r.put(d, key, v, true)
		case ok:
			r.set(d, key, v, r.branch)
		}
	}
	if fresh && source.changed && source != r.environ {
		r.markChanged(d, source.line)
	}
	d.environment = d.environment || source.environment
	source.passed = true
}

// lose records that d gets keys of which only the start is known.
func (r *reader) lose(d *dict, head string, line int) {
	if job.MayStartSetting(head) || !d.environment {
		r.unsettle(d, fmt.Sprintf("may be replaced on line %d, where names are computed", line), false, false)
	}
	if strings.HasPrefix(head, "ROCSHMEM") {
		r.found = append(r.found, job.Unread("", r.pos(line), "the name of this setting is computed, so it is not checked"))
	}
}

// get is container[key], or container.get(key, fallback).
func (r *reader) get(container, key value, fallback *value) value {
	r.use(key)
	d := container.dict
	if d == nil || key.kind != str {
		r.escapeItems(container)
		return value{text: cmp.Or(container.reason(), key.reason())}
	}
	v, had := d.at(key.text)
	switch {
	case had && fallback != nil && v.kind == unknown:
		v = either(v.text, v, *fallback)
	case had:
	case fallback != nil && d.open:
		v = either(d.doubt, *fallback)
	case fallback != nil:
		v = *fallback
	case d.environment:
		return value{text: "depends on $" + key.text, unset: !d.open, complete: true, items: []value{{kind: inherited, text: key.text}}}
	default:
		return value{}
	}
	// A later line may have changed it by the time that this one runs.
	if !d.environment && v.dict == nil && (d.repeat != r.top().repeat || d.open && !v.isScalar()) {
		return either(cmp.Or(v.reason(), r.branch), v, value{})
	}
	return v
}

// needString reports a setting for which Python would raise TypeError.
func (r *reader) needString(name string, v value) {
	if !job.Relevant(name) {
		return
	}
	for _, choice := range v.choices() {
		if choice.kind == str || choice.kind == imported || choice.kind == inherited || choice.kind == none && v.kind == unknown {
			continue
		}
		f := finding.Finding{
			Severity: finding.Error, Code: finding.Invalid, Name: name, Pos: r.pos(choice.line),
			Message: name + " is given a value that is not a string, so Python raises TypeError",
		}
		if choice.kind == integer {
			f.Fix = `os.environ["` + name + `"] = "` + choice.text + `"`
		}
		r.found = append(r.found, f)
	}
}
