package fact

// The barriers of Dockerfiles, manifests, workflows and Python.
const (
	BuildArg      BarrierKind = "build arg"       // an ARG that no ENV takes over
	BuildStep     BarrierKind = "build step"      // the end of a RUN
	BuildStage    BarrierKind = "build stage"     // the stage Who, from which the image does not start
	ProjectFile   BarrierKind = "project file"    // Compose's .env, which only fills in references
	NoContainer   BarrierKind = "no container"    // an env that is level with a pod's containers
	UnusedStore   BarrierKind = "unused store"    // the ConfigMap or Secret Who, from which nothing takes it
	WorkflowStep  BarrierKind = "workflow step"   // the end of a step's shell
	OwnShell      BarrierKind = "own shell"       // the end of the shell that a Python call starts
	UnpassedCopy  BarrierKind = "unpassed copy"   // a copy of os.environ that no call gets
	AfterTheStart BarrierKind = "after the start" // the last process was started before it was set
)

// Their gaps.
const (
	ComputedName GapKind = "computed name"
	UnknownBase  GapKind = "unknown base" // of a Dockerfile's stage
	UnknownLine  GapKind = "unknown line" // of a .env file
	BrokenValue  GapKind = "broken value" // one with a quote or a reference that is not closed
	ShellQuotes  GapKind = "shell quotes" // a value in a .env file that Compose cannot read
	AbsentStore  GapKind = "absent store" // a ConfigMap or Secret of another file
	Included     GapKind = "included"     // a file under Compose's include
	Extended     GapKind = "extended"     // the service that another extends
)

// Their flaws.
var (
	BuilderDependent = FlawKind{"builder dependent", Alters} // $Subject has both an ENV and a later ARG, at Related
	Retyped          = FlawKind{"retyped", Alters}           // Compose spells an unquoted number as Value
	IdleReset        = FlawKind{"idle reset", Alters}        // a !reset that leaves the value at Related
	Unquoted         = FlawKind{"unquoted", Fails}           // Kubernetes refuses a Subject: a number or a boolean
	LackingKey       = FlawKind{"lacking key", Fails}        // the ConfigMap or Secret Subject lacks the key
	ValueAndSource   = FlawKind{"value and source", Fails}   // an entry has both value and valueFrom
	HelmNumber       = FlawKind{"Helm number", Alters}       // a chart's values have a number that a template prints with an exponent
	HelmValue        = FlawKind{"Helm value", Alters}        // a template takes such a number from the key Subject, at Related
	NotString        = FlawKind{"not string", Fails}         // Python refuses a Subject in an environment
)
