package words

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
)

// flaws may hold {name}, {subject}, {value}, {as float} and {related}.
var flaws = map[fact.FlawKind]Row{
	fact.ByteOrderMark: {Text: "the script has a byte-order mark or is UTF-16, which a shell cannot read; save it as plain UTF-8"},
	fact.BareCR:        {Text: "lines end in a carriage return alone, so a shell takes the script for one line; run mac2unix on it"},
	fact.CRLF: {Text: "lines end in CRLF: a shell keeps each carriage return in the value or command before it, " +
		"and sbatch refuses the file; run dos2unix on it"},
	fact.SpacedAssignment:    {Text: notSet + "a shell allows no space around =, and only letters, digits and _ in a name"},
	fact.MissingSign:         {Text: notSet + "a space stands in the place of its ="},
	fact.ExportedArray:       {Text: notSet + "a shell exports no array; write one word, with commas"},
	fact.CshCommand:          {Text: notSet + "only csh has setenv; use export"},
	fact.BlankAfterBackslash: {Text: "a blank follows this backslash, so the command does not go on in the next line"},
	fact.DollarName:          {Text: notSet + "with the $, the shell puts its value in the place of its name"},
	fact.BadName:             {Text: notSet + "a shell allows only letters, digits and _ in a name"},
	fact.CutAtSpace:          {Text: "{name} ends at the space, so the next word is no part of its value; write the value without spaces"},
	fact.CommandAsNames:      {Text: "export takes the words after {name} for names, so no command among them runs; end it with ; or a new line"},
	fact.LastOfBraces:        {Text: "{name} is assigned once for each word that its braces make, and keeps only the last; write the list with commas"},
	fact.UnrunCommand:        {Text: "-c runs only the word before this one, so no program here gets its settings; join the two with ;"},
	fact.SplitName:           {Text: "{name} ends at the space, so this line does not set {subject}; write _ for the space"},
	fact.PassedSlip:          {Text: "{name} is no known variable; did you mean {subject}?"},
	fact.ReadOnly:            {Text: "{name} is read-only since {related}, so this assignment fails"},
	fact.FailedArithmetic:    {Text: notSet + "bash fails at its arithmetic, which takes only integers, and no division by zero"},
	fact.TakenForProgram:     {Text: notSet + "here it is taken for the name of a program, so put env before it"},
	fact.BrokenLine:          {Text: notSet + "the line before does not continue, so {subject} is taken for a program"},
	fact.OptionAsProgram:     {Text: notSet + "{subject} stands where the program does, and is no option there"},
	fact.LostQuotes:          {Text: notSet + "-c takes only the word {subject} for its command; ssh and its kin remove one level of quotes"},
	fact.ModuleReplaces:      {Text: "{name} has no effect: at {related}, the module {subject} replaces it; export it after that"},
	fact.EnvFileName:         {Text: "{name} is no name to --env-file here, which allows no export and no space before ="},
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

	fact.MakeKeeps: {Text: "{name} keeps its quotes, and the blanks before a comment: make exports the text as it stands"},
	fact.BuilderDependent: {
		Text: "{name} depends on the builder: ${subject} is the ARG of {related} in Docker, as assumed here, " +
			"and the earlier ENV in Podman and Buildah",
	},
	fact.Retyped: {Text: "{name}: without quotes YAML reads this as a number, and the container gets {value}"},
	fact.IdleReset: {
		Text: "{name} keeps its value from {related}: " +
			"!reset does not remove a variable that was given in a list, or merged before",
	},
	fact.Unquoted: {
		Quote: true,
		Text:  "{name}: without quotes {value} is a {subject}, and the API server refuses all but a string",
	},
	fact.HelmNumber: {
		Quote: true,
		Text:  "{name} is {value} without quotes, so " + withExponent,
	},
	fact.HelmValue: {
		Cure: `{subject}: "{value}"`,
		Text: "{name} comes from {related}, where {value} has no quotes, so " + withExponent,
	},
	fact.ExportInEnvFile: {Text: "{name} has no effect: $GITHUB_ENV takes plain NAME=value, so export becomes a part of the name"},
	fact.LackingKey:      {Text: "{name} needs a key that the {subject} lacks, so the container does not start"},
	fact.ValueAndSource:  {Text: "{name} has both value and valueFrom, and the API server refuses that"},
	fact.NotString:       {Text: "{name} is given {subject}, and Python takes only a string there: it raises TypeError"},
}

const (
	notSet      = "{name} is not set: "
	inDirective = "{name} in this #SBATCH line has no effect: "
	inExport    = "{name} in --export has no effect: "
)

const withExponent = "Helm takes it for a float, which a template prints {as float}"

// asFloat says how a template prints a number, unless that number may not be shown.
func asFloat(shown string) string {
	if n, err := strconv.ParseInt(shown, 0, 64); err == nil {
		return "as " + strconv.FormatFloat(float64(n), 'e', -1, 64)
	}
	return "with an exponent"
}
