package release

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Hint is text that suggests a release. It is no proof, since the library is
// static and often built by its user.
type Hint struct {
	Text   string // as it is written
	Offset int
	Where  string // for people; the caller fills it in
	name   string // for Parse
}

const version = `([0-9]+\.[0-9]+(?:\.[0-9]+)?)`

// hintForms each capture the text to show, and then the version.
var hintForms = []lazy.Regexp{
	lazy.Compile(`(?:^|[^\w/.-])((?:\w+/)?(?i:rocm)[/@-]` + version + `)`),       // a module or a package
	lazy.Compile(`((?:_|whl/)rocm` + version + `)(?:$|[^\d])`),                   // an image, or an index of wheels
	lazy.Compile(`(-rocm-` + version + `)-[\w.-]*\.sif\b`),                       // an image's file
	lazy.Compile(`^(ROCM_VER(?:SION)?=["']?(?:\$\{\w+:-)?` + version + `)`),      // a variable, from which those are built
	lazy.Compile(`([\w.-]+:(?:[\w.-]*[_.-])?rocm[_-]?` + version + `)`),          // an image's tag
	lazy.Compile(`([\w.-]+:(?:[\w.-]*[_.-])?rocm([6-9][0-9]{2}))(?:$|[^\w.])`),   // the same without dots
	lazy.Compile(`\b(rocm/(?:dev-|rocm-terminal)[\w.-]*:` + version + `)`),       // AMD's base images
	lazy.Compile(`((?:/opt)?/(?:rocm-|rocm/core-)` + version + `)(?:$|[^\w.-])`), // a folder
}

// Hints yields the hints in a text, in order.
func Hints(text string) iter.Seq[Hint] {
	return func(yield func(Hint) bool) {
		needles := append([]string{"rocm", "ROCm", "ROCM_VER"}, traceNeedles...)
		needles = slices.DeleteFunc(needles, func(needle string) bool { return !strings.Contains(text, needle) })
		if len(needles) == 0 {
			return
		}
		holdsNeedle := func(s string) bool {
			return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(s, needle) })
		}
		offset := 0
		for line := range strings.Lines(text) {
			if holdsNeedle(line) {
				for _, h := range hintsOfLine(line, holdsNeedle) {
					if h.Offset += offset; !yield(h) {
						return
					}
				}
			}
			offset += len(line)
		}
	}
}

// notUsing holds the commands that remove, print or only look for their arguments.
var notUsing = []string{"unload", "rm", "del", "avail", "spider", "show", "is-loaded", "is-avail", "echo", "printf", "ls", "grep", "test", "[", "[["}

func hintsOfLine(line string, holdsNeedle func(string) bool) []Hint {
	const longestWord = 4096
	var hints []Hint
	skipped, at := 0, 0 // how many of the next words are not about what the job runs
	previous := ""
	for word := range strings.FieldsSeq(line) {
		at += strings.Index(line[at:], word)
		switch {
		case slices.Contains(notUsing, word) && startsCommand(previous):
			skipped = len(line)
		case word == "swap" || word == "switch":
			skipped = 1
		case skipped > 0:
			if skipped--; strings.ContainsAny(word, ";&|") {
				skipped = 0
			}
		case len(word) <= longestWord && holdsNeedle(word):
			hints = append(hints, hintsOfWord(word, at)...)
		}
		at, previous = at+len(word), word
	}
	return hints
}

// startsCommand is false after an option, whose value may well be "test".
func startsCommand(previous string) bool { return previous == "-" || !strings.HasPrefix(previous, "-") }

func hintsOfWord(word string, offset int) []Hint {
	var hints []Hint
	for _, form := range hintForms {
		for _, m := range form().FindAllStringSubmatch(word, -1) {
			if !strings.Contains(m[2], ".") {
				m[2] = strings.Join(strings.Split(m[2], ""), ".")
			}
			hints = append(hints, Hint{Text: m[1], Offset: offset, name: m[2]})
		}
	}
	for _, r := range releases {
		if r.traces == nil {
			continue
		}
		if text := r.traces().FindString(word); text != "" {
			hints = append(hints, Hint{Text: text, Offset: offset, name: r.name})
		}
	}
	return hints
}

// FromHints returns the release that all of the hints allow, if there is just one.
func FromHints(hints iter.Seq[Hint]) Choice {
	var best Hint
	for h := range hints {
		mine, _ := parseName(h.name)
		theirs, _ := parseName(best.name)
		switch {
		case best.name == "", theirs == None && strings.HasPrefix(h.name, best.name+"."):
			best = h
		case mine != None && mine == theirs, strings.HasPrefix(best.name+".", h.name+"."):
		default:
			return Choice{Reason: fmt.Sprintf("%s has %s, but %s has %s", best.Where, best.Text, h.Where, h.Text)}
		}
	}
	if best.name == "" {
		return Choice{}
	}
	reason := best.Where + " has " + best.Text
	r, whyNot := parseName(best.name)
	if r == None {
		return Choice{Reason: reason + ", and " + whyNot}
	}
	return Choice{Release: r, Basis: Hinted, Reason: reason}
}
