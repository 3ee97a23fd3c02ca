package words

import "github.com/rocshmem-go/rocshmem/internal/checker/fact"

// text has the kinds that the scanner and the pipeline find.
var text = table{
	barriers: map[fact.BarrierKind]Row{
		fact.Unfollowed:   {Text: "the value here is not followed into the environment of any launch"},
		fact.MakeVariable: {Text: "make exports a variable only when it is told to"},
		fact.RecipeLine:   {Text: "each line of a recipe has a shell of its own"},
	},
	gaps: map[fact.GapKind]string{
		fact.BareName:   "{name} {why}, so its value is not checked",
		fact.EmptyFile:  "the file is empty, as a failed capture would leave it",
		fact.NoPrintout: "this log {subject}",
	},
}
