// Package ranks reads what the ranks of a job really got, from a dump of their environments, as "srun --label env"
// prints them. The facts have a table with a row for each process, and equal rows make one launch. Their spans
// have a file and a line, but no offsets, since the text is not kept.
package ranks

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// These bound the memory for a stream that never ends.
const (
	maxProcesses = 1 << 20
	maxNames     = 1 << 14
	maxGaps      = 10
	maxKept      = 512 << 20 // bytes, roughly
)

// Dump keeps the variables of each process that wrote a line.
type Dump struct {
	catalog    catalog.Catalog
	prefixes   []string
	file       string
	table      Table
	kept       int // the bytes of its values
	names      map[string]*name
	processes  []*process
	numbered   [label.Styles][]*process // by rank
	named      map[label.Label]*process
	failedUpTo [label.Styles]int // one more than the last rank that a launcher says has failed
	gaps       []fact.Gap
}

type process struct {
	Row
	by     label.Label
	parser captured.Parser
	// variables counts those that are followed or in capitals, as "loss=3" is not.
	variables int
	// last is the name on its last line, if that was a variable, and setting the last that is followed.
	last, setting *name
	failed        bool // its launcher says so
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
	return &Dump{
		catalog: c, prefixes: c.Prefixes(), file: file,
		table: Table{}, names: map[string]*name{}, named: map[label.Label]*process{},
	}
}

func (d *Dump) tooLarge() bool { return d.kept+8*len(d.table)*len(d.processes) > maxKept }

// TakeUsual reports whether a line has the name that is expected of its process, and then takes it. Ranks list
// their variables in one order, so that holds for nearly all of the millions of lines in a dump.
func (d *Dump) TakeUsual(line *label.Line) bool {
	p := d.process(line)
	if p == nil || p.last == nil || p.last.next == nil || !p.last.next.counts || p.parser.Open() {
		return false
	}
	n, text, end := p.last.next, line.Text, len(p.last.next.text)
	if len(text) <= end || text[end] != '=' || string(text[:end]) != n.text || captured.IsFunction(text[end+1:]) {
		return false
	}
	d.variable(p, n, text[end+1:], line.Number)
	return true
}

// Take takes any line.
func (d *Dump) Take(line *label.Line) {
	d.failure(line)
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
		if p.last != nil && p.last.followed && len(bytes.Trim(line.Text, " \t\r#")) > 0 { // a printout starts with a rule
			d.gap(fact.MayGoOn, p.last.text, p, line.Number)
		}
		p.last = nil
	}
}

// process returns the one that wrote a line, or nil if the line is no process's output.
func (d *Dump) process(line *label.Line) *process {
	if line.By.Style == label.None || line.Stderr {
		return nil
	}
	var p *process
	if line.By.Name == "" {
		p = *element(&d.numbered[line.By.Style], int(line.By.Rank))
	} else {
		p = d.named[line.By]
	}
	if p != nil || len(d.processes) == maxProcesses {
		return p
	}
	p = &process{Row: Row{len(d.processes), line.Number}, by: line.By}
	d.processes = append(d.processes, p)
	if line.By.Name == "" {
		d.numbered[line.By.Style][line.By.Rank] = p
	} else {
		d.named[line.By] = p
	}
	return p
}

func (d *Dump) identify(text []byte) *name {
	if n := d.names[string(text)]; n != nil {
		return n
	}
	n := &name{text: string(text[:min(len(text), 256)])}
	kind := d.catalog.Identify(n.text).Kind
	n.followed = kind.Followed()
	n.counts = n.followed || bytes.Equal(text, bytes.ToUpper(text)) || bytes.HasPrefix(text, []byte("BASH_FUNC_"))
	_, isSize := sizeNames[n.text]
	if (n.followed || kind == catalog.Clue || isSize || slices.Contains(hostNames, n.text)) && !d.tooLarge() {
		n.column = d.table.Column(n.text)
	}
	if len(d.names) < maxNames {
		d.names[n.text] = n
	}
	return n
}

func (d *Dump) variable(p *process, n *name, text []byte, line int) {
	p.last = n
	if n.counts {
		p.variables++
	}
	if n.column == nil || d.tooLarge() {
		return
	}
	now, before := n.column.Set(p.Process, text, value.Span{File: d.file, Line: line})
	if now.At.Line == line { // it is new
		d.kept += len(text) + 512
	}
	if n.followed {
		p.setting = n
	}
	if n.followed && before != nil && before != now {
		d.gap(fact.TwoValues, n.text, p, line)
	}
}

var failed = lazy.Regexp(`^error: \S+ tasks? (?:\d+[-,])*(\d{1,6}): Exited` +
	`|^(?:pdsh@\S+ )?(\S+): (?:\w+ )?exited with exit code`)

// failure takes the word of srun, pdsh or clush that a process has failed. It may have printed nothing,
// as when "env | grep" finds no setting.
func (d *Dump) failure(line *label.Line) {
	if line.By.Name != "srun" && line.By.Name != "clush" && !bytes.HasPrefix(line.Text, []byte("pdsh@")) {
		return
	}
	if m := failed().FindStringSubmatch(string(line.Text)); m != nil && m[1] != "" {
		last, _ := strconv.Atoi(m[1])
		d.failedUpTo[label.Srun] = max(d.failedUpTo[label.Srun], last+1)
	} else if m != nil && len(d.processes) < maxProcesses {
		host := label.Source{By: label.Label{Style: label.Pdsh, Name: m[2]}}
		d.process(&label.Line{Source: host, Number: line.Number}).failed = true
	}
}

// stray takes a line that is no process's variable. It records a gap if a followed name stands before
// an = in it, or is all of it, as in a line that was cut short.
func (d *Dump) stray(line *label.Line) {
	for _, prefix := range d.prefixes {
		for rest := line.Text; len(d.gaps) < maxGaps && bytes.Contains(rest, []byte(prefix)); {
			_, tail, _ := bytes.Cut(rest, []byte(prefix))
			rest = bytes.TrimLeft(tail, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
			word := append([]byte(prefix), tail[:len(tail)-len(rest)]...)
			if (len(word) == len(line.Text) || bytes.HasPrefix(rest, []byte("="))) && d.identify(word).followed {
				d.gap(fact.StrayLine, string(word), nil, line.Number)
			}
		}
	}
}

// gap keeps the first of a kind for a name, since every rank may draw it. The process may be nil.
func (d *Dump) gap(kind fact.GapKind, name string, p *process, line int) {
	g := fact.Gap{Kind: kind, At: value.Span{File: d.file, Line: line}, Name: name, AlwaysNoted: p != nil}
	if p != nil {
		g.Why.Subject = string(p.by.Noun()) + " " + p.by.String()
	}
	told := slices.ContainsFunc(d.gaps, func(old fact.Gap) bool { return old.Kind == kind && old.Name == name })
	if !told && len(d.gaps) < maxGaps {
		d.gaps = append(d.gaps, g)
	}
}
