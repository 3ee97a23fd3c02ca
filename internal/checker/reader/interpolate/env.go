package interpolate

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Entry is a variable of a format with no branches, in which a name has one text.
type Entry struct {
	Name string
	At   value.Span // of the name
	Text value.Text
}

// Variable returns e as a fact.
func (e Entry) Variable() fact.Variable {
	return fact.Variable{Name: e.Name, At: e.At, Value: value.Of(e.Text)}
}

// Lookup returns the text of a variable, and whether it is set.
type Lookup func(name string) (value.Text, bool)

// Env holds variables in the order in which they were first set. The zero Env is empty.
type Env struct {
	entries []Entry
	index   map[string]int
}

// Set adds each entry, or replaces the one of that name.
func (e *Env) Set(entries ...Entry) {
	if e.index == nil {
		e.index = map[string]int{}
	}
	for _, entry := range entries {
		if i, ok := e.index[entry.Name]; ok {
			e.entries[i] = entry
		} else {
			e.index[entry.Name] = len(e.entries)
			e.entries = append(e.entries, entry)
		}
	}
}

// Get returns the entry of a name.
func (e *Env) Get(name string) (Entry, bool) {
	if i, ok := e.index[name]; ok {
		return e.entries[i], true
	}
	return Entry{}, false
}

// Lookup is a [Lookup].
func (e *Env) Lookup(name string) (value.Text, bool) {
	entry, ok := e.Get(name)
	return entry.Text, ok
}

// All returns the entries, which the caller must not change.
func (e *Env) All() []Entry { return e.entries }

// Variables returns the entries as facts.
func (e *Env) Variables() []fact.Variable {
	all := make([]fact.Variable, len(e.entries))
	for i, entry := range e.entries {
		all[i] = entry.Variable()
	}
	return all
}

// Clone returns an independent copy.
func (e *Env) Clone() Env { return Env{entries: slices.Clone(e.entries), index: maps.Clone(e.index)} }
