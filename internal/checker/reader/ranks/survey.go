package ranks

import "bytes"

// survey is what a sample of lines looks like in one style.
type survey struct {
	style       style
	labelled    int
	assignments int // labelled ones
	capitals    int // assignments to a name in capitals, as most variables have
	returns     int // assignments that end in a carriage return
}

// guess returns the survey of the style that explains most assignments.
func guess(sample []byte) survey {
	var best survey
	for s := range styles {
		found := survey{style: s}
		for line := range bytes.Lines(sample) {
			found.add(line)
		}
		if found.assignments > best.assignments && (s != named || found.capitals > 0) {
			best = found
		}
	}
	return best
}

// text removes a line's label. It is empty for what is not a rank's output.
func (s survey) text(line []byte) (text []byte, labelled bool) {
	line = bytes.TrimRight(line, "\r\n")
	if s.style == named {
		l, text := cutLabel(line)
		return text, l.noun != "" && !l.numbered()
	}
	rank, text, ok := s.style.cut(line)
	if rank == stderr {
		return nil, ok
	}
	return text, ok
}

func (s *survey) add(line []byte) {
	text, ok := s.text(line)
	if !ok {
		return
	}
	s.labelled++
	name := nameOf(text)
	if name == nil {
		if name = declared(text); name == nil {
			return
		}
	}
	s.assignments++
	if !bytes.ContainsFunc(name, func(c rune) bool { return 'a' <= c && c <= 'z' }) {
		s.capitals++
	}
	if bytes.HasSuffix(line, []byte("\r\n")) || line[len(line)-1] != '\n' {
		s.returns++
	}
}

// HeadSize is how much of a file Recognize can use.
const HeadSize = 64 << 10

// Recognize reports whether decoded text is the start of a dump.
func Recognize(head []byte) bool {
	found := guess(head)
	if found.assignments == 0 || hasPrefix(head, "#!") || nameOf(head) != nil && bytes.IndexByte(head, 0) >= 0 {
		return false
	}
	others, code := 0, 0
	var previous []byte
	first := true
	for line := range bytes.Lines(head) {
		line = bytes.TrimRight(line, "\r\n")
		if _, ok := found.text(line); ok {
			if first && line[0] == ' ' && bytes.HasSuffix(previous, []byte(":")) && !bytes.Contains(bytes.TrimSpace(previous), []byte(" ")) {
				return false // a YAML mapping with numbers for keys
			}
			first = false
		} else if len(line) > 0 {
			others, previous = others+1, line
			if bytes.ContainsAny(line, "={\x00") {
				code++
			}
		}
	}
	const plenty = 20
	if found.style == named { // a host's label looks like a key of YAML, or a message's first word
		return found.capitals >= plenty && found.labelled > others || found.capitals > 1 && code == 0 && 2*found.capitals >= found.labelled+others
	}
	return found.labelled > others || found.assignments >= plenty || found.assignments > 1 && code == 0
}
