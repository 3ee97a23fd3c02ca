package python

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// mention is a string that names settings. It is reported unless each of its
// appearances was understood, as a key for one.
type mention struct {
	text    string
	line    int
	lookups int // appearances by way of a variable
	uses    int // appearances that were understood
}

func (r *reader) newString(text string, line int) value {
	v := value{kind: str, text: text}
	if !r.quiet && len(settings(text)) > 0 {
		v.mention = &mention{text: text, line: line}
		r.mentions = append(r.mentions, v.mention)
	}
	return v
}

// use records that this appearance of v was understood.
func (v value) use() {
	for _, choice := range v.choices() {
		if choice.mention != nil {
			choice.mention.uses++
		}
	}
}

// recall records one more appearance of a stored value.
func (r *reader) recall(v value) value {
	for _, choice := range v.choices() {
		if choice.mention != nil {
			choice.mention.lookups++
		}
	}
	if r.quiet {
		v.use()
	}
	return v
}

func (r *reader) reportMentions() {
	for _, m := range r.mentions {
		if m.uses >= max(m.lookups, 1) {
			continue
		}
		for _, name := range settings(m.text) {
			r.found = append(r.found, job.Unread(name, r.pos(m.line), "%s is in a string whose use is not followed, so it is not checked", name))
		}
	}
}

// settings returns the relevant names among the words of s. A word in lower
// case is a file's or a function's name, unless it is given a value.
func settings(s string) []string {
	var names []string
	for s != "" {
		n := wordLength(s)
		word, rest := s[:n], s[n:]
		if job.Relevant(word) && (word != strings.ToLower(word) || strings.HasPrefix(rest, "=")) {
			names = append(names, word)
		}
		s = s[max(n, 1):]
	}
	return names
}
