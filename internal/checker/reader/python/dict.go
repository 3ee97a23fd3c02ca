package python

import (
	"cmp"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// dict is a dict with strings for keys, or an environment.
type dict struct {
	keys   []string // in order; one that was removed stays, without a value
	values map[string]value
	listed map[string]bool // the keys
	// environment is set for os.environ and for what is copied from it.
	environment bool
	open        bool // it has keys that are not known
	changed     bool // it has a setting that os.environ did not give it
	passed      bool // a launch or another dict has all that it holds
	line        int  // of the last change to a setting
}

func (d *dict) value() value { return value{kind: mapping, dict: d} }

func (d *dict) put(key string, v value) {
	if d.values == nil {
		d.values, d.listed = map[string]value{}, map[string]bool{}
	}
	if !d.listed[key] {
		d.keys, d.listed[key] = append(d.keys, key), true
	}
	d.values[key] = v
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
	key.use()
	if key.kind == unknown && len(key.items) == 0 || key.kind == imported {
		r.lose(d, line)
	}
	v = placed(v, line)
	for _, choice := range key.choices() {
		if choice.kind == str {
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
		v = either(v.text, v)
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
		why, stored := doubt, v
		if target == r.process && r.inFunction > 0 {
			r.setLater[key] = r.branch
		}
		if target == r.process {
			r.needString(key, v)
			why = cmp.Or(why, r.setLater[key])
		}
		if why != "" {
			stored = either(cmp.Or(v.reason(), why), target.values[key], v)
			stored.line = v.line
		}
		r.spend(1 + len(stored.items))
		target.put(key, stored)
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
	old, had := d.values[key.text]
	if key.kind != str || !had {
		r.store(d, key, v, line)
		return
	}
	key.use()
	v = placed(v, line)
	r.write(d, key.text, v)
	if old.kind == unknown {
		r.set(d, key.text, v, old.why())
	}
}

func (r *reader) remove(d *dict, key value) {
	key.use()
	doubt := cmp.Or(r.branch, uncertain(key))
	for _, choice := range key.choices() {
		for _, target := range r.targets(d) {
			old, had := target.values[choice.text]
			if !had {
				continue
			}
			if why := cmp.Or(doubt, r.setLater[choice.text]); why == "" {
				delete(target.values, choice.text)
			} else {
				kept := either(why, old)
				kept.line = old.line
				target.put(choice.text, kept)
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
	if source == nil || source.open {
		r.lose(d, r.at)
	}
	if source == nil || !r.spend(len(source.keys)) {
		return
	}
	fresh := len(d.keys) == 0 && !d.environment && d != r.process
	for _, key := range source.keys {
		switch v, ok := source.values[key]; {
		case ok && fresh:
			d.put(key, v)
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

// lose records that d gets keys which cannot be known.
func (r *reader) lose(d *dict, line int) {
	if !d.environment {
		d.open = true
		return
	}
	r.found = append(r.found, job.Unread("", r.pos(line), "the names that this line puts in the environment are computed, so they are not checked"))
}

// get is container[key], or container.get(key, fallback).
func (r *reader) get(container, key value, fallback *value) value {
	key.use()
	d := container.dict
	if d == nil || key.kind != str {
		return value{text: cmp.Or(container.reason(), key.reason())}
	}
	v, had := d.values[key.text]
	v = r.recall(v)
	switch {
	case had && fallback != nil && v.kind == unknown:
		return either(v.text, v, *fallback)
	case d.open:
		return either(v.reason(), v)
	case had:
		return v
	case fallback != nil:
		return *fallback
	case d.environment:
		return value{text: "depends on $" + key.text, unset: true}
	}
	return value{}
}

// needString reports a setting for which Python would raise TypeError.
func (r *reader) needString(name string, v value) {
	if !job.Relevant(name) {
		return
	}
	for _, choice := range v.choices() {
		if choice.kind == str || choice.kind == imported || choice.kind == none && v.kind == unknown {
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
