// Package label takes a job's output apart into the lines that each of its processes wrote.
//
// A launcher puts a label before each line, such as "3: " or "[1,3]<stdout>:". [Scan] removes
// the labels, and joins the lines that a launcher has cut and mixed. It knows no variables,
// so whatever looks for something in a log can be built on it.
package label

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
)

// Style is a launcher's way to label a line.
type Style uint8

// The styles.
const (
	None     Style = iota
	Srun           // " 2: text"
	Hydra          // "[2] text"
	Torchrun       // "[default2]:text" or "[rank2]: text"
	OpenMPI        // "[1,2]<stdout>:text" or "[job@1,2]<stdout>: text"
	Pdsh           // "node2: text"
	Kubectl        // "[pod/name/container] text"
)

// MaxRank is above any real job's. A larger number is a timestamp or the like.
const MaxRank = 1<<22 - 1

// Label says who wrote a line. The zero Label is that of a line with none.
type Label struct {
	Name string // of a host or a container
	Rank int32
	// Inner is the rank that a second launcher gave, if it is Nested: 3 in "1: [default3]:".
	Inner  int32
	Nested bool
	Style  Style
}

// Numbered reports whether the label is a rank and nothing else.
func (l Label) Numbered() bool { return l.Style != None && l.Name == "" && !l.Nested }

// Noun says what the label stands for.
func (l Label) Noun() fact.Noun {
	switch {
	case l.Style == None:
		return ""
	case l.Nested || l.Name == "":
		return fact.Rank
	case l.Style == Kubectl:
		return fact.Container
	}
	return fact.Host
}

// String joins the parts with a slash.
func (l Label) String() string {
	text := l.Name
	if l.Name == "" && l.Style != None {
		text = strconv.Itoa(int(l.Rank))
	}
	if l.Nested {
		text += "/" + strconv.Itoa(int(l.Inner))
	}
	return text
}

// Compare puts node9 before node10.
func (l Label) Compare(other Label) int {
	return cmp.Or(len(l.Name)-len(other.Name), strings.Compare(l.Name, other.Name),
		int(l.Rank-other.Rank), int(l.Inner-other.Inner))
}

// Ranks returns the processes that have some labels, which it sorts.
func Ranks(labels []Label) fact.Ranks {
	slices.SortFunc(labels, Label.Compare)
	labels = slices.CompactFunc(labels, func(a, b Label) bool { return a.Compare(b) == 0 })
	numbered := !slices.ContainsFunc(labels, func(l Label) bool { return !l.Numbered() })
	var all fact.Ranks
	for i, l := range labels {
		all.Noun = l.Noun()
		if numbered {
			all.Numbers = append(all.Numbers, int(l.Rank))
		} else {
			all.Numbers, all.Names = append(all.Numbers, i), append(all.Names, l.String())
		}
	}
	return all
}

// tag is a label as it stands in a line.
type tag struct {
	Label
	stderr bool
	size   int // in bytes; 0 if there is none
}

// tagAt returns the label that starts a line.
func tagAt(line []byte) tag {
	if len(line) > 0 && line[0] == '[' {
		if bytes.HasPrefix(line, []byte("[pod/")) {
			return containerAt(line)
		}
		return bracketAt(line)
	}
	spaces := 0
	for spaces < len(line) && line[spaces] == ' ' {
		spaces++
	}
	if rank, end := numberAt(line, spaces); closes(line, end, ':') {
		return tag{Label: Label{Style: Srun, Rank: rank}, size: min(end+2, len(line))}
	}
	return hostAt(line)
}

// bracketAt returns the label of Hydra, torchrun or Open MPI that starts a line.
func bracketAt(line []byte) tag {
	if len(line) == 0 || line[0] != '[' {
		return tag{}
	}
	if rank, end := numberAt(line, 1); closes(line, end, ']') {
		return tag{Label: Label{Style: Hydra, Rank: rank}, size: min(end+2, len(line))}
	}
	role := 1
	for role < len(line) && (isLetter(line[role]) || line[role] == '_' || line[role] == '-') {
		role++
	}
	if rank, end := numberAt(line, role); role > 1 && end > 0 && bytes.HasPrefix(line[end:], []byte("]:")) {
		return tag{Label: Label{Style: Torchrun, Rank: rank}, size: end + len("]:")}
	}
	return openMPIAt(line)
}

func openMPIAt(line []byte) tag {
	const longestJob = 300 // it holds a host's name
	comma := 1 + slices.IndexFunc(line[1:min(len(line), longestJob)], func(c byte) bool { return c == ',' || c == '[' || c == ']' })
	if line[comma] != ',' {
		return tag{}
	}
	rank, end := numberAt(line, comma+1)
	for i, stream := range [...]string{"]<stdout>:", "]<stderr>:", "]<stddiag>:"} {
		if end > 0 && bytes.HasPrefix(line[end:], []byte(stream)) {
			return tag{Label: Label{Style: OpenMPI, Rank: rank}, stderr: i > 0, size: end + len(stream)}
		}
	}
	return tag{}
}

func containerAt(line []byte) tag {
	name, text, closed := bytes.Cut(line[len("[pod/"):], []byte("]"))
	if !closed || len(name) == 0 || bytes.IndexByte(name, ' ') >= 0 {
		return tag{}
	}
	text = bytes.TrimPrefix(text, []byte(" "))
	if stamp, rest, _ := bytes.Cut(text, []byte(" ")); len(stamp) > 0 && isDigit(stamp[0]) { // of --timestamps
		if _, err := time.Parse(time.RFC3339Nano, string(stamp)); err == nil {
			text = rest
		}
	}
	return tag{Label: Label{Style: Kubectl, Name: string(name)}, size: len(line) - len(text)}
}

func hostAt(line []byte) tag {
	const longest = 255
	end, number := 0, true
	for ; end < min(len(line), longest); end++ {
		c := line[end]
		if !isLetter(c) && !isDigit(c) && (end == 0 || c != '.' && c != '-' && c != '_') {
			break
		}
		number = number && isDigit(c)
	}
	if number || !closes(line, end, ':') {
		return tag{}
	}
	return tag{Label: Label{Style: Pdsh, Name: string(line[:end])}, size: min(end+2, len(line))}
}

// numberAt returns the rank at an offset, and where it ends. The end is 0 if there is none.
func numberAt(line []byte, start int) (rank int32, end int) {
	for end = start; end < len(line) && isDigit(line[end]); end++ {
		rank = rank*10 + int32(line[end]-'0')
		if rank > MaxRank {
			return 0, 0
		}
	}
	if end == start {
		return 0, 0
	}
	return rank, end
}

// closes reports whether a label ends at an offset, with a mark and a space. An editor may
// have trimmed the space from an empty line.
func closes(line []byte, at int, mark byte) bool {
	return at > 0 && at < len(line) && line[at] == mark && (at+1 == len(line) || line[at+1] == ' ')
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
