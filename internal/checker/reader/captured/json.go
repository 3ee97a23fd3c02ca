package captured

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// document holds what is read back from version 1 of the JSON of rocshmem-env.
type document struct {
	Version  json.RawMessage
	Settings []struct {
		Name  string
		SetAs string `json:"set_as"`
		Set   bool
		Raw   *string
		Value json.RawMessage
	}
	Findings []struct {
		fact.Stored
		File string
		Line int
	}
}

func isJSON(f textfile.File) bool {
	return !f.IsBinary() && strings.HasPrefix(strings.TrimSpace(f.Text), "{")
}

func isOurs(text string) bool {
	var doc document
	_ = json.Unmarshal([]byte(text), &doc) // another version may have other types
	return doc.Version != nil && (doc.Findings != nil || len(doc.Settings) > 0 && doc.Settings[0].Value != nil)
}

// readJSON returns the settings of a document, and the findings that those cannot give again: about a name
// that is not among them, a value that is unresolved, two names, a value that did not arrive, or a failure.
func readJSON(f textfile.File) (entries []entry, stored []fact.Stored, err error) {
	var doc document
	var raw struct{ Settings, Findings []json.RawMessage }
	err = cmp.Or(json.Unmarshal([]byte(f.Text), &doc), json.Unmarshal([]byte(f.Text), &raw))
	switch version := string(doc.Version); {
	case version != "" && version != "1":
		return nil, nil, fail(f.Name, 1, fmt.Sprintf("it has version %.20q, and we read only version 1", version))
	case err != nil:
		return nil, nil, fail(f.Name, 1, "this is not the JSON of rocshmem-env: "+err.Error())
	case version == "" || doc.Settings == nil:
		return nil, nil, fail(f.Name, 1, "it has no settings, or no version; write it with rocshmem-env show --format json")
	}
	unknown := map[string]value.Cause{} // has each name that is set
	for i, at := range linesOf(f, raw.Settings) {
		if s := doc.Settings[i]; s.Set && s.Name != "" {
			e := entry{name: cmp.Or(s.SetAs, s.Name), at: at, unknown: value.WasUnresolved}
			if s.Raw != nil && string(s.Value) != "null" && !strings.HasSuffix(*s.Raw, value.Elision) { // else it was cut
				e.text, e.unknown = *s.Raw, ""
			}
			entries, unknown[e.name] = append(entries, e), e.unknown
		}
	}
	for i, at := range linesOf(f, raw.Findings) {
		s := doc.Findings[i]
		cause, set := unknown[s.Name]
		lasting := slices.Contains([]string{"conflict", "not-forwarded", "failure"}, s.Code)
		if !set || cause != "" && s.Code != "unresolved" || lasting {
			s.At, s.From = at, value.Span{File: s.File, Line: s.Line}
			stored = append(stored, s.Stored)
		}
	}
	return entries, stored, nil
}

// linesOf returns the line of each element of an array.
func linesOf(f textfile.File, elements []json.RawMessage) []value.Span {
	var all []value.Span
	rest, line := f.Text, 1
	for _, raw := range elements {
		before, after, _ := strings.Cut(rest, string(raw))
		line += strings.Count(before, "\n")
		all = append(all, value.Span{File: f.Name, Line: line})
		rest, line = after, line+strings.Count(string(raw), "\n")
	}
	return all
}
