package fact

// The barriers of a shell.
const (
	NotExported  BarrierKind = "not exported"
	SetCommand   BarrierKind = "set command"   // set N=v
	AfterLaunch  BarrierKind = "after launch"  // no launch follows it
	Subshell     BarrierKind = "subshell"      // it ends with a subshell, or with the command that it was set for
	OtherProgram BarrierKind = "other program" // the program Who gets it, and the job does not
)

// The barriers of launchers. Those of one launcher differ in their cure.
const (
	ExportOption    BarrierKind = "export option"    // Slurm's --export, with names only
	ExportValues    BarrierKind = "export values"    // the same with values, which ALL in its place would lose
	InheritedExport BarrierKind = "inherited export" // srun takes the list from the variable Who
	InheritedValues BarrierKind = "inherited values"
	OpenMPI         BarrierKind = "Open MPI"
	OpenMPIList     BarrierKind = "Open MPI's list" // mca_base_env_list
	AssumedOpenMPI  BarrierKind = "assumed Open MPI"
	Hydra           BarrierKind = "Hydra" // Who is the option or the variable that limits it
	NewContainer    BarrierKind = "container"
	CleanContainer  BarrierKind = "clean container" // Apptainer's --cleanenv
	NewPod          BarrierKind = "new pod"
	RunningPod      BarrierKind = "running pod"
	RemoteShell     BarrierKind = "remote shell"
	Sudo            BarrierKind = "sudo"
	EmptyEnv        BarrierKind = "empty env" // env -i
	RayJob          BarrierKind = "Ray job"
	DeepSpeed       BarrierKind = "DeepSpeed"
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

// The flaws of a script.
var (
	ByteOrderMark    = FlawKind{"byte-order mark", Alters}
	BareCR           = FlawKind{"bare CR", Alters}
	CRLF             = FlawKind{"CRLF", Alters}
	SpacedAssignment = FlawKind{"spaced assignment", Fails}
	DollarName       = FlawKind{"dollar name", Fails} // export $N=v
	BadName          = FlawKind{"bad name", Fails}
	CutAtSpace       = FlawKind{"cut at space", Alters}  // export N=a b
	SplitName        = FlawKind{"split name", Alters}    // export N M=v, where N_M is the setting Subject
	PassedSlip       = FlawKind{"passed slip", Misnamed} // -x N, where Subject was meant
	ReadOnly         = FlawKind{"read-only", Ignored}
	FailedArithmetic = FlawKind{"failed arithmetic", Fails}
	TakenForProgram  = FlawKind{"taken for program", Fails} // srun N=v ./app
	BrokenLine       = FlawKind{"broken line", Fails}       // the option Subject starts a command
	OptionAsProgram  = FlawKind{"option as program", Fails} // the same, after an image or a host
	LostQuotes       = FlawKind{"lost quotes", Fails}       // bash -c export N=v
	ModuleReplaces   = FlawKind{"module replaces", Ignored}
	EnvFileName      = FlawKind{"env file name", Fails} // a line of docker's --env-file
	MixedWithList    = FlawKind{"mixed with list", Alters}
	ItemWithoutValue = FlawKind{"item without value", Fails} // in Apptainer's --env
	LineWithoutValue = FlawKind{"line without value", Fails} // in .deepspeed_env
	RayNotString     = FlawKind{"Ray not string", Fails}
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
