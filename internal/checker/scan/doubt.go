package scan

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// This file goes by words. So it can only lower what a mention counts for: a bad value is still told.

// isEnvironment reports whether a command, an option, a key or a function is named as if it gave variables values.
func isEnvironment(holder string) bool {
	name := strings.ToLower(holder)
	return name == "export" || name == "x" || name == "e" || strings.Contains(name, "env") && !strings.Contains(name, "get")
}

var (
	// shown matches a command that shows or searches its arguments, up to a name among them.
	shown = pattern(`(^|[^\w\s]|\b(then|do|else|RUN)\s)\s*(echo|printf|grep|sed)\s` +
		`("[^"]*"|'[^']*'|[^;&|"'])*("[^"]*|'[^']*)?$`)
	// redirected matches the rest of a command whose text goes to a file or a pipe, where it may become a job.
	redirected = pattern(`>\s*[^&\s]|[^|]\|[^|]|\\$`)
	// command matches the start of one in a record: a prompt, or the mark of "set -x".
	command   = pattern(`^\s*(\$|\++) `)
	someValue = pattern(`\s["']?[\d$]`)
	setter    = pattern(`(?i)(^|[._])(set|export)\w*$`)
)

// weigh lowers a mention that is not seen to reach an environment, and may well have nothing to do with one.
func (s *site) weigh() {
	switch shower := s.shower(); {
	case s.Role == Bare && (shower != "" || s.standsInText()):
		s.Role = Named
	case s.Role != Sets, s.Path == fact.Straight && !s.isMetavariable():
	case s.isReport():
		s.Path, s.Report = fact.Doubtful, true
	case shower != "", s.argument && !s.exported, s.Value.Known() && !s.isMeantAsValue():
		s.Path = fact.Doubtful
		if replacement, _, _ := s.Value.Cut("/"); shower == "sed" && replacement != nil {
			s.Value = replacement
		}
	}
}

// isReport reports whether a printed text puts the variable's own value into words, as "N: $((N >> 30)) GB" does.
func (s *site) isReport() bool {
	return !s.exported && s.quote == "" && (s.Keyed || !s.Value.Known()) &&
		strings.Contains(s.from(s.end), s.Name) && shown().MatchString(s.before)
}

// isMeantAsValue is the one rule for literals. What follows a name may also be a description, a type or another
// name. So a wrong value must start as a number does, or else be one plain word in a place that is meant for values.
func (s *site) isMeantAsValue() bool {
	text := s.Value.String()
	if s.variable.Name == "" {
		return true
	}
	if _, err := s.variable.Canonical(text); err == nil || startsWithAny(strings.TrimLeft(text, "-+.")+"0", digits) {
		return err == nil || strings.Count(text, " ") < 2
	}
	before, after := s.inString()
	forValues := s.lang.Quoting != language.Required && before+after == "" // a key of a file of data
	if !s.Keyed {
		forValues = !s.Value[0].Has(value.Default) // the text of N=${N:-unset} is for a log
	}
	plain := !strings.ContainsAny(text, " _(") && !s.isMetavariable()
	return plain && (s.exported || forValues && (s.lang.Kind != language.Record || command().MatchString(s.before)))
}

// isMetavariable reports whether the value is what a manual writes for one, as in "export N=BYTES".
func (s *site) isMetavariable() bool {
	return s.variable.Choices == nil && strings.Trim(s.Value.String(), "ABCDEFGHIJKLMNOPQRSTUVWXYZx_") == ""
}

// shower returns the command, such as echo or sed, in whose text the name is, if that text goes no further.
func (s *site) shower() string {
	parts := shown().FindStringSubmatch(s.before)
	if parts == nil || s.inProgram() {
		return ""
	}
	prints := parts[3] == "echo" || parts[3] == "printf"
	if prints && (redirected().MatchString(s.from(s.end)) || strings.Contains(s.before, "$(")) {
		return ""
	}
	return parts[3]
}

// standsInText reports whether no value follows the name, in a message of a program, or in a file that computes nothing.
func (s *site) standsInText() bool {
	before, after := s.inString()
	if s.lang.Quoting == language.Required {
		return strings.Contains(before+after, " ") && !someValue().MatchString(after[:min(len(after), len(s.from(s.end)))])
	}
	return (s.lang.Name == "notes" || s.lang.Form == language.YAML && s.in != "") && !someValue().MatchString(s.from(s.end))
}
