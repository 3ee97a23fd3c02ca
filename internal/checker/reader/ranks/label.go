package ranks

import "bytes"

// style is a launcher's way to label a line.
type style int

const (
	srun     style = iota // " 2: text"
	hydra                 // "[2] text"
	openMPI4              // "[1,2]<stdout>:text"
	openMPI5              // "[job@1,2]<stdout>: text"
	styles
)

// maxRank is above any real job. A larger number is a timestamp or the like.
const maxRank = 1<<22 - 1

// stderr is the rank of a line that Open MPI tagged as anything but output.
const stderr = -1

// cut removes the label that line starts with.
func (s style) cut(line []byte) (rank int, text []byte, ok bool) {
	if s == srun {
		for len(line) > 0 && line[0] == ' ' {
			line = line[1:]
		}
		return cutRank(line, ':')
	}
	if len(line) == 0 || line[0] != '[' {
		return 0, nil, false
	}
	if s == hydra {
		return cutRank(line[1:], ']')
	}
	const longestJob = 300 // it holds a host's name
	comma := 1
	for ; comma < len(line) && line[comma] != ','; comma++ {
		if c := line[comma]; c == '[' || c == ']' || comma > longestJob {
			return 0, nil, false
		}
	}
	if comma == len(line) {
		return 0, nil, false
	}
	rank, text, ok = cutNumber(line[comma+1:])
	switch {
	case ok && hasPrefix(text, "]<stdout>:"):
		text = text[len("]<stdout>:"):]
		if s == openMPI5 && hasPrefix(text, " ") {
			text = text[1:]
		}
		return rank, text, true
	case ok && (hasPrefix(text, "]<stderr>:") || hasPrefix(text, "]<stddiag>:")):
		return stderr, text[bytes.IndexByte(text, ':')+1:], true
	}
	return 0, nil, false
}

// cutRank removes a number, its closing mark and one space. An editor may have
// trimmed the space from an empty line.
func cutRank(line []byte, mark byte) (rank int, text []byte, ok bool) {
	rank, text, ok = cutNumber(line)
	if !ok || len(text) == 0 || text[0] != mark || len(text) > 1 && text[1] != ' ' {
		return 0, nil, false
	}
	return rank, text[min(2, len(text)):], true
}

func cutNumber(text []byte) (n int, rest []byte, ok bool) {
	i := 0
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		if n = n*10 + int(text[i]-'0'); n > maxRank {
			return 0, nil, false
		}
	}
	return n, text[i:], i > 0
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// nameOf returns the name that text assigns to, or nil. Names may hold more than
// a shell allows, as BASH_FUNC_module%% does, but no space.
func nameOf(text []byte) []byte {
	for i, c := range text {
		if c == '=' && i > 0 {
			return text[:i]
		}
		if c <= ' ' {
			break
		}
	}
	return nil
}

// survey is what a sample of lines looks like in one style.
type survey struct {
	style       style
	labelled    int
	assignments int // labelled ones
	returns     int // assignments that end in a carriage return
}

// guess returns the survey of the style that explains most assignments.
func guess(sample []byte) survey {
	var best survey
	for s := range styles {
		found := survey{style: s}
		for line := range bytes.Lines(sample) {
			rank, text, ok := s.cut(bytes.TrimRight(line, "\r\n"))
			if !ok {
				continue
			}
			found.labelled++
			if rank != stderr && nameOf(text) != nil {
				found.assignments++
				if bytes.HasSuffix(line, []byte("\r\n")) || line[len(line)-1] != '\n' {
					found.returns++
				}
			}
		}
		if found.assignments > best.assignments {
			best = found
		}
	}
	return best
}

// HeadSize is how much of a file Recognize can use.
const HeadSize = 64 << 10

// Recognize reports whether decoded text is the start of a dump.
func Recognize(head []byte) bool {
	found := guess(head)
	if found.assignments == 0 || hasPrefix(head, "#!") {
		return false
	}
	others, code := 0, 0
	var previous []byte
	first := true
	for line := range bytes.Lines(head) {
		line = bytes.TrimRight(line, "\r\n")
		if _, _, ok := found.style.cut(line); ok {
			if first && line[0] == ' ' && bytes.HasSuffix(previous, []byte(":")) && !bytes.Contains(bytes.TrimSpace(previous), []byte(" ")) {
				return false // a YAML mapping with numbers for keys
			}
			first = false
		} else if len(line) > 0 {
			others, previous = others+1, line
			if bytes.ContainsAny(line, "={") {
				code++
			}
		}
	}
	const plenty = 20
	return found.labelled > others || found.assignments >= plenty || found.assignments > 1 && code == 0
}
