// Package mention finds each name of a setting, or near miss of one, in any text.
//
// It knows comments, code blocks and the common shapes in which a value is given,
// but no whole language. It takes linear time and cannot fail.
package mention

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Role is what a mention does, as far as its own line shows.
type Role uint8

// The roles.
const (
	Prose    Role = iota // in a comment, a sentence or a document's text, or an identifier of a program
	Use                  // read, removed, passed on or reported: there is no new value
	Bare                 // a name in no known shape
	Computed             // given a value that is no literal
	Literal              // given a literal
)

// Span is a range of bytes of the text.
type Span struct{ Start, End int }

// Mention is one occurrence of a name.
type Mention struct {
	Name string
	Span // of the name
	Role Role
	// Line is that of the name. ValueLine differs for "name:" with "value:".
	Line, ValueLine int

	// Value is the text of a Literal. Of a Computed value, it is the literal text
	// after the last computed part, such as the G of ${N}G.
	Value string
	// ValueSpan is empty unless Value stands in the text as it is.
	ValueSpan Span
	// Statement is the setting as a whole, without what else is on its line.
	Statement Span
	Shape     Shape
	// Quote is the mark around the value, or 0.
	Quote byte
	// Default means that the literal is a fallback, as in ${N:-1}.
	Default bool
	// Printed means that its line only shows text to a person.
	Printed bool
	// Doubtful means that it may be no setting: its name is the end of a longer one, as
	// in MY_ROCSHMEM_BACKEND, or it is in a script for sed.
	Doubtful bool
}

// Shape is the way in which a value is given.
type Shape uint8

// The shapes.
const (
	Word     Shape = iota // N=v
	Key                   // N: v, or N = v
	Pair                  // name: N with value: v
	Argument              // setenv("N", v), or setenv N v
)

// Past maxNames distinct names, a scan looks no longer for near misses, which is slow.
const maxNames = 5000

// Scan returns the mentions in text, in order. The name of its file tells which
// comments it has, and may be empty.
func Scan(file, text string) []Mention {
	s := scanner{text: text, dialect: dialectOf(file, text), kinds: map[string]config.NameInfo{}}
	s.lines = newLines(text, s.dialect)
	var all []Mention
	for word := range candidates(text) {
		if m, ok := s.mention(word); ok {
			all = append(all, m)
		}
	}
	return all
}

type scanner struct {
	text string
	dialect
	lines *lines
	kinds map[string]config.NameInfo
}

func (s *scanner) identify(name string) config.NameInfo {
	info, ok := s.kinds[name]
	if ok {
		return info
	}
	if _, setting := config.Registry().Lookup(name); len(s.kinds) >= maxNames && !setting {
		return config.NameInfo{Kind: config.NameUnrelated}
	}
	info = config.NameInfo{Kind: config.NameUnrelated}
	if Relevant(name) {
		info = identified(name)
	}
	s.kinds[name] = info
	return info
}

func (s *scanner) mention(word Span) (Mention, bool) {
	m, ok := s.name(word)
	if !ok {
		return m, false
	}
	line := s.lines.at(m.Start)
	m.Line, m.ValueLine, m.Statement = line.number, line.number, m.Span
	if line.isProse(m.Start) {
		return m, true
	}
	at := site{scanner: s, m: &m, line: line, program: s.program && !within(line.texts, m.Start), before: s.text[max(line.start, word.Start-window):word.Start]}
	if m.Start == word.Start+1 { // after \n or -x
		at.before = s.text[max(line.start, m.Start-window):m.Start]
	}
	at.classify()
	return m, s.counts(at)
}

// name finds the name within a word, which may have an option's letter, an escape
// or a prefix before it.
func (s *scanner) name(word Span) (Mention, bool) {
	text, before := s.text[word.Start:word.End], byte(0)
	if word.Start > 0 {
		before = s.text[word.Start-1]
	}
	skip := 0
	switch i := strings.Index(text, "ROCSHMEM_"); {
	case before == '-' && text[0] == 'D': // a compiler's or CMake's definition
		return Mention{}, false
	case before == '\\' && strings.IndexByte("nrt", text[0]) >= 0, before == '-' && i == 1:
		skip = 1
	case i > 0 && text[i-1] == '_' && text != release.RCCLSwitch:
		skip = i
	}
	m := Mention{Name: text[skip:], Span: Span{word.Start + skip, word.End}}
	m.Doubtful = skip > 1 && text[:skip] != "APPTAINERENV_" && text[:skip] != "SINGULARITYENV_"
	kind := s.identify(m.Name).Kind
	return m, kind != config.NameUnrelated && (!m.Doubtful || kind == config.NameCurrent)
}

// counts reports whether a name may be meant as a setting. Programs and scripts
// have names of their own under the prefix, so one that is no setting's must look
// like a variable of the environment.
func (s *scanner) counts(at site) bool {
	m, info := at.m, s.identify(at.m.Name)
	given := m.Role == Literal || m.Role == Computed
	switch {
	case m.Doubtful:
		return m.Role == Literal
	case info.Kind == config.NameForeign: // it matters only where its value is known
		return m.Role == Literal
	case info.Kind != config.NameUnknown:
		return true
	case isAPI(m.Name) && !at.exported && (at.program || info.Current == "" || m.Role != Literal):
		return false
	case at.exported:
		return given || info.Current != ""
	case m.Name != strings.ToUpper(m.Name):
		return false
	}
	return given && (info.Current != "" || m.Role == Literal && !at.program && !s.makefile)
}

// isAPI reports whether a name is a constant of rocSHMEM's C++ interface.
func isAPI(name string) bool {
	rest := strings.TrimPrefix(name, "ROCSHMEM_")
	first, _, _ := strings.Cut(rest, "_")
	return among(first, " CMP CTX TEAM SIGNAL THREAD INIT SUCCESS ERROR SUM MIN PROD AND OR XOR REPLACE SYNC UNIQUE UID ") ||
		rest == "MAX" || strings.HasSuffix(rest, "_SYNC_SIZE") || strings.HasSuffix(rest, "_WRKDATA_SIZE")
}

// among reports whether word is in a list with spaces around each item.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}
