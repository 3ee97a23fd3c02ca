package fact

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Table has a row for each process that wrote a job's output.
type Table struct {
	Ranks Ranks // its Numbers are by row
	Lines []int // on which the rows start
	// Columns has, for each name and row, one more than the index of the Assignment that it has, or else 0.
	Columns map[string][]int32
}

// Split divides groups of rows by a column. The groups are numbered in the order of their first rows.
func Split(groups []int, ids []int32) {
	numbers := map[int64]int{}
	for row, id := range ids {
		key := int64(groups[row])<<32 | int64(id)
		number, known := numbers[key]
		if !known {
			number = len(numbers)
			numbers[key] = number
		}
		groups[row] = number
	}
}

// Ranks is some of the processes that wrote a job's output.
type Ranks struct {
	// Noun is empty for none.
	Noun    Noun
	Numbers []int // ascending
	// Names is indexed by number, and shared by all Ranks of a source. It is nil if the labels are mere numbers.
	Names []string
	// Hosts is indexed and shared likewise. It is nil if the source names none, and has "" for a rank whose host it does not name.
	Hosts []string
}

// Noun says what the labels in a job's output stand for.
type Noun string

// The nouns.
const (
	Rank      Noun = "rank"
	Host      Noun = "host"
	Container Noun = "container"
	Printout  Noun = "printout" // they are counted from 1
)

// String gives "ranks 0-9,11 (node1, node2)" or "hosts a, b". Of a long list it gives the start and the count.
func (r Ranks) String() string {
	const mostLabels, mostHosts = 6, 3
	text := ranges.Named(string(r.Noun), r.Numbers)
	if labels := r.Labels(); labels != nil {
		if len(labels) > mostLabels {
			labels = append(labels[:mostLabels], "... ("+strconv.Itoa(len(labels))+" in all)")
		}
		noun, _, _ := strings.Cut(text, " ")
		text = noun + " " + strings.Join(labels, ", ")
	}
	if hosts := r.OnHosts(); len(hosts) > mostHosts {
		text += " (" + strconv.Itoa(len(hosts)) + " hosts)"
	} else if len(hosts) > 0 {
		text += " (" + strings.Join(hosts, ", ") + ")"
	}
	return text
}

// Labels returns those of the ranks, or nil if they are mere numbers.
func (r Ranks) Labels() []string { return r.among(r.Names) }

// OnHosts returns the known hosts of the ranks, each once.
func (r Ranks) OnHosts() []string { return r.among(r.Hosts) }

func (r Ranks) among(byNumber []string) (some []string) {
	seen := map[string]bool{"": true}
	for _, n := range r.Numbers {
		if n < len(byNumber) && !seen[byNumber[n]] {
			seen[byNumber[n]], some = true, append(some, byNumber[n])
		}
	}
	return some
}

// Message is a line of a log that a program's table of messages has. It holds none of the line's text.
type Message struct {
	Row   int        // of that table
	Name  string     // the variable that it names, if that varies
	At    value.Span // of its first line
	Ranks Ranks      // all that printed it, as far as labels tell
	// Own means that it is surely the program's, and Tagged that it has the program's tag of a level and a rank.
	Own, Tagged bool
}

// Stored is a finding that a saved JSON document holds, and that its settings cannot give again.
// Its fields are text of that file.
type Stored struct {
	Severity, Code, Name, Message, Fix string
	At                                 value.Span // in the document
	From                               value.Span // in the file that was checked then
}
