package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// common has the kinds that several readers meet.
var common = table{
	causes: map[value.Cause]string{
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
	},
	gaps: map[fact.GapKind]string{
		fact.WholeFile: "this file is not followed, since it {why}. Each literal is checked, but not what reaches a launch",
		fact.NamedFile: "{subject} is not read, so what it sets is not checked",
	},
}
