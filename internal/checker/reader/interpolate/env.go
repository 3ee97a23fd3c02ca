package interpolate

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// Env holds variables in the order in which they were first set. The zero Env is empty.
type Env struct {
	vars  []job.Var
	index map[string]int
}

// Set adds v, or replaces the variable of that name.
func (e *Env) Set(v job.Var) {
	if v.Unresolved != "" {
		v.Text = ""
	}
	if i, ok := e.index[v.Name]; ok {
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

// Clone returns an independent copy.
func (e *Env) Clone() Env { return Env{slices.Clone(e.vars), maps.Clone(e.index)} }

// Mentions yields the relevant names that text might set, each after its line,
// counted from 0. Those in references, options (-DNAME) and comments set nothing.
func Mentions(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for n, line := range strings.Split(text, "\n") {
			line = withoutComment(line)
			for i := 0; i < len(line); i++ {
				name, before := leadingName(line[i:]), line[:i]
				i += len(name)
				if strings.Contains(name, "_") && !onlyReads(before, name, line[i:]) && job.Relevant(name) && !yield(n, name) {
					return
				}
			}
		}
	}
}

func onlyReads(before, name, after string) bool {
	if strings.HasSuffix(before, "${") {
		return !strings.HasPrefix(after, "=") && !strings.HasPrefix(after, ":=")
	}
	return strings.HasSuffix(before, "$") || strings.HasSuffix(before, "$(") && strings.HasPrefix(after, ")") ||
		strings.HasSuffix(before, "-") && name[0] == 'D'
}

func withoutComment(line string) string {
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') && !strings.HasPrefix(line[i:], "#SBATCH"):
			return line[:i]
		}
	}
	return line
}
