package environ

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Past these limits a value becomes unknown.
const (
	MaxSize   = 256 << 10 // Linux passes on no variable over 128 KiB
	MaxPieces = 1024      // of a string, and items of an array
)

// Variables are those of one shell process. Its arguments are the array "@", and its function f is "f()".
type Variables struct {
	Inherited Env // what the process started with

	m         *state.Machine
	ledger    *ledger.Ledger
	cells     map[string]*state.Cell
	exportAll *state.Cell
}

// New returns the variables of a process whose arguments are not known.
func New(m *state.Machine, l *ledger.Ledger, inherited Env) *Variables {
	return &Variables{inherited, m, l, map[string]*state.Cell{}, m.Cell(Unset)}
}

// Cell returns that of a name.
func (v *Variables) Cell(name string) *state.Cell {
	if v.cells[name] == nil {
		v.cells[name] = v.m.Cell(v.Inherited.Get(name))
	}
	return v.cells[name]
}

// Knows reports whether the script has used a name so far.
func (v *Variables) Knows(name string) bool { return v.cells[name] != nil }

// Get returns all that a variable may be.
func (v *Variables) Get(name string) *state.Set { return v.Cell(name).Get() }

// Pick returns the binding that a variable has in this trial, for a command that uses its value.
func (v *Variables) Pick(name string) state.Binding {
	if all := v.Get(name); all.May(state.Followed) {
		v.ledger.NoteAll(name, all, ledger.Read)
	}
	b := v.Cell(name).Use()
	if b.Has(state.Reference) {
		return state.Holding(value.Unknown(value.Reference.Of(name, b.At)), state.Defined)
	}
	return b
}

// SetArguments replaces $@.
func (v *Variables) SetArguments(args ...value.Text) {
	v.Cell("@").Set(state.Binding{Items: args, Born: v.m.Tick(), Taint: v.m.Taint, Attributes: state.Defined})
}

// ExportAll is the option -a.
func (v *Variables) ExportAll(on bool) {
	var given state.Binding
	if on {
		given.Attributes = state.Exported
	}
	v.exportAll.Set(given)
}

// UnknownName deals with a command that sets or removes a variable whose name has a hole.
func (v *Variables) UnknownName(name value.Text) {
	if v.ledger.MayBeSetting(name.String()) {
		v.ledger.Gap(fact.UnknownName, name.At(), name.Reason())
		v.m.RunUnread(name.At())
	}
}

// Change edits each binding that a name may have.
func (v *Variables) Change(name string, edit func(*state.Binding)) {
	v.Cell(name).Put(v.Get(name).Map(edit))
}

// Mark gives a variable some attributes, and takes others from it.
func (v *Variables) Mark(name string, given, taken state.Attributes) {
	if taken == 0 && v.Get(name).Must(given) {
		return
	}
	v.Change(name, func(b *state.Binding) {
		if given.Has(state.Associative) && !b.Has(state.Associative) {
			b.Items = nil
		}
		b.Attributes = b.Attributes&^taken | given
		if b.Has(state.Followed | state.Exported) {
			v.ledger.Note(name, b.At, ledger.Exported)
		}
	})
}

// Respell is eval "$(rocshmem-env export)".
func (v *Variables) Respell() {
	for _, name := range v.ledger.Names() {
		if v.Get(name).May(state.Delivered) {
			v.Mark(name, state.Respelled, 0)
		}
	}
}

// Set is Assign for a string.
func (v *Variables) Set(name, t value.Text) { v.Assign(name, state.Holding(t, state.Defined)) }

// Assign gives a name a value. The variable keeps its attributes.
func (v *Variables) Assign(name value.Text, b state.Binding) {
	id := name.String()
	if !name.Known() {
		v.UnknownName(name)
	}
	if !syntax.ValidName(id) || !b.Has(state.Reference) && v.throughReference(name) {
		return
	}
	if v.Inherited.AsksInVain(id, b.Text()) {
		v.ledger.Claim(name, fact.PassesOn)
		v.Inherited = v.Inherited.Ask(id, v.Inherited)
		return
	}
	v.m.Spend(4)
	old := v.Get(id)
	if old.Must(state.ReadOnly) {
		if v.ledger.LikeSetting(id) && v.m.IsLive() {
			v.ledger.Flaw(fact.Flaw{Kind: fact.ReadOnly, Name: id, At: name.At(), Related: old.Values[0].At})
		}
		v.Bind(name, b)
		return
	}
	if b.Has(state.Exported) || old.Must(state.Exported) ||
		old.May(state.Exported) && v.Cell(id).Pick().Has(state.Exported) || v.exportAll.Pick().Has(state.Exported) {
		b.Attributes |= state.Exported
	}
	b.Attributes |= old.Values[0].Attributes & (state.Integer | state.Recased)
	why := value.TooLarge.At(name.At())
	if b.Has(state.Recased) {
		why = value.Operator.Of(id, name.At())
	}
	if b.Has(state.Recased) || max(len(b.Items), 2*len(b.Text())) > MaxPieces || b.Text().Size() > MaxSize {
		b = state.Holding(value.Unknown(why), b.Attributes&^state.Associative)
	}
	v.Cell(id).Set(v.Bind(name, b))
}

// Unset removes a variable on purpose.
func (v *Variables) Unset(name value.Text) {
	if !v.throughReference(name) {
		v.Removed(name)
		v.Cell(name.String()).Put(Unset)
	}
}

// Removed records that a name is dropped on purpose, here or for one command.
func (v *Variables) Removed(name value.Text) {
	v.ledger.Claim(name, fact.PassesOn)
	id := name.String()
	v.ledger.Note(id, name.At(), ledger.Removed|ledger.Used)
	v.ledger.NoteAll(id, v.Get(id), ledger.Used)
}

// throughReference reports whether a name is a reference. If so, the variable that it stands
// for is about to change, and becomes unknown.
func (v *Variables) throughReference(name value.Text) bool {
	defer v.m.Nest()()
	all, unknown := v.Get(name.String()), value.Unknown(value.Reference.Of(name.String(), name.At()))
	for _, b := range all.Values {
		switch target, _, _ := b.Text().Cut("["); {
		case !b.Has(state.Reference) || target.Equal(name):
		case target.Size() == 0:
			v.UnknownName(unknown)
		default:
			v.Set(target.With(value.Borrowed), unknown)
		}
	}
	return all.May(state.Reference)
}

// ContainerPrefixes put a variable into an Apptainer container, under the rest of its name. The later wins.
var ContainerPrefixes = []string{"SINGULARITYENV_", "APPTAINERENV_"}

func containerPrefix(name string) string {
	for _, prefix := range ContainerPrefixes {
		if strings.HasPrefix(name, prefix) {
			return prefix
		}
	}
	return ""
}

// Bind completes the binding that the script or a launcher's option gives to a name, and records it.
func (v *Variables) Bind(name value.Text, b state.Binding) state.Binding {
	name = name.From(len(containerPrefix(name.String())))
	id, t := name.String(), b.Text()
	b.At, b.Born, b.Taint = name.At(), v.m.Tick(), v.m.Taint
	if !v.ledger.Follows(id) {
		if !b.Has(state.Exported) { // the script's own, such as OLD_N; a program may make a setting of an exported one
			v.ledger.Claim(name, fact.PassesOn)
		}
		return b
	}
	b.Attributes |= state.Followed
	olds := v.Get(id)
	for _, old := range olds.Values {
		if t.Size() > 0 && slices.EqualFunc(t, old.Text(), value.Piece.Same) && old.At != b.At && old.Has(state.Followed) { // N=$N
			v.ledger.Claim(name, fact.PassesOn)
			b.Items, b.At, b.Attributes = old.Items[:1], old.At, b.Attributes|old.Attributes&state.Respelled
			return b
		}
	}
	if t.Reason().Cause == value.BadArithmetic && v.m.IsLive() && v.ledger.LikeSetting(id) {
		v.ledger.Flaw(fact.Flaw{Kind: fact.FailedArithmetic, Name: id, At: b.At})
	}
	path := fact.Straight
	if name.Has(value.Borrowed) || t.Has(value.Borrowed) || len(b.Items) > 1 {
		path = fact.Indirect
	}
	t = asOwn(t, b.At, olds)
	if len(b.Items) == 1 {
		b.Items = []value.Text{t}
	}
	if b.Has(state.Exported) {
		v.ledger.Note(id, b.At, ledger.Exported)
	}
	v.ledger.Assign(id, b.At, t, path)
	return b
}

// asOwn takes Borrowed from the pieces of a value that are no other variable's: those of its own
// earlier values, and those that follow its name on one line, as in opts="-x N=8G".
func asOwn(t value.Text, name value.Span, olds *state.Set) value.Text {
	if len(t) == 0 {
		name.Start = name.End
		return value.Computed("", name)
	}
	t = slices.Clone(t)
	for i, p := range t {
		isOwn := func(old state.Binding) bool {
			return slices.ContainsFunc(old.Text(), func(q value.Piece) bool { return p.Same(q) && !q.Has(value.Borrowed) })
		}
		if p.At.File == name.File && p.At.Line == name.Line && p.At.Start >= name.End || p.Has(value.Borrowed) && olds.Any(isOwn) {
			t[i].Traits &^= value.Borrowed
		}
	}
	return t
}
