package scan

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
)

// This file goes by words. So it can only lower what a mention counts for: a bad value is still told.

// isEnvironment reports whether a command, an option, a key or a function is named as if it gave variables values.
func isEnvironment(holder string) bool {
	name := strings.ToLower(holder)
	return name == "export" || name == "x" || name == "e" || strings.Contains(name, "env") && !strings.Contains(name, "get")
}

var (
	// shown matches a command that shows or searches its arguments, up to a name among them.
	shown = pattern(`(^|[^\w\s]|\b(then|do|else|RUN)\s)\s*(echo|printf|grep|sed)\s("[^"]*"|'[^']*'|[^;&|"'])*("[^"]*|'[^']*)?$`)
	// redirected matches the rest of a command whose text goes to a file or a pipe, where it may become a job.
	redirected = pattern(`>\s*[^&\s]|[^|]\|[^|]|\\$`)
	// metavariable matches what a manual writes for a value, even after "export".
	metavariable = pattern(`^[A-Zx_]+$`)
	someValue    = pattern(`\s["']?[\d$]`)
)

// weigh lowers a mention that is not seen to reach an environment, and may well have nothing to do with one.
func (s *site) weigh() {
	switch {
	case s.Role == Bare && (s.isShown() || s.standsInText()):
		s.Role = Named
	case s.Role != Sets, s.Path == fact.Straight && !metavariable().MatchString(s.Value.String()):
	case s.isShown(), s.Shape == Argument && !s.exported, s.Value.Known() && !s.isMeantAsValue(s.Value.String()):
		s.Path = fact.Doubtful
	}
}

// isMeantAsValue is the one rule for literals. What follows a name may also be a description, a type, another name or
// a manual's BYTES. So a wrong value must start as a number does, or be a word where words are the variable's values.
func (s *site) isMeantAsValue(text string) bool {
	if s.variable.Name == "" {
		return true
	}
	if _, err := s.variable.Canonical(text); err == nil || startsWithAny(strings.TrimLeft(text, "-+.")+"0", digits) {
		return err == nil || strings.Count(text, " ") < 2
	}
	takesWords := !slices.Contains([]string{"size", "unsigned", "signed", "seconds", "microseconds"}, s.variable.Type)
	isData := s.lang.Quoting != language.Required && s.lang.Kind != language.Record && (s.in == "" || s.lang.Form == language.YAML)
	return takesWords && !strings.ContainsAny(text, " _(") && (isData || s.exported)
}

// isShown reports whether the name is in the text of a command such as echo or sed, which goes no further.
func (s *site) isShown() bool {
	parts := shown().FindStringSubmatch(s.before)
	return parts != nil && !s.inProgram() &&
		(parts[3] == "grep" || parts[3] == "sed" || !redirected().MatchString(s.from(s.end)) && !strings.Contains(s.before, "$("))
}

// standsInText reports whether no value follows the name, in a message of a program, or in a file that computes nothing.
func (s *site) standsInText() bool {
	before, after := s.inString()
	if s.lang.Quoting == language.Required {
		return strings.Contains(before+after, " ") && !someValue().MatchString(after[:min(len(after), len(s.from(s.end)))])
	}
	return (s.lang.Name == "notes" || s.lang.Form == language.YAML && s.in != "") && !someValue().MatchString(s.from(s.end))
}
