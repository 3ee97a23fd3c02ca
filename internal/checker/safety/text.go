package safety

import (
	"regexp"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// use is what an occurrence of a name does.
type use uint8

const (
	unexplained use = iota // it reads the value, or is not understood
	inert                  // it is outside the code of a notebook
	harmless               // it is a comment, passes the variable on, or gives it a computed value
	straight               // it puts a literal into an environment, and nowhere else
)

// occurrence is a name, or a part from which a program could build or find it:
// ROCSHMEM_ in "ROCSHMEM_$1", or HEAP in "grep HEAP".
type occurrence struct {
	start, end int
	whole      bool
	pattern    bool // it is what a search looks for, so any fragment counts
	use        use
}

// text is some code, with the occurrences of one name.
type text struct {
	code, name string
	found      []occurrence
}

var (
	words    = regexp.MustCompile(`[A-Z0-9_]{3,}[A-Za-z]*|[a-z][a-z0-9_]{2,}`)
	searches = regexp.MustCompile(`(grep|awk|sed|rg)\s[^\n|]*$|\$\{!$`)
)

func newText(code, name string) text {
	t := text{code: code, name: name}
	for _, at := range words.FindAllStringIndex(code, -1) {
		word := code[at[0]:at[1]]
		o := occurrence{start: at[0], end: at[1], whole: strings.HasSuffix(word, name)}
		if !o.whole && !strings.Contains(name, strings.ToUpper(word)) {
			continue
		}
		o.pattern = searches.MatchString(t.before(o))
		// The last part alone, such as SIZE, is too common to stand for the name.
		parts := strings.Trim(word, "_")
		part := strings.Contains("_"+name+"_", "_"+parts+"_") && (strings.Contains(parts, "_") || !strings.HasSuffix(name, parts))
		if o.whole || o.pattern || part || strings.EqualFold(word, name) {
			t.found = append(t.found, o)
		}
	}
	return t
}

// between returns the occurrences that overlap a range. They share memory with t.
func (t text) between(start, end int) []occurrence {
	first := sort.Search(len(t.found), func(i int) bool { return t.found[i].end > start })
	rest := t.found[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].start >= end })]
}

func (t text) mark(start, end int, u use) {
	found := t.between(start, end)
	for i := range found {
		found[i].use = u
	}
}

// embed explains code that starts at an offset of t, and may have been unquoted or respelled.
// The occurrences are matched by their order.
func (t text) embed(start int, code string, explain func(text)) {
	inner, outer := newText(code, t.name), t.between(start, len(t.code))
	if len(inner.found) == 0 || len(inner.found) > len(outer) {
		return
	}
	explain(inner)
	for i, o := range inner.found {
		if o.whole != outer[i].whole {
			return
		}
		outer[i].use = max(outer[i].use, o.use)
	}
}

// reach bounds how far the text around an occurrence is looked at.
const reach = 1000

// before and after return the code on either side of o.
func (t text) before(o occurrence) string { return t.code[max(o.start-reach, 0):o.start] }
func (t text) after(o occurrence) string  { return t.code[o.end:min(o.end+reach, len(t.code))] }

var placeholder = regexp.MustCompile(`\{|[$%]\(`)

// explainComments serves the languages that no parser reads. A comment sign within a
// string starts no comment, and a template may fill in what a comment holds.
func (t text) explainComments(file string) {
	inCode := mention.InCode(file, t.code)
	for i, o := range t.found {
		before := t.before(o)
		line := before[strings.LastIndexByte(before, '\n')+1:]
		head, _, _ := strings.Cut(line, "#")
		_, code := inCode(o.start)
		if !code && (mention.IsDocument(file) || !strings.ContainsAny(head, `"'`) && !placeholder.MatchString(line)) {
			t.found[i].use = harmless
		}
	}
}

// explainNames takes a part such as HEAP for a name of the program's own, unless it is quoted.
func (t text) explainNames() {
	for i, o := range t.found {
		quoted := strings.ContainsAny(t.code[max(o.start-1, 0):min(o.end+1, len(t.code))], `"'`)
		if !o.whole && !o.pattern && !quoted && !strings.HasPrefix(t.name, t.code[o.start:o.end]) {
			t.found[i].use = harmless
		}
	}
}
