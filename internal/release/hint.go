package release

import (
	"fmt"
	"iter"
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

// Version returns the version that it gives, which need not be a known one, or the name of a fork.
func (h Hint) Version() string { return h.name }

const version = `([0-9]+\.[0-9]+(?:\.[0-9]+)?)`

// hintForms each capture the text to show, and then the version.
var hintForms = []pattern{
	compileLater(`(?:^|[^\w/.-])((?:\w+/)?(?i:rocm)[/@-]` + version + `)`),       // a module or a package
	compileLater(`((?:[_+]|whl/(?:nightly/)?)rocm` + version + `)(?:$|[^\d])`),   // an image, a wheel or an index of them
	compileLater(`(-rocm-` + version + `)-[\w.-]*\.sif\b`),                       // an image's file
	compileLater(`^(ROCM_VER(?:SION)?=["']?(?:\$\{\w+:-)?` + version + `)`),      // a variable, from which those are built
	compileLater(`([\w.-]+:(?:[\w.-]*[_.-])?rocm[_-]?` + version + `)`),          // an image's tag
	compileLater(`([\w.-]+:(?:[\w.-]*[_.-])?rocm([6-9][0-9]{2}))(?:$|[^\w.])`),   // the same without dots
	compileLater(`\b(rocm/(?:dev-|rocm-terminal)[\w.-]*:` + version + `)`),       // AMD's base images
	compileLater(`((?:/opt)?/(?:rocm-|rocm/core-)` + version + `)(?:$|[^\w.-])`), // a folder
}

// hintNeedles are such that each hint has one of them.
var hintNeedles = append([]string{"rocm", "ROCm", "ROCM_VER"}, traceNeedles...)

// Hints yields all that looks like a hint in a text, in order. It knows no language:
// the caller leaves out what stands in a comment, or in a command that does not use it.
func Hints(text string) iter.Seq[Hint] {
	const longestWord = 4096
	return func(yield func(Hint) bool) {
		if !hasNeedle(text) {
			return
		}
		next := 0
		for line := range strings.Lines(text) {
			at := next
			next += len(line)
			if !hasNeedle(line) {
				continue
			}
			for word := range strings.FieldsSeq(line) {
				at += strings.Index(text[at:], word)
				if len(word) <= longestWord && hasNeedle(word) {
					for _, h := range hintsOfWord(word, at) {
						if !yield(h) {
							return
						}
					}
				}
				at += len(word)
			}
		}
	}
}

func hasNeedle(text string) bool {
	return slices.ContainsFunc(hintNeedles, func(needle string) bool { return strings.Contains(text, needle) })
}

func hintsOfWord(word string, offset int) []Hint {
	var hints []Hint
	for _, form := range hintForms {
		for _, m := range form().FindAllStringSubmatchIndex(word, -1) {
			name := word[m[4]:m[5]]
			if !strings.Contains(name, ".") {
				name = strings.Join(strings.Split(name, ""), ".")
			}
			hints = append(hints, Hint{Text: word[m[2]:m[3]], Offset: offset + m[2], name: name})
		}
	}
	for _, r := range releases {
		if r.traces == nil {
			continue
		}
		if m := r.traces().FindStringIndex(word); m != nil {
			hints = append(hints, Hint{Text: word[m[0]:m[1]], Offset: offset + m[0], name: r.name})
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
