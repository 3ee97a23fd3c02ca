// Package ranks reads what the ranks of a job really got, from a dump of their environments, as "srun --label env"
// prints them. Equal ranks make one launch.
package ranks

import (
	"slices"
	"strings"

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
	maxKept      = 512 << 20 // bytes, roughly
)

// Dump keeps the variables of each process that wrote a line.
type Dump struct {
	Table
	prefixes  []string
	kept      int // the bytes of its values
	names     map[string]*name
	processes map[label.Label]*process
	recent    [1 << 10]*process // by rank, since the map would double the time
}

type process struct {
	Row
	by label.Label
	// variables counts those that are followed or in capitals, as "loss=3" is not.
	variables int
	// last is the name on its last line, if that was a variable, and setting the last that is followed.
	last, setting *name
	parser        captured.Parser
}

// name is what a dump does with a variable.
type name struct {
	text             string
	next             *name   // the one that last came after it
	column           *Column // nil unless its values are kept
	counts, followed bool
}

// NewDump starts to read a file.
func NewDump(c catalog.Catalog, file string) *Dump {
	return &Dump{Table: NewTable(c, file), prefixes: c.Prefixes(), names: map[string]*name{}, processes: map[label.Label]*process{}}
}

func (d *Dump) tooLarge() bool { return d.kept+8*len(d.columns)*len(d.processes) > maxKept }

// TakeUsual reports whether a line has the name that is expected of its process, and then takes it. Ranks list
// their variables in one order, so that holds for nearly all of the millions of lines in a dump.
func (d *Dump) TakeUsual(line *label.Line) bool {
	p := d.process(line)
	if p == nil || p.last == nil || p.last.next == nil || !p.last.next.counts || p.parser.Open() {
		return false
	}
	rest, usual := strings.CutPrefix(line.Text, p.last.next.text)
	if !usual || !strings.HasPrefix(rest, "=") || captured.IsFunction(rest[1:]) {
		return false
	}
	d.variable(p, p.last.next, rest[1:], line.Number)
	return true
}

// Take takes any line.
func (d *Dump) Take(line *label.Line) {
	// A process that has failed may have printed nothing, as when "env | grep" finds no setting.
	isLaunchers := line.By.Name == "srun" || line.By.Name == "clush" || strings.HasPrefix(line.Text, "pdsh@")
	if isLaunchers && strings.Contains(strings.ToLower(line.Text), "exited with exit code") {
		d.Gap(fact.FailedProcess, "", line.Number)
	}
	p := d.process(line)
	if p == nil {
		d.stray(line)
		return
	}
	switch kind, name, text := p.parser.Line(line.Text); kind {
	case captured.Plain, captured.Declared:
		n := d.identify(name)
		if p.last != nil && len(d.names) < maxNames {
			p.last.next = n
		}
		d.variable(p, n, text, line.Number)
		if !n.counts { // srun does not end a rank's last line, so another's may follow: "0: loss=31: NAME=value"
			d.stray(line)
		}
	case captured.Other:
		d.stray(line)
		if p.last != nil && p.last.followed && strings.Trim(line.Text, " \t\r#") != "" { // a printout starts with a rule
			d.Gap(fact.MayGoOn, p.last.text, line.Number)
		}
		p.last = nil
	}
}

// process returns the one that wrote a line, or nil if the line is no process's output.
func (d *Dump) process(line *label.Line) *process {
	if line.By.Style == label.None || line.By.Stderr {
		return nil
	}
	slot := line.By.Rank % len(d.recent)
	if p := d.recent[slot]; p != nil && p.by == line.By {
		return p
	}
	p := d.processes[line.By]
	if p == nil && len(d.processes) < maxProcesses {
		p = &process{Row: Row{len(d.processes), line.Number}, by: line.By.Clone()}
		d.processes[p.by] = p
	}
	d.recent[slot] = p
	return p
}

func (d *Dump) identify(text string) *name {
	if n := d.names[text]; n != nil {
		return n
	}
	n := &name{text: strings.Clone(text[:min(len(text), 256)])}
	kind := d.Catalog.Identify(n.text).Kind
	n.followed = kind.Followed()
	n.counts = n.followed || text == strings.ToUpper(text) || strings.HasPrefix(text, "BASH_FUNC_")
	if (kind >= catalog.Clue || sizeNames[text] != label.None || slices.Contains(hostNames, text)) && !d.tooLarge() {
		n.column = d.Column(n.text)
	}
	if len(d.names) < maxNames {
		d.names[n.text] = n
	}
	return n
}

func (d *Dump) variable(p *process, n *name, text string, line int) {
	p.last = n
	if n.counts {
		p.variables++
	}
	if n.column == nil || d.tooLarge() {
		return
	}
	values := len(n.column.values)
	was, is := n.column.Set(p.Process, value.Piece{S: text, At: d.At(line)})
	d.kept += (len(n.column.values) - values) * (len(text) + 512)
	if n.followed {
		p.setting = n
	}
	if n.followed && was != 0 && was != is {
		d.Gap(fact.TwoValues, n.text, line)
	}
}

// stray takes a line that is no process's variable. It records a gap if a followed name stands before
// an = in it, or is all of it, as in a line that was cut short.
func (d *Dump) stray(line *label.Line) {
	for _, prefix := range d.prefixes {
		for rest := line.Text; len(d.Gaps) < maxGaps && strings.Contains(rest, prefix); {
			_, tail, _ := strings.Cut(rest, prefix)
			rest = strings.TrimLeft(tail, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
			word := prefix + tail[:len(tail)-len(rest)]
			if (word == line.Text || strings.HasPrefix(rest, "=")) && d.identify(word).followed {
				d.Gap(fact.StrayLine, word, line.Number)
			}
		}
	}
}
