package ranks

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/release"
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

	// In the named style, a rank's number is its place among the labels.
	labels  []label
	numbers map[label]int

	usual []usualLine // by its place in a rank's output

	pairs   []pair
	pairIDs map[string]int32 // by NAME=value
	names   map[string]bool  // whether each is relevant
	latest  []int32          // the pair last seen in each place of a rank's pairs

	roots []string // the distinct values of ROCM_PATH
	hints []release.Hint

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
	lines       int
	partial     []byte             // the start of a line that the launcher split
	statement   []byte             // the start of a declaration whose quote is still open
	function    *captured.Function // the exported one that it is within
	hidden      int                // a line of that function or statement with a setting's name
	open        bool               // its last line was of the last of pairs
}

// idle reports whether the rank's next line owes nothing to those before.
func (r *rank) idle() bool { return r.partial == nil && r.statement == nil && r.function == nil }

func newCollector(file string) collector {
	return collector{file: file, pairIDs: map[string]int32{}, names: map[string]bool{}, numbers: map[label]int{}}
}

// cut removes a line's label.
func (c *collector) cut(line []byte) (number int, text []byte, ok bool) {
	if c.style != named {
		return c.style.cut(line)
	}
	l, text := cutLabel(line)
	if number, ok = c.numbers[l]; ok || l.noun == "" || l.numbered() {
		return number, text, ok
	}
	// A message starts with a word and a colon too, but few such words have a digit.
	if l.noun == Host && nameOf(text) == nil && declared(text) == nil && !strings.ContainsAny(l.name, "0123456789") || len(c.labels) > maxRank {
		return 0, nil, false
	}
	c.numbers[l], c.labels = len(c.labels), append(c.labels, l)
	return len(c.labels) - 1, text, true
}

// who names a rank for a message.
func (c *collector) who(r *rank) string {
	if c.style == named {
		return string(c.labels[r.number].noun) + " " + c.labels[r.number].String()
	}
	return "rank " + strconv.Itoa(r.number)
}

func (c *collector) rank(number int) *rank {
	if number >= len(c.ranks) {
		c.ranks = append(c.ranks, make([]*rank, number+1-len(c.ranks))...)
	}
	if c.ranks[number] == nil {
		c.ranks[number] = &rank{number: number, line: c.line, pairs: make([]int32, 0, len(c.latest))}
	}
	return c.ranks[number]
}

// text takes one whole line of a rank's output.
func (c *collector) text(r *rank, text []byte) {
	r.lines++
	if r.function != nil && c.inFunction(r, text) {
		return
	}
	if r.statement != nil || declared(text) != nil {
		c.declaration(r, text)
		return
	}
	name := nameOf(text)
	if name == nil {
		if _, rest, _ := bytes.Cut(text, []byte(" ")); string(bytes.TrimSpace(rest)) == "()" { // as "export -f" prints a function
			r.function, r.open = captured.OpenFunction("() {"), false
		}
		c.continuation(r, text)
		return
	}
	value := text[len(name)+1:]
	if c.style == srun && bytes.IndexByte(value, ':') >= 0 && bytes.Contains(value, []byte(": "+prefix)) {
		c.stray(value)
	}
	if hasPrefix(value, "() {") {
		r.function = captured.OpenFunction(string(value))
	}
	if !c.assignment(r, text, len(name)) && r.function == nil {
		c.remember(r.lines-1, text, len(name))
	}
}

// assignment takes NAME=value, and reports whether the name is of any interest.
func (c *collector) assignment(r *rank, text []byte, nameLength int) bool {
	name, value := text[:nameLength], text[nameLength+1:]
	r.assignments++
	r.open = false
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
	case string(name) == "ROCM_PATH":
		c.root(value)
	case c.isSize(name):
		if n, rest, _ := cutNumber(value); len(rest) == 0 {
			c.size = max(c.size, n)
		}
	default:
		return false
	}
	return true
}

// root takes the hints in the folder of a rank's ROCm.
func (c *collector) root(folder []byte) {
	if len(c.roots) >= maxNotes || slices.ContainsFunc(c.roots, func(known string) bool { return known == string(folder) }) {
		return
	}
	c.roots = append(c.roots, string(folder))
	for h := range release.Hints(string(folder)) {
		h.Where = finding.Pos{File: c.file, Line: c.line}.String()
		c.hints = append(c.hints, h)
	}
}

func (c *collector) inFunction(r *rank, text []byte) bool {
	taken := r.function.Takes(string(text))
	if r.function.Closed() {
		r.function, r.hidden = nil, 0
	} else if r.hidden == 0 && hasPrefix(text, prefix) {
		r.hidden = c.line
	}
	return taken
}

// declaration takes a line of the output of "export -p".
func (c *collector) declaration(r *rank, text []byte) {
	if r.statement != nil {
		if r.hidden == 0 && bytes.Contains(text, []byte(prefix)) {
			r.hidden = c.line
		}
		if len(r.statement) < maxValue {
			r.statement = append(append(r.statement, '\n'), text...)
		}
		if !bytes.ContainsAny(text, `"'`) {
			return
		}
		text = r.statement
	}
	assignment, closed := captured.Declaration(string(text))
	if !closed {
		if r.statement == nil {
			if r.statement = bytes.Clone(text); bytes.Contains(text, []byte(prefix)) {
				r.hidden = c.line
			}
		}
		return
	}
	if i := strings.IndexByte(assignment, '='); i > 0 {
		c.assignment(r, []byte(assignment), i)
	} else {
		c.stray(text)
	}
	r.statement, r.hidden, r.open = nil, 0, false
}

// finish takes what is left of a rank's output.
func (c *collector) finish(r *rank) {
	if r.partial != nil {
		c.text(r, r.partial)
	}
	if r.hidden > 0 {
		c.note("", r.hidden, "this line of %s is within a function or a quote that does not end, so it is not read", c.who(r))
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
	case torchrun, torchrunSpaced:
		return string(name) == "WORLD_SIZE"
	case named:
		return false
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
	c.stray(text)
	if !r.open || len(bytes.TrimSpace(text)) == 0 || hasPrefix(text, "########") { // the library's printout starts with a rule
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
	c.note(p.name, c.line, "%s of %s may go on in this line, which is left out of its value", p.name, c.who(r))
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
