package dockerfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

const (
	// skipped lines are empty, or are comments.
	skipped = `(?:[ \t]*(?:#.*)?\n)*`
	// continued is a backslash that joins two lines, or that ends the file.
	continued  = `\\[ \t]*(?:\n` + skipped + `|\z)`
	option     = `--[^\s\\]*`
	jsonString = `"(\\["\\/bfnrt]|\\u[[:xdigit:]]{4}|[^"\\])*"\s*`
)

var (
	// instruction matches one, and leaves out its options, such as --mount.
	instruction = lazy.Regexp(`\A(?:\s|#.*)*(?P<keyword>\w*)(?:[ \t]|` + option + `|` + continued + `)*` +
		`(?P<text>(?:\\\\+|` + continued + `|.)*)\n?`)
	continuation = lazy.Regexp(`\\[ \t]*\n` + skipped)
	otherEscape  = lazy.Regexp("(?i)^(\\s*#.*=.*\\n)*\\s*# *escape *= *`") // directives come first
	heredoc      = lazy.Regexp(`^\d*<<(-?)["']?([!#-&(-;=-~]+)["']?$`)     // its word is ASCII, with no quote or <
	execForm     = lazy.Regexp(`^\[\s*(` + jsonString + `(,\s*` + jsonString + `)*)?\]$`)
)

// next takes an instruction, and returns its keyword in capitals, the place of that, and the rest.
func (b *build) next(file *value.Cursor) (keyword string, at value.Span, text value.Text) {
	_, _, groups := file.Groups(instruction())
	for c := groups["text"].Cursor(); c.Rest() != ""; {
		line, _ := c.Match(continuation())
		text = append(text, line...)
	}
	keyword, text = strings.ToUpper(groups["keyword"].String()), text.TrimRight(" \t")
	switch keyword {
	case "RUN", "COPY", "ADD", "ONBUILD":
		text = b.withHeredocs(text, file)
	}
	return keyword, groups["keyword"].At(), text
}

// split cuts a text at the separators outside quotes, and keeps the quotes.
func split(t value.Text, separators string) []value.Text {
	return t.SplitQuoted(separators, value.Quoting{Quotes: `"'`, Escape: '\\', Marks: value.Keep})
}

// withHeredocs takes the here-documents of a line, and returns the script that a shell would get.
func (b *build) withHeredocs(script value.Text, file *value.Cursor) value.Text {
	words := split(script, " \t")
	for _, word := range words {
		if parts := heredoc().FindStringSubmatch(word.String()); parts != nil {
			indent := strings.ReplaceAll(parts[1], "-", `\t*`)
			body, end := file.Match(regexp.MustCompile(`(?m)^` + indent + regexp.QuoteMeta(parts[2]) + `$`))
			if end == nil {
				b.Fail(value.Syntax, "a here-document is not closed", word.At())
			}
			if len(words) == 1 { // the document is itself the script
				return body
			}
			script = append(script, slices.Concat(value.Computed("\n", word.At()), body, end)...)
		}
	}
	return script
}

// argv returns the words of a CMD, an ENTRYPOINT or a RUN, which are a list in JSON or else a script for sh.
func (b *build) argv(text value.Text, at value.Span) (argv []value.Text) {
	if !execForm().MatchString(text.String()) {
		return interpolate.Shell(text, at)
	}
	for _, word := range split(text, "[], \t\r") {
		argv = append(argv, interpolate.Placed(b.Text(word.Unquoted(), interpolate.JSON, nil), word.At()))
	}
	return argv
}
