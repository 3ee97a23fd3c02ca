package printout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Facts implements [ranks.Log].
func (g *log) Facts() fact.Facts {
	if len(g.printouts) == 0 {
		return fact.Facts{}
	}
	for _, w := range g.writers {
		unfinished := (w.rules + 1) / 2
		for _, p := range w.printouts[max(len(w.printouts)-unfinished, 0):] {
			p.cut = true
		}
	}
	slices.SortStableFunc(g.printouts, func(a, b *printout) int { return a.by.Compare(b.by) })
	stated := g.Stated()
	f := fact.Facts{Launches: g.launches(), Gaps: append(g.gaps(stated.Assignments), stated.Gaps...)}
	for _, l := range f.Launches {
		for _, v := range l.Env {
			f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		}
	}
	f.Assignments = append(f.Assignments, stated.Assignments...)
	return f
}

// Stated implements [ranks.Log].
func (g *log) Stated() fact.Facts {
	f := fact.Facts{Assignments: g.others.assignments(g.catalog, g.file)}
	if stopped := cmp.Or(g.others.stopped, g.stopped); stopped > 0 {
		f.Gaps = []fact.Gap{{Kind: fact.LinesNotRead, Incomplete: true, At: g.at(stopped)}}
	}
	return f
}

func (g *log) at(line int) value.Span { return value.Span{File: g.file, Line: line} }

// launches groups the printouts that are equal. The last has the last printout of the lowest rank.
func (g *log) launches() []fact.Launch {
	var launches []fact.Launch
	all, groups, main := g.number(), map[string]int{}, 0
	for i, p := range g.printouts {
		launch := fact.Launch{Program: "printout", At: g.at(p.line), Role: fact.Job, Env: g.variables(p)}
		if p.cut {
			launch.Open = value.Reason{Cause: value.UnreadFile, Subject: "the end of the printout", At: launch.At}
		}
		key := []string{strconv.FormatBool(p.cut)}
		for _, v := range launch.Env {
			key = append(key, v.Name, v.Value.Texts[0].String())
		}
		group, known := groups[strings.Join(key, "\n")]
		if !known {
			launch.Ranks = fact.Ranks{Noun: all.Noun, Names: all.Names}
			group, launches = len(launches), append(launches, launch)
			groups[strings.Join(key, "\n")] = group
		}
		if all.Noun != "" {
			launches[group].Ranks.Numbers = append(launches[group].Ranks.Numbers, all.Numbers[i])
		}
		if p.by == g.printouts[0].by {
			main = group
		}
	}
	return slices.Concat(launches[:main], launches[main+1:], launches[main:main+1])
}

// number gives each printout the number of its rank, or else one that it has a name for.
func (g *log) number() fact.Ranks {
	if len(g.printouts) == 1 { // only PE 0 prints, so this is the whole job's
		return fact.Ranks{}
	}
	ranked := !slices.ContainsFunc(g.printouts, func(p *printout) bool {
		return !p.by.Numbered() || len(g.writers[p.by].printouts) > 1
	})
	var all fact.Ranks
	nth := map[label.Label]int{}
	for i, p := range g.printouts {
		nth[p.by]++
		switch {
		case ranked:
			all.Noun, all.Numbers = fact.Rank, append(all.Numbers, int(p.by.Rank))
		case len(g.writers) == 1:
			all.Noun, all.Numbers = fact.Printout, append(all.Numbers, i+1)
		default:
			name := p.by.String()
			if name == "" {
				name = "with no label"
			}
			if len(g.writers[p.by].printouts) > 1 {
				name += fmt.Sprintf(" (printout %d)", nth[p.by])
			}
			noun := p.by.Noun()
			all = fact.Ranks{Noun: cmp.Or(noun, all.Noun), Numbers: append(all.Numbers, i), Names: append(all.Names, name)}
		}
	}
	return all
}

func (g *log) isSetting(name string) bool {
	return g.catalog.Identify(name).Kind == catalog.Setting
}

// variables returns those that would give a process the values of a printout.
func (g *log) variables(p *printout) []fact.Variable {
	all := p.all || slices.ContainsFunc(p.values, func(v printed) bool {
		return v.name == "ROCSHMEM_DEBUG_LEVEL" && strings.Contains(strings.ToLower(v.text), ":all") && !v.full
	})
	var vars []fact.Variable
	for _, v := range p.values {
		if v.name == trafficClass {
			v = v.fromByte()
		}
		at := g.at(v.line)
		text := value.Computed(v.text, at)
		switch mayBeDefault := v.isDefault || all && !v.full; {
		case !g.isSetting(v.name):
			continue
		case v.unknown != "":
			text = value.Unknown(value.Reason{Cause: v.unknown, At: at})
		case mayBeDefault && isEveryDefault(v.name, v.text):
			continue
		case mayBeDefault:
			text = text.With(value.Default)
		}
		vars = append(vars, fact.Variable{Name: v.name, At: at, Value: value.Of(text)})
	}
	slices.SortFunc(vars, func(a, b fact.Variable) int { return strings.Compare(a.Name, b.Name) })
	return vars
}

// trafficClass is a uint8_t in the C++ library, which prints it as a character.
const trafficClass = "ROCSHMEM_GDA_TRAFFIC_CLASS"

// fromByte returns the number that was printed as a character. Digits are taken as they stand.
func (v printed) fromByte() printed {
	switch _, err := strconv.ParseUint(v.text, 10, 8); {
	case err == nil || v.unknown != "":
	case len(v.text) == 1:
		v.text = strconv.Itoa(int(v.text[0]))
	case v.isDefault:
		v.text = "0"
	default:
		v.unknown = value.LostByte
	}
	return v
}

// isEveryDefault reports whether a printed value is the default, whichever release printed it.
func isEveryDefault(name, text string) bool {
	return !slices.ContainsFunc(release.Rows(name), func(row *release.Row) bool {
		return row.MayPrint() && row.Default != release.Unknown && !row.IsDefault(text)
	})
}

// gaps has each kind once for each name.
func (g *log) gaps(others []fact.Assignment) []fact.Gap {
	var gaps []fact.Gap
	printed, unknown, cut := map[string]bool{}, map[string]bool{}, false
	for _, p := range g.printouts {
		if p.cut && !cut {
			gaps, cut = append(gaps, fact.Gap{Kind: fact.PrintoutCut, Incomplete: true, At: g.at(p.line)}), true
		}
		for _, v := range p.values {
			printed[release.Current(v.name)] = true
			if !v.isDefault && !unknown[v.name] && !g.isSetting(v.name) {
				gaps, unknown[v.name] = append(gaps, fact.Gap{Kind: fact.NotInCatalog, Incomplete: true, At: g.at(v.line), Name: v.name}), true
			}
		}
	}
	for _, a := range others {
		row, text := release.None.Row(a.Name), a.Value.Texts[0].String()
		if row == nil || cut || a.Path == fact.Doubtful {
			continue
		}
		if !printed[release.Current(a.Name)] && !row.Read(text).Refused && !isEveryDefault(a.Name, text) {
			gaps = append(gaps, fact.Gap{Kind: fact.NotPrinted, At: a.At, Name: a.Name})
		}
	}
	return gaps
}
