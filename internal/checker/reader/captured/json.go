package captured

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

type setting struct {
	Name  string          `json:"name"`
	SetAs string          `json:"set_as"`
	Set   bool            `json:"set"`
	Raw   *string         `json:"raw"`
	Value json.RawMessage `json:"value"`
}

func isJSON(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

func isDocument(text string) bool {
	var keys struct{ Version, Settings, Findings json.RawMessage }
	return json.Unmarshal([]byte(text), &keys) == nil && keys.Version != nil &&
		(keys.Findings != nil || keys.Settings != nil && strings.Contains(text, `"ROCSHMEM_`))
}

// document reads the JSON of rocshmem-env.
func (r *reader) document(text string) error {
	var doc struct {
		Version  json.RawMessage
		Settings []json.RawMessage
		Findings []json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
		}
		return r.notOurs(line, err)
	}
	switch {
	case doc.Version == nil:
		return r.notOurs(1, errors.New("it has no version"))
	case string(doc.Version) != "1":
		return job.Errorf(r.pos(1), "has version %.20q, and this rocshmem-env reads only version 1", doc.Version)
	case doc.Settings == nil:
		return job.Errorf(r.pos(1), "has no settings; write it with rocshmem-env show --format json")
	}
	place := locator{rest: text, line: 1}
	for _, raw := range doc.Settings {
		var s setting
		line := place.find(raw)
		if err := json.Unmarshal(raw, &s); err != nil {
			return r.notOurs(line, err)
		}
		r.setting(s, line)
	}
	place = locator{rest: text, line: 1}
	for _, raw := range doc.Findings {
		var f finding.Finding
		line := place.find(raw)
		if err := json.Unmarshal(raw, &f); err != nil {
			return r.notOurs(line, err)
		}
		r.carry(f, line)
	}
	return nil
}

func (r *reader) notOurs(line int, err error) error {
	return job.Errorf(r.pos(line), "is not the JSON of rocshmem-env: %w", err)
}

func (r *reader) setting(s setting, line int) {
	if !s.Set {
		return
	}
	v := r.variable(cmp.Or(s.SetAs, s.Name), "", line)
	if s.Raw == nil || string(s.Value) == "null" {
		v.Unresolved = "was unresolved when this file was written"
	} else {
		v.Text = *s.Raw
	}
	r.set(v)
}

// carry keeps a finding that the settings cannot give again: one about a name
// that is not among them, about two names, or about a value that is unresolved.
func (r *reader) carry(f finding.Finding, line int) {
	i, set := r.index[f.Name]
	repeated := set && (r.vars[i].Unresolved == "" || f.Code == finding.Unresolved)
	if repeated && f.Code != finding.Conflict && f.Code != finding.NotForwarded {
		return
	}
	if f.Severity != finding.Warning && f.Severity != finding.Note {
		f.Severity = finding.Error
	}
	if f.File != "" {
		f.Message += " (from " + f.Pos.String() + ")"
	}
	f.Pos = r.pos(line)
	r.found = append(r.found, f)
}

// locator finds the lines of the elements of an array, in order.
type locator struct {
	rest string
	line int
}

func (l *locator) find(element json.RawMessage) int {
	before, after, _ := strings.Cut(l.rest, string(element))
	line := l.line + strings.Count(before, "\n")
	l.rest, l.line = after, line+strings.Count(string(element), "\n")
	return line
}
