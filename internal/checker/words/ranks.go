package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var ranks = table{
	causes: map[value.Cause]string{
		value.NextLine:      "may go on in the next line",
		value.WasUnresolved: "was unresolved when this file was written",
		value.MixedLines:    "is printed among the lines of other processes, so its value is not known",
		value.LostByte:      "is printed as one byte, which this log has lost",
	},
	gaps: map[fact.GapKind]string{
		fact.StrayLine:   "{name} is not read here: the line is not one process's NAME=value",
		fact.MayGoOn:     "{name} of {subject} may go on in this line, which is left out of its value",
		fact.NeverClosed: "this line of {subject} is within a function or a quote that does not end, so it is not read",
		fact.TwoValues: "{name} has another value for {subject} on an earlier line, and only this one is read; " +
			"is this more than one run?",
		fact.MissingRanks:    "the environment of {subject} is missing",
		fact.MoreGaps:        "{subject} more notes on lines that were not read are left out",
		fact.RanksNotRead:    "the ranks' environments are not compared; --form ranks reads them",
		fact.PrintoutNotRead: "the ranks' environments are read, and not this printout; --form log reads it",
		fact.PrintoutCut:     "this printout has no end, so settings may be missing from it",
		fact.NotInCatalog: "{name} is a setting of this job's library that rocshmem-env does not have, " +
			"so it is neither checked nor compared",
		fact.NotPrinted:   "{name} is set in this line, but the library's printout does not have it",
		fact.LinesNotRead: "too many lines outside the printouts name a setting, so those from here on are not checked",
	},
}
