package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These have the kinds that several readers meet, and those of the scanner and of a job's output.

var causes = map[value.Cause]string{
	value.Outside:       "depends on ${subject}, which this file does not set",
	value.Argument:      "depends on {subject}",
	value.Command:       "depends on the command {subject}",
	value.Branch:        "depends on the condition at {at}",
	value.Loop:          "depends on the loop at {at}",
	value.UnreadFile:    "depends on {subject}, which is not read",
	value.UnreadCode:    "depends on code at {at}, which is not followed",
	value.Template:      "is filled in by a template",
	value.Expression:    "is given a value that is computed or filled in later",
	value.NotFollowed:   "may be set at {at}, which is not followed",
	value.NotUnderstood: "is named here in a way that is not understood",
	value.Syntax:        "has an error of syntax: {subject}",
	value.Limit:         "passes the limit of {subject}",

	value.NextLine:      "may go on in the next line",
	value.WasUnresolved: "was unresolved, or not shown whole, when this file was written",
	value.LostByte:      "is printed as one byte, which this log has lost",
}

var barriers = map[fact.BarrierKind]Row{
	fact.Unfollowed:   {Text: "the value here is not followed into the environment of any launch"},
	fact.MakeVariable: {Text: "make exports a variable only when it is told to"},
	fact.RecipeLine:   {Text: "each line of a recipe has a shell of its own"},
}

var gaps = map[fact.GapKind]string{
	fact.WholeFile:  "this file is not followed, since it {why}. Each literal is checked, but not what reaches a launch",
	fact.NamedFile:  "{subject} is not read, so what it sets is not checked",
	fact.BareName:   "{name} {why}, so its value is not checked",
	fact.EmptyFile:  "the file is empty, as a failed capture would leave it",
	fact.NoPrintout: "this log {subject}",

	fact.StrayLine:       "{name} is not read here: the line is not one process's NAME=value",
	fact.MayGoOn:         "{name} may go on in this line, which is left out of its value",
	fact.NeverClosed:     "the process that starts here has a function or a quote that does not end, so the rest of its lines are not read",
	fact.TwoValues:       "{name} has another value for this process on an earlier line, and only this one is read; is this more than one run?",
	fact.FailedProcess:   "a process has failed, so its environment may be missing",
	fact.MissingRanks:    "the environment of {subject} is missing",
	fact.RanksNotRead:    "the ranks' environments are not compared; --form ranks reads them",
	fact.PrintoutNotRead: "the ranks' environments are read, and not this printout; --form log reads it",
	fact.PrintoutCut:     "this printout has no end, or is mixed with another, so settings may be missing from it",
	fact.NotInCatalog: "{name} is a setting of this job's library that rocshmem-env does not have, " +
		"so it is neither checked nor compared",
	fact.NotPrinted:   "{name} is set in this line, but the library's printout does not have it",
	fact.LinesNotRead: "too many lines name a setting, so not all from here on are checked",
}
