package printout

import (
	"slices"
	"strings"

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
	ranks.Table
	failures  failure.Finder
	printouts []*printout
	open      map[label.Label]*printout
	// stated has each literal that the other lines give to a setting, once.
	stated []fact.Assignment
	seen   map[string]bool // those lines, and after a line feed each NAME=value
	size   int             // of the lines that were kept
}

// maxSize bounds what is kept of a log, which may go on without end. Half of it is for printouts alone.
const maxSize = 64 << 20

// take reports whether a line is the log's alone, and so no part of an environment.
func (g *log) take(line *label.Line) bool {
	isFailure, p := g.failures.Take(line), g.open[line.By]
	if p == nil && !strings.Contains(line.Text, "SHMEM") {
		return isFailure
	}
	switch text := strings.Clone(label.Plain(line.Text)); {
	case g.size > maxSize:
		g.Gap(fact.LinesNotRead, "", line.Number)
		return isFailure
	case isHeading(text):
		p = &printout{line: line.Number, rules: 2, padded: strings.HasSuffix(text, " ")}
		g.printouts, g.open[line.By.Clone()] = append(g.printouts, p), p
	case p == nil || isFailure || !p.take(text, line.Number):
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
func (g *log) state(text string, line int) {
	if !strings.Contains(text, "SHMEM_") || text[0] == '#' || g.seen[text] {
		return
	} else if g.size > maxSize/2 {
		g.Gap(fact.LinesNotRead, "", line)
		return
	}
	const cost = 1 << 10 // of a line or a value, however short
	g.seen[text], g.size = true, g.size+cost+len(text)
	at := g.At(line)
	for _, m := range scan.New(g.Catalog).Text(value.Computed(text, at), language.Named("job.log")) {
		key := "\n" + m.Name + "=" + m.Value.String()
		if m.Role != scan.Sets || !m.Value.Known() || g.seen[key] || !g.Catalog.Identify(m.Name).Kind.Followed() {
			continue
		}
		a := fact.Assignment{Variable: fact.Variable{Name: m.Name, At: at, Value: value.Of(value.Computed(m.Value.String(), at))}, Path: fact.Indirect}
		if m.Keyed || m.Path == fact.Doubtful { // a message may have a name before a colon
			a.Path = fact.Doubtful
		}
		g.stated, g.seen[key], g.size = append(g.stated, a), true, g.size+cost
	}
}

// launches has a row for each printout. One alone is the whole job's, since only PE 0 prints.
func (g *log) launches() fact.Facts {
	like := fact.Launch{Program: "printout", Role: fact.Job}
	if len(g.printouts) > 1 {
		like.Ranks.Noun = fact.Printout
	}
	rows, printed := []ranks.Row{}, map[string]bool{}
	for i, p := range g.printouts {
		rows, like.Ranks.Numbers = append(rows, ranks.Row{Process: i, Line: p.line}), append(like.Ranks.Numbers, i+1)
		whole := p.rules <= 0 && len(p.names) == 0
		for _, v := range p.values {
			printed[release.Current(v.name)] = true
			whole = g.set(i, v, v.isDefault || p.all && !v.isSet) && whole
		}
		if !whole {
			like.Open = value.UnreadFile.Of("the end of the printout", g.At(p.line))
			g.Gap(fact.PrintoutCut, "", p.line)
		}
	}
	for _, a := range g.stated {
		row, text := release.None.Row(a.Name), a.Value.Texts[0].String()
		shows := row != nil && a.Path != fact.Doubtful && !row.Read(text).Refused && !isEveryDefault(a.Name, text)
		if shows && !like.IsOpen() && !printed[release.Current(a.Name)] {
			g.Gap(fact.NotPrinted, a.Name, a.At.Line)
		}
	}
	return g.Facts(rows, len(rows)-1, like)
}

// set gives a row the variable that would give a process a printed value. It reports false if the row
// has it already, so that another printout's lines are among its own.
func (g *log) set(row int, v printed, mayBeDefault bool) bool {
	piece := v.decoded(g.At(v.line))
	switch {
	case g.Catalog.Identify(v.name).Kind != catalog.Setting:
		if !v.isDefault {
			g.Gap(fact.NotInCatalog, v.name, v.line)
		}
		return true
	case !mayBeDefault || piece.Why != nil:
	case isEveryDefault(v.name, piece.S):
		return true
	default:
		piece.Traits = value.Default
	}
	was, _ := g.Column(v.name).Set(row, piece)
	return was == 0
}

// isEveryDefault reports whether a printed value is the default, whichever release printed it.
func isEveryDefault(name, text string) bool {
	return !slices.ContainsFunc(release.Rows(name), func(row *release.Row) bool {
		return row.MayPrint() && row.Default != release.Unknown && !row.IsDefault(text)
	})
}
