package interpolate

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// Env holds variables in the order in which they were first set. The zero Env is empty.
type Env struct {
	vars     []job.Var
	index    map[string]int
	replaced []job.Var
}

// Set adds v, or replaces the variable of that name.
func (e *Env) Set(v job.Var) {
	if v.Unresolved != "" {
		v.Text = ""
	}
	if i, ok := e.index[v.Name]; ok {
		if old := e.vars[i]; job.Relevant(v.Name) {
			old.Checked = true // nothing gets it
			e.replaced = append(e.replaced, old)
		}
		e.vars[i] = v
		return
	}
	if e.index == nil {
		e.index = map[string]int{}
	}
	e.index[v.Name] = len(e.vars)
	e.vars = append(e.vars, v)
}

// Get is a Lookup.
func (e *Env) Get(name string) (job.Var, bool) {
	if i, ok := e.index[name]; ok {
		return e.vars[i], true
	}
	return job.Var{}, false
}

// All returns the variables, which the caller must not change.
func (e *Env) All() []job.Var { return e.vars }

// Relevant returns those that belong in a launch.
func (e *Env) Relevant() []job.Var {
	return slices.DeleteFunc(slices.Clone(e.vars), func(v job.Var) bool { return !job.Relevant(v.Name) })
}

// Replaced returns the relevant variables that another took the place of.
func (e *Env) Replaced() []job.Var { return e.replaced }

// History returns every value that a relevant name has had.
func (e *Env) History() []job.Var { return append(e.Relevant(), e.replaced...) }

// Clone returns an independent copy.
func (e *Env) Clone() Env { return Env{vars: slices.Clone(e.vars), index: maps.Clone(e.index)} }
