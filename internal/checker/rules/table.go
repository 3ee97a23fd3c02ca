package rules

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// Rule describes one code.
type Rule struct {
	Code finding.Code
	// Severity is the usual one. Help says when it is another.
	Severity finding.Severity
	Summary  string
	Help     string
}

// Table describes every code, for explain, SARIF and the manual.
var Table = []Rule{
	{
		Code: finding.Invalid, Severity: finding.Error,
		Summary: "The value is refused, or the setting is not written in a way that sets it.",
		Help:    "The message also says what the C++ library would use. The fix is what was probably meant.",
	},
	{
		Code: finding.Conflict, Severity: finding.Error,
		Summary: "Two names of one variable have different values.",
		Help:    "Give both names the same value. There is a fix only if it changes the setting in no release that the job may run.",
	},
	{
		Code: finding.Misread, Severity: finding.Error,
		Summary: "The C++ library refuses the value, or takes it for another than was meant.",
		Help:    "Its parser stops at the first character that it does not expect, so 8GB is 8 bytes. The fix is a spelling that it reads right. With --target go this is a note, as it is where no release is known and only an older one misreads. It is a warning if it holds for only some releases, and rests on a hint or an inference.",
	},
	{
		Code: finding.Unknown, Severity: finding.Error,
		Summary: "There is no such variable.",
		Help: "This covers typos, wrong case and a misspelled prefix. It is a warning if the name meant can only be guessed. Names of builds, tests and other " +
			"libraries draw nothing, nor do names that look like theirs, such as ROCSHMEM_SRC_DIR.",
	},
	{
		Code: finding.Missing, Severity: finding.Error,
		Summary: "A launch has some variables of a list, and surely lacks a required one.",
		Help: "Only a list that --variables names has required variables. A program that a script starts may get one from the script's " +
			"caller, so this is said only of a container or a process. What an image sets is not seen.",
	},
	{
		Code: finding.Renamed, Severity: finding.Warning,
		Summary: "The variable has another name now.",
		Help:    "Nothing is reported if the current name has the same value, or if the job's release reads the old one. With no release known, the fix adds the new name beside the old.",
	},
	{
		Code: finding.NoEffect, Severity: finding.Warning,
		Summary: "The setting changes nothing.",
		Help:    "The library, release or build that the job runs does not act on it, or another setting overrides it.",
	},
	{
		Code: finding.Suspicious, Severity: finding.Warning,
		Summary: "The value is legal, but nearly surely a mistake.",
		Help:    "Examples are a heap under 1 MiB, over 512 GiB or unfit for RCCL's buffers, a list of NICs or interfaces that can match nothing, loopback in a job on several hosts, a send queue over 32768, a list that --export cuts at its commas, a large number without quotes in a Helm chart, and settings that cannot go together. Those are an error if the source of the job's release shows that it fails.",
	},
	{
		Code: finding.NotForwarded, Severity: finding.Warning,
		Summary: "The file sets the variable, but the job does not get it.",
		Help:    "It is not exported, is set after the launch, or is not passed on by the launch line.",
	},
	{
		Code: finding.Unresolved, Severity: finding.Note,
		Summary: "Something cannot be known without running the file, and so is not checked.",
		Help:    "It is noted only if it could change a setting that the file sets, and not for a value whose every possibility was checked. Check the environment within the job instead. The commands export and exec leave such a value out, and warn.",
	},
	{
		Code: finding.Mismatch, Severity: finding.Error,
		Summary: "Ranks, files or the parts of one job disagree on a setting.",
		Help:    "It is a note for a variable that may differ between PEs.",
	},
	{
		Code: finding.Host, Severity: finding.Error,
		Summary: "The setting does not fit this machine.",
		Help:    "Only doctor looks for this. It is a warning where the job may still run.",
	},
	{
		Code: finding.Failure, Severity: finding.Error,
		Summary: "A log holds one of the C++ library's messages of failure.",
		Help:    "It gives the likely cause, and the fix lists the cures. It is a warning or a note if the job goes on after that message. Only a log that is named, or is standard input, draws it.",
	},
	{
		Code: finding.UnusedAllow, Severity: finding.Note,
		Summary: "A comment that allows a finding silences nothing.",
		Help:    "Remove the comment, or mend its code.",
	},
}

// Lookup returns the rule of a code, in any case.
func Lookup(code string) (Rule, bool) {
	if i := slices.IndexFunc(Table, func(r Rule) bool { return strings.EqualFold(string(r.Code), code) }); i >= 0 {
		return Table[i], true
	}
	return Rule{}, false
}

// Codes lists the codes of all rules.
func Codes() []string {
	codes := make([]string, len(Table))
	for i, r := range Table {
		codes[i] = string(r.Code)
	}
	return codes
}
