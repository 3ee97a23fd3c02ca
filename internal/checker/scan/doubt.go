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
	shown = pattern(`(^|[^\w\s]|\b(then|do|else|RUN)\s)\s*(echo|printf|(grep|sed))\s` +
		`("[^"]*"|'[^']*'|[^;&|"'])*("[^"]*|'[^']*)?$`)
	// redirected matches the rest of a command whose text goes to a file or a pipe, where it may become a job.
	redirected = pattern(`>\s*[^&\s]|[^|]\|[^|]|\\$`)
	// prompt matches the start of a command in a record, with the mark of "set -x".
	prompt    = pattern(`^\s*(\$|\++) `)
	someValue = pattern(`\s["']?[\d$]`)
	// numeric matches a value that starts as a number does, and is no sentence.
	numeric = pattern(`^[-+.]*(\d[^ ]*( [^ ]*)?)?$`)
	// metavariable matches what a manual writes for a value, as in "export N=BYTES".
	metavariable = pattern(`^[A-Zx_]+$`)
)

// weigh says how surely a mention gets into an environment. One that is not seen to may have nothing to do with any.
func (s *site) weigh() {
	shower := shown().FindStringSubmatch(s.before)
	// A report puts the variable's own value into words, as "N: $((N >> 30)) GB" does.
	s.Report = shower != nil && !s.exported && s.quote == "" && (s.Keyed || !s.Value.Known()) && strings.Contains(s.after, s.Name)
	isShown := s.Report || shower != nil && !s.inProgram &&
		(shower[4] != "" || !redirected().MatchString(s.after) && !strings.Contains(s.before, "$("))
	switch {
	case s.Role == Bare && (isShown || s.standsInText()):
		s.Role = Named
	case s.Role != Sets:
	case s.isDeclaration() && !s.isMetavariable():
		s.Path = fact.Straight
	case isShown:
		s.Path = fact.Doubtful
		if replacement, _, _ := s.Value.Cut("/"); replacement != nil { // as in a script for sed
			s.Value = replacement
		}
	case s.Value.Known() && !s.isMeantAsValue():
		s.Path = fact.Doubtful
	}
}

// isMeantAsValue is the one rule for literals. What follows a name may also be a description, a type or another
// name. So a wrong value must start as a number does, or else be one plain word in a place that is meant for values.
func (s *site) isMeantAsValue() bool {
	text := s.Value.String()
	if s.variable.Name == "" || numeric().MatchString(text) {
		return true
	} else if _, err := s.variable.Canonical(text); err == nil {
		return true
	}
	forValues := s.isData() || !s.Keyed && !s.Value[0].Has(value.Default) // the text of N=${N:-unset} is for a log
	plain := !strings.ContainsAny(text, " _(") && !s.isMetavariable()
	return plain && (s.exported || forValues && (s.lang.Kind != language.Record || prompt().MatchString(s.before)))
}

// isData reports whether the name is a key in a file of data.
func (s *site) isData() bool { return s.Keyed && !s.lang.Program && s.head+s.tail == "" }

// isMetavariable reports whether the value is one for a reader to fill in. A document or a script's usage may have
// such a thing under a key. In the data that define a job, N: DEBUG is a literal.
func (s *site) isMetavariable() bool {
	isJob := s.isData() && s.lang.Kind == language.Definition && s.lang.Form != language.Shell
	return !isJob && s.variable.Choices == nil && metavariable().MatchString(s.Value.String())
}

// standsInText reports whether no value follows the name, in a message of a program, or in a file that computes nothing.
func (s *site) standsInText() bool {
	if s.lang.Program {
		return strings.Contains(s.head+s.tail, " ") && !someValue().MatchString(s.tail[:min(len(s.tail), len(s.after))])
	}
	return (s.lang.Notes || s.lang.Form == language.YAML && s.in != "") && !someValue().MatchString(s.after)
}
