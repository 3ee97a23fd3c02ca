// Package job describes the environments that a job's processes would get,
// whatever they were read from.
package job

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/finding"
)

// Job is all that one source says.
type Job struct {
	// Launches has at least one element. Its last stands for the job.
	Launches []Launch
	// Findings are those that only the reader can make.
	Findings []finding.Finding
}

// Launch is the environment of one command or container.
type Launch struct {
	Label string // "srun ./app", "container engine"
	Pos   finding.Pos
	Vars  []Var // the Relevant ones; each name once
}

// Var is one variable of a launch.
type Var struct {
	Name string
	Value
	// Unresolved says why Text cannot be known, as in "depends on $1". It is
	// empty if Text is known.
	Unresolved string
	// Maybe holds the known ones among an unresolved variable's values.
	Maybe []Value
}

// Value is a variable's text, and where it was written.
type Value struct {
	Text string
	Pos  finding.Pos
}

// Relevant reports whether a name is a setting's, or could be mistaken for one.
func Relevant(name string) bool {
	kind := config.Identify(name).Kind
	return kind != config.NameUnrelated && kind != config.NameForeign
}

// FromEnviron returns the job of a process with these NAME=value pairs.
func FromEnviron(pairs []string) Job {
	launch := Launch{Label: "environment"}
	for _, pair := range pairs {
		if name, text, ok := strings.Cut(pair, "="); ok && Relevant(name) {
			launch.Set(Var{Name: name, Value: Value{Text: text}})
		}
	}
	return Job{Launches: []Launch{launch}}
}

// Set adds v, or replaces the variable of that name.
func (l *Launch) Set(v Var) {
	for i := range l.Vars {
		if l.Vars[i].Name == v.Name {
			l.Vars[i] = v
			return
		}
	}
	l.Vars = append(l.Vars, v)
}
