package words

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const withExponent = "Helm takes it for a float, which a template prints {as float}"

// asFloat says how a template prints a number, unless that number may not be shown.
func asFloat(shown string) string {
	if n, err := strconv.ParseInt(shown, 0, 64); err == nil {
		return "as " + strconv.FormatFloat(float64(n), 'e', -1, 64)
	}
	return "with an exponent"
}

// formats has the kinds of manifests, workflows, Dockerfiles, .env files and Python.
var formats = table{
	causes: map[value.Cause]string{
		value.Inherited:     "takes its value from outside the file",
		value.Operation:     "depends on an operation on ${subject}",
		value.Unsubstituted: "holds a ${...}, which Kubernetes does not expand; something else must",
		value.NoEntry:       "depends on $({subject}), which no earlier entry of env sets",
		value.Unrendered:    `is a template, not YAML: check what it renders, as in "helm template CHART | rocshmem-env check -"`,
		value.NoGPU:         "may not matter to a part that asks for no GPU",
		value.Stored:        "comes from {subject}",
		value.BuildArgument: "depends on --build-arg",
		value.ShellOnly:     "depends on a command or arithmetic, which works only when a shell sources the file",
		value.Dialect:       "has {subject}, which is not understood",
		value.UsedElsewhere: "is not seen to reach the job",
		value.ChangedDict:   "is in a dict that code at {at} may change",
	},
	barriers: map[fact.BarrierKind]Row{
		fact.BuildArg:      {Text: "an ARG lasts only for the build; use ENV"},
		fact.BuildStep:     {Text: "what a RUN exports ends with that step; use ENV"},
		fact.BuildStage:    {Text: "it is set in {who}, which the last stage does not start from"},
		fact.ProjectFile:   {Text: "it reaches no service; name it under environment, or this file under env_file"},
		fact.NoContainer:   {Text: "this env belongs to no container; indent it under one"},
		fact.UnusedStore:   {Text: "no container in this file takes it from the {who}"},
		fact.WorkflowStep:  {Text: "each step of a workflow has a shell of its own; set it under env"},
		fact.OwnShell:      {Text: "the export ends with the shell that this call starts; set it in os.environ"},
		fact.UnpassedCopy:  {Text: "it is set in a copy of os.environ that no later call is seen to get as env="},
		fact.AfterTheStart: {Text: "it is set after the last process is started, on {at}"},
	},
	gaps: map[fact.GapKind]string{
		fact.ComputedName: "the name of this variable is computed, so it is not checked",
		fact.UnknownBase:  "the base of this stage {why}, so what it inherits is not known",
		fact.UnknownLine:  "this line is not NAME=value, so it and others like it are not followed",
		fact.BrokenValue:  "this value {why}",
		fact.ShellQuotes:  "this value is quoted for a shell, and Compose cannot read it; use double quotes",
		fact.AbsentStore:  "the {subject} is not in this file, so the settings in it are not checked",
		fact.Included:     "the included file {subject} is not read: check it too",
		fact.Extended:     "the extended service {subject} is not found, so its settings are not checked",
	},
	flaws: map[fact.FlawKind]Row{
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
		fact.LackingKey:     {Text: "{name} needs a key that the {subject} lacks, so the container does not start"},
		fact.ValueAndSource: {Text: "{name} has both value and valueFrom, and the API server refuses that"},
		fact.NotString:      {Text: "{name} is given {subject}, and Python takes only a string there: it raises TypeError"},
	},
}
