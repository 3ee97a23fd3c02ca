package policy

import (
	"fmt"
	"regexp"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// Marker is in every comment that allows a finding.
const Marker = "rocshmem-env:"

// directive has what precedes the comment on its line, and the codes. A quote
// before it shows that it is only spoken of.
var directive = regexp.MustCompile("^(|.*[ \\t`])(?:#+|//|--|;|<!--|/\\*|\\{\\{-? ?/\\*|\\{#)[ \\t]*" + Marker + `[ \t]*allow\b[ \t]*((?:[\w-]*\w(?:[ \t]*,[ \t]*)?)*)`)

// Comment is one code of a "rocshmem-env: allow" comment.
type Comment struct {
	finding.Pos
	Code        string
	first, last int // the lines that it covers
}

// Comments returns those of a file.
func Comments(f job.File) []Comment {
	if !strings.Contains(f.Text, Marker) {
		return nil
	}
	var all []Comment
	lines := strings.Split(f.Unix(), "\n")
	for i, line := range lines {
		if !strings.Contains(line, Marker) {
			continue
		}
		parts := directive.FindStringSubmatch(line)
		if parts == nil || strings.HasSuffix(parts[1], "`") && !strings.HasSuffix(line, `\`) {
			continue
		}
		first, last := covered(f, lines, i, strings.TrimSpace(parts[1]) == "")
		for code := range strings.SplitSeq(strings.TrimRight(parts[2], ", \t"), ",") {
			all = append(all, Comment{finding.Pos{File: f.Name, Line: i + 1}, strings.TrimSpace(code), first, last})
		}
	}
	return all
}

// covered returns the lines of the statement that a comment is on, or stands before.
// Backslashes join lines, and "name:" is one statement with its "value:".
func covered(f job.File, lines []string, i int, alone bool) (first, last int) {
	const reach = 20
	for n := 0; alone && n < reach && i+1 < len(lines) && (mention.IsCommentLine(f.Name, lines[i]) || strings.HasPrefix(lines[i], "```") || n == 0); n++ {
		i++
	}
	first, last = i+1, i+1
	for first > 1 && i-first < 10*reach && strings.HasSuffix(lines[first-2], `\`) {
		first--
	}
	for last < len(lines) && last-i < 10*reach && strings.HasSuffix(lines[last-1], `\`) {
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

// Silences reports whether c covers f.
func (c Comment) Silences(f finding.Finding) bool {
	return f.File == c.File && c.first <= f.Line && f.Line <= c.last && strings.EqualFold(c.Code, string(f.Code))
}

// Unused returns the note for a comment that has silenced nothing.
func (c Comment) Unused() finding.Finding {
	message := "this comment allows " + c.Code + ", but there is no such finding here"
	if _, known := rules.Lookup(c.Code); !known {
		message = fmt.Sprintf("this comment allows nothing: %q is no code (%s)", c.Code, strings.Join(rules.Codes(), ", "))
	}
	return finding.Finding{Severity: finding.Note, Code: finding.UnusedAllow, Pos: c.Pos, Message: message}
}
