package ranks

import (
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Table gathers the variables of processes, by name. Processes are counted from 0, as they are met.
type Table map[string]*Column

// Column has each distinct value of a name once, on the first line that gives it.
type Column struct {
	values []value.Text
	ids    map[string]int32 // from 1
	of     []int32          // by process
}

// Column returns that of a name.
func (t Table) Column(name string) *Column {
	if t[name] == nil {
		t[name] = &Column{ids: map[string]int32{}}
	}
	return t[name]
}

// element returns one of a slice, which it first makes long enough.
func element[T any](all *[]T, index int) *T {
	if index >= len(*all) {
		*all = append(*all, make([]T, index+1-len(*all))...)
	}
	return &(*all)[index]
}

// Set gives a process a value. It returns that value, and the one that the process had before, or nil.
func (c *Column) Set(process int, text []byte, at value.Span) (now, before *value.Piece) {
	if old := *element(&c.of, process); old > 0 {
		before = &c.values[old-1][0]
	}
	id := c.of[max(process-1, 0)] // most have the value of their neighbour
	if id == 0 || c.values[id-1][0].S != string(text) {
		id = c.ids[string(text)]
	}
	if id == 0 {
		t := value.Computed(string(text), at)
		c.values, id = append(c.values, t), int32(len(c.values)+1)
		c.ids[t[0].S] = id
	}
	c.of[process] = id
	return &c.values[id-1][0], before
}

// Row is a process that counts, with the line on which it starts.
type Row struct{ Process, Line int }

// maxVaried is the most values of a name that each make a launch. More are an id of each rank or host.
const maxVaried = 1000

// Facts returns an assignment for each value, and a launch for each group of equal rows, which is like a given one.
// The ranks of that launch are those of the rows. The last launch stands for the job:
// it has the lowest rank, or the last printout.
func (t Table) Facts(c catalog.Catalog, rows []Row, like fact.Launch) fact.Facts {
	var f fact.Facts
	f.Table = fact.Table{Ranks: like.Ranks, Lines: make([]int, len(rows)), Columns: map[string][]int32{}}
	groups, followed := make([]int, len(rows)), []string{}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		kind, column, ids := c.Identify(name).Kind, t[name], make([]int32, len(rows))
		if !kind.Followed() && kind != catalog.Clue {
			continue
		}
		for i, row := range rows {
			if id := *element(&column.of, row.Process); id > 0 {
				ids[i] = int32(len(f.Assignments)) + id
			}
		}
		f.Table.Columns[name], f.Assignments = ids, slices.Grow(f.Assignments, len(column.values)+len(t))
		for i, text := range column.values {
			v := fact.Variable{Name: name, At: text[0].At, Value: value.Value{Texts: column.values[i : i+1 : i+1]}}
			f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Indirect})
		}
		if kind.Followed() {
			followed = append(followed, name)
		}
		if kind.Followed() && len(column.values) <= maxVaried {
			fact.Split(groups, ids)
		}
	}
	for i, row := range rows {
		f.Table.Lines[i] = row.Line
		if groups[i] == len(f.Launches) {
			launch := like
			launch.At.Line, launch.Ranks.Numbers = row.Line, nil
			for _, name := range followed {
				if id := f.Table.Columns[name][i]; id > 0 {
					launch.Env = append(launch.Env, f.Assignments[id-1].Variable)
				}
			}
			f.Launches = append(f.Launches, launch)
		}
		own := &f.Launches[groups[i]].Ranks
		own.Numbers = append(own.Numbers, like.Ranks.Numbers[i])
	}
	main := 0
	if like.Ranks.Noun == fact.Printout {
		main = groups[len(rows)-1]
	}
	f.Launches = slices.Concat(f.Launches[:main], f.Launches[main+1:], f.Launches[main:main+1])
	return f
}
