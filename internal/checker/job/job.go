// Package job describes the environments that a job's processes would get,
// whatever they were read from.
package job

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Job is all that one source says.
type Job struct {
	// Launches is in file order. A reader may leave it empty, but package reader
	// then adds one for the file.
	Launches []Launch
	// Aside holds values that are worth checking, but reach no launch.
	Aside []Var
	// Findings are those that only the reader can make.
	Findings []finding.Finding

	// Claims are the mentions that a reader knows to need no verdict of their own:
	// uses, and mere text. A value in Launches or Aside claims its mention by itself.
	Claims []Claim
	// Handed holds the values in text that goes to a file or to a program that is
	// not followed. Package reader moves them to Aside.
	Handed []Var

	// Files holds the text of the source and of the files that it names.
	Files []File
	// Hints are those at a release in a source whose text is not kept.
	Hints []release.Hint
	// Lost says why the launches could not be worked out. Only the mentions are known then.
	Lost error
}

// File is a text with its mentions.
type File struct {
	textfile.File
	Mentions []mention.Mention
}

// Claim is the mentions of a name on one line, or with no name those of all names.
type Claim struct {
	Name string
	Pos  finding.Pos
}

// Launch is the environment of one command or container.
type Launch struct {
	Label string // "srun ./app", "container engine"
	Pos   finding.Pos
	Vars  []Var // the Relevant ones; each name once
	// Minor marks a launch that should not stand for the job while another can:
	// a helper command, or an init container.
	Minor bool
	// AtEnd marks the environment that a script leaves, where it launches nothing.
	AtEnd bool
	// Respelled means that its values come from rocshmem-env exec or export.
	Respelled bool
	// Filtered means that a later launcher may drop the names which that command adds.
	Filtered bool
	// Open means that it may get settings from a file or command that was not read.
	Open bool
	// Group is shared by the launches whose processes are ranks of one job, such as
	// the sides of a ":" in srun. It is any text that no other job of the source
	// has, and is empty for a launch that is a whole job.
	Group string
	// ManyHosts means that the job is known to run on more than one host.
	ManyHosts bool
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
	// Tail is the known end of an unresolved value, such as the G of ${N}G.
	Tail string
	// Checked means that an unresolved variable needs no note: Maybe holds all its
	// values, or another finding stands for the rest.
	Checked bool
	// Unfollowed means that no reader has seen where it goes, so any launch may get it.
	Unfollowed bool
	// Doubtful means that this may be no setting at all, so a fault is only noted.
	Doubtful bool
	// MayBeDefault means that the library printed this value, and may not have been given it.
	MayBeDefault bool
}

// Value is a variable's text, and where it was written.
type Value struct {
	Text string
	Pos  finding.Pos
	// Borrowed means that no file writes this text after the setting's name, so it may be
	// another variable's.
	Borrowed bool
	// Whole is all the text, if Text was cut for output. It is compared, and never shown.
	Whole string
}

// Relevant reports whether a name is a setting's, or could be mistaken for one.
func Relevant(name string) bool { return mention.Relevant(name) }

// IsSetting reports whether a name is one that package config, or any release of the C++ library, reads.
func IsSetting(name string) bool {
	_, ok := config.Registry().Lookup(name)
	return ok || release.Rows(name) != nil
}

// MayStartSetting reports whether a name with this start could be a setting's.
func MayStartSetting(head string) bool {
	const prefix = "ROCSHMEM_"
	n := min(len(head), len(prefix))
	return head[:n] == prefix[:n]
}

// FromMention returns the variable that a mention gives, as it stands.
func FromMention(m mention.Mention, pos finding.Pos) Var {
	v := Var{Name: m.Name, Value: Value{Pos: pos}, Unfollowed: true, Doubtful: m.Doubtful}
	switch m.Role {
	case mention.Literal:
		v.Text = m.Value
	case mention.Computed:
		v.Unresolved, v.Tail = "is given a value that is computed or filled in later", m.Value
	default:
		v.Unresolved = "is named here in a way that is not understood"
	}
	return v
}

// Known returns the values that v is known to have, or to have possibly.
func (v Var) Known() []Value {
	if v.Unresolved == "" {
		return []Value{v.Value}
	}
	return v.Maybe
}

// Get returns the variable of a name, and whether l has one.
func (l Launch) Get(name string) (Var, bool) {
	if i := slices.IndexFunc(l.Vars, func(v Var) bool { return v.Name == name }); i >= 0 {
		return l.Vars[i], true
	}
	return Var{}, false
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

// Only returns the job of one of j's launches, with the findings that bear on it.
func (j Job) Only(launch Launch) Job {
	j.Launches = []Launch{launch}
	j.Aside = slices.DeleteFunc(slices.Clone(j.Aside), func(v Var) bool { return !v.Unfollowed })
	j.Findings = slices.DeleteFunc(slices.Clone(j.Findings), func(f finding.Finding) bool {
		return f.Code == finding.NotForwarded && len(f.Related) > 0 && !slices.Contains(f.Related, launch.Pos)
	})
	return j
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
