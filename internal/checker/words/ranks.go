package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var ranks = table{
	causes: map[value.Cause]string{
		value.NextLine:      "may go on in the next line",
		value.WasUnresolved: "was unresolved, or not shown whole, when this file was written",
		value.LostByte:      "is printed as one byte, which this log has lost",
	},
	gaps: map[fact.GapKind]string{
		fact.StrayLine:   "{name} is not read here: the line is not one process's NAME=value",
		fact.MayGoOn:     "{name} of {subject} may go on in this line, which is left out of its value",
		fact.NeverClosed: "{subject} has a function or a quote that does not end, so the rest of its lines are not read",
		fact.TwoValues: "{name} has another value for {subject} on an earlier line, and only this one is read; " +
			"is this more than one run?",
		fact.MissingRanks:    "the environment of {subject} is missing",
		fact.RanksNotRead:    "the ranks' environments are not compared; --form ranks reads them",
		fact.PrintoutNotRead: "the ranks' environments are read, and not this printout; --form log reads it",
		fact.PrintoutCut:     "this printout has no end, or is mixed with another, so settings may be missing from it",
		fact.NotInCatalog: "{name} is a setting of this job's library that rocshmem-env does not have, " +
			"so it is neither checked nor compared",
		fact.NotPrinted:   "{name} is set in this line, but the library's printout does not have it",
		fact.LinesNotRead: "too many lines name a setting, so not all from here on are checked",
	},
}
