package output

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Object is a JSON object that is only written.
type Object = map[string]any

// Document is the JSON output. Keys may be added, but none ever changes.
type Document struct {
	Version    int               `json:"version"`
	Release    Object            `json:"release,omitzero"`
	Settings   []setting         `json:"settings,omitzero"`
	Findings   []finding.Finding `json:"findings"`
	Unreadable []string          `json:"unreadable,omitzero"` // why each file that is left out could not be read
	// These come from doctor.
	Host    Object `json:"host,omitzero"`
	Library Object `json:"library,omitzero"`
	// These come from diff.
	Compared    Object            `json:"compared,omitzero"`
	Differences []diff.Difference `json:"differences,omitzero"`
	Upgrade     Object            `json:"upgrade,omitzero"`
}

type setting struct {
	Name       string   `json:"name"`
	Category   string   `json:"category"`
	Type       string   `json:"type"`
	Value      any      `json:"value"`
	Default    any      `json:"default"`
	Set        bool     `json:"set"`
	Raw        string   `json:"raw"`
	Origin     string   `json:"origin"`
	CXXValue   any      `json:"cxx_value"`
	SetAs      string   `json:"set_as,omitempty"`
	AlsoReadAs []string `json:"also_read_as,omitempty"`
	Refused    bool     `json:"refused,omitempty"`
}

// NewDocument leaves out the key "settings" if settings is nil, and "release" if there was no sign of any.
func NewDocument(settings []rocshmem.Setting, findings []finding.Finding, c release.Choice) Document {
	doc := Document{Version: 1, Findings: []finding.Finding{}}
	if c.Release != release.None || c.Reason != "" {
		doc.Release = Object{"name": c.Release.String(), "basis": c.Basis, "reason": c.Reason}
	}
	for _, f := range findings {
		f.Message, f.Edits = f.Text(), append([]finding.Edit{}, f.Edits...) // never null
		doc.Findings = append(doc.Findings, f)
	}
	if settings != nil {
		doc.Settings = []setting{}
	}
	for _, s := range settings {
		out := setting{
			Name: s.Name, Category: s.Category, Type: s.Type, Default: typed(s, s.Default),
			Set: s.Set, Raw: s.From.Raw, Origin: "default", AlsoReadAs: s.Also, Refused: s.Err != nil,
		}
		if s.Set {
			out.Origin = s.From.Origin
		}
		if s.From.Name != s.Name {
			out.SetAs = s.From.Name
		}
		if s.Unresolved == "" {
			out.Value = typed(s, s.Value)
		}
		if s.Unresolved == "" && s.CXX.Row != nil && s.CXX.Value != release.Unknown {
			out.CXXValue = typed(s, s.CXX.Value)
		}
		doc.Settings = append(doc.Settings, out)
	}
	return doc
}

// typed keeps as a string what only stands for a value: "", "[secret]" or "${CORES}".
func typed(s rocshmem.Setting, value string) any {
	isNumber := strings.Trim(value, "-0123456789") == "" && json.Valid([]byte(value))
	switch s.Type {
	case "bool":
		if isNumber || !s.Listed && s.Whole == "" {
			return value == "1"
		}
	case "size", "unsigned", "signed", "seconds", "microseconds":
		if isNumber {
			return json.Number(value)
		}
	}
	return value
}

// WriteJSON writes a document indented, and safe on a terminal.
func WriteJSON[T Document | Object](w io.Writer, document T) error {
	var plain, safe strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	for _, r := range plain.String() { // encoding/json leaves DEL, the C1 controls and invisible characters as they are
		if r < 0x7f || strconv.IsPrint(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}
