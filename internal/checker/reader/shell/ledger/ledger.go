// Package ledger turns what the shell's interpreter sees of the catalog's names into facts.
// A statement may run many times, so each fact is kept once for its place.
package ledger

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Ledger is the record of one script. Its assignments, launches and losses wait for [Ledger.Commit].
type Ledger struct {
	// Listed is the last place at which the script listed its variables, or read one by a name that is
	// not known. From there on, unknown text may hold any of them.
	Listed value.Reason
	// Uncalled holds the bodies of functions that nothing is seen to call.
	Uncalled []value.Span
	// Launches is the machine's log.
	Launches []Launch

	recorder *fact.Recorder
	machine  *state.Machine
	kinds    map[string]catalog.Name
	names    []string // the followed ones so far
	told     map[key]bool
	// fates has three kinds of key: a name and a span for one assignment, a name alone for all of its
	// assignments, and a span alone for a mention or a piece of text.
	fates       map[Place]Fate
	gotBy       map[[2]string]bool // a task gets a name
	assignments []*fact.Assignment
	byPlace     map[Place]*fact.Assignment
	losses      []fact.Loss // those that are at no launch
	slips       []fact.Flaw
	written     []value.Text // with mentions, to files and pipes
}

// Place is where a name was given a value.
type Place struct {
	Name string
	At   value.Span
}

// Fate is all that has become of a value.
type Fate uint16

// The fates.
const (
	Reached  Fate = 1 << iota // it was assigned in reachable code
	Exported                  // there or later
	Read                      // by the script
	Used                      // by a launch, or else replaced or removed on purpose
	Removed
	Lasts        // to the end of the script
	got          // by a launch
	gotByProgram // by one that is not the end of the script
	gotByJob     // by one that a launcher starts on all of its hosts, or whose variables are not all known
	gotByMain    // by one that is Main
	stopped      // by a barrier
	shown        // of a mention
	escaped      // of a mention
	Compared     // of a piece of text, in a test
	Given        // of a piece of text, as an argument to a program
)

type key struct {
	kind, text string
	at         value.Span
}

// New returns a ledger, and makes it the machine's log.
func New(r *fact.Recorder, m *state.Machine) *Ledger {
	l := &Ledger{
		recorder: r, machine: m, kinds: map[string]catalog.Name{}, told: map[key]bool{},
		fates: map[Place]Fate{}, gotBy: map[[2]string]bool{}, byPlace: map[Place]*fact.Assignment{},
	}
	m.Log = l
	return l
}

func (l *Ledger) isNew(kind, text string, at value.Span) bool {
	k := key{kind, text, at}
	told := l.told[k]
	l.told[k] = true
	return !told
}

// Note adds to the fate of a value.
func (l *Ledger) Note(name string, at value.Span, f Fate) {
	l.fates[Place{name, at}] |= f
	l.fates[Place{Name: name}] |= f
}

// NoteAll adds to the fate of each value that a name may have.
func (l *Ledger) NoteAll(name string, all *state.Set, f Fate) {
	for _, b := range all.Values {
		if b.Has(state.Defined) {
			l.Note(name, b.At, f)
		}
	}
}

// Was reports whether a value has one of some fates. With no span, any value of the name may have it.
func (l *Ledger) Was(name string, at value.Span, f Fate) bool { return l.fates[Place{name, at}]&f != 0 }

// identify says what a name is, and remembers it if it is followed.
func (l *Ledger) identify(name string) catalog.Name {
	n, known := l.kinds[name]
	if !known && !strings.Contains(name, value.Hole) {
		n = l.recorder.Catalog.Identify(name)
		l.kinds[name] = n
		if n.Kind.Followed() {
			l.names = append(l.names, name)
		}
	}
	return n
}

// Follows reports whether the values of a name are followed.
func (l *Ledger) Follows(name string) bool { return l.identify(name).Kind.Followed() }

// IsSetting reports whether some program reads a name.
func (l *Ledger) IsSetting(name string) bool { return l.identify(name).Kind == catalog.Setting }

// IsChoice reports whether a word is one of the few that a setting takes.
func (l *Ledger) IsChoice(name, word string) bool {
	v, _ := l.recorder.Catalog.Lookup(name)
	_, refused := v.Canonical(word)
	_, refusesOthers := v.Canonical(word + "_x")
	return refused == nil && refusesOthers != nil
}

// LikeSetting reports whether a name is a setting, or looks like one.
func (l *Ledger) LikeSetting(name string) bool { return l.identify(name).Kind >= catalog.Unknown }

// MayBeSetting reports whether a name that has a hole could be a setting's.
func (l *Ledger) MayBeSetting(name string) bool {
	start, _, _ := strings.Cut(name, value.Hole)
	return l.recorder.MayStart(start)
}

// IsOwnModule reports whether a module is named for the catalog's program, and so may well set its variables.
func (l *Ledger) IsOwnModule(name string) bool {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	own := l.recorder.Catalog.Prefixes()
	if c, ok := l.recorder.Catalog.(catalog.WithModules); ok {
		own = c.Modules()
	}
	return slices.ContainsFunc(own, func(part string) bool {
		return strings.Contains(plain(strings.ToLower(name)), plain(strings.ToLower(part)))
	})
}

// Names returns the followed names so far.
func (l *Ledger) Names() []string {
	l.machine.Spend(len(l.names))
	return l.names
}

// Mentions reports whether the scanner found a name in a text.
func (l *Ledger) Mentions(t value.Text) bool { return l.recorder.Mentions(t) }

// Claim says what the mentions in a text are.
func (l *Ledger) Claim(t value.Text, c fact.Claim) { l.recorder.ClaimText(t, c) }

func (l *Ledger) noteMentions(t value.Text, f Fate) {
	for _, p := range t {
		mentions, _ := l.recorder.Within(p.At)
		for i := 0; i < len(mentions) && p.S != value.Hole; i++ {
			l.machine.Spend(1)
			l.fates[Place{At: mentions[i]}] |= f
		}
	}
}

// Show records that a text is shown to a person, is tested, or names a variable to read.
// That accounts for its mentions, unless they escape too.
func (l *Ledger) Show(t value.Text) { l.noteMentions(t, shown) }

// Consume records what the script does with a word that came through a variable: it is Compared or Given.
func (l *Ledger) Consume(t value.Text, how Fate) {
	if len(t) > 0 && t.Known() && t[0].Has(value.Borrowed) {
		l.fates[Place{At: t[0].At}] |= how
	}
}

// mayBeLocal reports whether a value is not exported, and the script compares it or gives it as an argument, as how says.
func (l *Ledger) mayBeLocal(v fact.Variable, how Fate) bool {
	return !l.Was(v.Name, v.At, Exported|got) && slices.ContainsFunc(v.Value.Texts, func(t value.Text) bool {
		return len(t) > 0 && l.Was("", t[0].At, how)
	})
}

// Escape has the settings judged by their shape in words that go to something which is not followed.
func (l *Ledger) Escape(words ...value.Text) {
	if slices.ContainsFunc(words, l.Mentions) {
		t := value.Concat(words, " ")
		l.machine.Spend(20 + t.Size()/8)
		if l.isNew("escaped", t.String(), t.At()) {
			l.noteMentions(t, escaped)
			l.recorder.Escaped = append(l.recorder.Escaped, t)
		}
	}
}

// Write is Escape for output that goes to a file or a pipe.
func (l *Ledger) Write(t value.Text) {
	first := len(l.recorder.Escaped)
	l.Escape(t)
	l.written = append(l.written, l.recorder.Escaped[first:]...)
}

// MayEscape is Escape for text that may as well be only printed or looked at.
func (l *Ledger) MayEscape(t value.Text) {
	if l.Mentions(t) && l.isNew("perhaps", t.String(), t.At()) {
		l.noteMentions(t, escaped)
		l.recorder.MayEscape = append(l.recorder.MayEscape, t)
	}
}

// Gap records something that this run meets, and that is not followed.
// One serves for its place, and for all of its file that have its cause.
func (l *Ledger) Gap(kind fact.GapKind, at value.Span, why value.Reason) {
	if l.machine.IsLive() && l.isNew(string(kind), "", at) &&
		l.isNew(string(kind), string(why.Cause)+why.Subject, value.Span{File: at.File}) {
		l.recorder.Gaps = append(l.recorder.Gaps, fact.Gap{Kind: kind, At: at, Why: why})
	}
}

// NotUnderstood records a name that may be meant to get a value.
func (l *Ledger) NotUnderstood(name value.Text) {
	if at := name.At(); l.isNew(string(fact.BareName), "", at) {
		l.recorder.Gaps = append(l.recorder.Gaps, fact.Gap{Kind: fact.BareName, At: at, Name: name.String(), Why: value.NotUnderstood.At(at)})
	}
}

// Flaw records one, which accounts for the mention of its name.
func (l *Ledger) Flaw(f fact.Flaw) {
	if l.isNew(f.Kind.Name, f.Name, f.At) {
		l.recorder.Flaws = append(l.recorder.Flaws, f)
	}
	if f.Name != "" {
		l.recorder.Claim(f.At, fact.PassesOn)
	}
}

// Named records a name that is to be passed on. A slip in it is a flaw, unless an assignment has it too.
func (l *Ledger) Named(name value.Text) {
	l.Claim(name, fact.PassesOn)
	if n := l.identify(name.String()); n.Kind == catalog.Unknown && n.Meant != "" {
		l.slips = append(l.slips, fact.Flaw{Kind: fact.PassedSlip, Name: name.String(), At: name.At(), Subject: n.Meant})
	}
}

// Assign records one value that a place gives to a followed name.
func (l *Ledger) Assign(name string, at value.Span, t value.Text, path fact.Path) {
	live, wasLive := l.machine.IsLive(), l.Was(name, at, Reached)
	// In the dead arm of a test, each tested variable is a Branch hole. It is dropped if live code gives this place a value.
	standsIn := func(t value.Text) bool { return t.Reason().Cause == value.Branch }
	if !live && (t.Size() == 0 || wasLive && standsIn(t)) {
		l.recorder.Claim(at, fact.PassesOn)
		return
	}
	a := l.byPlace[Place{name, at}]
	if a == nil {
		a = &fact.Assignment{Variable: fact.Variable{Name: name, At: at, Value: value.Value{Why: value.Branch.At(at)}}}
		l.byPlace[Place{name, at}], l.assignments = a, append(l.assignments, a)
	}
	if live && !wasLive {
		l.Note(name, at, Reached)
		a.Value.Texts = slices.DeleteFunc(a.Value.Texts, standsIn)
	}
	l.machine.Spend(10 + len(a.Value.Texts)/4)
	if !slices.ContainsFunc(a.Value.Texts, func(u value.Text) bool { return t.Equal(u) && t.At() == u.At() }) {
		a.Value.Texts = append(a.Value.Texts, t)
	}
	a.Path = max(a.Path, path)
}

// Commit gives the recorder the facts that depend on all of the script, which is in file.
func (l *Ledger) Commit(file string) {
	last := map[string]*fact.Assignment{}
	for _, a := range l.assignments {
		last[a.Name] = a
	}
	for _, a := range l.assignments {
		was := func(f Fate) bool { return l.Was(a.Name, a.At, f) }
		switch name := l.identify(a.Name); {
		case was(got):
		case name.Kind == catalog.Unknown && !was(Exported) && (name.Meant == "" || l.Was(a.Name, anywhere, Read)):
			l.recorder.Claim(a.At, fact.Assigns) // a variable of the script's own
			continue
		case was(Read) && !was(Exported) && isEmpty(a.Value): // N= only clears the script's own
			l.Note(a.Name, a.At, Used)
			a.Path = fact.Transient
		case was(Read) && !was(Lasts) && last[a.Name] != a && (!was(Exported) || was(Reached) && l.Was(a.Name, anywhere, Used)):
			a.Path = fact.Transient // as the first of N=8; N=$((N << 30))
		case l.mayBeLocal(a.Variable, Compared):
			a.Path = fact.Guarded
		}
		l.recorder.Assign(*a)
	}
	for mention, fate := range l.fates {
		if fate&(shown|escaped) == shown {
			l.recorder.Claim(mention.At, fact.Reads)
		}
	}
	l.commitLosses(file)
	l.commitLaunches()
	for _, slip := range l.slips {
		if last[slip.Name] == nil {
			l.Flaw(slip)
		}
	}
}

func isEmpty(v value.Value) bool {
	t, known := v.Resolved()
	return known && t.TrimRight("\r").Size() == 0
}

var anywhere value.Span
