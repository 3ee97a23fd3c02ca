package release

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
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
var hintForms = []*regexp.Regexp{
	regexp.MustCompile(`(?:^|[^\w/.-])(rocm/` + version + `)`),                         // a module
	regexp.MustCompile(`([\w.-]+:(?:[\w.-]*[_.-])?rocm[_-]?` + version + `)`),          // an image's tag
	regexp.MustCompile(`\b(rocm/(?:dev-|rocm-terminal)[\w.-]*:` + version + `)`),       // AMD's base images
	regexp.MustCompile(`((?:/opt)?/(?:rocm-|rocm/core-)` + version + `)(?:$|[^\w.-])`), // a folder
}

// Hints yields the hints in a text, in order.
func Hints(text string) iter.Seq[Hint] {
	return func(yield func(Hint) bool) {
		needles := append([]string{"rocm"}, traceNeedles...)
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

func hintsOfLine(line string, holdsNeedle func(string) bool) []Hint {
	const longestWord = 4096
	var hints []Hint
	leaving, at := 0, 0 // how many of the next words name modules that are unloaded
	for word := range strings.FieldsSeq(line) {
		at += strings.Index(line[at:], word)
		switch {
		case word == "unload" || word == "rm" || word == "del":
			leaving = len(line)
		case word == "swap" || word == "switch":
			leaving = 1
		case leaving > 0:
			if leaving--; strings.ContainsAny(word, ";&|") {
				leaving = 0
			}
		case len(word) <= longestWord && holdsNeedle(word):
			hints = append(hints, hintsOfWord(word, at)...)
		}
		at += len(word)
	}
	return hints
}

func hintsOfWord(word string, offset int) []Hint {
	var hints []Hint
	for _, form := range hintForms {
		for _, m := range form.FindAllStringSubmatch(word, -1) {
			hints = append(hints, Hint{Text: m[1], Offset: offset, name: m[2]})
		}
	}
	for _, r := range releases {
		if r.traces == nil {
			continue
		}
		if text := r.traces.FindString(word); text != "" {
			if !strings.HasPrefix(text, "/opt/") {
				text = strings.TrimPrefix(text, "/")
			}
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
