package captured

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These types hold what is read back from version 1 of the JSON of rocshmem-env.
type (
	document struct {
		Version            json.RawMessage
		Settings, Findings []json.RawMessage
	}
	setting struct {
		Name  string
		SetAs string `json:"set_as"`
		Set   bool
		Raw   *string
		Value json.RawMessage
	}
	stored struct {
		Severity, Code, Name, File, Message, Fix string
		Line                                     int
	}
)

func isJSON(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func isDocument(text string) bool {
	var doc document
	if json.Unmarshal([]byte(text), &doc) != nil || doc.Version == nil {
		return false
	}
	var first setting
	return doc.Findings != nil || len(doc.Settings) > 0 && json.Unmarshal(doc.Settings[0], &first) == nil && first.Value != nil
}

func (e *environment) document() error {
	text := e.file.Text
	var doc document
	err := json.Unmarshal([]byte(text), &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return e.notOurs(1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	switch {
	case err != nil:
		return e.notOurs(1, err)
	case doc.Version == nil:
		return e.notOurs(1, errors.New("it has no version"))
	case string(doc.Version) != "1":
		return e.fail(1, fmt.Sprintf("it has version %.20q, and this rocshmem-env reads only version 1", doc.Version))
	case doc.Settings == nil:
		return e.fail(1, "it has no settings; write it with rocshmem-env show --format json")
	}
	if err := decodeEach(e, doc.Settings, e.setting); err != nil {
		return err
	}
	return decodeEach(e, doc.Findings, e.stored)
}

func (e *environment) notOurs(line int, err error) error {
	return e.fail(line, "this is not the JSON of rocshmem-env: "+err.Error())
}

// decodeEach calls take with each element of an array, and its line.
func decodeEach[T any](e *environment, elements []json.RawMessage, take func(T, value.Span)) error {
	rest, line := e.file.Text, 1
	for _, raw := range elements {
		var before string
		before, rest, _ = strings.Cut(rest, string(raw))
		line += strings.Count(before, "\n")
		var element T
		if err := json.Unmarshal(raw, &element); err != nil {
			return e.notOurs(line, err)
		}
		take(element, e.line(line))
		line += strings.Count(string(raw), "\n")
	}
	return nil
}

func (e *environment) setting(s setting, at value.Span) {
	name := cmp.Or(s.SetAs, s.Name)
	switch {
	case !s.Set || !e.Follows(name):
	case s.Raw == nil || string(s.Value) == "null":
		e.set(name, at, value.Of(value.Unknown(value.Reason{Cause: value.WasUnresolved, At: at})))
	default:
		e.set(name, at, value.Of(value.Computed(*s.Raw, at)))
	}
}

// stored keeps a finding that the settings cannot give again: one about a name that is not among
// them, about a value that is unresolved, about two names, or about a value that did not arrive.
func (e *environment) stored(s stored, at value.Span) {
	i, set := e.index[s.Name]
	if set && (e.vars[i].Value.Checkable() || s.Code == "unresolved") && !slices.Contains([]string{"conflict", "not-forwarded", "failure"}, s.Code) {
		return
	}
	e.Stored = append(e.Stored, fact.Stored{
		Severity: s.Severity, Code: s.Code, Name: s.Name, Message: s.Message, Fix: s.Fix,
		At: at, From: value.Span{File: s.File, Line: s.Line},
	})
}
