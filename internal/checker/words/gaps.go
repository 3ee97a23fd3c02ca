package words

import "github.com/rocshmem-go/rocshmem/internal/checker/fact"

// gaps may hold {name}, {subject} and {why}.
var gaps = map[fact.GapKind]string{
	fact.WholeFile: "this file is not followed, since it {why}. Each literal is checked, but not what reaches a launch",
	fact.NamedFile: "{subject} is not read, so what it sets is not checked",

	fact.BareName:   "{name} {why}, so its value is not checked",
	fact.EmptyFile:  "the file is empty, as a failed capture would leave it",
	fact.NoPrintout: "this log {subject}",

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

	fact.ComputedName: "the name of this variable is computed, so it is not checked",
	fact.UnknownBase:  "the base of this stage {why}, so what it inherits is not known",
	fact.UnknownLine:  "this line is not NAME=value, so it and others like it are not followed",
	fact.BrokenValue:  "this value {why}",
	fact.ShellQuotes:  "this value is quoted for a shell, and Compose cannot read it; use double quotes",
	fact.AbsentStore:  "the {subject} is not in this file, so the settings in it are not checked",
	fact.BuiltImage:   "{name} may be set by the Dockerfile of this service, which is not read here",
	fact.Included:     "the included file {subject} is not read: check it too",
	fact.Extended:     "the extended service {subject} is not found, so its settings are not checked",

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
}
