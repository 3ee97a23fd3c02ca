package fact

import (
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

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
	Printout  Noun = "printout" // they have no labels, and are counted from 1
)

// String gives "ranks 0-9,11 (node1, node2)" or "hosts a, b". Of a long list it gives the start and the count.
func (r Ranks) String() string {
	const most = 3
	switch hosts := r.OnHosts(); {
	case len(hosts) > most:
		return r.labels() + " (" + strconv.Itoa(len(hosts)) + " hosts)"
	case len(hosts) > 0:
		return r.labels() + " (" + strings.Join(hosts, ", ") + ")"
	}
	return r.labels()
}

// OnHosts returns the known hosts of the ranks, each once.
func (r Ranks) OnHosts() []string {
	var hosts []string
	seen := map[string]bool{"": true}
	for _, number := range r.Numbers {
		if number < len(r.Hosts) && !seen[r.Hosts[number]] {
			seen[r.Hosts[number]], hosts = true, append(hosts, r.Hosts[number])
		}
	}
	return hosts
}

func (r Ranks) labels() string {
	if r.Names == nil {
		return ranges.Named(string(r.Noun), r.Numbers)
	}
	if len(r.Numbers) == 1 {
		return string(r.Noun) + " " + r.Names[r.Numbers[0]]
	}
	const most = 6
	var some []string
	for _, number := range r.Numbers[:min(len(r.Numbers), most)] {
		some = append(some, r.Names[number])
	}
	if len(r.Numbers) > most {
		some = append(some, "... ("+strconv.Itoa(len(r.Numbers))+" in all)")
	}
	return string(r.Noun) + "s " + strings.Join(some, ", ")
}

// Message is a line of a log that a program's table of messages has. It holds none of the line's text.
type Message struct {
	Row      int        // of that table
	Name     string     // the variable that it names, if that varies
	At       value.Span // of its first line
	Ranks    Ranks      // all that printed it, as far as labels tell
	Evidence Evidence
	// Own means that it is surely the program's, and no launcher's or other library's.
	Own bool
}

// Evidence is what shows that a line is a Message.
type Evidence uint8

// The kinds of evidence.
const (
	Ambiguous Evidence = iota + 1 // it is all of the line, but other programs may print the same
	Worded                        // its words are no other program's
	Untagged                      // the line has a form of the program's that has no tag
	Tagged                        // the line has the program's tag of a level and a rank
)

// Stored is a finding that a saved JSON document holds, and that its settings cannot give again.
// Its fields are text of that file.
type Stored struct {
	Severity, Code, Name, Message, Fix string
	At                                 value.Span // in the document
	From                               value.Span // in the file that was checked then
}

// The gaps in captured environments, dumps and logs. Where one is about ranks, its Subject names them.
const (
	StrayLine       GapKind = "stray line"        // Name is on a line that is no variable
	MayGoOn         GapKind = "may go on"         // the line after Name's may be more of its value
	NeverClosed     GapKind = "never closed"      // a function or a quote takes the rest of the output
	TwoValues       GapKind = "two values"        // Why.At is the earlier
	MissingRanks    GapKind = "missing ranks"     // they printed no environment
	MoreGaps        GapKind = "more gaps"         // Subject counts those that are left out
	RanksNotRead    GapKind = "ranks not read"    // a log's printouts were taken instead
	PrintoutNotRead GapKind = "printout not read" // the ranks' environments were taken instead
	PrintoutCut     GapKind = "printout cut"
	NotInCatalog    GapKind = "not in catalog" // a printout has a setting that we do not know
	NotPrinted      GapKind = "not printed"    // a log's other line sets Name, and no printout has it
	LinesNotRead    GapKind = "lines not read" // too many lines of a log name a setting
)
