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
	MaxItems  = 1024      // of an array
	maxPieces = 512       // of a string
)

// Variables are those of one shell process.
type Variables struct {
	Arguments *state.Cell[Binding]           // $1, $2 and so on, as an array
	ExportAll *state.Cell[state.Exact[bool]] // the option -a
	Inherited Env                            // what the process started with

	machine *state.Machine
	ledger  *ledger.Ledger
	cells   map[string]*state.Cell[Binding]
	doubts  *state.Cell[doubt]
}

// doubt is the last code that ran and was not read. It may have changed any value that is older.
type doubt struct {
	when int // by the machine's clock
	why  *value.Reason
}

func (d doubt) Unify(other doubt) (doubt, bool) {
	if other.when > d.when {
		return other, true
	}
	return d, true
}
func (doubt) Top(all []doubt, _ value.Reason) doubt { return all[0] }
func (doubt) Size() int                             { return 0 }

// New returns the variables of a process whose arguments are not known.
func New(m *state.Machine, l *ledger.Ledger, inherited Env) *Variables {
	return &Variables{
		Arguments: state.NewCell(m, outside), ExportAll: state.NewCell(m, state.Only(state.Exact[bool]{})),
		Inherited: inherited, machine: m, ledger: l, cells: map[string]*state.Cell[Binding]{},
		doubts: state.NewCell(m, state.Only(doubt{})),
	}
}

// Cell returns that of a name.
func (v *Variables) Cell(name string) *state.Cell[Binding] {
	c := v.cells[name]
	if c == nil {
		c = state.NewCell(v.machine, v.Inherited.Get(name))
		v.cells[name] = c
	}
	return c
}

// Knows reports whether the script has used a name so far, or has inherited it.
func (v *Variables) Knows(name string) bool { return v.cells[name] != nil || v.Inherited.Has(name) }

// Get returns all that a variable may be.
func (v *Variables) Get(name string) *Set { return v.Cell(name).Get() }

// May reports whether a variable may have some attributes.
func (v *Variables) May(name string, have Attributes) bool {
	return v.Get(name).Any(func(b Binding) bool { return b.Has(have) })
}

// Pick returns the binding that a variable has in this trial, for a command that uses its value.
func (v *Variables) Pick(name string) Binding {
	c := v.Cell(name)
	if c.Saved().Any(func(b Binding) bool { return b.Has(Followed) }) {
		v.note(name, ledger.Read)
	}
	b := v.use(c)
	if b.Has(Reference) {
		return b.Top([]Binding{b}, value.Reason{Cause: value.Reference, Subject: name, At: b.At})
	}
	return b
}

// PickArguments is Pick for $@.
func (v *Variables) PickArguments() Binding { return v.use(v.Arguments) }

func (v *Variables) use(c *state.Cell[Binding]) Binding {
	b := v.doubted(c.Pick())
	v.machine.Taint = v.machine.Taint.With(b.Taint)
	return b
}

// SetArguments replaces $@.
func (v *Variables) SetArguments(args []value.Text) {
	v.Arguments.Set(Binding{Items: args, Born: v.machine.Tick(), Taint: v.machine.Taint, Attributes: Defined})
}

// Unread records that code has run which was not read.
func (v *Variables) Unread(at value.Span) {
	v.doubts.Set(doubt{v.machine.Tick(), &value.Reason{Cause: value.UnreadCode, At: at}})
}

func (v *Variables) doubted(b Binding) Binding {
	if d := v.doubts.Saved().Values[0]; b.Doubt == nil && b.Has(Defined) && b.Born < d.when {
		b.Doubt = d.why
	}
	return b
}

// UnknownName deals with a command that sets or removes a variable whose name has a hole.
func (v *Variables) UnknownName(name value.Text) {
	if v.ledger.MayBeSetting(name.String()) {
		v.ledger.Gap(fact.UnknownName, name.At(), name.Reason())
		v.Unread(name.At())
	}
}

// Change applies edit to each binding that a name may have.
func (v *Variables) Change(name string, edit func(Binding) Binding) {
	v.Cell(name).Put(v.Get(name).Map(edit))
}

// Mark gives a variable some attributes, and takes others from it.
func (v *Variables) Mark(name string, given, taken Attributes) {
	if !v.Get(name).Any(func(b Binding) bool { return b.Attributes&^taken|given != b.Attributes }) {
		return
	}
	v.Change(name, func(b Binding) Binding {
		if given.Has(Associative) && !b.Has(Associative) {
			b.Items = nil
		}
		if b.Attributes = b.Attributes&^taken | given; b.Has(Followed | Exported) {
			v.ledger.Note(name, b.At, ledger.Exported)
		}
		return b
	})
}

// Respell is eval "$(rocshmem-env export)".
func (v *Variables) Respell() {
	for _, name := range v.ledger.Names() {
		if v.May(name, Defined|Exported) {
			v.Change(name, respell)
		}
	}
}

// Assign gives a name a value. The variable keeps its attributes.
func (v *Variables) Assign(name value.Text, b Binding) {
	id := name.String()
	if !name.Known() {
		v.UnknownName(name)
	}
	if !syntax.ValidName(id) || !b.Has(Reference) && v.throughReference(name) {
		return
	}
	v.machine.Spend(4)
	olds := v.Get(id).Values
	if len(olds) == 1 && olds[0].Has(ReadOnly) {
		if v.ledger.LikeSetting(id) && v.machine.Reach == state.Live {
			v.ledger.Flaw(fact.Flaw{Kind: fact.ReadOnly, Name: id, At: name.At(), Related: olds[0].At})
		}
		v.Bind(name, b)
		return
	}
	exported := olds[0].Has(Exported)
	for _, old := range olds {
		b.Attributes |= old.Attributes & (Integer | Recased)
		if !b.Has(Exported) && old.Has(Exported) != olds[0].Has(Exported) {
			exported = v.Cell(id).Pick().Has(Exported)
		}
	}
	if !b.Has(Exported) && (exported || v.ExportAll.Pick().Is) {
		b.Attributes |= Exported
	}
	why := value.Reason{Cause: value.TooLarge, At: name.At()}
	if b.Has(Recased) {
		why.Cause, why.Subject = value.Operator, id
	}
	if b.Has(Recased) || len(b.Items) > MaxItems || len(b.Text()) > maxPieces || b.Text().Size() > MaxSize {
		b.Items, b.Keys, b.Attributes = []value.Text{value.Unknown(why)}, nil, b.Attributes&^Associative
	}
	v.Cell(id).Set(v.Bind(name, b))
}

// Forget gives a name a value that is not known.
func (v *Variables) Forget(name value.Text, why value.Reason) {
	v.Assign(name, Scalar(value.Unknown(why)))
}

// Unset removes a variable on purpose.
func (v *Variables) Unset(name value.Text) {
	if !v.throughReference(name) {
		v.Removed(name)
		v.Cell(name.String()).Put(unset)
	}
}

// Removed records that a name is dropped on purpose, here or for one command.
func (v *Variables) Removed(name value.Text) {
	v.ledger.Claim(name, fact.PassesOn)
	if id := name.String(); v.ledger.Follows(id) {
		v.ledger.Note(id, name.At(), ledger.Removed|ledger.Used)
		v.Serve(id)
	}
}

// Serve records that the values which a name has here have served their purpose.
func (v *Variables) Serve(name string) { v.note(name, ledger.Used) }

func (v *Variables) note(name string, f ledger.Fate) {
	for _, b := range v.Get(name).Values {
		if b.Has(Defined) {
			v.ledger.Note(name, b.At, f)
		}
	}
}

// throughReference reports whether a name is a reference. If so, the variable that it stands
// for is about to change, and becomes unknown.
func (v *Variables) throughReference(name value.Text) (is bool) {
	for _, b := range v.Cell(name.String()).Saved().Values {
		if b.Has(Reference) {
			is = true
			defer v.machine.Nest()()
			why := value.Reason{Cause: value.Reference, Subject: name.String(), At: name.At()}
			if target, _, _ := b.Text().Cut("["); target.Size() == 0 {
				v.UnknownName(value.Unknown(why))
			} else if !target.Equal(name) {
				v.Forget(target.With(value.Borrowed), why)
			}
		}
	}
	return is
}

// ContainerPrefixes put a variable into an Apptainer container, under the rest of its name. The later wins.
var ContainerPrefixes = []string{"SINGULARITYENV_", "APPTAINERENV_"}

func containerPrefix(name string) string {
	if i := slices.IndexFunc(ContainerPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }); i >= 0 {
		return ContainerPrefixes[i]
	}
	return ""
}

// Bind completes the binding that the script or a launcher's option gives to a name, and records it.
func (v *Variables) Bind(name value.Text, b Binding) Binding {
	if prefix := containerPrefix(name.String()); prefix != "" {
		name = name.From(len(prefix))
	}
	id := name.String()
	b.At, b.Born, b.Taint = name.At(), v.machine.Tick(), v.machine.Taint
	if !v.ledger.Follows(id) {
		if !b.Has(Exported) { // the script's own, such as OLD_N; a program may make a setting of an exported one
			v.ledger.Claim(name, fact.PassesOn)
		}
		return b
	}
	b.Attributes |= Followed
	t, olds := b.Text(), v.Get(id)
	for _, old := range olds.Values {
		if t.Size() > 0 && slices.EqualFunc(t, old.Text(), value.Piece.Same) && old.At != b.At && old.Has(Followed) { // N=$N
			v.ledger.Claim(name, fact.PassesOn)
			b.Items, b.At, b.Attributes = old.Items, old.At, b.Attributes|old.Attributes&Respelled
			return b
		}
	}
	if t.Reason().Cause == value.BadArithmetic && v.machine.Reach == state.Live && v.ledger.LikeSetting(id) {
		v.ledger.Flaw(fact.Flaw{Kind: fact.FailedArithmetic, Name: id, At: b.At})
	}
	path := fact.Straight
	if slices.ContainsFunc(name, isBorrowed) || slices.ContainsFunc(t, isBorrowed) || len(b.Items) > 1 {
		path = fact.Indirect
	}
	if t = asOwn(t, b.At, olds); len(b.Items) == 1 {
		b.Items = []value.Text{t}
	}
	if b.Has(Exported) {
		v.ledger.Note(id, b.At, ledger.Exported)
	}
	v.ledger.Assign(id, b.At, t, path)
	return b
}

func isBorrowed(p value.Piece) bool { return p.Has(value.Borrowed) }

// asOwn takes Borrowed from the pieces of a value that are no other variable's: those of its own
// earlier values, and those that follow its name on one line, as in opts="-x N=8G".
func asOwn(t value.Text, name value.Span, olds *Set) value.Text {
	if len(t) == 0 {
		name.Start = name.End
		return value.Computed("", name)
	}
	t = slices.Clone(t)
	for i, p := range t {
		isOwn := func(old Binding) bool {
			return slices.ContainsFunc(old.Text(), func(q value.Piece) bool { return p.Same(q) && !isBorrowed(q) })
		}
		if p.At.File == name.File && p.At.Line == name.Line && p.At.Start >= name.End || isBorrowed(p) && olds.Any(isOwn) {
			t[i].Traits &^= value.Borrowed
		}
	}
	return t
}
