package words

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// barriers follow "NAME does not reach the job: ". They may hold {name}, {who}, {at}, {launch} and {word}.
var barriers = map[fact.BarrierKind]Row{
	fact.Unfollowed:   {Text: "the value here is not followed into the environment of any launch"},
	fact.MakeVariable: {Text: "make exports a variable only when it is told to"},
	fact.NotebookCell: {Text: "each ! line and %%bash cell has a shell of its own; set it with %env"},
	fact.RecipeLine:   {Text: "each line of a recipe has a shell of its own"},

	fact.NotExported:  {Text: "it is assigned but not exported", Cure: "export {name}"},
	fact.SetCommand:   {Text: "set puts nothing in the environment; use export"},
	fact.AfterLaunch:  {Text: "no launch after this line gets it"},
	fact.Subshell:     {Text: "it is set only in a subshell, in a pipeline or for another command"},
	fact.Uncalled:     {Text: "nothing is seen to call this function"},
	fact.OtherProgram: {Text: "it reaches {who}, but not the job at {launch}"},

	fact.ExportOption:    {Text: toldByExport, Cure: "--export=ALL"},
	fact.ExportValues:    {Text: toldByExport, Cure: addToExport},
	fact.InheritedExport: {Text: takesExport, Cure: "--export=ALL"},
	fact.InheritedValues: {Text: takesExport, Cure: addToExport},
	fact.Qsub:            {Text: "at {at}, qsub passes on only what -v names, unless it has -V", Cure: "-v {name}"},
	fact.OpenMPI:         {Text: namedByOpenMPI, Cure: "-x {name}"},
	fact.OpenMPIList:     {Text: namedByOpenMPI, Cure: "add {name} to mca_base_env_list"},
	fact.AssumedOpenMPI: {
		Text: "at {at}, {who} is assumed to be Open MPI's, which gives other hosts only what is named; " +
			"MPICH's would pass it on, and refuses -x",
		Cure: "-x {name}",
	},
	fact.Hydra: {
		Text: "at {at}, the launcher of Hydra is told by {who} to give other hosts only what is named", Cure: `-genv {name} "${name}"`,
	},
	fact.NewContainer:   {Text: "at {at}, {who} gives a container only what is named", Cure: "-e {name}"},
	fact.CleanContainer: {Text: "at {at}, {who} is told to clean the environment", Cure: `--env {name}="${name}"`},
	fact.NewPod:         {Text: "at {at}, {who} gives a pod only what is named", Cure: `--env {name}="${name}"`},
	fact.RunningPod:     {Text: passesNothing, Cure: `env {name}="${name}"`},
	fact.RemoteShell:    {Text: passesNothing, Cure: "start the remote command with: export {name}={word};"},
	fact.Sudo:           {Text: "at {at}, sudo resets the environment", Cure: "sudo --preserve-env={name}"},
	fact.EmptyEnv:       {Text: "at {at}, {who} clears the environment", Cure: `env -i {name}="${name}"`},
	fact.RayJob: {
		Text: "at {at}, {who} passes on only the env_vars of its runtime environment",
		Cure: "add {name} to the env_vars of --runtime-env-json",
	},
	fact.DeepSpeed: {
		Text: "at {at}, deepspeed gives the hosts of its host file only what is in .deepspeed_env, and a few families such as NCCL_*",
		Cure: "set {name} in .deepspeed_env",
	},

	fact.BuildArg:      {Text: "an ARG lasts only for the build; use ENV"},
	fact.BuildStep:     {Text: "what a RUN exports ends with that step; use ENV"},
	fact.BuildStage:    {Text: "it is set in {who}, which the last stage does not start from"},
	fact.ProjectFile:   {Text: "it reaches no service; name it under environment, or this file under env_file"},
	fact.NoContainer:   {Text: "this env belongs to no container; indent it under one"},
	fact.InitContainer: {Text: "only an init container has it, and the pod's other containers have no setting"},
	fact.UnusedStore:   {Text: "no container in this file takes it from the {who}"},
	fact.WorkflowStep:  {Text: "each step of a workflow has a shell of its own; set it under env"},
	fact.OwnShell:      {Text: "the export ends with the shell that this call starts; set it in os.environ"},
	fact.UnpassedCopy:  {Text: "it is set in a copy of os.environ that no later call is seen to get as env="},
	fact.OtherEnv:      {Text: "the last process, at {at}, is started with an env= that lacks it"},
	fact.AfterTheStart: {Text: "it is set after the last process is started, on {at}"},
}

const (
	toldByExport   = "at {at}, {who} is told by --export to pass on only what is named"
	takesExport    = "at {at}, srun takes --export from {who}, and passes on only what that names"
	addToExport    = "add {name} to the list of --export"
	namedByOpenMPI = "at {at}, {who} of Open MPI gives other hosts only what is named"
	passesNothing  = "at {at}, {who} passes no variables on"
)

// asWord writes a value for a command that another shell reads. A variable within single
// quotes would be that shell's, so a number of the setting's own is spelled out.
func asWord(v fact.Variable) string {
	t, known := v.Value.Resolved()
	if _, err := strconv.ParseUint(t.String(), 10, 64); known && err == nil && !t[0].Has(value.Borrowed) {
		return t.String()
	}
	return "$" + v.Name
}
