// Package label takes a job's output apart into the lines that each of its processes wrote.
//
// A launcher puts a label before each line, such as "3: " or "[1,3]<stdout>:". [Scan] removes
// the labels, and joins the lines that a launcher has cut and mixed.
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
	Styles         // their number
)

// MaxRank is above any real job's. A larger number is a timestamp or the like.
const MaxRank = 1<<22 - 1

// Label says who wrote a line. The zero Label is that of a line with none.
type Label struct {
	Rank int32
	// Style is that of the last launcher, if there are two.
	Style Style
	// Name is empty for a mere rank. With two launchers it has both parts: "1/3" for "1: [default3]:".
	Name string
}

func (l Label) String() string { return cmp.Or(l.Name, strconv.Itoa(int(l.Rank))) }

// Noun says what the label stands for.
func (l Label) Noun() fact.Noun {
	return cmp.Or([Styles]fact.Noun{Pdsh: fact.Host, Kubectl: fact.Container}[l.Style], fact.Rank)
}

// MayBeWord reports whether l may be the start of a message, as "Error: " is. Few hosts have no digit.
func (l Label) MayBeWord() bool { return l.Style == Pdsh && !strings.ContainsAny(l.Name, digits) }

// Compare puts node9 before node10.
func (l Label) Compare(other Label) int {
	return cmp.Or(len(l.Name)-len(other.Name), strings.Compare(l.Name, other.Name),
		int(l.Rank-other.Rank), int(l.Style)-int(other.Style))
}

// Ranks returns the processes that have some labels, which are sorted.
func Ranks(labels []Label) fact.Ranks {
	if len(labels) == 0 {
		return fact.Ranks{}
	}
	labels = slices.CompactFunc(labels, func(a, b Label) bool { return a.Name == b.Name && a.Rank == b.Rank })
	all := fact.Ranks{Noun: labels[0].Noun(), Numbers: make([]int, 0, len(labels))}
	named := slices.ContainsFunc(labels, func(l Label) bool { return l.Name != "" })
	for i, l := range labels {
		if named {
			all.Numbers, all.Names = append(all.Numbers, i), append(all.Names, l.String())
		} else {
			all.Numbers = append(all.Numbers, int(l.Rank))
		}
	}
	return all
}

const (
	digits  = "0123456789"
	longest = 300 // a label may hold a host's name
)

// cut returns the label that starts a line, and the text after it.
func cut(line []byte) (from Source, text []byte) {
	if len(line) > 0 && line[0] == '[' {
		return cutBracket(line)
	}
	if rank, end := rankAt(line); 0 < end && end < len(line) && line[end] == ':' {
		from.By, text = Label{Style: Srun, Rank: rank}, line[end+1:]
	} else if name, _, found := bytes.Cut(line[:min(len(line), longest)], []byte(":")); found && IsHost(name) {
		from.By, text = Label{Style: Pdsh, Name: string(name)}, line[len(name)+1:]
	}
	// An editor may have trimmed the space from an empty line.
	if from.By.Style != None && (len(text) == 0 || text[0] == ' ') {
		return from, text[min(len(text), 1):]
	}
	return Source{}, line
}

// cutBracket is cut for a line that starts with a bracket.
func cutBracket(line []byte) (from Source, text []byte) {
	end := 1 + bytes.IndexAny(line[1:min(len(line), longest)], "[] ")
	if line[end] != ']' {
		return from, line
	}
	inside, rest := line[1:end], line[end+1:]
	text, spaced := bytes.CutPrefix(rest, []byte(" "))
	head := bytes.TrimRight(inside, digits)
	switch rank, width := rankAt(inside[len(head):]); {
	case bytes.HasPrefix(inside, []byte("pod/")):
		return Source{By: Label{Style: Kubectl, Name: string(inside[len("pod/"):])}}, withoutTime(text)
	case width == 0:
	case len(head) == 0 && (spaced || len(rest) == 0):
		return Source{By: Label{Style: Hydra, Rank: rank}}, text
	case IsHost(head) && !bytes.ContainsAny(head, digits) && bytes.HasPrefix(rest, []byte(":")):
		return Source{By: Label{Style: Torchrun, Rank: rank}}, rest[1:]
	case bytes.HasSuffix(head, []byte(",")) && bytes.HasPrefix(rest, []byte("<std")):
		if stream, text, ok := bytes.Cut(rest, []byte(">:")); ok {
			return Source{By: Label{Style: OpenMPI, Rank: rank}, Stderr: string(stream) != "<stdout"}, text
		}
	}
	return from, line
}

// withoutTime removes what kubectl's --timestamps adds.
func withoutTime(text []byte) []byte {
	first, rest, _ := bytes.Cut(text, []byte(" "))
	if new(time.Time).UnmarshalText(first) != nil {
		return text
	}
	return rest
}

// rankAt reads a number, which srun pads with spaces, and returns where it ends. That is 0 if there is none.
func rankAt(text []byte) (rank int32, end int) {
	start := 0
	for start < len(text) && text[start] == ' ' {
		start++
	}
	for end = start; end < len(text) && text[end]-'0' <= 9 && rank <= MaxRank; end++ {
		rank = rank*10 + int32(text[end]-'0')
	}
	if end == start || rank > MaxRank {
		return 0, 0
	}
	return rank, end
}

// IsHost reports whether a word may be a host's name or address.
func IsHost(word []byte) bool {
	number := true
	for _, c := range word {
		if (c|0x20)-'a' >= 26 && c-'0' > 9 && c != '.' && c != '-' && c != '_' {
			return false
		}
		number = number && c-'0' <= 9
	}
	return !number && len(word) < longest
}
