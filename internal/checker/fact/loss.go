package fact

import "github.com/rocshmem-go/rocshmem/internal/checker/value"

// Loss says that a value met a barrier on its way to a launch. The rule for
// not-forwarded weighs it against the launches that did get the value.
type Loss struct {
	Variable
	Barrier Barrier
	// Launch is the At of the launch that lacks it, or zero if there is none.
	Launch value.Span
	// Perhaps says why it may get through all the same. It is zero for a sure loss.
	Perhaps value.Reason
}

// Barrier is something that does not pass a variable on.
type Barrier struct {
	Kind BarrierKind
	// Who is the launcher, such as "docker run", if there is one.
	Who string
	At  value.Span
}

// BarrierKind picks the words for a Barrier, and its cure.
type BarrierKind string

// The barriers that the pipeline finds.
const (
	Unfollowed   BarrierKind = "unfollowed"    // no reader has seen where the value goes
	MakeVariable BarrierKind = "make variable" // make exports a variable only when it is told to
	NotebookCell BarrierKind = "notebook cell" // each ! line and %%bash cell has a shell of its own
	RecipeLine   BarrierKind = "recipe line"   // each line of a recipe has a shell of its own
)

// The barriers of a shell.
const (
	NotExported  BarrierKind = "not exported"
	SetCommand   BarrierKind = "set command"   // set N=v
	AfterLaunch  BarrierKind = "after launch"  // no launch follows it
	Subshell     BarrierKind = "subshell"      // it ends with a subshell, or with the command that it was set for
	Uncalled     BarrierKind = "uncalled"      // it is in a function
	OtherProgram BarrierKind = "other program" // the program Who gets it, and the job does not
)

// The barriers of launchers. Those of one launcher differ in their cure.
const (
	ExportOption    BarrierKind = "export option"    // Slurm's --export, with names only
	ExportValues    BarrierKind = "export values"    // the same with values, which ALL in its place would lose
	InheritedExport BarrierKind = "inherited export" // srun takes the list from the variable Who
	InheritedValues BarrierKind = "inherited values"
	Qsub            BarrierKind = "qsub"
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

// The barriers of Dockerfiles, manifests, workflows and Python.
const (
	BuildArg      BarrierKind = "build arg"       // an ARG that no ENV takes over
	BuildStep     BarrierKind = "build step"      // the end of a RUN
	BuildStage    BarrierKind = "build stage"     // the stage Who, from which the image does not start
	ProjectFile   BarrierKind = "project file"    // Compose's .env, which only fills in references
	NoContainer   BarrierKind = "no container"    // an env that is level with a pod's containers
	InitContainer BarrierKind = "init container"  // the pod has settings only there
	UnusedStore   BarrierKind = "unused store"    // the ConfigMap or Secret Who, from which nothing takes it
	WorkflowStep  BarrierKind = "workflow step"   // the end of a step's shell
	OwnShell      BarrierKind = "own shell"       // the end of the shell that a Python call starts
	UnpassedCopy  BarrierKind = "unpassed copy"   // a copy of os.environ that no call gets
	OtherEnv      BarrierKind = "other env"       // the last process gets a dict that lacks it
	AfterTheStart BarrierKind = "after the start" // the last process was started before it was set
)
