package ranks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

const (
	prefix   = "ROCSHMEM_"
	maxValue = 128 << 10 // Linux passes on no longer one
	maxNotes = 10
	marker   = "OCSHMEM" // is in every relevant name that starts with neither R nor O
	few      = 3         // so many assignments show that a label is a rank
)

// collector keeps the relevant variables of each rank.
type collector struct {
	file  string
	style style
	line  int
	ranks []*rank // by number; nil for one not seen
	size  int     // how many ranks the launcher's own variables announce

	pairs   []pair
	pairIDs map[string]int32 // by NAME=value
	names   map[string]bool  // whether each is relevant
	latest  []int32          // the pair last seen in each place of a rank's pairs

	notes   []finding.Finding
	dropped int // notes past maxNotes
}

// pair is a distinct NAME=value, placed on the lowest rank that has it.
type pair struct {
	name, text string
	rank, line int
}

type rank struct {
	number      int
	line        int // its first
	assignments int
	pairs       []int32
	partial     []byte // the start of a line that the launcher split
	open        bool   // its last line was of the last of pairs
	inFunction  bool   // within an exported shell function
}

func newCollector(file string) collector {
	return collector{file: file, pairIDs: map[string]int32{}, names: map[string]bool{}}
}

func (c *collector) rank(number int) *rank {
	if number >= len(c.ranks) {
		c.ranks = append(c.ranks, make([]*rank, number+1-len(c.ranks))...)
	}
	if c.ranks[number] == nil {
		c.ranks[number] = &rank{number: number, line: c.line, pairs: make([]int32, 0, 12)}
	}
	return c.ranks[number]
}

// text takes one whole line of a rank's output.
func (c *collector) text(r *rank, text []byte) {
	name := nameOf(text)
	if name == nil {
		c.continuation(r, text)
		return
	}
	r.assignments++
	r.open, r.inFunction = false, hasPrefix(name, "BASH_FUNC_")
	value := text[len(name)+1:]
	if c.style == srun && bytes.IndexByte(value, ':') >= 0 && bytes.Contains(value, []byte(": "+prefix)) {
		c.stray(value)
	}
	switch place := len(r.pairs); {
	case c.repeats(place, name, value):
		r.pairs, r.open = append(r.pairs, c.claim(r, c.latest[place])), true
	case c.relevant(name):
		id := c.intern(r, text)
		r.pairs, r.open = append(r.pairs, id), true
		if place == len(c.latest) {
			c.latest = append(c.latest, id)
		}
		c.latest[place] = id
	case c.isSize(name):
		if n, rest, _ := cutNumber(value); len(rest) == 0 {
			c.size = max(c.size, n)
		}
	}
}

// repeats reports whether another rank just had this pair in the same place. Most
// do, which spares them two maps that may have outgrown the cache.
func (c *collector) repeats(place int, name, value []byte) bool {
	if place >= len(c.latest) {
		return false
	}
	p := &c.pairs[c.latest[place]]
	return p.name == string(name) && p.text == string(value)
}

// isSize heeds only the launcher that made the labels: mpirun may start fewer
// ranks than the allocation around it has tasks.
func (c *collector) isSize(name []byte) bool {
	switch c.style {
	case srun:
		return string(name) == "SLURM_STEP_NUM_TASKS" || string(name) == "SLURM_NTASKS"
	case hydra:
		return string(name) == "PMI_SIZE"
	}
	return string(name) == "OMPI_COMM_WORLD_SIZE"
}

// relevant is job.Relevant, which is too slow to ask for every line.
func (c *collector) relevant(name []byte) bool {
	if first := name[0] | 0x20; first != 'r' && first != 'o' && (len(name) < len(marker) || !bytes.Contains(name, []byte(marker))) {
		return false
	}
	answer, ok := c.names[string(name)]
	if !ok {
		if answer = job.Relevant(string(name)); len(c.names) < 1<<14 {
			c.names[string(name)] = answer
		}
	}
	return answer
}

func (c *collector) intern(r *rank, assignment []byte) int32 {
	id, ok := c.pairIDs[string(assignment)]
	if !ok {
		key := string(assignment)
		name, text, _ := strings.Cut(key, "=")
		id = int32(len(c.pairs))
		if len(c.pairs) == cap(c.pairs) { // append would copy more often
			c.pairs = slices.Grow(c.pairs, len(c.pairs))
		}
		c.pairIDs[key], c.pairs = id, append(c.pairs, pair{name, text, r.number, c.line})
	}
	return c.claim(r, id)
}

// claim places a pair on this line, if no lower rank has it.
func (c *collector) claim(r *rank, id int32) int32 {
	if p := &c.pairs[id]; r.number < p.rank {
		p.rank, p.line = r.number, c.line
	}
	return id
}

// continuation takes a line that assigns nothing: more of a value, or a message.
func (c *collector) continuation(r *rank, text []byte) {
	if r.inFunction {
		r.inFunction = !hasPrefix(text, "}")
		return
	}
	c.stray(text)
	if !r.open || len(bytes.TrimSpace(text)) == 0 {
		return
	}
	last := &r.pairs[len(r.pairs)-1]
	p := c.pairs[*last]
	const maxLines = 16
	// Only Open MPI keeps a rank's messages apart from its output.
	if c.style >= openMPI4 && strings.Count(p.text, "\n") < maxLines && len(p.text) < maxValue {
		known := len(c.pairs)
		if *last = c.intern(r, []byte(p.name+"="+p.text+"\n"+string(text))); len(c.pairs) > known {
			c.pairs[*last].line--
		}
		return
	}
	r.open = false
	c.note(p.name, c.line, "%s of rank %d may go on in this line, which is left out of its value", p.name, r.number)
}

// stray takes text that is no rank's variable, and reports it if it holds one.
func (c *collector) stray(text []byte) {
	for first := true; ; first = false {
		i := bytes.Index(text, []byte(prefix))
		if i < 0 {
			return
		}
		rest := bytes.TrimLeft(text[i:], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
		name := text[i : len(text)-len(rest)]
		// A name that is all of a line was cut short.
		if hasPrefix(rest, "=") && c.relevant(name) || first && i == 0 && len(rest) == 0 {
			c.note(string(name), c.line, "%s is not read here: the line is not one rank's NAME=value", name)
			return
		}
		text = rest
	}
}

func (c *collector) note(name string, line int, format string, args ...any) {
	if len(c.notes) >= maxNotes {
		c.dropped++
		return
	}
	c.notes = append(c.notes, job.Unread(name, finding.Pos{File: c.file, Line: line}, format, args...))
}
