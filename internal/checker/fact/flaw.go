package fact

import "github.com/rocshmem-go/rocshmem/internal/checker/value"

// Flaw is a line that, by the rules of its own language or tool, does not do what it
// says: spaces around a shell's =, a bare number in Kubernetes, an option that Slurm ignores.
type Flaw struct {
	Kind FlawKind
	At   value.Span
	// Name is the variable, if it is about one.
	Name string
	// Subject is a name, an option or a program that the words need. It never holds a value.
	Subject string
	// Value is the variable's text, if the words or the cure need it.
	Value value.Text
	// Related is another place that has a part in it, or zero.
	Related value.Span
}

// FlawKind picks the words for a Flaw.
type FlawKind struct {
	Name   string
	Effect Effect
}

// Effect is what comes of a Flaw.
type Effect uint8

// The effects.
const (
	Fails    Effect = iota // the line is refused, or sets nothing
	Ignored                // the line is accepted, and its value is not used
	Alters                 // the job may get something else than the line says
	Misnamed               // the line passes on a name that no program reads
)

// The flaws of a script.
var (
	ByteOrderMark       = FlawKind{"byte-order mark", Alters}
	BareCR              = FlawKind{"bare CR", Alters}
	CRLF                = FlawKind{"CRLF", Alters}
	SpacedAssignment    = FlawKind{"spaced assignment", Fails}
	MissingSign         = FlawKind{"missing sign", Fails} // export N 8
	ExportedArray       = FlawKind{"exported array", Fails}
	CshCommand          = FlawKind{"csh command", Fails}
	BlankAfterBackslash = FlawKind{"blank after backslash", Alters}
	DollarName          = FlawKind{"dollar name", Fails} // export $N=v
	BadName             = FlawKind{"bad name", Fails}
	CutAtSpace          = FlawKind{"cut at space", Alters}     // export N=a b
	CommandAsNames      = FlawKind{"command as names", Alters} // export N=v srun ./app
	LastOfBraces        = FlawKind{"last of braces", Alters}   // export N=a{0,1}
	UnrunCommand        = FlawKind{"unrun command", Alters}    // bash -c "export N=v" "srun ./app"
	SplitName           = FlawKind{"split name", Alters}       // export N M=v, where N_M is the setting Subject
	PassedSlip          = FlawKind{"passed slip", Misnamed}    // -x N, where Subject was meant
	ReadOnly            = FlawKind{"read-only", Ignored}
	FailedArithmetic    = FlawKind{"failed arithmetic", Fails}
	TakenForProgram     = FlawKind{"taken for program", Fails} // srun N=v ./app
	BrokenLine          = FlawKind{"broken line", Fails}       // the option Subject starts a command
	OptionAsProgram     = FlawKind{"option as program", Fails} // the same, after an image or a host
	LostQuotes          = FlawKind{"lost quotes", Fails}       // bash -c export N=v
	ModuleReplaces      = FlawKind{"module replaces", Ignored}
	EnvFileName         = FlawKind{"env file name", Fails} // a line of docker's --env-file
	MixedWithList       = FlawKind{"mixed with list", Alters}
	ItemWithoutValue    = FlawKind{"item without value", Fails} // in Apptainer's --env
	LineWithoutValue    = FlawKind{"line without value", Fails} // in .deepspeed_env
	RayNotString        = FlawKind{"Ray not string", Fails}
)

// The flaws in Slurm's directives and --export.
var (
	IndentedDirective = FlawKind{"indented directive", Ignored}
	LateDirective     = FlawKind{"late directive", Ignored}
	LaterComponent    = FlawKind{"later component", Ignored}
	SpacedItem        = FlawKind{"spaced item", Ignored}
	AfterNone         = FlawKind{"after NONE", Ignored}
	ReplacedList      = FlawKind{"replaced list", Ignored}
	BesideAll         = FlawKind{"beside ALL", Ignored}
	InheritedValue    = FlawKind{"inherited value", Ignored}
	KeptQuotes        = FlawKind{"kept quotes", Alters}
	CutAtComma        = FlawKind{"cut at comma", Alters}
)

// The flaws of Makefiles, Dockerfiles, manifests and Python.
var (
	MakeKeeps        = FlawKind{"make keeps", Alters}          // quotes or blanks
	BuilderDependent = FlawKind{"builder dependent", Alters}   // $Subject has both an ENV and a later ARG, at Related
	Retyped          = FlawKind{"retyped", Alters}             // Compose spells an unquoted number as Value
	IdleReset        = FlawKind{"idle reset", Alters}          // a !reset that leaves the value at Related
	Unquoted         = FlawKind{"unquoted", Fails}             // Kubernetes refuses a Subject: a number or a boolean
	LackingKey       = FlawKind{"lacking key", Fails}          // the ConfigMap or Secret Subject lacks the key
	ValueAndSource   = FlawKind{"value and source", Fails}     // an entry has both value and valueFrom
	ExportInEnvFile  = FlawKind{"export in env file", Ignored} // of a workflow
	HelmNumber       = FlawKind{"Helm number", Alters}         // a chart's values have a number that a template prints with an exponent
	HelmValue        = FlawKind{"Helm value", Alters}          // a template takes such a number from the key Subject, at Related
	NotString        = FlawKind{"not string", Fails}           // Python refuses a Subject in an environment
)
