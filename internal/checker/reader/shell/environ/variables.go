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
	// Arguments holds $1, $2 and so on, as an array.
	Arguments *state.Cell[Binding]
	// ExportAll is the option -a.
	ExportAll *state.Cell[state.Exact[bool]]
	// Inherited is the environment that the process started with.
	Inherited Env

	machine *state.Machine
	ledger  *ledger.Ledger
	cells   map[string]*state.Cell[Binding]
	doubt   *state.Cell[doubt]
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
		Arguments: state.NewCell(m, outside), ExportAll: state.NewCell(m, state.Only(state.Exact[bool]{})), Inherited: inherited,
		machine: m, ledger: l, cells: map[string]*state.Cell[Binding]{}, doubt: state.NewCell(m, state.Only(doubt{})),
	}
}

// Cell returns that of a name.
func (v *Variables) Cell(name string) *state.Cell[Binding] {
	c := v.cells[name]
	if c == nil {
		v.machine.Spend(v.Inherited.Depth() / 16)
		c = state.NewCell(v.machine, v.Inherited.Get(name))
		v.cells[name] = c
	}
	return c
}

// Get returns all that a variable may be.
func (v *Variables) Get(name string) *Set { return v.Cell(name).Get() }

// Pick returns the binding that a variable has in this trial, for a command that uses its value.
func (v *Variables) Pick(name string) Binding {
	b := v.taint(v.Cell(name).Pick())
	if b.Has(Followed) {
		v.ledger.Read(ledger.Place{Name: name, At: b.At})
	}
	if b.Has(Reference) {
		return b.Top([]Binding{b}, value.Reason{Cause: value.Reference, Subject: name, At: b.At})
	}
	return b
}

// PickArguments is Pick for $@.
func (v *Variables) PickArguments() Binding { return v.taint(v.Arguments.Pick()) }

func (v *Variables) taint(b Binding) Binding {
	b = v.doubted(b)
	v.machine.Taint = v.machine.Taint.With(b.Taint)
	return b
}

// SetArguments replaces $@.
func (v *Variables) SetArguments(args []value.Text) {
	v.Arguments.Set(Binding{Items: args, Born: v.machine.Tick(), Taint: v.machine.Taint, Attributes: Defined})
}

// DoubtAll records that code has run which was not read.
func (v *Variables) DoubtAll(at value.Span) {
	v.doubt.Set(doubt{v.machine.Tick(), &value.Reason{Cause: value.UnreadCode, At: at}})
}

// Doubt returns the last such code, or nil.
func (v *Variables) Doubt() *value.Reason { return v.doubt.Get().Values[0].why }

func (v *Variables) doubted(b Binding) Binding {
	if d := v.doubt.Get().Values[0]; b.Doubt == nil && b.Has(Defined) && b.Born < d.when {
		b.Doubt = d.why
	}
	return b
}

// UnknownName deals with a command that sets or removes a variable whose name has a hole.
func (v *Variables) UnknownName(name value.Text) {
	if v.ledger.MayBeSetting(name.String()) {
		v.ledger.Gap(fact.UnknownName, name.At(), name.Reason())
		v.DoubtAll(name.At())
	}
}

// Change applies edit to each binding that a name may have.
func (v *Variables) Change(name string, edit func(Binding) Binding) {
	v.Cell(name).Put(v.Get(name).Map(edit))
}

// Assign gives a name a value. The variable keeps its attributes.
func (v *Variables) Assign(name value.Text, b Binding) {
	id := name.String()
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
	for _, old := range olds {
		b.Attributes |= old.Attributes & (Integer | Recased)
	}
	if b.Has(Recased) {
		b = b.unknown(value.Reason{Cause: value.Operator, Subject: id, At: name.At()})
	} else if len(b.Items) > MaxItems || len(b.Text()) > maxPieces || b.Text().Size() > MaxSize {
		b = b.unknown(value.Reason{Cause: value.TooLarge, At: name.At()})
	}
	if !b.Has(Exported) && (v.IsExported(id) || v.ExportAll.Pick().Is) {
		b.Attributes |= Exported
	}
	v.Cell(id).Set(v.Bind(name, b))
}

func (b Binding) unknown(why value.Reason) Binding {
	b.Items, b.Keys, b.Attributes = []value.Text{value.Unknown(why)}, nil, b.Attributes&^Associative
	return b
}

// Forget gives a name a value that is not known.
func (v *Variables) Forget(name value.Text, why value.Reason) {
	v.Assign(name, Scalar(value.Unknown(why)))
}

// Unset removes a variable on purpose.
func (v *Variables) Unset(name value.Text) {
	v.Removed(name)
	v.Cell(name.String()).Put(unset)
}

// UnsetTarget is Unset, but for a reference it is the variable that it stands for which is changed.
func (v *Variables) UnsetTarget(name value.Text) {
	if !v.throughReference(name) {
		v.Unset(name)
	}
}

// Removed records that a name is dropped on purpose, here or for one command.
func (v *Variables) Removed(name value.Text) {
	v.ledger.Claim(name, fact.PassesOn)
	if id := name.String(); v.ledger.Follows(id) {
		v.ledger.Remove(id)
		v.Serve(id)
	}
}

// Serve records that the values which a name has here have served their purpose.
func (v *Variables) Serve(name string) {
	for _, b := range v.Get(name).Values {
		if b.Has(Defined) {
			v.ledger.Serve(ledger.Place{Name: name, At: b.At})
		}
	}
}

// IsExported reports whether a variable is exported in this trial.
func (v *Variables) IsExported(name string) bool {
	all := v.Get(name)
	first := all.Values[0].Has(Exported)
	if all.Any(func(b Binding) bool { return b.Has(Exported) != first }) {
		return v.Cell(name).Pick().Has(Exported)
	}
	return first
}

// throughReference reports whether a name is a reference. If so, the variable that it stands
// for is about to change, and becomes unknown.
func (v *Variables) throughReference(name value.Text) (is bool) {
	for _, b := range v.Get(name.String()).Values {
		if !b.Has(Reference) {
			continue
		}
		is = true
		why := value.Reason{Cause: value.Reference, Subject: name.String(), At: name.At()}
		switch target, _, _ := b.Text().Cut("["); {
		case !target.Known():
			v.UnknownName(target)
		case target.Size() == 0:
			v.UnknownName(value.Unknown(why))
		case !target.Equal(name):
			leave := v.machine.Nest()
			v.Forget(target.With(value.Borrowed), why)
			leave()
		}
	}
	return is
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
	t := b.Text()
	for _, own := range v.Get(id).Values {
		if t.Size() > 0 && slices.EqualFunc(t, own.Text(), samePiece) && own.At != b.At && own.Has(Followed) { // N=$N
			v.ledger.Claim(name, fact.PassesOn)
			b.Items, b.At, b.Attributes = own.Items, own.At, b.Attributes|own.Attributes&Respelled
			return b
		}
	}
	if why := t.Reason(); why.Cause == value.BadArithmetic && v.machine.Reach == state.Live && v.ledger.LikeSetting(id) {
		v.ledger.Flaw(fact.Flaw{Kind: fact.FailedArithmetic, Name: id, At: b.At})
	}
	path := fact.Straight
	if slices.ContainsFunc(slices.Concat(name, t), isBorrowed) || len(b.Items) > 1 {
		path = fact.Indirect
	}
	t = v.asOwn(name, t)
	if len(b.Items) == 1 {
		b.Items = []value.Text{t}
	}
	v.ledger.Claim(name, fact.Assigns)
	v.ledger.Assign(ledger.Place{Name: id, At: b.At}, t, path, b.Has(Exported))
	return b
}

func samePiece(p, q value.Piece) bool { return p.At == q.At && p.S == q.S }
func isBorrowed(p value.Piece) bool   { return p.Has(value.Borrowed) }

// asOwn takes Borrowed from the pieces of a value that are no other variable's: those of its own
// earlier value, and those that follow its name on one line, as in opts="-x N=8G".
func (v *Variables) asOwn(name, t value.Text) value.Text {
	at := name.At()
	if len(t) == 0 {
		at.Start = at.End
		return value.Computed("", at)
	}
	t = slices.Clone(t)
	for i, p := range t {
		isOwn := func(own Binding) bool {
			return slices.ContainsFunc(own.Text(), func(q value.Piece) bool { return samePiece(p, q) && !isBorrowed(q) })
		}
		follows := p.At.File == at.File && p.At.Line == at.Line && p.At.Start >= at.End
		if isBorrowed(p) && (follows || v.Get(name.String()).Any(isOwn)) {
			t[i].Traits &^= value.Borrowed
		}
	}
	return t
}

// DoubtOf returns the unread code that may have changed a binding, or nil.
func (v *Variables) DoubtOf(b Binding) *value.Reason { return v.doubted(b).Doubt }
