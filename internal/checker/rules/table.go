// Package rules turns what a job sets into effective settings and findings.
package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// Rule is one kind of finding.
type Rule struct {
	Code finding.Code
	// Severity is the usual one. Help says when it is another.
	Severity finding.Severity
	Summary  string
	Help     string

	// Each of these may be nil. The readers, diff and doctor make findings too.
	variable func(*judge, subject) []finding.Finding // for a variable, whatever its value
	value    func(*judge, subject) []finding.Finding // for each text that a setting may have
	launch   func(*judge, neighbours) []finding.Finding
	whole    func(*judge, job.Job) []finding.Finding // for what depends on where and with whom a launch runs
}

// Table holds every rule. It feeds explain, SARIF and the manual too.
var Table = []Rule{
	{
		Code: finding.Invalid, Severity: finding.Error, value: (*judge).invalid,
		Summary: "The value is refused, or the setting is not written in a way that sets it.",
		Help:    "The message also says what the C++ library would use. The fix is what was probably meant.",
	},
	{
		Code: finding.Conflict, Severity: finding.Error, launch: (*judge).conflicts,
		Summary: "Two names of one variable have different values.",
		Help:    "Give both names the same value. There is a fix only if it changes the setting in no release that the job may run.",
	},
	{
		Code: finding.Misread, Severity: finding.Error, variable: (*judge).misreadUnit, value: (*judge).misread,
		Summary: "The C++ library refuses the value, or takes it for another than was meant.",
		Help:    "Its parser stops at the first character that it does not expect, so 8GB is 8 bytes. The fix is a spelling that it reads right. With --target go this is a note, as it is where no release is known and only an older one misreads. It is a warning if it holds for only some releases, and rests on a hint or an inference.",
	},
	{
		Code: finding.Unknown, Severity: finding.Error, launch: (*judge).unknown,
		Summary: "There is no such variable.",
		Help: "This covers typos, wrong case and a misspelled prefix. It is a warning if no real name is near. Names of builds, tests and other " +
			"libraries draw nothing, nor do names that look like theirs, such as ROCSHMEM_SRC_DIR.",
	},
	{
		Code: finding.Renamed, Severity: finding.Warning, launch: (*judge).renamed,
		Summary: "The variable has another name now.",
		Help:    "Nothing is reported if the current name has the same value, or if the job's release reads the old one. With no release known, the fix adds the new name beside the old.",
	},
	{
		Code: finding.NoEffect, Severity: finding.Warning, variable: (*judge).notActedOn, launch: (*judge).noEffect,
		Summary: "The setting changes nothing.",
		Help:    "The library, release or build that the job runs does not act on it, or another setting overrides it.",
	},
	{
		Code: finding.Suspicious, Severity: finding.Warning, value: (*judge).unlikely, launch: (*judge).rcclHeap, whole: (*judge).loopback,
		Summary: "The value is legal, but nearly surely a mistake.",
		Help:    "Examples are a heap under 1 MiB, over 512 GiB or unfit for RCCL's buffers, a list of NICs or interfaces that can match nothing, loopback in a job on several hosts, a send queue over 32768, and a list that --export cuts at its commas.",
	},
	{
		Code: finding.NotForwarded, Severity: finding.Warning,
		Summary: "The file sets the variable, but the job does not get it.",
		Help:    "It is not exported, is set after the launch, or is not passed on by the launch line.",
	},
	{
		Code: finding.Unresolved, Severity: finding.Note, variable: (*judge).unresolved,
		Summary: "Something cannot be known without running the file, and so is not checked.",
		Help:    "Check the environment within the job instead. The commands export and exec leave such a value out, and warn.",
	},
	{
		Code: finding.Mismatch, Severity: finding.Error, whole: (*judge).disagreements,
		Summary: "Ranks, files or the parts of one job disagree on a setting.",
		Help:    "It is a note for a variable that may differ between PEs.",
	},
	{
		Code: finding.Host, Severity: finding.Error,
		Summary: "The setting does not fit this machine.",
		Help:    "Only doctor looks for this. It is a warning where the job may still run.",
	},
	{
		Code: finding.UnusedAllow, Severity: finding.Note,
		Summary: "A comment that allows a finding silences nothing.",
		Help:    "Remove the comment, or mend its code.",
	},
}
