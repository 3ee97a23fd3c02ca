package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/upgrade"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Document is the JSON output. Keys may be added, but none ever changes.
type Document struct {
	Version  int               `json:"version"`
	Release  *Release          `json:"release,omitempty"`
	Settings []Setting         `json:"settings,omitzero"`
	Findings []finding.Finding `json:"findings"`
	// Unreadable says why each file that check could not read is left out.
	Unreadable []string `json:"unreadable,omitempty"`
	Host       *Host    `json:"host,omitempty"`    // only from doctor
	Library    *Library `json:"library,omitempty"` // likewise
	// Only diff has the rest.
	Compared    *Compared         `json:"compared,omitempty"`
	Differences []diff.Difference `json:"differences,omitzero"`
	Upgrade     *Upgrade          `json:"upgrade,omitempty"`
}

// Upgrade is what changes between two releases.
type Upgrade struct {
	From    string           `json:"from"`
	To      string           `json:"to"`
	Changes []upgrade.Change `json:"changes"`
}

// NewUpgrade returns the document of diff for two releases.
func NewUpgrade(u upgrade.Upgrade) Document {
	doc := NewDocument(nil, u.Findings)
	doc.Upgrade = &Upgrade{u.From.String(), u.To.String(), append([]upgrade.Change{}, u.Changes...)}
	return doc
}

// Release is the release of the C++ library that a source was judged by.
type Release struct {
	Name   string        `json:"name"`
	Basis  release.Basis `json:"basis"`
	Reason string        `json:"reason"`
}

// NewRelease returns nil if there was no sign of any release.
func NewRelease(c release.Choice) *Release {
	if c.Release == release.None && c.Reason == "" {
		return nil
	}
	return &Release{c.Release.String(), c.Basis, c.Reason}
}

// By returns d with the release that it was judged by.
func (d Document) By(c release.Choice) Document {
	d.Release = NewRelease(c)
	return d
}

// Compared counts the ranks of all dumps, and the other files.
type Compared struct {
	Ranks int `json:"ranks"`
	Files int `json:"files"`
}

// NewComparison has every difference in full, where a message is abridged.
func NewComparison(r diff.Result) Document {
	doc := NewDocument(nil, r.Findings)
	doc.Compared, doc.Differences = &Compared{r.Ranks, r.Files}, append([]diff.Difference{}, r.Differences...)
	return doc
}

// Setting is one element of Document.Settings.
type Setting struct {
	Name       string          `json:"name"`
	Category   string          `json:"category"`
	Type       string          `json:"type"`
	Value      json.RawMessage `json:"value"`
	Default    json.RawMessage `json:"default"`
	Set        bool            `json:"set"`
	Raw        string          `json:"raw"`
	Origin     string          `json:"origin"`
	CXXValue   json.RawMessage `json:"cxx_value"`
	SetAs      string          `json:"set_as,omitempty"`
	AlsoReadAs []string        `json:"also_read_as,omitempty"`
	Refused    bool            `json:"refused,omitempty"`
}

// NewDocument leaves out the key "settings" if settings is nil.
func NewDocument(settings []rocshmem.Setting, findings []finding.Finding) Document {
	doc := Document{Version: 1, Findings: append([]finding.Finding{}, findings...)}
	for i, f := range doc.Findings {
		doc.Findings[i].Message = f.Text()
		doc.Findings[i].Edits = append([]finding.Edit{}, f.Edits...) // never null
	}
	if settings != nil {
		doc.Settings = make([]Setting, len(settings))
	}
	for i, s := range settings {
		typed := typed
		if s.Listed {
			typed = typedIfPlain
		}
		out := Setting{
			Name: s.Name, Category: s.Category, Type: s.Type, Default: typed(s.Var, s.Default),
			Set: s.Set, Raw: s.From.Raw, Origin: "default", AlsoReadAs: s.Also, Refused: s.Err != nil,
		}
		if s.Set {
			out.Origin = s.From.Origin
		}
		if s.From.Name != s.Name {
			out.SetAs = s.From.Name
		}
		if s.Unresolved == "" {
			out.Value = typed(s.Var, s.Value)
			if s.CXX != nil && s.CXX.Value != release.Unknown {
				out.CXXValue = typed(s.Var, s.CXX.Value)
			}
		}
		doc.Settings[i] = out
	}
	return doc
}

func typed(v envvar.Var, value string) json.RawMessage {
	switch v.Type {
	case "bool":
		return strconv.AppendBool(nil, value == "1")
	case "size", "unsigned", "signed", "seconds", "microseconds":
		if json.Valid([]byte(value)) { // it is empty where the default of a release is not established
			return json.RawMessage(value)
		}
	}
	text, _ := json.Marshal(value) // cannot fail for a string
	return text
}

// Write writes d, indented.
func (d Document) Write(w io.Writer) error { return writeJSON(w, d) }

func writeJSON[T Document | sarifLog](w io.Writer, d T) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(d); err != nil {
		return err
	}
	// encoding/json leaves DEL, the C1 controls and invisible characters as they are.
	var b strings.Builder
	for _, r := range buffer.String() {
		if r < 0x7f || strconv.IsPrint(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
