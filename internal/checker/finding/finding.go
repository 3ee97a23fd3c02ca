// Package finding defines what rocshmem-env reports.
package finding

import (
	"cmp"
	"slices"
	"strconv"
)

// Severity says whether a finding fails a check.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Code is the kind of a finding. Codes appear in JSON, and never change.
type Code string

// The codes, which docs/command.md describes.
const (
	Invalid      Code = "invalid"
	Conflict     Code = "conflict"
	Misread      Code = "misread"
	Unknown      Code = "unknown"
	Renamed      Code = "renamed"
	NoEffect     Code = "no-effect"
	Suspicious   Code = "suspicious"
	NotForwarded Code = "not-forwarded"
	Unresolved   Code = "unresolved"
	Mismatch     Code = "mismatch"
	Host         Code = "host"
)

// Pos is a place in a file. The zero Pos is the process environment.
type Pos struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Pos) String() string {
	if p.Line == 0 {
		return cmp.Or(p.File, "environment")
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Finding is one thing that a user should know.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Name     string   `json:"name"` // as the user wrote it
	Pos
	Message string `json:"message"`
	Fix     string `json:"fix"` // NAME=value unquoted, another line to write, or ""
}

// Tidy drops repeats, and orders each file's findings by line. Files keep the
// order in which they first appear.
func Tidy(all []Finding) []Finding {
	seen := make(map[Finding]bool, len(all))
	files := map[string]int{}
	kept := make([]Finding, 0, len(all))
	for _, f := range all {
		if _, ok := files[f.File]; !ok {
			files[f.File] = len(files)
		}
		if !seen[f] {
			seen[f], kept = true, append(kept, f)
		}
	}
	slices.SortStableFunc(kept, func(a, b Finding) int {
		return cmp.Or(files[a.File]-files[b.File], a.Line-b.Line)
	})
	return kept
}

// Count returns how many findings have a severity.
func Count(all []Finding, severity Severity) int {
	n := 0
	for _, f := range all {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Plural returns "1 error" or "2 errors".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
