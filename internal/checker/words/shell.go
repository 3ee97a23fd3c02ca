package words

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var shell = table{causes: shellCauses, barriers: shellBarriers, gaps: shellGaps, flaws: shellFlaws}

var shellCauses = map[value.Cause]string{
	value.ShellVariable: "depends on ${subject}",
	value.IndirectName:  "depends on the variable that ${subject} names",
	value.Reference:     "is set through the reference {subject}",
	value.ReadInto:      "depends on what {subject} gives it",
	value.FileNames:     "depends on a pattern or a long list",
	value.Operator:      "depends on an operation on ${subject}",
	value.TooLarge:      "depends on a value that is too large to follow",
	value.BadArithmetic: "depends on arithmetic at which bash fails",
	value.HostName:      "depends on the host's name",
	value.ToolSetUp:     "depends on {subject}",
	value.OwnExport:     "depends on what rocshmem-env export writes",
	value.Launcher:      "depends on {subject}",
	value.ModuleFile:    "may be changed by the module {subject} at {at}",
	value.OwnModule:     "may be changed by the module {subject} at {at}, unless it is exported after that",
	value.InTree:        "depends on the folder that the job's files are in",
	value.FromStart:     "depends on the working folder",
	value.ListedNames:   "depends on the variables that the script lists at {at}",
	value.NoSuchFile:    "does not exist",
	value.UnknownPath:   "has a path that is not known",
	value.WrittenFile:   "is written by the script",
	value.NotText:       "cannot be read as text",
	value.NotBash:       "is not in bash's syntax",
	value.TooDeep:       "lies too far down a chain of files",
	value.TooCostly:     "was followed at its earlier calls, and takes too many steps to follow again",
}

const (
	toldByExport   = "at {at}, {who} is told by --export to pass on only what is named"
	takesExport    = "at {at}, srun takes --export from {who}, and passes on only what that names"
	addToExport    = "add {name} to the list of --export"
	namedByOpenMPI = "at {at}, {who} of Open MPI gives other hosts only what is named"
	passesNothing  = "at {at}, {who} passes no variables on"
)

var shellBarriers = map[fact.BarrierKind]Row{
	fact.NotExported:  {Text: "it is assigned but not exported", Cure: "export {name}"},
	fact.SetCommand:   {Text: "set puts nothing in the environment; use export"},
	fact.AfterLaunch:  {Text: "no launch after this line gets it"},
	fact.Subshell:     {Text: "it is set only in a subshell, in a pipeline or for another command"},
	fact.OtherProgram: {Text: "it reaches {who}, but not the job at {launch}"},

	fact.ExportOption:    {Text: toldByExport, Cure: "--export=ALL"},
	fact.ExportValues:    {Text: toldByExport, Cure: addToExport},
	fact.InheritedExport: {Text: takesExport, Cure: "--export=ALL"},
	fact.InheritedValues: {Text: takesExport, Cure: addToExport},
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
}

// asWord writes a value for a command that another shell reads. A variable within single
// quotes would be that shell's, so a number of the setting's own is spelled out.
func asWord(v fact.Variable) string {
	t, known := v.Value.Resolved()
	if _, err := strconv.ParseUint(t.String(), 10, 64); known && err == nil && !t[0].Has(value.Borrowed) {
		return t.String()
	}
	return "$" + v.Name
}

var shellGaps = map[fact.GapKind]string{
	fact.SourcedFile:     "the sourced file {subject} is not checked: it {why}",
	fact.CalledScript:    "the script {subject} is not checked: it {why}",
	fact.EnvFile:         "the env file {subject} is not checked: it {why}",
	fact.LauncherFile:    "a file that the launcher reads is not checked: it {why}",
	fact.OtherCheck:      "the settings in {subject} are not checked here: check that file too",
	fact.RuntimeEnv:      "the runtime environment is not checked: it {why}",
	fact.UnknownCode:     "the code that runs here {why}, so what it sets is not checked",
	fact.UnknownName:     "the name of a variable here {why}, so what is set is not checked",
	fact.UnknownArgument: "an argument of env {why}, so what it sets is not checked",
	fact.WordAfterValue:  "{subject} ends at the space, and the next word is exported as a variable; if it belongs to the value, mend that",
	fact.DeepRecursion:   "{subject} calls itself too deeply, so what it sets then is not checked",
	fact.WholeCommand:    "the command is not followed: it {why}",
}

const (
	notSet      = "{name} is not set: "
	inDirective = "{name} in this #SBATCH line has no effect: "
	inExport    = "{name} in --export has no effect: "
)

var shellFlaws = map[fact.FlawKind]Row{
	fact.ByteOrderMark: {Text: "the script has a byte-order mark or is UTF-16, which a shell cannot read; save it as plain UTF-8"},
	fact.BareCR:        {Text: "lines end in a carriage return alone, so a shell takes the script for one line; run mac2unix on it"},
	fact.CRLF: {Text: "lines end in CRLF: a shell keeps each carriage return in the value or command before it, " +
		"and sbatch refuses the file; run dos2unix on it"},
	fact.SpacedAssignment: {Text: notSet + "a shell allows no space around =, and only letters, digits and _ in a name"},
	fact.DollarName:       {Text: notSet + "with the $, the shell puts its value in the place of its name"},
	fact.BadName:          {Text: notSet + "a shell allows only letters, digits and _ in a name"},
	fact.CutAtSpace:       {Text: "{name} ends at the space, so the next word is no part of its value; write the value without spaces"},
	fact.SplitName:        {Text: "{name} ends at the space, so this line does not set {subject}; write _ for the space"},
	fact.PassedSlip:       {Text: "{name} is no known variable; did you mean {subject}?"},
	fact.ReadOnly:         {Text: "{name} is read-only since {related}, so this assignment fails"},
	fact.FailedArithmetic: {Text: notSet + "bash fails at its arithmetic, which takes only integers, and no division by zero"},
	fact.TakenForProgram:  {Text: notSet + "here it is taken for the name of a program, so put env before it"},
	fact.BrokenLine:       {Text: notSet + "the line before does not continue, so {subject} is taken for a program"},
	fact.OptionAsProgram:  {Text: notSet + "{subject} stands where the program does, and is no option there"},
	fact.LostQuotes:       {Text: notSet + "-c takes only the word {subject} for its command; ssh and its kin remove one level of quotes"},
	fact.ModuleReplaces:   {Text: "{name} has no effect: at {related}, the module {subject} replaces it; export it after that"},
	fact.EnvFileName:      {Text: "{name} is no name to --env-file here, which allows no export and no space before ="},
	fact.ItemWithoutValue: {
		Cure: "set APPTAINERENV_{name} in the environment instead",
		Text: "{name} is in an --env that Apptainer refuses: each item needs a =, and an --env with several is split at every comma",
	},
	fact.LineWithoutValue: {
		Text: "deepspeed splits each line of this file at =, so a blank line or a comment without one ends it with a ValueError",
	},
	fact.RayNotString: {
		Cure: "put the value in quotes",
		Text: "{name} is given a number or a boolean, and Ray takes only strings in env_vars: it raises TypeError",
	},
	fact.MixedWithList: {Text: "{name} may never arrive: -x stands beside mca_base_env_list, and Open MPI 4 ends a job that has both"},

	fact.IndentedDirective: {Text: inDirective + "sbatch reads only those that start in the first column"},
	fact.LateDirective:     {Text: inDirective + "sbatch reads none after the first command"},
	fact.LaterComponent:    {Text: inDirective + "the script gets the variables of the job's first component"},
	fact.SpacedItem:        {Text: inExport + "Slurm allows no space before a name"},
	fact.AfterNone:         {Text: inExport + "srun reads nothing after NONE"},
	fact.ReplacedList:      {Text: inExport + "the --export at {related} replaces this one as a whole"},
	fact.BesideAll:         {Text: inExport + "ALL wins over it, and keeps the value exported at {related}"},
	fact.InheritedValue: {Text: "{name} has no effect on srun, which inherits the --export at {related} " +
		"and takes the value from there"},
	fact.KeptQuotes: {Text: "{name} keeps its quotes, and without them --export would split it at the comma; " +
		"export it in the script instead"},
	fact.CutAtComma: {Text: "{name} ends at the comma: --export takes the next word for the name of a variable; " +
		"export it in the script instead"},
}
