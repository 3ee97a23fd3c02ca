package ranks

import (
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
	ids    map[string]int32 // from 1
	of     []int32          // by process
}

// Column returns that of a name.
func (t *Table) Column(name string) *Column {
	if t.columns[name] == nil {
		t.columns[name] = &Column{ids: map[string]int32{}}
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
func (c *Column) Set(process int, p value.Piece) (was, is int32) {
	cell := element(&c.of, process)
	is = c.of[max(process-1, 0)] // most have the value of their neighbour
	if is == 0 || c.values[is-1][0].S != p.S {
		is = c.ids[p.S]
	}
	if is == 0 {
		p.S, is = strings.Clone(p.S), int32(len(c.values)+1)
		c.values, c.ids[p.S] = append(c.values, value.Text{p}), is
	}
	was, *cell = *cell, is
	return was, is
}

// Row is a process that counts, with the line on which it starts.
type Row struct{ Process, Line int }

// maxVaried is the most values of a name that each make a launch. More are an id of each rank or host.
const maxVaried = 1000

// Facts returns an assignment for each value, and a launch for each group of equal rows, which is like a given one.
// The ranks of that launch are those of the rows. The last launch stands for the job, and has the row main.
func (t *Table) Facts(rows []Row, main int, like fact.Launch) fact.Facts {
	f := fact.Facts{Gaps: t.Gaps, Table: fact.Table{Ranks: like.Ranks, Columns: map[string][]int32{}}}
	groups, followed := make([]int, len(rows)), [][]int32{}
	for _, name := range slices.Sorted(maps.Keys(t.columns)) {
		kind, column, ids := t.Catalog.Identify(name).Kind, t.columns[name], make([]int32, len(rows))
		if kind < catalog.Clue {
			continue
		}
		for i, row := range rows {
			if id := *element(&column.of, row.Process); id > 0 {
				ids[i] = int32(len(f.Assignments)) + id
			}
		}
		f.Table.Columns[name], f.Assignments = ids, slices.Grow(f.Assignments, len(column.values)+len(t.columns))
		for _, text := range column.values {
			v := fact.Variable{Name: name, At: text[0].At, Value: value.Of(text)}
			f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		}
		if kind.Followed() {
			followed = append(followed, ids)
			if len(column.values) <= maxVaried {
				fact.Split(groups, ids)
			}
		}
	}
	for i, row := range rows {
		f.Table.Lines = append(f.Table.Lines, row.Line)
		if groups[i] == len(f.Launches) {
			launch := like
			launch.At, launch.Ranks.Numbers = t.At(row.Line), nil
			for _, ids := range followed {
				if ids[i] > 0 {
					launch.Env = append(launch.Env, f.Assignments[ids[i]-1].Variable)
				}
			}
			f.Launches = append(f.Launches, launch)
		}
		own := &f.Launches[groups[i]].Ranks
		own.Numbers = append(own.Numbers, like.Ranks.Numbers[i])
	}
	main = groups[main]
	f.Launches = slices.Concat(f.Launches[:main], f.Launches[main+1:], f.Launches[main:main+1])
	return f
}
