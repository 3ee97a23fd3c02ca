package ranks

import (
	"bytes"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// The C++ library prints its settings under this heading, between rules.
const heading = "rocSHMEM Environment Variables"

var (
	headingLine = lazy.Compile(` {10,}` + heading + `( {10,}#)? *$|# +` + heading + ` +#? *$`)
	colour      = lazy.Compile(`\x1b\[[0-9;]*[mK]`)
	// A line may start with anything, such as a timestamp. Some development versions
	// print the full form with no #.
	settingLine = lazy.Compile(`(?s)# (ROCSHMEM_\w+)=(.*)`)
	nameLine    = lazy.Compile(`(?:# |^ +)(ROCSHMEM_\w+) *$`)
	currentLine = lazy.Compile(`(?s)(?:#|^) +Current:(?: {7}| +)(.*?) ?\((using default|set from environment)\) *$`)
	// glued matches the label that an MPI launcher puts in the middle of a line.
	glued = lazy.Compile(`\[[^][ ]*,\d+\]<std\w+>:|\[\d+\] `)
)

// HasPrintout reports whether text holds the heading of the C++ library's printout.
func HasPrintout(text string) bool {
	for {
		i := strings.Index(text, heading)
		if i < 0 {
			return false
		}
		line, rest, _ := strings.Cut(text[strings.LastIndexByte(text[:i], '\n')+1:], "\n")
		if text = rest; headingLine().MatchString(colour().ReplaceAllString(strings.TrimRight(line, "\r"), "")) {
			return true
		}
	}
}

// printout is the values that one process ended with.
type printout struct {
	by     label
	line   int
	values []printed
	all    bool // it lists the defaults too
	cut    bool // its end is missing
}

type printed struct {
	name, text string
	line       int
	full       bool // it says whether it is the default
	isDefault  bool
	unresolved string
}

// writer follows the printouts under one label. Several processes may share a
// label or have none, and then their lines may be mixed.
type writer struct {
	printouts []*printout
	rules     int      // how many are yet to come
	names     []string // those of the full form that wait for their value
	lacking   map[string]*lacking
	padded    bool   // its lines end in spaces, as a copy from a terminal has them
	partial   []byte // the start of a line that the launcher split
}

// lacking is the printouts that have no line of one kind yet.
type lacking struct {
	known     int // so many of the writer's were considered
	printouts []*printout
}

// next returns the latest printout that has had no line for key, or nil. Where lines
// are mixed it may be another process's, but each setting keeps its values.
func (w *writer) next(key string) *printout {
	l := w.lacking[key]
	if l == nil {
		l = &lacking{}
		w.lacking[key] = l
	}
	l.printouts, l.known = append(l.printouts, w.printouts[l.known:]...), len(w.printouts)
	if len(l.printouts) == 0 {
		return nil
	}
	p := l.printouts[len(l.printouts)-1]
	l.printouts = l.printouts[:len(l.printouts)-1]
	return p
}

// log finds the printouts among a job's other output.
type log struct {
	file      string
	printouts []*printout
	writers   map[label]*writer
	due       int // the writers within a printout
	last      int // the latest line of any printout
	// others holds the values on other lines, such as those of "set -x" and the
	// library's complaints.
	others []job.Var
	seen   map[[2]string]bool
	scans  int
}

// A log may repeat a line without end, so only so many lines outside printouts are
// scanned, and so many distinct values kept.
const (
	maxScans  = 200_000
	maxOthers = 10_000
)

func newLog(file string) *log {
	return &log{file: file, writers: map[label]*writer{}, seen: map[[2]string]bool{}}
}

// take takes a line, with its label, and reports whether all of it is a printout's.
func (g *log) take(line []byte, number int) (own bool) {
	if g.due == 0 && g.last != number-1 && !bytes.Contains(line, []byte("SHMEM")) {
		return false
	}
	line = bytes.TrimRight(line, "\r")
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour().ReplaceAll(line, nil)
	}
	for first := true; len(line) > 0; first = false {
		by, text := cutLabel(line)
		w, rest := g.writers[by], []byte(nil)
		if by.numbered() && line[0] == '[' && len(g.writers) > 0 {
			if at := glued().FindIndex(text); at != nil {
				text, rest = text[:at[0]], text[at[0]:]
			}
		}
		if w != nil && w.partial != nil {
			text, w.partial = append(w.partial, text...), nil
		}
		if own = false; rest != nil && w != nil && w.rules > 0 && len(text) < maxValue {
			w.partial = bytes.Clone(text)
		} else if g.own(by, text, number) {
			g.last, own = number, first && hasPrefix(text, "#")
		} else {
			g.other(text, number)
		}
		line = rest
	}
	return own
}

// own takes a line if it belongs to a printout.
func (g *log) own(by label, text []byte, number int) bool {
	w := g.writers[by]
	if bytes.Contains(text, []byte(heading)) && headingLine().Match(text) {
		if w == nil {
			w = &writer{lacking: map[string]*lacking{}}
			g.writers[by] = w
		}
		p := &printout{by: by, line: number}
		w.padded = bytes.HasSuffix(text, []byte(" "))
		w.printouts, g.printouts = append(w.printouts, p), append(g.printouts, p)
		g.expect(w, w.rules+2) // one under the heading, and one at the end
		return true
	}
	if w == nil || w.rules == 0 && g.last != number-1 {
		return false
	}
	const rule = 80
	switch trimmed := bytes.TrimRight(text, " "); {
	case len(trimmed)-len(bytes.TrimRight(trimmed, "#=")) >= rule:
		g.expect(w, max(w.rules-1, 0))
	case bytes.HasSuffix(trimmed, []byte("For more information, see:")):
		if p := w.next(""); p != nil {
			p.all = true
		}
	case w.padded:
		return w.setting(trimmed, number)
	default:
		return w.setting(text, number)
	}
	return true
}

func (g *log) expect(w *writer, rules int) {
	g.due += min(rules, 1) - min(w.rules, 1)
	w.rules = rules
}

// setting takes "# NAME=value", or the lines of the full form.
func (w *writer) setting(text []byte, number int) bool {
	v := printed{line: number}
	if bytes.Contains(text, []byte("Description:  ")) || !bytes.Contains(text, []byte(prefix)) && !bytes.Contains(text, []byte("Current:")) {
		return w.rules > 0
	}
	if match := settingLine().FindSubmatch(text); match != nil {
		v.name, v.text = string(match[1]), string(match[2])
	} else if match := nameLine().FindSubmatch(text); match != nil {
		w.names = append(w.names, string(match[1]))
		return true
	} else if match := currentLine().FindSubmatch(text); match != nil && len(w.names) > 0 {
		v.name, v.text, v.full, v.isDefault = w.names[0], string(match[1]), true, string(match[2]) == "using default"
		if w.names = w.names[1:]; len(w.names) > 0 && w.names[len(w.names)-1] != v.name {
			v.unresolved = "is printed among the lines of other processes, so its value is not known"
		}
	} else {
		return false
	}
	p := w.next(v.name)
	if p != nil {
		p.values = append(p.values, v)
	}
	return p != nil
}

// other keeps the values of a line that is no printout's.
func (g *log) other(text []byte, number int) {
	if !bytes.Contains(text, []byte("SHMEM_")) {
		return
	}
	if g.scans++; g.scans > maxScans || len(g.others) >= maxOthers {
		g.scans = maxScans + 1
		return
	}
	for _, m := range mention.Scan("", string(text)) {
		if key := [2]string{m.Name, m.Value}; m.Role == mention.Literal && !g.seen[key] {
			g.seen[key] = true
			v := job.FromMention(m, finding.Pos{File: g.file, Line: number})
			v.Doubtful = v.Doubtful || !assigned(text, m.Name)
			g.others = append(g.others, v)
		}
	}
}

// assigned tells NAME=value from a message that has a name before a colon.
func assigned(text []byte, name string) bool { return bytes.Contains(text, []byte(name+"=")) }
