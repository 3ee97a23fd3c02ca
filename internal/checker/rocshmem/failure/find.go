// Package failure leads from the messages in a job's log to their causes and cures.
//
// A [Finder] sees each line, and keeps which of [release.Messages] were printed, and by whom.
// [Explain] makes findings of those. Of a line they keep only its number, its label, and the name
// of a setting, because the rest may be a secret.
package failure

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// needle is the longest part of a message, at one of its first few bytes.
type needle struct {
	text            string
	message, offset int
}

// A search for each message in turn would take a minute for a gigabyte. So a line is sampled at
// every fourth byte, where one of the first four words of four bytes in any needle must start.
const stride, indexBits = 4, 14

func slot(word []byte) uint32 {
	return binary.LittleEndian.Uint32(word) * 0x9e3779b1 >> (32 - indexBits)
}

var index = sync.OnceValue(func() *[1 << indexBits][]needle {
	var needles [1 << indexBits][]needle
	for i, m := range release.Messages() {
		text := slices.MaxFunc(m.Parts, func(a, b string) int { return len(a) - len(b) })
		for offset := range stride {
			at := slot([]byte(text[offset:]))
			needles[at] = append(needles[at], needle{text, i, offset})
		}
	}
	return &needles
})

// Finder gathers the messages of one log. Its zero value is ready for use.
type Finder struct {
	found      []*printed // in the order of their first lines
	candidates []int
}

type printed struct {
	fact.Message
	by map[label.Label]bool
}

// maxLabels bounds the memory for a log that never ends.
const maxLabels = 1 << 18

var (
	settingName = compileLater(`ROCSHMEM_\w+`)
	// sourceLine starts the rest of a failed assertion, after the program's name, which looks like a host's.
	sourceLine = compileLater(`^\S+:\d+: .*Assertion`)
)

// Take reports whether a line is one of the library's messages.
func (f *Finder) Take(l *label.Line) bool {
	if len(l.Text) > len("Aborted\r") && bytes.IndexByte(l.Text, ' ') < 0 { // as most lines of a dump are
		return false
	}
	f.candidates = f.candidates[:0]
	for i, needles, text := 0, index(), l.Text; i+4 <= len(text); i += stride {
		for _, n := range needles[slot(text[i:])] {
			if i >= n.offset && bytes.HasPrefix(text[i-n.offset:], []byte(n.text)) && !slices.Contains(f.candidates, n.message) {
				f.candidates = append(f.candidates, n.message)
			}
		}
	}
	if len(f.candidates) == 0 {
		return false
	}
	slices.Sort(f.candidates)
	parsed := parse(label.Plain(l.Text))
	for _, i := range f.candidates {
		m := &release.Messages()[i]
		evidence := parsed.shows(m)
		if evidence == 0 {
			continue
		}
		by := l.By
		// "OSError: " looks like pdsh's label too. Few hosts have no digit.
		if by.Style == label.Pdsh && evidence != fact.Tagged && (!strings.ContainsAny(by.Name, "0123456789") || sourceLine().Match(l.Text)) {
			if evidence == fact.Ambiguous {
				continue
			}
			by = label.Label{}
		}
		if by.Style == label.None && parsed.pe >= 0 && parsed.pe <= label.MaxRank {
			by = label.Label{Style: label.Srun, Rank: int32(parsed.pe)}
		}
		f.add(fact.Message{Row: i, Name: nameIn(parsed.text, m), Evidence: evidence, At: value.Span{Line: l.Number}}, by)
		return m.Level.IsLibrary()
	}
	return false
}

// nameIn returns the setting that a line names, if its cause needs that.
func nameIn(text []byte, m *release.Message) string {
	if !strings.Contains(m.Cause, "{name}") {
		return ""
	}
	if name := string(settingName().Find(text[find(text, m.Parts):])); release.IsRecorded(name) {
		return name
	}
	return ""
}

// add keeps one record for the messages that have one meaning.
func (f *Finder) add(m fact.Message, by label.Label) {
	table := release.Messages()
	i := slices.IndexFunc(f.found, func(p *printed) bool { return table[p.Row].Meaning == table[m.Row].Meaning && p.Name == m.Name })
	if i < 0 {
		i, f.found = len(f.found), append(f.found, &printed{by: map[label.Label]bool{}})
	}
	p := f.found[i]
	if p.Evidence == 0 || p.Evidence == fact.Ambiguous && m.Evidence != fact.Ambiguous {
		m.Own = table[m.Row].Level.IsLibrary() && m.Evidence != fact.Ambiguous
		p.Message = m
	}
	if by.Style != label.None && len(p.by) < maxLabels {
		p.by[by] = true
	}
}

// Messages returns what was found in a file of this name.
func (f *Finder) Messages(file string) []fact.Message {
	var all []fact.Message
	for _, p := range f.found {
		p.At.File, p.Ranks = file, label.Ranks(slices.Collect(maps.Keys(p.by)))
		all = append(all, p.Message)
	}
	return all
}
