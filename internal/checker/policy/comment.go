package policy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Marker is in every comment that allows a finding.
const Marker = "rocshmem-env:"

// directive has what precedes the comment on its line, the verb, the codes and the next
// byte. The verbs of other linters are matched so that they draw a note.
var directive = regexp.MustCompile("^(|.*[ \\t`])(?:#+|//|--|;|<!--|/\\*|\\{\\{-? ?/\\*|\\{#)[ \\t]*" + Marker +
	`[ \t]*(allow|ignore|disable|skip|off)\b[ \t]*((?:[\w-]*\w(?:[ \t]*,[ \t]*)?)*)(.?)`)

// Comment is one code of a "rocshmem-env: allow" comment.
type Comment struct {
	finding.Pos
	Code        string
	first, last int // the lines that it covers
}

// maxComments bounds the work for one file, which has fewer findings than that anyway.
const maxComments = 10_000

// Comments returns those of a file, which has some of these assignments.
func Comments(f *fact.File, assignments []fact.Assignment) []Comment {
	if !strings.Contains(f.Text, Marker) {
		return nil
	}
	var all []Comment
	settings := settingLines(f.Name, assignments)
	lines := strings.Split(f.Unix(), "\n")
	for i, line := range lines {
		if !strings.Contains(line, Marker) || len(all) >= maxComments {
			continue
		}
		parts := directive.FindStringSubmatch(line)
		if parts == nil || strings.HasSuffix(parts[1], "`") && !strings.HasSuffix(line, `\`) || strings.Count(parts[1], `"`)%2 == 1 && !strings.HasSuffix(f.Name, ".ipynb") {
			continue // it is only spoken of
		}
		first, last := covered(f, lines, i, strings.TrimSpace(parts[1]) == "")
		if setting, ok := settings[first]; ok {
			first, last = min(first, setting[0]), max(last, setting[1])
		}
		codes := strings.Split(strings.TrimRight(parts[3], ", \t"), ",")
		if parts[2] != "allow" {
			codes = []string{""}
		}
		for n, code := range codes {
			code = strings.TrimSpace(code)
			if _, known := rules.Lookup(code); known || n == 0 || parts[4] == "" { // else a reason has begun after a comma
				all = append(all, Comment{finding.Pos{File: f.Name, Line: i + 1}, code, first, last})
			}
		}
	}
	return all
}

// covered returns the lines of the statement that a comment is on, or stands before.
// Backslashes join lines.
func covered(f *fact.File, lines []string, i int, alone bool) (first, last int) {
	const reach = 20
	// Within a statement of several lines, it is for one of them.
	inside := alone && i > 0 && strings.HasSuffix(lines[i-1], `\`) || !alone && strings.HasSuffix(lines[i], `\`)
	for n := 0; alone && n < reach && i+1 < len(lines) && (f.Language.IsCommentLine(lines[i]) && !mentions(f, i+1) || strings.HasPrefix(lines[i], "```") || n == 0); n++ {
		i++
	}
	first, last = i+1, i+1
	for !inside && first > 1 && i-first < 10*reach && strings.HasSuffix(lines[first-2], `\`) {
		first--
	}
	for !inside && last < len(lines) && last-i < 10*reach && strings.HasSuffix(lines[last-1], `\`) {
		last++
	}
	return first, last
}

// mentions reports whether a line has a name. An #SBATCH line that does is no mere comment.
func mentions(f *fact.File, line int) bool {
	_, found := slices.BinarySearchFunc(f.Mentions, line, func(m value.Span, line int) int { return m.Line - line })
	return found
}

// settingLines gives the first and last line of each setting whose name and value are on different
// ones, as "name:" and "value:" are, under either line.
func settingLines(file string, assignments []fact.Assignment) map[int][2]int {
	const apart = 8
	lines := map[int][2]int{}
	for _, a := range assignments {
		for _, t := range a.Value.Texts {
			at := t.At()
			first, last := min(a.At.Line, at.Line), max(a.At.Line, at.Line)
			if a.At.File == file && at.File == file && first < last && last-first <= apart && len(a.Value.Texts) == 1 && !t[0].Has(value.Borrowed) {
				lines[first], lines[last] = [2]int{first, last}, [2]int{first, last}
			}
		}
	}
	return lines
}

// Ledger applies comments, and remembers which were of use. The zero Ledger is empty.
type Ledger struct {
	byFile map[string][]Comment
	used   map[Comment]bool
}

// Add enters comments, which it may have already.
func (l *Ledger) Add(comments []Comment) {
	if l.used == nil {
		l.byFile, l.used = map[string][]Comment{}, map[Comment]bool{}
	}
	for _, c := range comments {
		if _, known := l.used[c]; !known {
			l.byFile[c.File], l.used[c] = append(l.byFile[c.File], c), false
		}
	}
}

// Silences reports whether a comment allows f.
func (l *Ledger) Silences(f finding.Finding) (silenced bool) {
	for _, c := range l.byFile[f.File] {
		if c.first <= f.Line && f.Line <= c.last {
			allows := strings.EqualFold(c.Code, string(f.Code))
			_, known := rules.Lookup(c.Code)
			// Where a value is not known here, the comment may be for a caller that knows it.
			l.used[c] = l.used[c] || allows || known && f.Code == finding.Unresolved
			silenced = silenced || allows
		}
	}
	return silenced
}

// Used reports whether c has silenced a finding, or may be needed to.
func (l *Ledger) Used(c Comment) bool { return l.used[c] }

// Unused returns the note for a comment that has silenced nothing.
func (c Comment) Unused() finding.Finding {
	message := "this comment allows " + c.Code + ", but there is no such finding here"
	if _, known := rules.Lookup(c.Code); c.Code == "" {
		message = "this comment allows nothing: write it as \"" + Marker + " allow CODE\""
	} else if !known {
		message = fmt.Sprintf("this comment allows nothing: %q is no code (%s)", c.Code, strings.Join(rules.Codes(), ", "))
	}
	return finding.Finding{Severity: finding.Note, Code: finding.UnusedAllow, Value: c.Code, Pos: c.Pos, Message: message}
}
