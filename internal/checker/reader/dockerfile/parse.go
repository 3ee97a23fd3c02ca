package dockerfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const blanks = " \t"

// The syntax of a word is much like a shell's.
var (
	sequence = interpolate.Sequence
	double   = interpolate.Syntax{interpolate.Reference, sequence(`\"`, `"`), sequence(`\$`, "$"), sequence(`\\`, `\`)}
	quotes   = interpolate.Syntax{interpolate.Quote("'"), interpolate.Quote(`"`, double...)}
	syntax   = append(slices.Concat(quotes, double), sequence(`\'`, "'"), sequence(`\}`, "}"), sequence(`\`, ""))
)

// next takes an instruction. Its text is what follows the keyword and its options, such as --mount.
func (b *build) next(file *value.Cursor) (keyword, text value.Text) {
	c := b.joined(file).Trim(blanks).Cursor()
	keyword = c.Until(blanks)
	for c.While(blanks); strings.HasPrefix(c.Rest(), "--"); c.While(blanks) {
		c.Until(blanks)
	}
	text = c.Take(len(c.Rest()))
	if slices.Contains([]string{"RUN", "COPY", "ADD", "ONBUILD"}, strings.ToUpper(keyword.String())) {
		text = b.withHeredocs(text, file)
	}
	return keyword, text
}

// joined takes a line and those that continue it. Comments and empty lines may stand among them.
func (b *build) joined(file *value.Cursor) (joined value.Text) {
	for file.Rest() != "" {
		line := file.Until("\n").TrimRight(blanks)
		file.Accept("\n")
		switch s := strings.TrimLeft(line.String(), blanks); {
		case s == "":
		case s[0] == '#':
			b.ClaimAll(line, fact.Comment)
			if strings.EqualFold(strings.ReplaceAll(s, " ", ""), "#escape=`") {
				b.Fail(value.Dialect, "a directive that changes the escape", line.At())
			}
		case strings.HasSuffix(s, `\`) && !strings.HasSuffix(s, `\\`):
			joined = append(joined, line.Slice(0, line.Size()-1)...)
		default:
			return append(joined, line...)
		}
	}
	return joined
}

// words splits a text at the blanks outside quotes, and keeps the quotes.
func wordsOf(t value.Text) []value.Text {
	return t.SplitQuoted(blanks, value.Quoting{Quotes: `"'`, Escape: '\\', Marks: value.Keep})
}

// withHeredocs takes the here-documents of a line, and returns the script that a shell would get.
func (b *build) withHeredocs(line value.Text, file *value.Cursor) value.Text {
	script, words := line, wordsOf(line)
	for _, word := range words {
		end, opens := strings.CutPrefix(strings.TrimLeft(word.String(), "0123456789"), "<<")
		end, indented := strings.CutPrefix(end, "-")
		end = strings.Trim(end, `"'`)
		if !opens || end == "" || strings.Contains(end, "<") {
			continue
		}
		for closed := false; !closed; {
			if file.Rest() == "" {
				b.Fail(value.Syntax, "a here-document is not closed", word.At())
				return nil
			}
			next := file.Until("\n")
			closed = next.String() == end || indented && strings.TrimLeft(next.String(), "\t") == end
			file.Accept("\n")
			if closed && len(words) == 1 { // the document is itself the script
				return script.From(line.Size())
			}
			script = append(append(script, value.Computed("\n", word.At())...), next...)
		}
	}
	return script
}

// argvOf returns the words of a CMD, an ENTRYPOINT or a RUN, which are a list in JSON or else a script for sh.
func argvOf(text value.Text, at value.Span) (argv []value.Text) {
	var words []string
	if s := text.String(); !strings.HasPrefix(s, "[") || json.Unmarshal([]byte(s), &words) != nil {
		return interpolate.Shell(text, at)
	}
	quoting := value.Quoting{Quotes: `"`, Escape: '\\', Marks: value.Keep}
	for i, quoted := range text.Trim("[]\r"+blanks).SplitQuoted(", \t\r", quoting) {
		if source := quoted.Unquoted(); len(source) == 1 {
			argv = append(argv, value.AlignEscaped(words[i], source[0].S, source[0].At))
		} else { // it is empty, or continued on another line
			argv = append(argv, value.Align(words[i], "", quoted.At()))
		}
	}
	return argv
}
