package fact

import "github.com/rocshmem-go/rocshmem/internal/checker/value"

// Gap is something that was not followed, and so may set any variable.
type Gap struct {
	Kind GapKind
	At   value.Span
	// Name is the one variable that it may set, if that is known.
	Name string
	Why  value.Reason
	// AlwaysNoted means that it is told even if the source sets nothing, as for an empty file.
	AlwaysNoted bool
	// OnlyIfSet means that it is told only if the source sets Name, as for a name in a program's message.
	OnlyIfSet bool
}

// GapKind says what was not followed.
type GapKind string

// The kinds of gap that any reader has.
const (
	WholeFile GapKind = "whole file" // the reader gave up, so no launch is known
	NamedFile GapKind = "named file" // a file that the source reads its variables from
)

// The gaps that the scanner and the pipeline find.
const (
	BareName   GapKind = "bare name"   // the mention Name is in no known shape, so it may set that variable
	EmptyFile  GapKind = "empty file"  // the source has no text, as a failed capture would leave it
	NoPrintout GapKind = "no printout" // a log lacks one, as Subject says
)

// The gaps in a script. The Subject of one for a file is its name.
const (
	SourcedFile     GapKind = "sourced file"
	CalledScript    GapKind = "called script"
	EnvFile         GapKind = "env file"
	LauncherFile    GapKind = "launcher's file" // of options, of programs, or a prolog
	OtherCheck      GapKind = "other check"     // the --file of "rocshmem-env exec"
	RuntimeEnv      GapKind = "runtime env"     // of Ray
	UnknownCode     GapKind = "unknown code"    // for eval or bash -c
	UnknownName     GapKind = "unknown name"    // of a variable that is set or removed
	UnknownArgument GapKind = "unknown argument"
	WordAfterValue  GapKind = "word after value" // export N=a b, where b may be a variable
	DeepRecursion   GapKind = "deep recursion"
	WholeCommand    GapKind = "whole command" // of a container
)

// The gaps in Dockerfiles, manifests, .env files and Python.
const (
	ComputedName GapKind = "computed name"
	UnknownBase  GapKind = "unknown base" // of a Dockerfile's stage
	UnknownLine  GapKind = "unknown line" // of a .env file
	BrokenValue  GapKind = "broken value" // one with a quote or a reference that is not closed
	ShellQuotes  GapKind = "shell quotes" // a value in a .env file that Compose cannot read
	AbsentStore  GapKind = "absent store" // a ConfigMap or Secret of another file
	BuiltImage   GapKind = "built image"  // the Dockerfile of a service mentions Name
	Included     GapKind = "included"     // a file under Compose's include
	Extended     GapKind = "extended"     // the service that another extends
)

// The gaps in captured environments, dumps and logs. Where one is about ranks, its Subject names them.
const (
	StrayLine       GapKind = "stray line"        // Name is on a line that is no variable
	MayGoOn         GapKind = "may go on"         // the line after Name's may be more of its value
	NeverClosed     GapKind = "never closed"      // a function or a quote takes the rest of the output
	TwoValues       GapKind = "two values"        // one rank has them
	MissingRanks    GapKind = "missing ranks"     // they printed no environment
	RanksNotRead    GapKind = "ranks not read"    // a log's printouts were taken instead
	PrintoutNotRead GapKind = "printout not read" // the ranks' environments were taken instead
	PrintoutCut     GapKind = "printout cut"
	NotInCatalog    GapKind = "not in catalog" // a printout has a setting that we do not know
	NotPrinted      GapKind = "not printed"    // a log's other line sets Name, and no printout has it
	LinesNotRead    GapKind = "lines not read" // too many lines of a log name a setting
)
