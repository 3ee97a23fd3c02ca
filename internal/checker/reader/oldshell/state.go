package shell

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// value is one state that a variable can be in.
type value struct {
	items []text   // one for a string; none if it is unset
	keys  []string // of an associative array, beside items
	pos   finding.Pos
	born  int // by the reader's clock
	attributes
}

type attributes struct {
	traits
	set      bool
	exported bool
	// outside means that the script never set it. It is taken for unset where
	// the script gives a default, and for unknown where it gives none.
	outside                        bool
	associative, integer, readonly bool
	recased                        bool // by declare -l or -u
	reference                      bool // by declare -n; its text is the name that it stands for
	overflown                      bool // it grew too large to keep
}

// traits pass from the values that a command uses to those that it assigns.
type traits struct {
	// soft means that it came from a default, which a user may override.
	soft bool
	// doubted says which unread code may have changed it.
	doubted *string
}

func scalar(t text, pos finding.Pos) value {
	return value{items: []text{t}, pos: pos, attributes: attributes{set: true}}
}

func (v value) text() text {
	if len(v.items) == 0 {
		return nil
	}
	return v.items[0]
}

func (v value) equal(w value) bool {
	return v.attributes == w.attributes && slices.EqualFunc(v.items, w.items, text.Equal) && slices.Equal(v.keys, w.keys)
}

// forgotten returns an unknown value that a child process gets if it gets v.
func (v value) forgotten(why string, pos finding.Pos) value {
	w := scalar(unknown(why, pos), pos)
	w.exported, w.born = v.exported || v.outside, v.born
	return w
}

// variable is every value that a name can have at some point. It never changes.
type variable struct {
	values []value
	why    string // why there are several
	// origin is shared by variables whose values go together, index by index.
	origin *fork
	// unreached holds known values that it would have after a branch that is not taken.
	unreached []value
}

func only(v value) *variable { return &variable{values: []value{v}} }

var (
	outside = only(value{attributes: attributes{outside: true}})
	unset   = only(value{})
)

// delivered reports whether a child process may get it.
func (v *variable) delivered() bool {
	return slices.ContainsFunc(v.values, func(w value) bool { return w.set && w.exported })
}

// holdsOnly reports whether each value of v is one of these.
func (v *variable) holdsOnly(values []value) bool {
	return !slices.ContainsFunc(v.values, func(w value) bool { return !slices.ContainsFunc(values, w.equal) })
}

// These names are no shell's, so that branches apply to the state that they hold.
const (
	arguments  = "@"  // $1, $2 and so on, as an array
	exportAll  = "-a" // set by "set -a"
	workingDir = "."  // the working folder, then those that pushd has saved
	captured   = ">"  // what the command substitution in hand has been given
	defines    = "()" // follows the name of a function
)

// reach says whether control gets to the code in hand.
type reach int8

const (
	live reach = iota
	// dry code is not reached in this run. Its values are checked, since another
	// run may reach it, but it launches nothing.
	dry
	dead // after exit, return, break or continue
)

// state is a shell's variables. A journal lets a branch be tried and undone at a
// cost that depends on the branch alone.
type state struct {
	vars    map[string]*variable
	outer   *environ
	journal []change
	reach   reach
}

type change struct {
	name string
	old  *variable
}

func (s *state) get(name string) *variable {
	if v := s.vars[name]; v != nil {
		return v
	}
	return s.outer.get(name)
}

func (s *state) put(name string, v *variable) {
	s.journal = append(s.journal, change{name, s.vars[name]})
	s.vars[name] = v
}

func (s *state) rewind(mark int) {
	for _, c := range slices.Backward(s.journal[mark:]) {
		s.vars[c.name] = c.old
	}
	s.journal = s.journal[:mark]
}

// doubt is code that ran and was not read. It may have changed any older value.
type doubt struct {
	at  int // by the reader's clock; 0 if there is none
	why *string
}

// doubtAll records such code. The words follow the name of a variable.
func (s *shell) doubtAll(why string) {
	if s.reach == live {
		s.doubt = doubt{s.tick(), &why}
	}
}

func (r *reader) tick() int {
	r.clock++
	return r.clock
}

// doubtOf says why a value may be stale, or is nil.
func (r *reader) doubtOf(v value) *string {
	if v.doubted == nil && v.set && v.born < r.doubt.at {
		return r.doubt.why
	}
	return v.doubted
}

// truth is an exit status, as far as it is known.
type truth int8

const (
	no    truth = -1
	maybe truth = 0
	yes   truth = 1
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}
