package policy

import (
	"fmt"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Marker is in every comment that allows a finding.
const Marker = "rocshmem-env:"

// directive has what precedes the comment on its line, the verb, the codes and the next
// byte. The verbs of other linters are matched so that they draw a note.
var directive = lazy.Compile("^(|.*[ \\t`])(?:#+|//|--|;|<!--|/\\*|\\{\\{-? ?/\\*|\\{#)[ \\t]*" + Marker +
	`[ \t]*(allow|ignore|disable|skip|off)\b[ \t]*((?:[\w-]*\w(?:[ \t]*,[ \t]*)?)*)(.?)`)

// Comment is one code of a "rocshmem-env: allow" comment.
type Comment struct {
	finding.Pos
	Code        string
	first, last int // the lines that it covers
}

// maxComments bounds the work for one file, which has fewer findings than that anyway.
const maxComments = 10_000

// Comments returns those of a file.
func Comments(f job.File) []Comment {
	if !strings.Contains(f.Text, Marker) {
		return nil
	}
	var all []Comment
	lines := strings.Split(f.Unix(), "\n")
	for i, line := range lines {
		if !strings.Contains(line, Marker) || len(all) >= maxComments {
			continue
		}
		parts := directive().FindStringSubmatch(line)
		if parts == nil || strings.HasSuffix(parts[1], "`") && !strings.HasSuffix(line, `\`) || strings.Count(parts[1], `"`)%2 == 1 && !strings.HasSuffix(f.Name, ".ipynb") {
			continue // it is only spoken of
		}
		first, last := covered(f, lines, i, strings.TrimSpace(parts[1]) == "")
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
// Backslashes join lines, and "name:" is one statement with its "value:".
func covered(f job.File, lines []string, i int, alone bool) (first, last int) {
	const reach = 20
	// Within a statement of several lines, it is for one of them.
	inside := alone && i > 0 && strings.HasSuffix(lines[i-1], `\`) || !alone && strings.HasSuffix(lines[i], `\`)
	for n := 0; alone && n < reach && i+1 < len(lines) && (mention.IsCommentLine(f.Name, lines[i]) && !mention.Possible(lines[i]) || strings.HasPrefix(lines[i], "```") || n == 0); n++ {
		i++
	}
	first, last = i+1, i+1
	for !inside && first > 1 && i-first < 10*reach && strings.HasSuffix(lines[first-2], `\`) {
		first--
	}
	for !inside && last < len(lines) && last-i < 10*reach && strings.HasSuffix(lines[last-1], `\`) {
		last++
	}
	from := sort.Search(len(f.Mentions), func(k int) bool { return f.Mentions[k].Line > i-reach })
	for _, m := range f.Mentions[from:min(from+10*reach, len(f.Mentions))] {
		if m.Line == i+1 || m.ValueLine == i+1 {
			first, last = min(first, m.Line, m.ValueLine), max(last, m.Line, m.ValueLine)
		}
	}
	return first, last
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
	return finding.Finding{Severity: finding.Note, Code: finding.UnusedAllow, Pos: c.Pos, Message: message}
}
