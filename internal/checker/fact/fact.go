// Package fact holds what readers find out about a file. Facts have spans and typed
// reasons, and no severity, code or sentence: rules make those.
package fact

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Facts is all that one source says, with the files that it names.
type Facts struct {
	// Files holds the source first. A stream that is not kept in memory has none.
	Files       []*File
	Assignments []Assignment
	// Launches is in the order of the source.
	Launches []Launch
	Losses   []Loss
	Gaps     []Gap
	Flaws    []Flaw
	Stored   []Stored
	// Table is zero unless the source is a job's output.
	Table Table
	// Log means that the source is a job's log, or may be one. Messages has each known one once, in order.
	Log      bool
	Messages []Message
	// Output is the text of a log with such messages, if it is small. It may name the release, and no span points into it.
	Output *File
}

// File is a text with its mentions.
type File struct {
	textfile.File
	Language language.Language
	// Mentions holds the spans of the names that the scanner found, in order.
	Mentions []value.Span
	// Claims holds what a reader has shown each mention to be, by its index.
	Claims []Claim
}

// Start returns the empty span at the start of f.
func (f *File) Start() value.Span { return value.Span{File: f.Name, Line: 1} }

// Whole returns the text of f, with its span.
func (f *File) Whole() value.Text { return value.Whole(f.Name, f.Text) }

// WholeUnix is Whole with CRLF turned into LF.
func (f *File) WholeUnix() value.Text { return value.Align(f.Unix(), f.Text, f.Start()) }

// Claim is what a mention is. One that no reader claims is judged by its shape alone, and
// keeps the values of its name from being edited.
type Claim uint8

// The claims. Where a mention has several, the last in this list stands.
const (
	Unclaimed Claim = iota
	Comment         // a comment or prose, by the syntax of the language
	PassesOn        // it exports, forwards or removes the variable under its own name
	Assigns         // it is the name of an Assignment
	Reads           // it takes the value for anything else, printing included
)

// Variable is a name with its value.
type Variable struct {
	Name string
	// At is where the name was given the value. Of several places it is the last.
	At    value.Span
	Value value.Value
}

// Assignment is a place that gives a followed name a value. There is one for each such
// place, whether or not the value reaches a launch.
type Assignment struct {
	Variable
	Path Path
}

// Path is how the value of an Assignment gets into an environment.
type Path uint8

// The paths.
const (
	// Unseen means that it is not seen to get into one: it is in a dict, a here-document or a
	// call. Any launch may get it, and no setting of that name is called a default.
	Unseen Path = iota
	// Straight means that the statement puts it there, and nowhere else. Only such a value is safe to edit.
	Straight
	// Indirect means that it was followed there, through text that may serve something else too.
	Indirect
	// Guarded means that a test or a conversion may stop it on its way, so that it is no error.
	Guarded
	// Transient means that it is a step on the way to another value, which no program can get.
	Transient
	// Doubtful means that a guess says it may be no setting at all, as in a script for sed or in
	// MY_N=v. Like Unseen, it is not seen to get anywhere. A fault in its value is only noted.
	Doubtful
)

// Launch is the environment of one program or container.
type Launch struct {
	// Via holds what starts it, outermost first: "container worker", "srun". With Program it
	// makes the label, so neither holds an argument.
	Via     []string
	Program string
	At      value.Span
	Role    Role
	// Ranks are the processes that were seen to have this environment, if the source tells them apart.
	Ranks Ranks
	// Env has the followed names that may be set, each once.
	Env []Variable
	// Open says why it may also get variables that were not seen. It is zero if it cannot.
	Open value.Reason
	// Sealed means that no caller can add to its variables, as for a container or a process that was seen to run.
	Sealed bool

	// Job is shared by the launches that are parts of one job, such as the sides of a ":"
	// in srun, and Part tells them apart. Job is 0 for a launch that is a whole job.
	Job  int
	Part string
	// ManyHosts means that the job is known to run on more than one host.
	ManyHosts bool
	Respelled Respelling
}

// Role is how surely a launch is what its file is for.
type Role uint8

// The roles.
const (
	Helper  Role = iota // a tool of the script's, or an init container
	Program             // a program that no launcher starts, such as ./app
	Job                 // what a launcher starts, a container, or a process that was seen to run
	End                 // no launch, but the environment that the file leaves to whoever reads it
)

// Respelling says whether the values of a launch come from "rocshmem-env exec" or "export".
type Respelling uint8

// The respellings.
const (
	AsWritten Respelling = iota
	Respelled
	Filtered // respelled, but a later launcher may drop the names which that command adds
)
