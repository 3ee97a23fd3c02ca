// Package label takes a job's output apart into the lines that each of its processes wrote.
//
// A launcher puts a label before each line, such as "3: " or "[1,3]<stdout>:". [Scan] removes
// the labels, and joins the lines that a launcher has cut and mixed.
package label

import (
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
	// Name is empty for a mere rank. With two launchers it has both parts: "1/3" for "1: [default3]:".
	Name string
	Rank int
	// Style is that of the last launcher, if there are two.
	Style Style
	// Stderr means that the line is no standard output. Only Open MPI's label shows that.
	Stderr bool
}

func (l Label) String() string { return cmp.Or(l.Name, strconv.Itoa(l.Rank)) }

// Clone returns a label that outlives its line.
func (l Label) Clone() Label {
	l.Name = strings.Clone(l.Name)
	return l
}

// MayBeWord reports whether l may be the start of a message, as "Error: " is. Few hosts have no digit.
func (l Label) MayBeWord() bool { return l.Style == Pdsh && !strings.ContainsAny(l.Name, digits) }

// Compare puts node9 before node10.
func (l Label) Compare(other Label) int {
	return cmp.Or(len(l.Name)-len(other.Name), strings.Compare(l.Name, other.Name), l.Rank-other.Rank, cmp.Compare(l.Style, other.Style))
}

var nouns = [Styles]fact.Noun{Pdsh: fact.Host, Kubectl: fact.Container}

// Ranks returns the processes that have some labels, which are sorted.
func Ranks(labels []Label) (all fact.Ranks) {
	labels = slices.CompactFunc(labels, func(a, b Label) bool { return a.Name == b.Name && a.Rank == b.Rank })
	for i, l := range labels {
		if labels[len(labels)-1].Name != "" {
			all.Names, l.Rank = append(all.Names, l.String()), i
		}
		all.Noun, all.Numbers = cmp.Or(all.Noun, nouns[l.Style], fact.Rank), append(all.Numbers, l.Rank)
	}
	return all
}

const (
	digits  = "0123456789"
	longest = 300 // a label may hold a host's name
)

// cut returns the label that starts a line, and the text after it.
func cut(line string) (Label, string) {
	if strings.HasPrefix(line, "[") {
		return cutBracket(line)
	}
	var by Label
	rank, end := rankAt(line)
	if end > 0 && strings.HasPrefix(line[end:], ":") {
		by = Label{Style: Srun, Rank: rank}
	} else if end = strings.IndexByte(line[:min(len(line), longest)], ':'); end > 0 && IsHost(line[:end]) {
		by = Label{Style: Pdsh, Name: line[:end]}
	}
	if by.Style == None || end+1 < len(line) && line[end+1] != ' ' { // an editor may have trimmed the space from an empty line
		return Label{}, line
	}
	return by, line[min(end+2, len(line)):]
}

// cutBracket is cut for a line that starts with a bracket.
func cutBracket(line string) (Label, string) {
	end := 1 + strings.IndexAny(line[1:min(len(line), longest)], "[] ")
	inside, rest := line[min(1, end):end], line[end+1:]
	text, spaced := strings.CutPrefix(rest, " ")
	head := strings.TrimRight(inside, digits)
	switch rank, width := rankAt(inside[len(head):]); {
	case line[end] != ']':
	case strings.HasPrefix(inside, "pod/"):
		if first, after, _ := strings.Cut(text, " "); new(time.Time).UnmarshalText([]byte(first)) == nil { // of --timestamps
			text = after
		}
		return Label{Style: Kubectl, Name: inside[len("pod/"):]}, text
	case width == 0:
	case head == "" && (spaced || rest == ""):
		return Label{Style: Hydra, Rank: rank}, text
	case IsHost(head) && !strings.ContainsAny(head, digits) && strings.HasPrefix(rest, ":"):
		return Label{Style: Torchrun, Rank: rank}, rest[1:]
	case strings.HasSuffix(head, ",") && strings.HasPrefix(rest, "<std"):
		if stream, text, ok := strings.Cut(rest, ">:"); ok {
			return Label{Style: OpenMPI, Rank: rank, Stderr: stream != "<stdout"}, text
		}
	}
	return Label{}, line
}

// rankAt reads a number, which srun pads with spaces, and returns where it ends. That is 0 if there is none.
func rankAt(text string) (rank, end int) {
	start := len(text) - len(strings.TrimLeft(text, " "))
	for end = start; end < len(text) && text[end]-'0' <= 9 && rank <= MaxRank; end++ {
		rank = rank*10 + int(text[end]-'0')
	}
	if end == start || rank > MaxRank {
		return 0, 0
	}
	return rank, end
}

// IsHost reports whether a word may be a host's name or address.
func IsHost(word string) (named bool) {
	for _, c := range []byte(word) {
		if (c|0x20)-'a' < 26 || c == '.' || c == '-' || c == '_' {
			named = true
		} else if c-'0' > 9 {
			return false
		}
	}
	return named
}
