package ranks

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These bound the memory for a stream that never ends.
const (
	maxProcesses = 1 << 20
	maxNames     = 1 << 14
	maxGaps      = 10
	maxKept      = 512 << 20 // bytes, roughly
)

const recentRanks = 1 << 10

// dump keeps the variables of each process that wrote a line.
type dump struct {
	catalog   catalog.Catalog
	prefixes  [][]byte
	file      string
	table     Table
	kept      int
	lines     int // that are not empty
	names     map[string]*name
	processes map[label.Label]*process
	recent    [recentRanks]*process // the latest with each remainder of a rank
	// sizes has how many ranks each launcher says that there are.
	sizes [label.Styles]int
	gaps  []fact.Gap
}

type process struct {
	Row
	by     label.Label
	parser captured.Parser
	// variables counts those that are followed or in capitals, as "loss=3" is not.
	variables int
	last      *name  // that of its last line, if that was a variable
	setting   string // the name of one that it has
	hosts     [len(hostNames)]string
	failed    bool // its launcher says so
}

// name is what a dump does with a variable.
type name struct {
	text   string
	start  []byte // the text and an =
	next   *name  // the one that last came after it
	counts bool
	column *Column     // nil unless it is followed, or a clue
	host   int         // its index in hostNames, or -1
	sizeOf label.Style // the launcher that gives its number of ranks in it
}

// hostNames are the variables that may name a process's host, the most trusted first.
var hostNames = [...]string{"SLURMD_NODENAME", "PMIX_HOSTNAME", "HOSTNAME"}

// sizeNames has the variables in which each launcher says how many ranks there are. Only the launcher
// that made the labels counts: mpirun may start fewer ranks than the allocation around it has tasks.
var sizeNames = map[string]label.Style{
	"SLURM_STEP_NUM_TASKS": label.Srun, "SLURM_NTASKS": label.Srun, "PMI_SIZE": label.Hydra,
	"WORLD_SIZE": label.Torchrun, "OMPI_COMM_WORLD_SIZE": label.OpenMPI,
}

func newDump(c catalog.Catalog, file string) *dump {
	d := &dump{catalog: c, file: file, table: Table{}, names: map[string]*name{}, processes: map[label.Label]*process{}}
	for _, prefix := range c.Prefixes() {
		d.prefixes = append(d.prefixes, []byte(prefix))
	}
	return d
}

func (d *dump) tooLarge() bool { return d.kept+8*len(d.table)*len(d.processes) > maxKept }

// takeUsual reports whether a line has the name that is expected of its process, and then takes it. Ranks list
// their variables in one order, so that holds for nearly all of the millions of lines in a dump.
func (d *dump) takeUsual(line *label.Line) bool {
	p := d.recent[line.By.Rank%recentRanks]
	if p == nil || p.last == nil || p.last.next == nil || p.by != line.By || line.Stderr || p.parser.Open() {
		return false
	}
	n := p.last.next
	text, ok := bytes.CutPrefix(line.Text, n.start)
	if ok = ok && n.counts && !captured.IsFunction(text); ok {
		d.variable(p, n, text, line.Number)
	}
	return ok
}

func (d *dump) take(line *label.Line) {
	d.failure(line)
	p := d.process(line)
	if p == nil {
		d.stray(line)
		return
	}
	kind, name, text := p.parser.Line(line.Text)
	if kind == captured.Plain || kind == captured.Declared {
		n := d.identify(name)
		if p.last != nil && len(d.names) < maxNames {
			p.last.next = n
		}
		d.variable(p, n, text, line.Number)
		if !n.counts { // srun does not end a rank's last line, so another's may follow: "0: loss=31: NAME=value"
			d.stray(line)
		}
		return
	}
	if kind == captured.Other {
		d.stray(line)
		if p.last != nil && p.last.column != nil && len(bytes.Trim(line.Text, " \t\r#")) > 0 { // a printout starts with a rule
			d.gap(fact.MayGoOn, p.last.text, p, line.Number)
		}
	}
	p.last = nil
}

// process returns the one that wrote a line, or nil if the line is no process's output.
func (d *dump) process(line *label.Line) *process {
	if line.By.Style == label.None || line.Stderr {
		return nil
	}
	p := d.processes[line.By]
	if p == nil && len(d.processes) < maxProcesses {
		p = &process{Row: Row{len(d.processes), line.Number}, by: line.By}
		d.processes[line.By] = p
	}
	d.recent[line.By.Rank%recentRanks] = p
	return p
}

func (d *dump) identify(text []byte) *name {
	if n := d.names[string(text)]; n != nil {
		return n
	}
	if len(text) > 256 {
		return &name{host: -1}
	}
	n := &name{text: string(text), start: []byte(string(text) + "="), counts: inCapitals(text), sizeOf: sizeNames[string(text)]}
	n.host = slices.Index(hostNames[:], n.text)
	if kind := d.catalog.Identify(n.text).Kind; (kind.Followed() || kind == catalog.Clue) && !d.tooLarge() {
		n.column, n.counts = d.table.Column(n.text), true
	}
	if len(d.names) < maxNames {
		d.names[n.text] = n
	}
	return n
}

func inCapitals(name []byte) bool {
	return bytes.HasPrefix(name, []byte("BASH_FUNC_")) || !bytes.ContainsFunc(name, func(c rune) bool { return 'a' <= c && c <= 'z' })
}

func (d *dump) variable(p *process, n *name, text []byte, line int) {
	p.last = n
	if n.counts {
		p.variables++
	}
	switch {
	case n.column != nil && !d.tooLarge():
		now, before := n.column.Set(p.Process, text, value.Span{File: d.file, Line: line})
		p.setting = n.text
		if now.At.Line == line { // it is new
			d.kept += len(text) + 512
		}
		if before != nil && before != now {
			d.gap(fact.TwoValues, n.text, p, line)
		}
	case n.host >= 0 && label.IsHost(text):
		p.hosts[n.host] = string(text)
	case n.sizeOf == p.by.Style:
		d.atLeast(n.sizeOf, text, 0)
	}
}

// atLeast takes a launcher's word that there are so many ranks, and some more.
func (d *dump) atLeast(style label.Style, number []byte, more int) {
	if n, err := strconv.Atoi(string(number)); err == nil && n <= label.MaxRank {
		d.sizes[style] = max(d.sizes[style], n+more)
	}
}

var failed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^error: \S+ tasks? (?:\d+[-,])*(\d+): Exited|^(?:pdsh@\S+ )?(\S+): (?:\w+ )?exited with exit code`)
})

// failure takes the word of srun, pdsh or clush that a process has failed. It may have printed nothing,
// as when "env | grep" finds no setting.
func (d *dump) failure(line *label.Line) {
	if line.By.Name != "srun" && line.By.Name != "clush" && !bytes.HasPrefix(line.Text, []byte("pdsh@")) {
		return
	}
	if m := failed().FindSubmatch(line.Text); m != nil && m[1] != nil {
		d.atLeast(label.Srun, m[1], 1)
	} else if m != nil {
		host := label.Label{Style: label.Pdsh, Name: string(m[2])}
		if p := d.process(&label.Line{Source: label.Source{By: host}, Number: line.Number}); p != nil {
			p.failed = true
		}
	}
}

// stray takes a line that is no process's variable. It records a gap if a followed name stands before
// an = in it, or is all of it, as in a line that was cut short.
func (d *dump) stray(line *label.Line) {
	for _, prefix := range d.prefixes {
		for rest := line.Text; len(d.gaps) < maxGaps && bytes.Contains(rest, prefix); {
			start := rest[bytes.Index(rest, prefix):]
			rest = bytes.TrimLeft(start[len(prefix):], "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
			word := start[:len(start)-len(rest)]
			if (len(word) == len(line.Text) || bytes.HasPrefix(rest, []byte("="))) && d.identify(word).column != nil {
				d.gap(fact.StrayLine, string(word), nil, line.Number)
			}
		}
	}
}

// gap keeps the first of a kind for a name, since every rank may draw it. The process may be nil.
func (d *dump) gap(kind fact.GapKind, name string, p *process, line int) {
	if len(d.gaps) >= maxGaps || slices.ContainsFunc(d.gaps, func(g fact.Gap) bool { return g.Kind == kind && g.Name == name }) {
		return
	}
	g := fact.Gap{Kind: kind, At: value.Span{File: d.file, Line: line}, Name: name, Incomplete: p != nil}
	if p != nil {
		g.Why.Subject = string(p.by.Noun()) + " " + p.by.String()
	}
	d.gaps = append(d.gaps, g)
}
