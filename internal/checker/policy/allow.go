package policy

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Silences reports whether a list of codes, names and patterns of names covers f. A name matches
// in any case, with or without the prefix.
func (all List) Silences(f finding.Finding) bool {
	return slices.ContainsFunc(all, func(text string) bool {
		return strings.EqualFold(strings.TrimSpace(text), string(f.Code)) || matches(text, f.Name)
	})
}

func matches(pattern, name string) bool {
	pattern, name = strings.ToUpper(strings.TrimSpace(pattern)), strings.ToUpper(name)
	whole, _ := path.Match(pattern, name) // Verify refuses a malformed one
	short, _ := path.Match(rocshmem.Prefix+pattern, name)
	return name != "" && (whole || short)
}

var namePattern = lazy.Regexp(`^([\w*?]|\[[^]]+\])+$`)

// Verify returns an error for one that is surely a slip: it is no code, starts with no prefix
// of a list, and matches neither a name that we know nor one that was found.
func (all List) Verify(prefixes, found []string) error {
	if all == nil {
		return nil
	}
	names := slices.Clone(found)
	for _, n := range config.Names() {
		names = append(names, n.Name)
	}
	for _, s := range config.Registry().Settings(config.Default()) {
		names = append(names, s.Name)
	}
	for _, text := range all {
		text = strings.TrimSpace(text)
		hasPrefix := slices.ContainsFunc(prefixes, func(prefix string) bool { return matches(prefix+"*", text) })
		switch _, isCode := rules.Lookup(text); {
		case isCode, namePattern().MatchString(text) && (hasPrefix || config.Identify(text).Kind == config.NameUnknown):
		case slices.ContainsFunc(names, func(name string) bool { return matches(text, name) }):
		default:
			return fmt.Errorf("cannot allow %q: it is no code (%s), and matches no variable; "+
				"write a name of your own with its prefix", text, strings.Join(rules.Codes(), ", "))
		}
	}
	return nil
}

const marker = "rocshmem-env:"

// directive has what precedes the comment on its line, the verb, the codes and the next
// byte. The verbs of other linters are matched so that they draw a note.
const directive = "^(|.*[ \\t`])" + `(?:#+|//|--|;|<!--|/\*|\{\{-? ?/\*|\{#)[ \t]*` + marker +
	`[ \t]*(allow|ignore|disable|skip|off)\b[ \t]*((?:[\w-]*\w(?:[ \t]*,[ \t]*)?)*)(.?)`

// commentLine also matches the fence of a code block.
var commentLine = lazy.Regexp("^\\s*(#|//|-- |;|<!--|/\\*|\\{\\{-? ?/\\*|\\{#|```)")

// These bound the work for one file.
const maxComments, maxLines = 10_000, 200

// Comments holds the "rocshmem-env: allow" comments of each file, and remembers which were of use.
type Comments map[string][]*comment

// comment is one code of such a comment.
type comment struct {
	code              string
	line, first, last int // it covers the lines from first to last
	used              bool
}

// Add reads those of a file, which has some of these assignments, unless that is done.
func (all Comments) Add(f *fact.File, assignments []fact.Assignment) {
	if all[f.Name] != nil || !strings.Contains(f.Text, marker) {
		return
	}
	lines, partners := strings.Split(f.Unix(), "\n"), partnerLines(f.Name, assignments)
	pattern := regexp.MustCompile(directive) // for few files
	for i, line := range lines {
		if !strings.Contains(line, marker) || len(all[f.Name]) >= maxComments {
			continue
		}
		parts := pattern.FindStringSubmatch(line)
		if parts == nil || strings.HasSuffix(parts[1], "`") && !strings.HasSuffix(line, `\`) ||
			strings.Count(parts[1], `"`)%2 == 1 && !strings.HasSuffix(f.Name, ".ipynb") {
			continue // it is only spoken of
		}
		first, last := covered(f, lines, i, strings.TrimSpace(parts[1]) == "")
		if other, ok := partners[first]; ok {
			first, last = min(first, other), max(last, other)
		}
		if parts[2] != "allow" {
			parts[3] = ""
		}
		for n, code := range strings.Split(strings.TrimRight(parts[3], ", \t"), ",") {
			code = strings.TrimSpace(code)
			if _, known := rules.Lookup(code); known || n == 0 || parts[4] == "" { // or a reason has begun after a comma
				all[f.Name] = append(all[f.Name], &comment{code: code, line: i + 1, first: first, last: last})
			}
		}
	}
}

// covered returns the first and last line of the statement that the comment of lines[i] is on, or
// stands before. Backslashes join lines, but a comment among those is for only one of them.
func covered(f *fact.File, lines []string, i int, alone bool) (first, last int) {
	continues := func(i int) bool { return i >= 0 && i+1 < len(lines) && strings.HasSuffix(lines[i], `\`) }
	isBetween := func(i int) bool { // an #SBATCH line with a name is no mere comment
		_, mentions := slices.BinarySearchFunc(f.Mentions, i+1, func(m value.Span, line int) int { return m.Line - line })
		return !mentions && commentLine().MatchString(lines[i])
	}
	among, start := alone && continues(i-1) || !alone && continues(i), i
	for alone && i+1 < len(lines) && i < start+maxLines && (i == start || isBetween(i)) {
		i++
	}
	first, last = i, i
	for !among && first > i-maxLines && continues(first-1) {
		first--
	}
	for !among && last < i+maxLines && continues(last) {
		last++
	}
	return first + 1, last + 1
}

// partnerLines pairs the lines of each setting whose name and value are on different ones, as "name:" and "value:" are.
func partnerLines(file string, assignments []fact.Assignment) map[int]int {
	const apart = 8
	partners := map[int]int{}
	for _, a := range assignments {
		if texts := a.Value.Texts; a.At.File == file && len(texts) == 1 {
			at := texts[0].At()
			if at.File == file && max(at.Line-a.At.Line, a.At.Line-at.Line) <= apart && at.Line != a.At.Line &&
				!texts[0][0].Has(value.Borrowed) {
				partners[at.Line], partners[a.At.Line] = a.At.Line, at.Line
			}
		}
	}
	return partners
}

// Silences reports whether a comment allows f.
func (all Comments) Silences(f finding.Finding) (silenced bool) {
	for _, c := range all[f.File] {
		if c.first <= f.Line && f.Line <= c.last {
			allows := strings.EqualFold(c.code, string(f.Code))
			_, known := rules.Lookup(c.code)
			// Where a value is not known here, the comment may be for a caller that knows it.
			c.used, silenced = c.used || allows || known && f.Code == finding.Unresolved, silenced || allows
		}
	}
	return silenced
}

// Unused returns a note for each comment of a file that has silenced nothing.
func (all Comments) Unused(file string) (notes []finding.Finding) {
	for _, c := range all[file] {
		if c.used {
			continue
		}
		f := finding.Finding{Severity: finding.Note, Code: finding.UnusedAllow, Value: c.code}
		f.File, f.Line, f.Message = file, c.line, "this comment allows "+c.code+", but there is no such finding here"
		if _, known := rules.Lookup(c.code); !known {
			f.Message = `this comment allows nothing: write "` + marker + ` allow CODE", with one of the codes ` +
				strings.Join(rules.Codes(), ", ")
		}
		notes = append(notes, f)
	}
	return notes
}
