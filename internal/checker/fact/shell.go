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
	DeepRecursion   GapKind = "deep recursion"
	WholeCommand    GapKind = "whole command" // of a container
)

// The flaws of a script.
const (
	ByteOrderMark    FlawKind = "byte-order mark"
	BareCR           FlawKind = "bare CR"
	CRLF             FlawKind = "CRLF"
	SpacedAssignment FlawKind = "spaced assignment"
	DollarName       FlawKind = "dollar name" // export $N=v
	BadName          FlawKind = "bad name"
	CutAtSpace       FlawKind = "cut at space" // export N=a b
	SplitName        FlawKind = "split name"   // export N M=v, where N_M is the setting Subject
	PassedSlip       FlawKind = "passed slip"  // -x N, where Subject was meant
	ReadOnly         FlawKind = "read-only"
	FailedArithmetic FlawKind = "failed arithmetic"
	TakenForProgram  FlawKind = "taken for program" // srun N=v ./app
	BrokenLine       FlawKind = "broken line"       // the option Subject starts a command
	OptionAsProgram  FlawKind = "option as program" // the same, after an image or a host
	LostQuotes       FlawKind = "lost quotes"       // bash -c export N=v
	ModuleReplaces   FlawKind = "module replaces"
	EnvFileName      FlawKind = "env file name" // a line of docker's --env-file
	MixedWithList    FlawKind = "mixed with list"
	ItemWithoutValue FlawKind = "item without value" // in Apptainer's --env
	LineWithoutValue FlawKind = "line without value" // in .deepspeed_env
	RayNotString     FlawKind = "Ray not string"
)

// The flaws in Slurm's directives and --export.
const (
	IndentedDirective FlawKind = "indented directive"
	LateDirective     FlawKind = "late directive"
	LaterComponent    FlawKind = "later component"
	SpacedItem        FlawKind = "spaced item"
	AfterNone         FlawKind = "after NONE"
	ReplacedList      FlawKind = "replaced list"
	BeforeAll         FlawKind = "before ALL"
	BesideAll         FlawKind = "beside ALL"
	InheritedValue    FlawKind = "inherited value"
	KeptQuotes        FlawKind = "kept quotes"
	CutAtComma        FlawKind = "cut at comma"
)
