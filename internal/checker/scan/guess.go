package scan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// The guesses of this file go by words. So each can only lower what a bad value counts for: it is still told.

var (
	// arguments matches what may stand between a command and a name among its arguments.
	arguments = regexp.MustCompile(`^\s("[^"]*"|'[^']*'|[^;&|"'])*("[^"]*|'[^']*)?$`)
	// redirection matches the rest of a command whose text goes to a file or a pipe, where it may become a job.
	redirection = regexp.MustCompile(`>\s*[^&\s]|[^|]\|[^|]|\\$`)
	// standIn matches what a report shows for a variable that is not set, a sentence, and another variable's name.
	standIn = regexp.MustCompile(`^((?i:unset|not.?set|undefined|n/a|default|empty|-|\?)|\(.*|[^\d,][^,\s]*\s.*|\S+\s+\S*[^,\s]\s+\S.*|[A-Z]+(_[A-Z0-9]+)+)$`)
	// metavariable matches what a manual writes for a number.
	metavariable = regexp.MustCompile(`^[A-Zx_]+$`)
	// identifier matches the name of a key or a field, under which a number may be found.
	identifier = regexp.MustCompile(`^[a-z]\w*_\w+$`)

	setter = regexp.MustCompile(`(?i)set|put|push|add|env|export`)
	getter = regexp.MustCompile(`(^|_|\b)(?i:get|read|has|lookup|parse|check|pop|del|remove|unset)(env|_|[A-Z]|$)|[a-z](Get|Read)`)
)

func (s *site) doubt() { s.Path = fact.Doubtful }

func (s *site) guess() {
	if command := s.command(); command != "" && !s.inProgram() {
		s.guessFromCommand(command)
	}
	text := s.Value.String()
	if s.Role != Sets || !s.Value.Known() || s.Path == fact.Straight && !metavariable.MatchString(text) {
		return
	}
	ownInMessage := s.Override == s.Name && s.in.kind == quoted && !s.exported && !startsWithAny(text, "0123456789")
	if standIn.MatchString(text) || ownInMessage || s.mapsToWord(text) || s.isNumeric() && (metavariable.MatchString(text) || identifier.MatchString(text)) {
		s.doubt()
	}
}

// mapsToWord reports whether a program's table gives the name a word, as it would a field's name or
// a type, with no sign nearby that the table is an environment.
func (s *site) mapsToWord(text string) bool {
	const near = 200
	inTable := s.Quoting == language.Required && s.Shape == Key && s.quote != "" && !s.exported
	return inTable && !strings.ContainsAny(text, "0123456789") &&
		!strings.Contains(strings.ToLower(s.text[max(s.end-near, 0):s.end]), "env")
}

// command returns the command that has the name among its arguments, if that is one which shows or searches its text.
func (s *site) command() string {
	for _, command := range []string{"echo", "printf", "grep", "sed"} {
		i := strings.LastIndex(s.before, command)
		if i < 0 || lastWord(s.before[:i]) != "" {
			continue
		}
		previous := lastWord(strings.TrimRight(s.before[:i], blanks))
		if slices.Contains([]string{"", "then", "do", "else", "RUN"}, previous) && arguments.MatchString(s.before[i+len(command):]) {
			return command
		}
	}
	return ""
}

func (s *site) isNumeric() bool {
	switch s.variable.Type {
	case "size", "unsigned", "signed", "seconds", "microseconds":
		return true
	}
	return false
}

func (s *site) guessFromCommand(command string) {
	prints := command == "echo" || command == "printf"
	if prints && (redirection.MatchString(s.from(s.end)) || strings.Contains(s.before, "$(")) {
		return
	}
	s.doubt()
	if command == "sed" { // s/N=.*/N=8G/
		s.Value, _, _ = s.Value.Cut("/")
		if strings.Contains(s.Value.String(), "*") || len(s.Value) == 0 {
			s.Value = value.Unknown(value.Reason{Cause: value.Expression, At: s.At})
		}
	}
}

// guessFromCallee doubts that a function of the user's own sets the variable, unless it is named as if it did.
func (s *site) guessFromCallee(function string) {
	if last := lastWord(function); function != "" && (!setter.MatchString(last) || getter.MatchString(last)) {
		s.doubt()
	}
}
