// Package diff compares the effective settings of ranks, of files, and of the parts of a job.
//
// Each of those is a party with one environment. For each setting, the parties fall into sides
// by the effect of their variables, and two sides make a mismatch. A party whose value is not
// known is on no side. What effect a variable has is for the [Readings] to say.
package diff

import (
	"cmp"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Comparator compares settings as one library reads them.
type Comparator struct {
	Readings Readings
	// Strict means that every difference is an error, in any name that is followed.
	Strict bool
}

// party is one environment.
type party struct {
	*fact.Launch
	file   string
	source int // which of the files it is from
	// label is its name in a message, if it is a part of a job.
	label string
	// doubts are the variables that something which was not followed may give it.
	doubts []fact.Variable
}

func (p party) size() int { return max(len(p.Ranks.Numbers), 1) }

// column is one setting across all parties.
type column struct {
	Setting
	cells   []cell // of the parties that have it, in order
	effects []Effect
	// bySpelling and byKey index the effects. Many ranks have few spellings, each of which is read once.
	bySpelling map[spelling]int
	byKey      map[string]int
}

// cell is the variables that one party has for a setting. It has several if it uses several of its names.
type cell struct {
	party  int
	vars   []fact.Variable
	effect int
}

// unresolved is the effect of a value that is equal to none, and differs from none.
const unresolved = -1

type spelling struct {
	name, text string
	respelled  bool
}

// table is a comparison in hand.
type table struct {
	Comparator
	parties []party
	columns []*column
	byName  map[string]*column // under each name of its setting; nil for one that is not compared
}

func (c Comparator) tabulate(parties []party) *table {
	t := &table{Comparator: c, parties: parties, byName: map[string]*column{}}
	for i, p := range parties {
		for k := range p.Env {
			t.add(i, p.Env[k:k+1:k+1])
		}
		for k := range p.Clues {
			t.add(i, p.Clues[k:k+1:k+1])
		}
		for k, doubt := range p.doubts {
			if _, has := p.Get(doubt.Name); !has {
				t.add(i, p.doubts[k:k+1:k+1])
			}
		}
	}
	for _, col := range t.columns {
		for i := range col.cells {
			col.cells[i].effect = t.effectOf(col, col.cells[i])
		}
	}
	return t
}

// add gives a party one variable.
func (t *table) add(party int, v []fact.Variable) {
	col := t.column(v[0].Name)
	if col == nil {
		return
	}
	if last := len(col.cells) - 1; last >= 0 && col.cells[last].party == party {
		col.cells[last].vars = append(col.cells[last].vars, v...)
		return
	}
	col.cells = append(col.cells, cell{party: party, vars: v})
}

// commonColumns is how many settings are expected of nearly every party.
const commonColumns = 32

func (t *table) column(name string) *column {
	col, known := t.byName[name]
	if known {
		return col
	}
	if s := t.Readings.Setting(name); s.Name != "" && (s.Severity != "" || t.Strict) {
		col = t.byName[s.Name]
		if col == nil {
			col = &column{Setting: s, bySpelling: map[spelling]int{}, byKey: map[string]int{}}
			if len(t.columns) < commonColumns {
				col.cells = make([]cell, 0, len(t.parties))
			}
			t.columns, t.byName[s.Name] = append(t.columns, col), col
		}
	}
	t.byName[name] = col
	return col
}

// effectOf takes a cell with no variables for a party that lacks the setting.
func (t *table) effectOf(col *column, c cell) int {
	key := spelling{respelled: len(c.vars) > 0 && t.parties[c.party].Respelled != fact.AsWritten}
	for i := range c.vars {
		text, resolved := c.vars[i].Value.Resolved()
		if !resolved {
			return unresolved
		}
		if i == 0 {
			key.name, key.text = c.vars[i].Name, text.String()
		} else {
			key.text += value.Hole + c.vars[i].Name + value.Hole + text.String()
		}
	}
	id, known := col.bySpelling[key]
	if known {
		return id
	}
	effect := t.Readings.Effect(t.given(col, c))
	id, known = col.byKey[effect.Key]
	if !known {
		id = len(col.effects)
		col.byKey[effect.Key], col.effects = id, append(col.effects, effect)
	}
	col.bySpelling[key] = id
	return id
}

func (t *table) given(col *column, c cell) Given {
	return Given{Setting: col.Name, Vars: t.Readings.Subjects(c.vars), Respelled: t.parties[c.party].Respelled != fact.AsWritten}
}

// side is the parties that agree on a setting.
type side struct {
	first   cell
	parties []int
	size    int // in processes
}

// sides returns those of a setting, the largest first, and the parties that may lack it or not.
func (t *table) sides(col *column) (sides []side, open []int) {
	if len(col.cells) == len(t.parties) && len(col.effects) < 2 {
		return nil, nil
	}
	unset := t.effectOf(col, cell{})
	sides, cells := make([]side, len(col.effects)), col.cells
	for i, p := range t.parties {
		c := cell{party: i, effect: unset}
		switch {
		case len(cells) > 0 && cells[0].party == i:
			c, cells = cells[0], cells[1:]
		case col.Clue:
			c.effect = unresolved
		case p.IsOpen():
			c.effect, open = unresolved, append(open, i)
		}
		if c.effect == unresolved {
			continue
		}
		s := &sides[c.effect]
		if s.size == 0 {
			s.first = c
		}
		s.parties, s.size = append(s.parties, i), s.size+p.size()
	}
	sides = slices.DeleteFunc(sides, func(s side) bool { return s.size == 0 })
	slices.SortFunc(sides, func(a, b side) int { return cmp.Or(b.size-a.size, a.first.party-b.first.party) })
	return sides, open
}

// at returns where a party sets a setting, or else where the party starts.
func (t *table) at(c cell) value.Span {
	p := t.parties[c.party]
	at := p.At
	if len(c.vars) > 0 {
		at = t.Readings.Subjects(c.vars)[0].ValueAt()
	}
	at.File, at.Line = cmp.Or(at.File, p.file), max(at.Line, 1)
	return at
}

// unknown returns the variable that leaves a cell unresolved.
func (t *table) unknown(c cell) rules.Subject {
	subjects := t.Readings.Subjects(c.vars)
	return subjects[slices.IndexFunc(subjects, func(s rules.Subject) bool { return s.Unresolved })]
}
