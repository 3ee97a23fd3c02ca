// Package job describes the environments that a job's processes would get,
// whatever they were read from.
package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// Job is all that one source says.
type Job struct {
	// Launches is in file order, and has at least one element.
	Launches []Launch
	// Aside holds values that are worth checking, but reach no launch.
	Aside []Var
	// Findings are those that only the reader can make.
	Findings []finding.Finding
}

// Launch is the environment of one command or container.
type Launch struct {
	Label string // "srun ./app", "container engine"
	Pos   finding.Pos
	Vars  []Var // the Relevant ones; each name once
	// Minor marks a launch that should not stand for the job while another can:
	// a helper command, or an init container.
	Minor bool
	// Respelled means that "rocshmem-env exec" stands before the program.
	Respelled bool
}

// Var is one variable of a launch.
type Var struct {
	Name string
	Value
	// Unresolved says why Text cannot be known, in words that follow the name:
	// "depends on $1". It is empty if Text is known.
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

// Main returns the launch that stands for the job: the last that is not minor.
func (j Job) Main() Launch {
	for _, launch := range slices.Backward(j.Launches) {
		if !launch.Minor {
			return launch
		}
	}
	return j.Launches[len(j.Launches)-1]
}

// Unread returns the note that keeps a file from passing as clean when a part of
// it could not be read. The name may be empty.
func Unread(name string, pos finding.Pos, format string, args ...any) finding.Finding {
	return finding.Finding{Severity: finding.Note, Code: finding.Unresolved, Name: name, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// SameSettings reports whether two launches have the same variables and values.
func (l Launch) SameSettings(other Launch) bool {
	return slices.EqualFunc(l.Vars, other.Vars, func(a, b Var) bool {
		return a.Name == b.Name && a.Text == b.Text && a.Unresolved == b.Unresolved
	})
}
