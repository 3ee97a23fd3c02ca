package ranks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// dump makes a rank of each printout. It returns nil if there is none.
func (g *log) dump() *Dump {
	if len(g.printouts) == 0 {
		return nil
	}
	for _, w := range g.writers {
		for _, p := range w.printouts[max(len(w.printouts)-(w.rules+1)/2, 0):] {
			p.cut = true
		}
	}
	d := &Dump{file: g.file, aside: g.others, printed: true}
	slices.SortStableFunc(g.printouts, func(a, b *printout) int { return a.by.compare(b.by) })
	numbers, groups, noted := g.number(d), map[string]int{}, map[string]bool{}
	for i, p := range g.printouts {
		pos := finding.Pos{File: g.file, Line: p.line}
		vars, notes := p.vars(g.file)
		if p.cut {
			notes = append(notes, job.Unread("", pos, "this printout has no end, so settings may be missing from it"))
		}
		for _, note := range notes {
			if !noted[note.Message] {
				noted[note.Message], d.Findings = true, append(d.Findings, note)
			}
		}
		key := strconv.FormatBool(p.cut)
		for _, v := range vars {
			key += "\n" + v.Name + "=" + v.Text + v.Unresolved
		}
		if _, ok := groups[key]; !ok {
			groups[key], d.Groups = len(d.Groups), append(d.Groups, Group{Pos: pos, Open: p.cut, vars: vars})
		}
		group := &d.Groups[groups[key]]
		if group.Ranks = append(group.Ranks, numbers[i]); p.by == g.printouts[0].by {
			d.main = groups[key]
		}
	}
	g.missed(d)
	if g.scans > maxScans {
		d.Findings = append(d.Findings, job.Unread("", finding.Pos{File: g.file, Line: 1}, "too many lines outside the printouts name a setting, so the last of them are not checked"))
	}
	return d
}

// number gives each printout the number of its rank, or else one that d has a name for.
func (g *log) number(d *Dump) []int {
	numbers, ranked, bare := make([]int, len(g.printouts)), true, true
	for _, p := range g.printouts {
		ranked = ranked && p.by.numbered() && len(g.writers[p.by].printouts) == 1
		bare = bare && p.by == g.printouts[0].by
	}
	nth := map[label]int{}
	for i, p := range g.printouts {
		switch nth[p.by]++; {
		case len(g.printouts) == 1: // only PE 0 prints, so this is the whole job's
		case ranked:
			d.Noun, numbers[i] = Rank, int(p.by.ranks[0])
		case bare:
			d.Noun, numbers[i] = Printout, i+1
		default:
			name := cmp.Or(p.by.String(), "with no label")
			if len(g.writers[p.by].printouts) > 1 {
				name += fmt.Sprintf(" (printout %d)", nth[p.by])
			}
			d.Noun, d.Names, numbers[i] = cmp.Or(p.by.noun, d.Noun), append(d.Names, name), i
		}
	}
	return numbers
}

// vars returns the variables that would give a process these values.
func (p *printout) vars(file string) (vars []job.Var, notes []finding.Finding) {
	all := p.all || slices.ContainsFunc(p.values, func(v printed) bool {
		return v.name == prefix+"DEBUG_LEVEL" && strings.Contains(strings.ToLower(v.text), ":all") && !v.full
	})
	for _, value := range p.values {
		v := job.Var{Name: value.name, Value: job.Value{Text: value.text, Pos: finding.Pos{File: file, Line: value.line}}, Unresolved: value.unresolved}
		if !job.IsSetting(v.Name) {
			if !value.isDefault {
				notes = append(notes, job.Unread(v.Name, v.Pos, "%s is a setting of this job's library that rocshmem-env does not have, so it is neither checked nor compared", v.Name))
			}
			continue
		}
		if v.Name == trafficClass {
			v.Text, v.Unresolved = fromByte(v.Text, v.Unresolved, value.isDefault)
		}
		v.MayBeDefault = (value.isDefault || all && !value.full) && v.Unresolved == ""
		if !v.MayBeDefault || !isEveryDefault(v.Name, v.Text) {
			vars = append(vars, v)
		}
	}
	slices.SortFunc(vars, func(a, b job.Var) int { return cmp.Compare(a.Name, b.Name) })
	return vars, notes
}

// trafficClass is a uint8_t in the C++ library, which prints it as a character.
const trafficClass = prefix + "GDA_TRAFFIC_CLASS"

// fromByte returns the number that was printed as text. Digits are taken as they stand.
func fromByte(text, unresolved string, isDefault bool) (number, why string) {
	switch _, err := strconv.ParseUint(text, 10, 8); {
	case err == nil || unresolved != "":
		return text, unresolved
	case len(text) == 1:
		return strconv.Itoa(int(text[0])), ""
	case isDefault:
		return "0", ""
	}
	return "", "is printed as one byte, which this log has lost"
}

// isEveryDefault reports whether a printed value is the default, whichever release printed it.
func isEveryDefault(name, text string) bool {
	return !slices.ContainsFunc(release.Rows(name), func(row *release.Row) bool {
		return row.MayPrint() && row.Default != release.Unknown && !row.IsDefault(text)
	})
}

// missed notes each setting that a log's other lines give, but that no printout has.
func (g *log) missed(d *Dump) {
	for _, v := range g.others {
		printed := func(p *printout) bool {
			return p.cut || slices.ContainsFunc(p.values, func(value printed) bool { return release.Current(value.name) == release.Current(v.Name) })
		}
		row := release.None.Row(v.Name)
		if row == nil || v.Unresolved != "" || v.Doubtful || row.Read(v.Text).Refused {
			continue
		}
		if !isEveryDefault(v.Name, v.Text) && !slices.ContainsFunc(g.printouts, printed) {
			d.Findings = append(d.Findings, job.Unread(v.Name, v.Pos, "%s is set in this line, but the library's printout does not have it", v.Name))
		}
	}
}
