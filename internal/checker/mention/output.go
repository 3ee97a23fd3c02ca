package mention

import "strings"

// printers are the commands and functions whose text goes to a person.
const printers = " echo printf print println puts fprintf Printf Println Print Fatalf Errorf LmodMessage whatis "

// output looks at a mention that is an argument of echo, print or the like. Text
// that goes to a file or a pipe may be a job, so it is not Printed.
func (s *site) output() {
	m := s.m
	arguments, ok := s.printed()
	if !ok {
		return
	}
	after := s.rest(m.End)
	for _, terminal := range []string{">&2", "2>&1", ">/dev/null", "> /dev/null", ">/dev/stderr", "> /dev/stderr", "||"} {
		after = strings.ReplaceAll(after, terminal, "")
	}
	captured := strings.Contains(s.before, "$(") || strings.Contains(s.before, "<(") || strings.HasSuffix(after, `\`) ||
		strings.Contains(after, "file=") && !strings.Contains(after, "sys.std") || s.redirects(after) || s.groupIsRedirected()
	m.Printed = !captured
	// What a log says of a setting's own value is no new one.
	ownValue := m.Default && strings.Contains(s.text[m.End:max(m.Statement.End, m.End)], "${"+m.Name)
	isSize := m.Value != "" && '1' <= m.Value[0] && m.Value[0] <= '9'
	if m.Role == Bare || ownValue && !isSize && !strings.Contains(arguments, "export ") {
		m.Role = Use
	}
}

// printed returns the text between a printing command and the name.
func (s *site) printed() (arguments string, ok bool) {
	for end := len(s.before); end > 0; {
		word := lastWord(s.before[:end])
		start := end - len(word)
		if next := s.before[end:]; among(word, printers) && strings.IndexAny(next, " (") == 0 && (word != "fprintf" || strings.HasPrefix(next, "(std")) {
			return next, !endsCommand(next)
		}
		end = start - 1
	}
	return "", false
}

// endsCommand reports whether another command starts within a command's arguments.
func endsCommand(arguments string) bool {
	return strings.Contains(arguments, `\n`) && strings.Count(arguments, `"`)%2 == 0 || strings.ContainsAny(unquoted(arguments), ";&|)")
}

// unquoted returns the parts of text that are outside quotes.
func unquoted(text string) string {
	var kept []byte
	var open byte
	for _, c := range []byte(text) {
		switch {
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		case open == 0:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// redirects reports whether the command sends its output elsewhere, given what follows the name.
func (s *site) redirects(after string) bool {
	arguments, _ := s.printed()
	return strings.ContainsAny(unquoted(arguments+after), ">|")
}

// groupIsRedirected looks for the end of { echo ...; } > file in the next lines.
func (s *site) groupIsRedirected() bool {
	for line := range strings.Lines(s.text[s.line.end:min(s.line.end+4*window, len(s.text))]) {
		switch line = strings.TrimSpace(line); {
		case strings.IndexAny(line, "})") == 0 || firstWord(line) == "done":
			return strings.ContainsAny(strings.ReplaceAll(line, ">&2", ""), ">|")
		case line != "" && line[0] != '#' && !among(firstWord(line), " echo printf if then else fi for do "):
			return false
		}
	}
	return false
}
