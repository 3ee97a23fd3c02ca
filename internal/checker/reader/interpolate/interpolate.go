// Package interpolate is what the readers of Dockerfiles, manifests and .env files share. Those formats have
// no branches, so a name has one text. They differ in the marks within a value, which a [Syntax] matches.
// Their commands go to the shell's reader.
package interpolate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Entry is a variable with its one text.
type Entry struct {
	Name string
	At   value.Span // of the name
	Text value.Text
}

// Named returns the entry that a name gives a text, which may be nil.
func Named(name, text value.Text) Entry {
	return Entry{Name: name.String(), At: name.At(), Text: Placed(text, name.At())}
}

// Inherit gives an entry that is only named the text from outside, or a hole if that is nil.
func (e Entry) Inherit(text value.Text) Entry {
	if text == nil {
		text = value.Unknown(value.Inherited.At(e.At))
	}
	return Entry{e.Name, e.At, text}
}

// Variable returns e as a fact.
func (e Entry) Variable() fact.Variable {
	return fact.Variable{Name: e.Name, At: e.At, Value: value.Of(e.Text)}
}

// Env holds entries by their names.
type Env map[string]Entry

// Set adds each entry, or replaces the one of that name.
func (env *Env) Set(entries ...Entry) {
	if *env == nil {
		*env = Env{}
	}
	for _, e := range entries {
		(*env)[e.Name] = e
	}
}

// Lookup returns the text of a variable, or nil if it is not set.
func (env Env) Lookup(name string) value.Text { return env[name].Text }

// Variables returns the entries as facts, in the order of their names.
func (env Env) Variables() []fact.Variable {
	all := make([]fact.Variable, 0, len(env))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		all = append(all, env[name].Variable())
	}
	return all
}

// ItemSize is what a piece or a variable counts for, in bytes.
const ItemSize = 64

// Expander records the facts of one source, and expands its values within one budget. It keeps
// the first error, after which nothing more is expanded.
type Expander struct {
	*fact.Recorder
	err   error
	spent int
}

// New returns an Expander with a full budget.
func New(r *fact.Recorder) *Expander { return &Expander{Recorder: r} }

// Err returns the first error.
func (x *Expander) Err() error { return x.err }

// Keep keeps an error, if it is the first.
func (x *Expander) Keep(err error) { x.err = cmp.Or(x.err, err) }

// Fail gives up on the source.
func (x *Expander) Fail(cause value.Cause, subject string, at value.Span) {
	x.Keep(&fact.Error{Reason: cause.Of(subject, at)})
}

// Spend counts bytes that the size of the source does not bound, and reports whether reading goes on.
func (x *Expander) Spend(bytes int, at value.Span) bool {
	x.spent += bytes
	if x.spent > 64<<20 {
		x.Fail(value.Limit, "64 MiB for all that its variables expand to", at)
	}
	return x.err == nil
}

// Copy counts a text that is used once more.
func (x *Expander) Copy(t value.Text, at value.Span) value.Text {
	if !x.Spend(t.Size()+ItemSize*len(t), at) {
		return value.Unknown(value.Limit.At(at))
	}
	return t
}

// Record records an entry as an assignment, if its name is followed.
func (x *Expander) Record(e Entry, path fact.Path) {
	if x.Follows(e.Name) {
		x.Assign(fact.Assignment{Variable: e.Variable(), Path: path})
	}
}

// Launch records the launches of a container's command, or else the container's own.
func (x *Expander) Launch(own fact.Launch, env Env, argv []value.Text) {
	size := ItemSize * (10 + len(env) + len(argv)) // many containers may inherit these
	if x.Spend(size+4*value.Concat(argv, "").Size(), own.At) {
		x.Keep(shell.Command(x.Recorder, argv, env.Variables(), own))
	}
}

// Shell returns the command that gives a script to sh.
func Shell(script value.Text, at value.Span) []value.Text {
	return []value.Text{value.Computed("sh", at), value.Computed("-c", at), script}
}

// FollowsAny reports whether an environment has a followed name.
func (x *Expander) FollowsAny(env Env) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(env)), x.Follows)
}

// Placed gives an empty text a place, at the end of a span.
func Placed(t value.Text, at value.Span) value.Text {
	if len(t) > 0 {
		return t
	}
	at.Start = at.End
	return value.Computed("", at)
}
