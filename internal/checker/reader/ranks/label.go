package ranks

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// style is a launcher's way to label a line.
type style int

const (
	srun           style = iota // " 2: text"
	hydra                       // "[2] text"
	torchrun                    // "[default2]:text"
	torchrunSpaced              // "[rank2]: text"
	named                       // a label that is more than a number; see cutLabel
	openMPI4                    // "[1,2]<stdout>:text"
	openMPI5                    // "[job@1,2]<stdout>: text"
	styles
)

// labelsBlocks reports whether the launcher labels each block that it reads from a
// rank, so that a line may hold pieces of several ranks' lines.
func (s style) labelsBlocks() bool { return s == hydra || s >= openMPI4 }

// maxRank is above any real job. A larger number is a timestamp or the like.
const maxRank = 1<<22 - 1

// stderr is the rank of a line that Open MPI tagged as anything but output.
const stderr = -1

// cut removes the numbered label that line starts with.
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
	switch s {
	case hydra:
		return cutRank(line[1:], ']')
	case torchrun, torchrunSpaced:
		return s.cutRole(line[1:])
	}
	return s.cutTag(line)
}

// cutRole removes torchrun's role and rank.
func (s style) cutRole(line []byte) (rank int, text []byte, ok bool) {
	i := 0
	for i < len(line) && (isLetter(line[i]) || line[i] == '_' || line[i] == '-') {
		i++
	}
	rank, text, ok = cutNumber(line[i:])
	if !ok || i == 0 || !hasPrefix(text, "]:") {
		return 0, nil, false
	}
	if text = text[len("]:"):]; s == torchrunSpaced && hasPrefix(text, " ") {
		text = text[1:]
	}
	return rank, text, true
}

// cutTag removes Open MPI's job, rank and stream.
func (s style) cutTag(line []byte) (rank int, text []byte, ok bool) {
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
	for ; i < len(text) && isDigit(text[i]); i++ {
		if n = n*10 + int(text[i]-'0'); n > maxRank {
			return 0, nil, false
		}
	}
	return n, text[i:], i > 0
}

// cutAny removes a numbered label of any style.
func cutAny(line []byte) (rank int, text []byte, ok bool) {
	for _, s := range [...]style{srun, hydra, torchrun, openMPI5} {
		if rank, text, ok = s.cut(line); ok && rank != stderr {
			return rank, text, true
		}
	}
	return 0, line, false
}

// Noun says what the labels of a dump stand for.
type Noun string

// The nouns. All but the last are from labels.
const (
	Rank      Noun = "rank"
	Host      Noun = "host"
	Container Noun = "container"
	Printout  Noun = "printout"
)

// label is who wrote a line. Where one launcher started another it has two parts,
// and the second is a rank. Its zero value is no label.
type label struct {
	noun  Noun
	name  string // of a host or a container
	ranks [2]int32
	depth int8 // how many of ranks it has
}

// cutLabel removes "node1: " of pdsh, "[pod/name/container] " of kubectl or a
// rank, and the rank that may follow any of them.
func cutLabel(line []byte) (l label, text []byte) {
	text = line
	if name, rest := cutContainer(line); name != nil {
		l, text = label{noun: Container, name: string(name)}, rest
	} else if name, rest := cutHost(line); name != nil {
		l, text = label{noun: Host, name: string(name)}, rest
	} else if rank, rest, ok := cutAny(line); ok {
		l, text = label{noun: Rank, ranks: [2]int32{int32(rank)}, depth: 1}, rest
	}
	if rank, rest, ok := cutAny(text); ok && hasPrefix(text, "[") {
		l.noun, l.ranks[l.depth], text = Rank, int32(rank), rest
		l.depth++
	}
	return l, text
}

// numbered reports whether the label is a rank and nothing else.
func (l label) numbered() bool { return l.name == "" && l.depth == 1 }

// String joins the parts with slashes.
func (l label) String() string {
	text := l.name
	for _, rank := range l.ranks[:l.depth] {
		text += "/" + strconv.Itoa(int(rank))
	}
	return strings.TrimPrefix(text, "/")
}

// compare puts node9 before node10.
func (l label) compare(other label) int {
	return cmp.Or(len(l.name)-len(other.name), cmp.Compare(l.name, other.name), slices.Compare(l.ranks[:l.depth], other.ranks[:other.depth]))
}

func cutContainer(line []byte) (name, text []byte) {
	if !hasPrefix(line, "[pod/") {
		return nil, nil
	}
	name, text, ok := bytes.Cut(line[len("[pod/"):], []byte("]"))
	if !ok || bytes.IndexByte(name, ' ') >= 0 {
		return nil, nil
	}
	text = bytes.TrimPrefix(text, []byte(" "))
	if stamp, rest, _ := bytes.Cut(text, []byte(" ")); len(stamp) > 0 && isDigit(stamp[0]) { // of --timestamps
		if _, err := time.Parse(time.RFC3339Nano, string(stamp)); err == nil {
			text = rest
		}
	}
	return name, text
}

func cutHost(line []byte) (name, text []byte) {
	i, number := 0, true
	for ; i < len(line) && (isLetter(line[i]) || isDigit(line[i]) || i > 0 && (line[i] == '.' || line[i] == '-' || line[i] == '_')); i++ {
		number = number && isDigit(line[i])
	}
	if rest := line[i:]; number || !hasPrefix(rest, ": ") && string(rest) != ":" {
		return nil, nil
	}
	return line[:i], line[min(i+2, len(line)):]
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' <= 'z'-'a' }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// nameOf returns the name that text assigns to, or nil. Names may hold more than
// a shell allows, as BASH_FUNC_module%% does, but no space and no label.
func nameOf(text []byte) []byte {
	for i, c := range text {
		if c == '=' && i > 0 {
			return text[:i]
		}
		if c <= ' ' || c == '[' {
			break
		}
	}
	return nil
}

// declared returns the name that a line of "export -p" assigns to, or nil.
func declared(text []byte) []byte {
	if !hasPrefix(text, "declare -") && !hasPrefix(text, "export ") && !hasPrefix(text, "typeset -") {
		return nil
	}
	end := bytes.IndexByte(text, '=')
	return nameOf(text[bytes.LastIndexByte(text[:max(end, 0)], ' ')+1:])
}
