package printout

import (
	"bytes"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/failure"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// log keeps all that a job's output tells, but for environments.
type log struct {
	catalog   catalog.Catalog
	file      string
	failures  failure.Finder
	printouts []*printout
	open      map[label.Label]*printout
	// stated has each literal that the other lines give to a setting, once.
	stated []fact.Assignment
	seen   map[string]bool // those lines, and after a line feed each NAME=value and each gap
	size   int             // of the lines that were kept
	gaps   []fact.Gap
}

// A log may go on without end.
const maxSize, maxStated = 64 << 20, 10_000

func (g *log) at(line int) value.Span { return value.Span{File: g.file, Line: line} }

// gap keeps the first of a kind for a name.
func (g *log) gap(kind fact.GapKind, name string, line int) {
	if key := "\n" + string(kind) + name; !g.seen[key] && len(g.gaps) < maxStated {
		g.seen[key] = true
		g.gaps = append(g.gaps, fact.Gap{Kind: kind, Name: name, At: g.at(line), AlwaysNoted: kind != fact.NotPrinted})
	}
}

// take reports whether a line is the log's alone, and so no part of an environment.
func (g *log) take(line *label.Line) bool {
	isFailure, p := g.failures.Take(line), g.open[line.By]
	if p == nil && !bytes.Contains(line.Text, []byte("SHMEM")) {
		return isFailure
	}
	switch text := label.Plain(line.Text); {
	case g.size > maxSize:
		g.gap(fact.LinesNotRead, "", line.Number)
		return isFailure
	case isHeading(text):
		p = &printout{line: line.Number, rules: 2, padded: bytes.HasSuffix(text, []byte(" "))}
		g.printouts, g.open[line.By] = append(g.printouts, p), p
	case p == nil || isFailure || !p.take(string(text), line.Number):
		if p != nil && p.rules <= 0 {
			delete(g.open, line.By)
		}
		g.state(text, line.Number)
		return isFailure
	}
	g.size += len(line.Text)
	return true
}

// state takes a line that is no printout's.
func (g *log) state(text []byte, line int) {
	if !bytes.Contains(text, []byte("SHMEM_")) || text[0] == '#' || g.seen[string(text)] {
		return
	}
	if len(g.stated) >= maxStated || len(g.seen) >= 5*maxStated || g.size > maxSize/2 { // the rest is for printouts
		g.gap(fact.LinesNotRead, "", line)
		return
	}
	g.seen[string(text)], g.size = true, g.size+max(len(text), 160) // a short line takes time too
	for _, m := range scan.New(g.catalog).Text(value.Computed(string(text), g.at(line)), language.Named("job.log")) {
		key := "\n" + m.Name + "=" + m.Value.String()
		if m.Role != scan.Sets || !m.Value.Known() || g.seen[key] || !g.catalog.Identify(m.Name).Kind.Followed() {
			continue
		}
		m.At, m.Value = g.at(line), value.Computed(m.Value.String(), g.at(line))
		a := fact.Assignment{Variable: fact.Variable{Name: m.Name, At: m.At, Value: value.Of(m.Value)}, Path: fact.Indirect}
		if m.Keyed || m.Path == fact.Doubtful { // a message may have a name before a colon
			a.Path = fact.Doubtful
		}
		g.stated, g.seen[key] = append(g.stated, a), true
	}
}

// facts has the printouts as launches, the values that other lines state, and the messages.
func (g *log) facts() fact.Facts {
	var f fact.Facts
	if len(g.printouts) > 0 {
		f = g.launches()
	}
	f.Assignments, f.Gaps, f.Messages = append(f.Assignments, g.stated...), g.gaps, g.failures.Messages(g.file)
	return f
}

// launches has a row for each printout. One alone is the whole job's, since only PE 0 prints.
func (g *log) launches() fact.Facts {
	like := fact.Launch{Program: "printout", At: g.at(1), Role: fact.Job}
	if len(g.printouts) > 1 {
		like.Ranks.Noun = fact.Printout
	}
	table, rows, printed := ranks.Table{}, []ranks.Row{}, map[string]bool{}
	for i, p := range g.printouts {
		rows, like.Ranks.Numbers = append(rows, ranks.Row{Process: i, Line: p.line}), append(like.Ranks.Numbers, i+1)
		if whole := g.fill(table, i, p); !whole {
			like.Open = value.Reason{Cause: value.UnreadFile, Subject: "the end of the printout", At: g.at(p.line)}
			g.gap(fact.PrintoutCut, "", p.line)
		}
		for _, v := range p.values {
			printed[release.Current(v.name)] = true
		}
	}
	for _, a := range g.stated {
		row, text := release.None.Row(a.Name), a.Value.Texts[0].String()
		shows := row != nil && a.Path != fact.Doubtful && !row.Read(text).Refused && !isEveryDefault(a.Name, text)
		if shows && !like.IsOpen() && !printed[release.Current(a.Name)] {
			g.gap(fact.NotPrinted, a.Name, a.At.Line)
		}
	}
	return table.Facts(g.catalog, rows, like)
}

// fill gives a row the variables that would give a process the values of a printout. It reports whether the
// printout is whole, and free of another's lines.
func (g *log) fill(table ranks.Table, row int, p *printout) (whole bool) {
	whole = p.rules <= 0 && len(p.names) == 0
	for _, v := range p.values {
		text, known := v.decoded()
		mayBeDefault := v.isDefault || p.all && !v.isSet
		if g.catalog.Identify(v.name).Kind != catalog.Setting {
			if !v.isDefault {
				g.gap(fact.NotInCatalog, v.name, v.line)
			}
			continue
		}
		if !known {
			text = value.Hole
		} else if mayBeDefault && isEveryDefault(v.name, text) {
			continue
		}
		piece, before := table.Column(v.name).Set(row, []byte(text), g.at(v.line))
		whole = whole && before == nil
		if !known {
			piece.Why = &value.Reason{Cause: value.LostByte, At: piece.At}
		} else if mayBeDefault {
			piece.Traits |= value.Default
		}
	}
	return whole
}

// isEveryDefault reports whether a printed value is the default, whichever release printed it.
func isEveryDefault(name, text string) bool {
	return !slices.ContainsFunc(release.Rows(name), func(row *release.Row) bool {
		return row.MayPrint() && row.Default != release.Unknown && !row.IsDefault(text)
	})
}
