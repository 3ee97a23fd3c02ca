package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// Maker makes the findings of one code about a subject. In its format, %v of a subject is NAME="text".
type Maker func(s Subject, kind finding.Kind, format string, args ...any) finding.Finding

// The makers. [Table] says what each code means.
var (
	Invalid    = aboutValue(finding.Invalid, finding.Error)
	Misread    = aboutValue(finding.Misread, finding.Error)
	Conflict   = aboutValue(finding.Conflict, finding.Error)
	Suspicious = aboutValue(finding.Suspicious, finding.Warning)
	Unknown    = aboutName(finding.Unknown)
	Renamed    = aboutName(finding.Renamed)
	NoEffect   = aboutName(finding.NoEffect)
)

// None is what a rule returns if it has nothing to say.
var None finding.Finding

// Append adds to a list the findings that are not None.
func Append(list []finding.Finding, more ...finding.Finding) []finding.Finding {
	for _, f := range more {
		if f.Code != "" {
			list = append(list, f)
		}
	}
	return list
}

// aboutName keeps the value for an excerpt only if it may be shown. That of an unknown name may be the user's own secret.
func aboutName(code finding.Code) Maker {
	return func(s Subject, kind finding.Kind, format string, args ...any) finding.Finding {
		f := finding.New(finding.Warning, code, kind, s.Name, s.At, fmt.Sprintf(format, args...))
		f.Written.Name = s.At
		if s.IsPlain() && s.Is.Kind != catalog.Unknown {
			f.Written.Value = s.Pieces
		}
		return f
	}
}

func aboutValue(code finding.Code, severity finding.Severity) Maker {
	return func(s Subject, kind finding.Kind, format string, args ...any) finding.Finding {
		f := aboutName(code)(s, kind, format, args...).Moved(s.ValueAt())
		f.Severity, f.Value = severity, s.Text
		return f
	}
}

// OfStored returns a finding that a saved JSON document holds, at its line of that document.
func OfStored(s fact.Stored) finding.Finding {
	f := finding.New(finding.Severity(s.Severity), finding.Code(s.Code), "stored", s.Name, s.At, s.Message)
	f.Fix, f.Value = s.Fix, s.Message
	if !slices.Contains(finding.Severities, f.Severity) {
		f.Severity = finding.Error
	}
	return f.RelatedTo(s.From)
}

// Rule describes one code.
type Rule struct {
	Code finding.Code
	// Severity is the usual one. Help says when it is another.
	Severity      finding.Severity
	Summary, Help string
}

// Table describes every code, for explain, SARIF and the manual.
var Table = []Rule{
	{finding.Invalid, finding.Error, "The value is refused, or the setting is not written in a way that sets it.",
		"The message also says what the C++ library would use. The fix is what was probably meant."},
	{finding.Conflict, finding.Error, "Two names of one variable have different values.",
		"Give both names the same value, or remove one that no release of yours reads."},
	{finding.Misread, finding.Error, "The C++ library refuses the value, or takes it for another than was meant.",
		"Its parser stops at the first character that it does not expect, so 8GB is 8 bytes. The fix is a spelling " +
			"that it reads right. With --target go this is a note, as it is where no release is known and only an older " +
			"one misreads. It is a warning if it holds for only some releases, and rests on a hint or an inference."},
	{finding.Unknown, finding.Error, "There is no such variable.",
		"This covers typos, wrong case and a misspelled prefix. It is a warning if the name meant can only be guessed. " +
			"Names of builds, tests and other libraries draw nothing, nor do names like theirs, such as ROCSHMEM_SRC_DIR."},
	{finding.Missing, finding.Error, "A launch has some variables of a list, and surely lacks a required one.",
		"Only a list that --variables names has required variables. A program that a script starts may get one from " +
			"the script's caller, so this is said only of a container or a process. What an image sets is not seen."},
	{finding.Renamed, finding.Warning, "The variable has another name now.",
		"Nothing is reported if the current name has the same value, or if the job's release reads the old one. " +
			"With no release known, the fix adds the new name beside the old."},
	{finding.NoEffect, finding.Warning, "The setting changes nothing.",
		"The library, release or build that the job runs does not act on it, or another setting overrides it."},
	{finding.Suspicious, finding.Warning, "The value is legal, but nearly surely a mistake.",
		"Examples are a heap under 1 MiB, a list of NICs that can match nothing, a list that --export cuts at its " +
			"commas, a large number without quotes in a Helm chart, and settings that cannot go together. Those are " +
			"an error if the source of the job's release shows that it fails."},
	{finding.NotForwarded, finding.Warning, "The file sets the variable, but the job does not get it.",
		"It is not exported, is set after the launch, or is not passed on by the launch line."},
	{finding.Unresolved, finding.Note, "Something cannot be known without running the file, and so is not checked.",
		"It is noted only if it could change a setting that the file sets, and not for a value whose every " +
			"possibility was checked. Check the environment within the job instead. The commands export and exec " +
			"leave such a value out, and warn."},
	{finding.Mismatch, finding.Error, "Ranks, files or the parts of one job disagree on a setting.",
		"It is a note for a variable that may differ between PEs."},
	{finding.Host, finding.Error, "The setting does not fit this machine.",
		"Only doctor looks for this. It is a warning where the job may still run."},
	{finding.Failure, finding.Error, "A log holds one of the C++ library's messages of failure.",
		"It gives the likely cause, and the fix lists the cures. It is a warning or a note if the job goes on after " +
			"that message. Only a log that is named, or is standard input, draws it."},
	{finding.UnusedAllow, finding.Note, "A comment that allows a finding silences nothing.",
		"Remove the comment, or mend its code."},
}

// Lookup returns the rule of a code, in any case.
func Lookup(code string) (Rule, bool) {
	if i := slices.IndexFunc(Table, func(r Rule) bool { return strings.EqualFold(string(r.Code), code) }); i >= 0 {
		return Table[i], true
	}
	return Rule{}, false
}

// Codes lists the codes of all rules.
func Codes() (codes []string) {
	for _, r := range Table {
		codes = append(codes, string(r.Code))
	}
	return codes
}
