// Package failure leads from the messages in a job's log to their causes and cures.
//
// A [Finder] sees each line, and keeps which of [release.Messages] were printed, and by whom.
// [Explain] makes findings of those. Of a line they keep only its number, its label, and the name
// of a setting, because the rest may be a secret.
package failure

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// The library has printed its messages in three ways:
//
//	E0003 ibv_reg_mr: Bad address (14) setup@/src/rocshmem/src/gda/backend_gda.cpp:612
//	Error: ibv_reg_mr: Bad address (14) at RocSHMEM::/src/rocshmem/src/gda/backend_gda.cpp:612
//	connect timeout
var (
	// tag has the level and the PE, and in a kernel the work-group and thread. In Google's "E0612 10:15:00" it is a date.
	tag = lazy.Regexp(`\b([EWIT])(-\d{3}|\d{4,6})(?:w\w+)? \D`)
	// fromSource matches an assertion or a failed call that names the library's source.
	fromSource = lazy.Regexp(` at RocSHMEM|(?i)rocshmem.*assertion|\) at \S*rocshmem\S*/src/`)
	// stamp matches progress bars, a time, and the labels of Ray and Compose.
	stamp = lazy.Regexp(`^(?:.*\r)?(?:\([^()]*pid=[^()]*\) |[\w.-]+ +\| |\[[\d :.,/TZ+-]+\]|[\d :.,/TZ+-]*[ :])*`)
	// quoting matches the start of a line whose rest is a string, a comment or a traced command.
	quoting     = lazy.Regexp(`^\s*[#+]|^[^"]*(?:"[^"]*"[^"]*)*"[^"]*$|'$|grep `)
	assertion   = lazy.Regexp(`^\S+:\d+: .*Assertion`)
	settingName = lazy.Regexp(`ROCSHMEM_\w+`)
)

// needle is the longest part of a message, at one of its first few bytes.
type needle struct {
	text        []byte
	row, offset int
}

// A search for each message in turn would take a minute for a gigabyte. So a line is sampled at
// every fourth byte, where one of the first four words of four bytes in any needle must start.
const stride, indexBits = 4, 14

func slot(word []byte) uint32 {
	return binary.LittleEndian.Uint32(word) * 0x9e3779b1 >> (32 - indexBits)
}

var index = sync.OnceValue(func() *[1 << indexBits][]needle {
	var needles [1 << indexBits][]needle
	for row, m := range release.Messages() {
		text := []byte(slices.MaxFunc(m.Parts, func(a, b string) int { return len(a) - len(b) }))
		for offset := range stride {
			needles[slot(text[offset:])] = append(needles[slot(text[offset:])], needle{text, row, offset})
		}
	}
	return &needles
})

// candidates returns the rows whose needles are in a text, in order.
func candidates(text []byte) (rows []int) {
	for i, needles := 0, index(); i+4 <= len(text); i += stride {
		for _, n := range needles[slot(text[i:])] {
			if i >= n.offset && bytes.HasPrefix(text[i-n.offset:], n.text) && !slices.Contains(rows, n.row) {
				rows = append(rows, n.row)
			}
		}
	}
	slices.Sort(rows)
	return rows
}

// Finder gathers the messages of one log. Its zero value is ready for use.
type Finder struct {
	found []fact.Message         // one for each meaning, in the order of their first lines
	by    []map[label.Label]bool // who printed each
}

// Take reports whether a line is one of the library's messages.
func (f *Finder) Take(l *label.Line) bool {
	searched := l.Text
	if bytes.Contains(searched, []byte("\u00a0")) {
		searched = label.Plain(searched)
	}
	rows := candidates(searched)
	if len(rows) == 0 {
		return false
	}
	text, level, by := string(label.Plain(l.Text)), "", l.By
	// "OSError: " looks like pdsh's label, and so does the program's name before the file and line of an assertion.
	if by.MayBeWord() || by.Style == label.Pdsh && assertion().MatchString(text) {
		by = label.Label{}
	}
	if at := tag().FindStringSubmatchIndex(text); at != nil {
		pe, _ := strconv.Atoi(text[at[4]:at[5]])
		by = l.By
		if by.Style == label.None && pe >= 0 { // it is negative before the library has started
			by = label.Label{Style: label.Srun, Rank: int32(pe)}
		}
		text, level = text[at[1]-1:], text[at[2]:at[3]]
	}
	for _, row := range rows {
		m := &release.Messages()[row]
		ambiguous := level == "" && m.Form == release.FormShort
		if !holds(text, level, m) || ambiguous && by != l.By {
			continue
		}
		name, own := settingName().FindString(text[find(text, m.Parts):]), m.Level.IsLibrary() && !ambiguous
		if !strings.Contains(m.Cause, "{name}") || !release.IsRecorded(name) {
			name = ""
		}
		f.add(fact.Message{Row: row, Name: name, At: value.Span{Line: l.Number}, Own: own, Tagged: level != ""}, by)
		return m.Level.IsLibrary()
	}
	return false
}

// holds reports whether the text after a tag of some level, or a line with no tag, is a message.
func holds(text, level string, m *release.Message) bool {
	switch start := find(text, m.Parts); {
	case start < 0 || level == "I" || level == "T" || level == "W" && m.Level == release.LevelOther:
		return false
	case level != "":
		place := strings.LastIndexByte(text[:strings.LastIndexByte(text, '@')+1], ' ') // of "function@file:line"
		return m.Form == release.FormAny || isAll(text, m.Parts) || isAll(text[:place+1], m.Parts)
	case m.Form == release.FormLine || m.Form == release.FormShort:
		return isAll(text[len(stamp().FindString(text)):], m.Parts)
	default:
		return !quoting().MatchString(text[:start]) && (m.Form == release.FormAny || fromSource().MatchString(text))
	}
}

// find returns where the first part that is not empty starts, if text has all parts in order, and else -1.
func find(text string, parts []string) int {
	rest, found := text, false
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			return -1
		}
	}
	return strings.Index(text, cmp.Or(parts...))
}

// isAll reports whether a message is all of a text.
func isAll(text string, parts []string) bool {
	text, first, last := strings.TrimRight(text, " "), parts[0], parts[len(parts)-1]
	return strings.HasPrefix(text, first) && strings.HasSuffix(text, last) && (len(parts) > 1 || text == first)
}

func (f *Finder) add(m fact.Message, by label.Label) {
	const maxLabels = 1 << 18 // a log may never end
	i := slices.IndexFunc(f.found, func(old fact.Message) bool {
		return rowOf(old).Meaning == rowOf(m).Meaning && old.Name == m.Name
	})
	if i < 0 {
		i, f.found, f.by = len(f.found), append(f.found, m), append(f.by, map[label.Label]bool{})
	} else if m.Own && !f.found[i].Own {
		f.found[i] = m
	}
	if by.Style != label.None && len(f.by[i]) < maxLabels {
		f.by[i][by] = true
	}
}

// Messages returns what was found in a file of this name.
func (f *Finder) Messages(file string) []fact.Message {
	for i, by := range f.by {
		f.found[i].At.File, f.found[i].Ranks = file, label.Ranks(slices.SortedFunc(maps.Keys(by), label.Label.Compare))
	}
	return f.found
}
