package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// formats has the kinds of manifests, workflows, Dockerfiles, .env files and Python.
var formats = table{
	causes: map[value.Cause]string{
		value.Inherited:     "takes its value from outside the file",
		value.Operation:     "depends on an operation on ${subject}",
		value.Unsubstituted: "holds a ${...}, which Kubernetes does not expand; something else must",
		value.Unrendered:    `is a template, not YAML: check what it renders, as in "helm template CHART | rocshmem-env check -"`,
		value.NoGPU:         "may not matter to a part that asks for no GPU",
		value.Stored:        "comes from {subject}",
		value.MissingKey:    "comes from a key that is missing",
		value.Builder:       "depends on ${subject}, which the builder or the base image sets",
		value.BuildArgument: "depends on --build-arg",
		value.ShellOnly:     "depends on a command or arithmetic, which works only when a shell sources the file",
		value.Dialect:       "has {subject}, which programs read differently",
		value.UsedElsewhere: "is not seen to reach the job",
		value.ChangedDict:   "is in a dict that code at {at} may change",
		value.NotAString:    "is not a string",
	},
	barriers: map[fact.BarrierKind]Barrier{
		fact.BuildArg:      {Why: "an ARG lasts only for the build; use ENV"},
		fact.BuildStep:     {Why: "what a RUN exports ends with that step; use ENV"},
		fact.BuildStage:    {Why: "it is set in {who}, which the last stage does not start from"},
		fact.ProjectFile:   {Why: "it reaches no service; name it under environment, or this file under env_file"},
		fact.NoEnvironment: {Why: "it is not under the environment key of any service"},
		fact.NoContainer:   {Why: "this env belongs to no container; indent it under one"},
		fact.UnusedStore:   {Why: "no container in this file takes it from the {who}"},
		fact.Prefixed:      {Why: "the container gets it only as {who}"},
		fact.OptionalKey:   {Why: "the {who} does not have its key"},
		fact.WorkflowStep:  {Why: "each step of a workflow has a shell of its own; set it under env"},
		fact.OwnShell:      {Why: "the export ends with the shell that this call starts; set it in os.environ"},
		fact.UnpassedCopy:  {Why: "it is set in a copy of os.environ that no later call is seen to get as env="},
		fact.AfterTheStart: {Why: "it is set after the last process is started, on {at}"},
	},
	gaps: map[fact.GapKind]string{
		fact.ComputedName: "the name of this variable is computed, so it is not checked",
		fact.UnknownBase:  "the base of this stage {why}, so what it inherits is not known",
		fact.UnknownLine:  "this line is not NAME=value, so it and others like it are not followed",
		fact.ShellQuotes:  "this value is quoted for a shell, and Compose cannot read it; use double quotes",
		fact.AbsentStore:  "the {subject} is not in this file, so the settings in it are not checked",
		fact.Included:     "the included file {subject} is not read: check it too",
		fact.Extended:     "the extended service {subject} is not found, so its settings are not checked",
		fact.StepScript:   "this script is not followed, since it {why}",
	},
	flaws: map[fact.FlawKind]Flaw{
		fact.BuilderDependent: {
			Code: finding.Suspicious, Severity: finding.Warning,
			Message: "{name} depends on the builder: ${subject} is the ARG of {related} in Docker, as assumed here, " +
				"and the earlier ENV in Podman and Buildah",
		},
		fact.Retyped: {
			Code: finding.Suspicious, Severity: finding.Warning,
			Message: "{name}: without quotes YAML reads this as a number, and the container gets {value}",
		},
		fact.IdleReset: {
			Code: finding.Suspicious, Severity: finding.Warning,
			Message: "{name} keeps its value from {related}: " +
				"!reset does not remove a variable that was given in a list, or merged before",
		},
		fact.Unquoted: {
			Code: finding.Invalid, Severity: finding.Error, Quote: true,
			Message: "{name}: without quotes {value} is a {subject}, and the API server refuses all but a string",
		},
		fact.KeptReference: {
			Code: finding.Suspicious, Severity: finding.Warning,
			Message: "{name} keeps $({subject}) as text, since no earlier entry sets it",
		},
		fact.LackingKey: {
			Code: finding.Invalid, Severity: finding.Error,
			Message: "{name} needs a key that the {subject} lacks, so the container does not start",
		},
		fact.ValueAndSource: {
			Code: finding.Invalid, Severity: finding.Error,
			Message: "{name} has both value and valueFrom, and the API server refuses that",
		},
		fact.NotString: {
			Code: finding.Invalid, Severity: finding.Error,
			Message: "{name} is given {subject}, and Python takes only a string there: it raises TypeError",
		},
	},
}
