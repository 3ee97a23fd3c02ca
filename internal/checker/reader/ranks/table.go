package ranks

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Table gathers the variables of the processes that wrote a stream. They are counted from 0, as they are met.
type Table struct {
	Catalog catalog.Catalog
	Gaps    []fact.Gap
	file    string
	columns map[string]*Column
}

// NewTable starts that of a file.
func NewTable(c catalog.Catalog, file string) Table {
	return Table{Catalog: c, file: file, columns: map[string]*Column{}}
}

// At returns the span of a line. It has no offsets, since the text is not kept.
func (t *Table) At(line int) value.Span { return value.Span{File: t.file, Line: line} }

const maxGaps = 20

// Gap keeps the first of a kind for a name, since every rank may draw it.
func (t *Table) Gap(kind fact.GapKind, name string, line int) {
	if len(t.Gaps) < maxGaps && !slices.ContainsFunc(t.Gaps, func(g fact.Gap) bool { return g.Kind == kind && g.Name == name }) {
		t.Gaps = append(t.Gaps, fact.Gap{Kind: kind, Name: strings.Clone(name), At: t.At(line), Incomplete: true})
	}
}

// Column has each distinct value of a name once, on the first line that gives it.
type Column struct {
	values []value.Text
	ids    map[string]int // from 1
	of     []int          // by process
}

// Column returns that of a name.
func (t *Table) Column(name string) *Column {
	if t.columns[name] == nil {
		t.columns[name] = &Column{ids: map[string]int{}}
	}
	return t.columns[name]
}

// element returns one of a slice, which it first makes long enough.
func element[T any](all *[]T, index int) *T {
	for index >= len(*all) {
		*all = append(*all, *new(T))
	}
	return &(*all)[index]
}

// Set gives a process a value. It returns the number of the one that it had, or 0, and that of the one that it has.
func (c *Column) Set(process int, p value.Piece) (was, is int) {
	cell := element(&c.of, process)
	is = c.of[max(process-1, 0)] // most have the value of their neighbour
	if is == 0 || c.values[is-1][0].S != p.S {
		is = c.ids[p.S]
	}
	if is == 0 {
		p.S, is = strings.Clone(p.S), len(c.values)+1
		c.values, c.ids[p.S] = append(c.values, value.Text{p}), is
	}
	was, *cell = *cell, is
	return was, is
}

// Row is a process that counts, with the line on which it starts.
type Row struct{ Process, Line int }

// maxValues is the most of one name that divide the launches. It has more only if it is an id of each rank or host.
const maxValues = 1000

// Facts returns an assignment for each value, and a launch for each group of equal rows, which is like a given one.
// The ranks of that launch are those of the rows. The launch of the row main stands for the job.
func (t *Table) Facts(rows []Row, main int, like fact.Launch) fact.Facts {
	f := fact.Facts{Gaps: t.Gaps}
	envs := make([][]int, len(rows)) // each has the indices of its assignments
	for _, name := range slices.Sorted(maps.Keys(t.columns)) {
		if t.Catalog.Identify(name).Kind < catalog.Clue {
			continue
		}
		column := t.columns[name]
		for i, row := range rows {
			if id := *element(&column.of, row.Process); id > 0 {
				envs[i] = append(envs[i], len(f.Assignments)+min(id-1, maxValues))
			}
		}
		for i, text := range column.values[:min(len(column.values), maxValues+1)] {
			if i == maxValues {
				text = value.Unknown(value.Limit.Of("1,000 values", text[0].At))
			}
			v := fact.Variable{Name: name, At: text[0].At, Value: value.Of(text)}
			f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		}
	}
	groups := map[string]int{}
	for i, row := range rows {
		key := fmt.Sprint(envs[i])
		if _, known := groups[key]; !known {
			launch := like
			launch.At, launch.Ranks.Numbers = t.At(row.Line), nil
			for _, index := range envs[i] {
				launch.Env = append(launch.Env, f.Assignments[index].Variable)
			}
			groups[key], f.Launches = len(f.Launches), append(f.Launches, launch)
		}
		launch := &f.Launches[groups[key]]
		launch.Ranks.Numbers, launch.Leads = append(launch.Ranks.Numbers, like.Ranks.Numbers[i]), launch.Leads || i == main
	}
	return f
}
