package ranks

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These bound the memory for a stream that never ends.
const (
	maxNamed     = 1 << 18 // labels that are more than a number
	maxVariables = 1000    // followed ones of a rank
	maxValues    = 1 << 20 // distinct ones
	maxClues     = 1000
	maxKept      = 256 << 20
)

// collector keeps the followed variables of each process that wrote a line.
//
// Messages can look like labels, as "INFO: " and "2026: " do. So it keeps a dump for each
// style of label, and in the end takes the one that has the most variables.
type collector struct {
	names
	file string
	// dumps has one for each style that is a mere number. All other labels share that of [label.None].
	dumps  [label.OpenMPI + 1]dump
	values map[string]*pair // by NAME=value
	kept   int              // their bytes
	clues  map[*pair]bool
	key    []byte
	gaps   gaps // on lines with no label
	err    error
}

// dump is the processes whose labels have one style.
type dump struct {
	ranks   []*rank // by number; nil for one not seen
	numbers map[label.Label]int
	// size is how many ranks the launcher says that there are.
	size      int
	variables int
	gaps      gaps
}

// pair is a distinct NAME=value, on its line of the first rank that has it. So it draws its findings once.
type pair struct {
	name, text string
	id         int
	by         label.Label
	line       int
}

// rank is one process.
type rank struct {
	parser captured.Parser
	by     label.Label
	line   int // its first
	// variables counts those that are followed, or in capitals.
	variables int
	pairs     []*pair
	clue      *pair
	hosts     [len(hostNames)]string
	name      *name // of its last variable
	last      *pair // that of its last line, if that was a followed variable
	hidden    int   // the first line within an open function or quote that has a followed name
}

func newCollector(c catalog.Catalog, file string) *collector {
	return &collector{names: newNames(c), file: file, values: map[string]*pair{}, clues: map[*pair]bool{}}
}

func (c *collector) at(line int) value.Span { return value.Span{File: c.file, Line: line} }

func (c *collector) limit(n int, what string) {
	if c.err == nil {
		c.err = fmt.Errorf("has more than the limit of %d %s", n, what)
	}
}

func (c *collector) take(line *label.Line) {
	if c.err != nil {
		return
	}
	d := &c.dumps[label.None]
	if line.By.Numbered() {
		d = &c.dumps[line.By.Style]
	} else if c.failure(line) {
		return
	}
	r := c.rank(d, line)
	if r == nil {
		c.stray(&c.gaps, line.Text, line.Number)
		return
	}
	wasOpen := r.parser.Open()
	kind, name, text := r.parser.Line(line.Text)
	if wasOpen || kind == captured.Inside {
		if !r.parser.Open() {
			r.hidden = 0
		} else if r.hidden == 0 && c.assignedIn(line.Text) != "" {
			r.hidden = line.Number
		}
	}
	switch kind {
	case captured.Variable:
		c.variable(d, r, name, text, line.Number)
	case captured.Other:
		c.other(d, r, line)
	default:
		r.last = nil
	}
}

// rank returns the process that wrote a line, or nil if the line is no rank's output.
func (c *collector) rank(d *dump, line *label.Line) *rank {
	if line.By.Style == label.None || line.Stderr {
		return nil
	}
	number := int(line.By.Rank)
	if d == &c.dumps[label.None] {
		var known bool
		number, known = d.numbers[line.By]
		if !known && (!mayBeProcess(line) || len(d.ranks) >= maxNamed) {
			return nil
		}
		if !known {
			number = d.add(line.By)
		}
	}
	if number >= len(d.ranks) {
		d.ranks = slices.Grow(d.ranks, number+1-len(d.ranks))[:number+1]
	}
	if d.ranks[number] == nil {
		d.ranks[number] = &rank{by: line.By, line: line.Number}
	}
	return d.ranks[number]
}

// mayBeProcess is false for a message that starts with a word and a colon. Few such words have a digit.
func mayBeProcess(line *label.Line) bool {
	return line.By.Noun() != fact.Host || strings.ContainsAny(line.By.Name, "0123456789") || isVariable(line.Text)
}

// add numbers a label that is more than a number.
func (d *dump) add(by label.Label) int {
	if d.numbers == nil {
		d.numbers = map[label.Label]int{}
	}
	d.numbers[by], d.ranks = len(d.ranks), append(d.ranks, nil)
	return len(d.ranks) - 1
}

// sizeNames has the variables in which each launcher says how many ranks there are. Only the launcher
// that made the labels counts: mpirun may start fewer ranks than the allocation around it has tasks.
var sizeNames = map[string]label.Style{
	"SLURM_STEP_NUM_TASKS": label.Srun, "SLURM_NTASKS": label.Srun, "PMI_SIZE": label.Hydra,
	"WORLD_SIZE": label.Torchrun, "OMPI_COMM_WORLD_SIZE": label.OpenMPI,
}

func (c *collector) variable(d *dump, r *rank, name, text []byte, line int) {
	known := c.after(r.name, name)
	r.last, r.name = nil, known
	if known.followed || known.capitals {
		r.variables++
		d.variables++
	}
	// srun does not end a rank's last line, so another's may follow it: "0: A=b1: NAME=value".
	if r.by.Style == label.Srun && bytes.IndexByte(text, ' ') > 1 && gluedRank.Match(text) {
		c.stray(&d.gaps, text, line)
	}
	switch {
	case known.followed:
		c.set(d, r, c.pair(name, text, r.by, line), line)
	case known.clue && len(c.clues) < maxClues:
		r.clue = c.pair(name, text, r.by, line)
		c.clues[r.clue] = true
	case known.host >= 0 && isHostName(text):
		r.hosts[known.host] = string(text)
	case known.sizeOf != label.None && known.sizeOf == r.by.Style && r.by.Numbered():
		if n, err := strconv.Atoi(string(text)); err == nil && n <= label.MaxRank {
			d.size = max(d.size, n)
		}
	}
}

var gluedRank = regexp.MustCompile(`: \w+=`)

// pair returns the one pair for a name and a text.
func (c *collector) pair(name, text []byte, by label.Label, line int) *pair {
	c.key = append(append(append(c.key[:0], name...), '='), text...)
	p := c.values[string(c.key)]
	if p == nil {
		key := string(c.key)
		p = &pair{name: key[:len(name)], text: key[len(name)+1:], id: len(c.values), by: by, line: line}
		c.values[key] = p
		c.kept += len(key)
		if len(c.values) > maxValues || c.kept > maxKept {
			c.limit(maxValues, "values, or too long ones")
		}
	}
	if by.Numbered() && by.Rank < p.by.Rank || !by.Numbered() && by.Compare(p.by) < 0 {
		p.by, p.line = by, line
	}
	return p
}

func (c *collector) set(d *dump, r *rank, p *pair, line int) {
	r.last = p
	i := slices.IndexFunc(r.pairs, func(old *pair) bool { return old.name == p.name })
	switch {
	case i >= 0 && r.pairs[i] != p:
		d.gaps.add(c.gap(fact.TwoValues, p.name, r, line))
		r.pairs[i] = p
	case i >= 0:
	case len(r.pairs) == maxVariables:
		c.limit(maxVariables, "settings for one rank")
	default:
		r.pairs = append(r.pairs, p)
	}
}

// other takes a line that assigns nothing: more of a value, or a message.
func (c *collector) other(d *dump, r *rank, line *label.Line) {
	c.stray(&d.gaps, line.Text, line.Number)
	last := r.last
	if last == nil || len(bytes.Trim(line.Text, " \t\r#")) == 0 { // a printout starts with a rule
		return
	}
	// Only Open MPI keeps a rank's messages apart from its output.
	const maxLines, maxSize = 16, 128 << 10
	if r.by.Style == label.OpenMPI && strings.Count(last.text, "\n") < maxLines && len(last.text) < maxSize {
		r.last = c.pair([]byte(last.name), append([]byte(last.text+"\n"), line.Text...), r.by, line.Number-1)
		r.pairs[slices.Index(r.pairs, last)] = r.last
		return
	}
	r.last = nil
	d.gaps.add(c.gap(fact.MayGoOn, last.name, r, line.Number))
}

// stray takes text that is no rank's variable, and records a gap if it holds one.
func (c *collector) stray(to *gaps, text []byte, line int) {
	if name := c.assignedIn(text); name != "" {
		to.add(fact.Gap{Kind: fact.StrayLine, At: c.at(line), Name: name})
	}
}

func (c *collector) gap(kind fact.GapKind, name string, r *rank, line int) fact.Gap {
	who := string(r.by.Noun()) + " " + r.by.String()
	return fact.Gap{Kind: kind, At: c.at(line), Name: name, Why: value.Reason{Subject: who}, Incomplete: true}
}

var (
	failedTasks = regexp.MustCompile(`^error: \S+ tasks? (?:\d+[-,])*(\d{1,6}): Exited`)
	failedHost  = regexp.MustCompile(`^(?:pdsh@\S+ )?(\S+): (?:\w+ )?exited with exit code`)
)

// failure takes a launcher's word that a process has failed, and reports whether the line is
// that. The process may have printed nothing, as when "env | grep" finds no setting.
func (c *collector) failure(line *label.Line) bool {
	switch {
	case line.By.Name == "srun":
		if m := failedTasks.FindSubmatch(line.Text); m != nil {
			last, _ := strconv.Atoi(string(m[1]))
			c.dumps[label.Srun].size = max(c.dumps[label.Srun].size, last+1)
			return true
		}
	case line.By.Name == "clush", line.By.Style == label.None && bytes.HasPrefix(line.Text, []byte("pdsh@")):
		if m := failedHost.FindSubmatch(line.Text); m != nil {
			host := label.Label{Style: label.Pdsh, Name: string(m[1])}
			c.rank(&c.dumps[label.None], &label.Line{By: host, Number: line.Number, Text: []byte("A=")}) // as if it had a variable
			return true
		}
	}
	return false
}
