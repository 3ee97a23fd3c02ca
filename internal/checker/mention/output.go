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
		s.namesAFile(after) || s.redirects(after) || s.groupIsRedirected()
	m.Printed = !captured
	// What a log says of a setting's own value is no new one.
	ownValue := strings.Contains(s.text[m.End:max(m.Statement.End, m.End)], m.Name)
	isSize := m.Default && m.Value != "" && '1' <= m.Value[0] && m.Value[0] <= '9'
	if m.Role == Bare && !s.isNumber(m.End) || ownValue && !isSize && !strings.Contains(arguments, "export ") {
		m.Role = Use
	}
}

// printed returns the text between a printing command and the name.
func (s *site) printed() (arguments string, ok bool) {
	head, word, arguments := s.command(printers)
	first := strings.TrimLeft(arguments, " (fr\\")
	receiver := lastWord(strings.TrimSuffix(head, "."))
	switch {
	case word == "" || endsCommand(arguments):
		return "", false
	case strings.HasSuffix(head, "."): // a method, which a file has too
		return arguments, among(receiver, " fmt log t stdout stderr STDOUT STDERR ") || strings.HasSuffix(head, "System.out.")
	}
	// What precedes the text may be a file.
	return arguments, word == "echo" || word == "printf" || strings.IndexAny(first, `"'`) == 0 || strings.HasPrefix(first, "std") && word == "fprintf"
}

// command returns the last of some commands before the name, with what is around it.
func (s *site) command(commands string) (head, word, arguments string) {
	for end := len(s.before); end > 0; {
		word := lastWord(s.before[:end])
		start := end - len(word)
		if next := s.before[end:]; strings.IndexAny(next, " (") == 0 && among(word, commands) {
			head = strings.TrimRight(s.before[:start], " \t")
			if previous := lastWord(head); previous == "" || among(previous, " then do else RUN sudo git n ") {
				return head, word, next
			}
		}
		end = start - 1
	}
	return "", "", ""
}

// pattern looks at a mention that grep or sed is given.
func (s *site) pattern() {
	m := s.m
	_, word, arguments := s.command(" grep egrep rg sed ")
	switch {
	case word == "" || endsCommand(arguments):
	case word != "sed" || strings.Contains(m.Value, "*") || m.Role != Literal:
		m.Role = Use
	default:
		if value, _, cut := strings.Cut(m.Value, "/"); cut && m.ValueSpan != (Span{}) {
			m.Value, m.ValueSpan.End = value, m.ValueSpan.Start+len(value)
		}
		m.Doubtful = true
	}
}

// namesAFile recognizes Python's file=, which may be on a later line of the call.
func (s *site) namesAFile(after string) bool {
	if !strings.HasSuffix(strings.TrimSpace(after), ")") {
		after, _, _ = strings.Cut(s.text[s.m.End:min(s.m.End+window, len(s.text))], ")")
	}
	return strings.Contains(after, "file=") && !strings.Contains(after, "sys.std")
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
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	depth := indent(s.text[s.line.start:min(s.line.end, s.line.start+window)])
	for line := range strings.Lines(s.text[s.line.end:min(s.line.end+4*window, len(s.text))]) {
		trimmed := strings.TrimSpace(line)
		word := firstWord(trimmed)
		closes := strings.IndexAny(trimmed, "})") == 0 || word == "done" || word == "fi" || word == "esac"
		switch {
		case trimmed == "" || indent(line) > depth:
		case closes && (strings.ContainsAny(strings.ReplaceAll(trimmed, ">&2", ""), ">|") || trimmed == `)"`) && !s.program:
			return true
		case indent(line) < depth && !closes && word != "else" && word != "elif", strings.HasSuffix(trimmed, "{"):
			return false
		}
		if closes {
			depth = min(depth, indent(line))
		}
	}
	return false
}
