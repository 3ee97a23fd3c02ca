// Package finding defines what rocshmem-env reports.
package finding

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Severity says whether a finding fails a check.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Severities lists them, worst first.
var Severities = []Severity{Error, Warning, Note}

// Reaches reports whether s is at least as bad as another.
func (s Severity) Reaches(other Severity) bool {
	return slices.Index(Severities, s) <= slices.Index(Severities, other)
}

// Code is the kind of a finding. Codes appear in JSON, and never change.
type Code string

// The codes. Package rules describes each.
const (
	Invalid      Code = "invalid"
	Conflict     Code = "conflict"
	Misread      Code = "misread"
	Unknown      Code = "unknown"
	Missing      Code = "missing"
	Renamed      Code = "renamed"
	NoEffect     Code = "no-effect"
	Suspicious   Code = "suspicious"
	NotForwarded Code = "not-forwarded"
	Unresolved   Code = "unresolved"
	Mismatch     Code = "mismatch"
	Host         Code = "host"
	Failure      Code = "failure"
	UnusedAllow  Code = "unused-allow"
)

// Pos is a line of a file. The zero Pos is the process environment.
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

// PosOf returns the line on which a span starts.
func PosOf(at value.Span) Pos { return Pos{File: at.File, Line: at.Line} }

// Finding is one thing that a user should know. Programs act on its other fields,
// and never on its words.
type Finding struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Name     string   `json:"name"` // as the user wrote it
	Pos
	// Columns count characters from 1, and EndColumn is the first after the span.
	// They are 0 where there is no file.
	Column    int `json:"column"`
	EndLine   int `json:"end_line"`
	EndColumn int `json:"end_column"`
	// Message is what its rule says. [Finding.Text] is what is printed.
	Message string `json:"message"`
	Fix     string `json:"fix"` // NAME=value unquoted, another line to write, or ""
	// Edits are the changes that mend it for sure.
	Edits []Edit `json:"edits"`
	// Related holds other lines that have a part in it.
	Related []Pos `json:"related,omitempty"`

	// Kind tells apart the findings of one code.
	Kind Kind `json:"-"`
	// Value is the text that was judged, or else the file or launcher that it is about.
	Value string `json:"-"`
	// Condition is printed before Message, if that holds only under one.
	Condition string `json:"-"`
	// Remarks are sentences on what was learnt after its rule had spoken.
	Remarks []string `json:"-"`
	// Held says why an edit is not made.
	Held string `json:"-"`
	// Likewise counts the other jobs of which the same holds.
	Likewise int `json:"-"`
	// At is the span that is marked. If it is empty, that is the whole line.
	At value.Span `json:"-"`
	// Written is the setting that Advice would change.
	Written Written `json:"-"`
	// Advice is what Fix and Edits are made from.
	Advice Advice `json:"-"`
	// FixLine is Fix as it can be pasted, where that differs.
	FixLine string `json:"-"`
	// Source is the line that the span starts on, if that line is about a setting.
	// Each character that is not the setting's own is Hidden.
	Source string `json:"-"`
	// Unlisted means that it is past the limit of a file, and is kept only for its edits.
	Unlisted bool `json:"-"`
}

// New returns a finding that marks a span.
func New(severity Severity, code Code, kind Kind, name string, at value.Span, message string) Finding {
	return Finding{Severity: severity, Code: code, Kind: kind, Name: name, Message: message}.Moved(at)
}

// Moved returns f marking another span.
func (f Finding) Moved(at value.Span) Finding {
	f.At, f.Pos = at, PosOf(at)
	return f
}

// Advised returns f with other advice.
func (f Finding) Advised(advice Advice) Finding {
	f.Advice = advice
	return f
}

// RelatedTo returns f with one more related line, unless the span is in no file.
func (f Finding) RelatedTo(at value.Span) Finding {
	if at.File != "" {
		f.Related = append(slices.Clip(f.Related), PosOf(at))
	}
	return f
}

// With returns f with one more remark.
func (f Finding) With(sentence string) Finding {
	f.Remarks = append(slices.Clip(f.Remarks), sentence)
	return f
}

// Text returns the message with its remarks.
func (f Finding) Text() string {
	text := f.Message
	if f.Condition != "" {
		text = f.Condition + ": " + text
	}
	for _, remark := range f.Remarks {
		if !strings.HasSuffix(text, "?") && !strings.HasSuffix(text, ".") {
			text += "."
		}
		text += " " + remark
	}
	if f.Held != "" {
		text = strings.TrimSuffix(text, ".") + "; " + f.Held
	}
	if f.Likewise > 0 {
		text += " (and likewise in " + Plural(f.Likewise, "more job") + ")"
	}
	return text
}

// Kind is one of the things that the rule of a code can say.
type Kind string

// Cause is what findings share if they say the same thing of different places.
type Cause struct {
	Code        Code
	Kind        Kind
	Name, Value string
}

// Cause returns that of f.
func (f Finding) Cause() Cause { return Cause{f.Code, f.Kind, f.Name, f.Value} }

// Written is a setting as its file has it.
type Written struct {
	Name  value.Span
	Value value.Text
}

// Hidden takes the place of a character in a finding's Source.
const Hidden = "\x00"

// Edit replaces text within one line.
type Edit struct {
	// Start and End count the bytes of the file as it was saved.
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndColumn int    `json:"end_column"`
	Text      string `json:"text"`
	// At is the text that is replaced, which has these Traits. Name is where the name that gets it stands.
	At, Name value.Span   `json:"-"`
	Traits   value.Traits `json:"-"`
}

// Advice is what to do about a finding, in no file's language.
type Advice struct {
	Action      Action
	Name, Value string
	// Sure means that Value is what the author meant, and no guess.
	Sure bool
}

// Action is a kind of Advice.
type Action uint8

// The actions.
const (
	None   Action = iota
	Set           // write Name with Value instead
	Rename        // write Name instead, and keep the value
	Add           // write Name too, with Value, or with the same value if that is empty
	Remove
)

// Tidy keeps one of the findings that have the same severity, line and cause, with the
// edits of them all, and then sorts.
func Tidy(all []Finding) []Finding {
	type identity struct {
		Severity
		Pos
		Cause
	}
	index := make(map[identity]int, len(all))
	kept := make([]Finding, 0, len(all))
	for _, f := range all {
		id := identity{f.Severity, f.Pos, f.Cause()}
		if i, repeated := index[id]; repeated {
			kept[i].Edits = append(kept[i].Edits, f.Edits...)
			continue
		}
		index[id], kept = len(kept), append(kept, f)
	}
	Sort(kept)
	return kept
}

// Sort orders each file's findings by line. Files keep the order in which they first appear.
func Sort(all []Finding) {
	files := map[string]int{}
	for _, f := range all {
		if _, ok := files[f.File]; !ok {
			files[f.File] = len(files)
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(files[a.File]-files[b.File], a.Line-b.Line)
	})
}

// Count returns how many findings have a severity, or a code.
func Count[T Severity | Code](all []Finding, wanted T) (n int) {
	for _, f := range all {
		if T(f.Severity) == wanted || T(f.Code) == wanted {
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
