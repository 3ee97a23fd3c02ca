// Package ledger gathers what the shell's interpreter sees of the catalog's names, and turns it into facts.
// A statement may run many times, so each fact is kept once for its place.
package ledger

import (
	"slices"
	"sort"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Ledger is the record of one script. Nothing of it reaches the recorder before [Ledger.Commit].
type Ledger struct {
	recorder *fact.Recorder
	machine  *state.Machine

	kinds map[string]catalog.Name
	names []string // the followed ones so far
	files map[string]*fact.File

	claims map[value.Span]fact.Claim
	// printed and passed hold the mentions in text that was printed, and in text that was handed.
	printed, passed       map[value.Span]bool
	gaps                  once[gapKey, fact.Gap]
	flaws                 once[flawKey, fact.Flaw]
	slips                 once[Place, fact.Flaw]
	handed, handedPerhaps once[textKey, value.Text]

	assignments once[Place, *assignment]
	launches    []Launch
	losses      []Loss // those that are at no launch
	fates
}

// Place is where a name was given a value.
type Place struct {
	Name string
	At   value.Span
}

type flawKey struct {
	Place
	kind fact.FlawKind
}

// gapKey makes one gap serve for all of a file that have the same cause.
type gapKey struct {
	kind          fact.GapKind
	cause         value.Cause
	file, subject string
}

type textKey struct {
	at   value.Span
	text string
}

// once is a list in which each key has one item.
type once[K comparable, T any] struct {
	index map[K]int
	items []T
}

// add returns the item of a key, which is this one if the key is new.
func (o *once[K, T]) add(key K, item T) T {
	if i, known := o.index[key]; known {
		return o.items[i]
	}
	if o.index == nil {
		o.index = map[K]int{}
	}
	o.index[key], o.items = len(o.items), append(o.items, item)
	return item
}

// New returns a ledger, and makes it the machine's log.
func New(r *fact.Recorder, m *state.Machine) *Ledger {
	l := &Ledger{
		recorder: r, machine: m, kinds: map[string]catalog.Name{}, files: map[string]*fact.File{},
		claims: map[value.Span]fact.Claim{}, printed: map[value.Span]bool{}, passed: map[value.Span]bool{}, fates: newFates(),
	}
	m.Log = l
	return l
}

// Identify says what a name is, and remembers it if it is followed.
func (l *Ledger) Identify(name string) catalog.Name {
	n, known := l.kinds[name]
	if !known {
		if !strings.Contains(name, value.Hole) {
			n = l.recorder.Catalog.Identify(name)
		}
		l.kinds[name] = n
		if n.Kind.Followed() {
			l.names = append(l.names, name)
		}
	}
	return n
}

// Follows reports whether the values of a name are followed.
func (l *Ledger) Follows(name string) bool { return l.Identify(name).Kind.Followed() }

// IsSetting reports whether some program reads a name.
func (l *Ledger) IsSetting(name string) bool { return l.Identify(name).Kind == catalog.Setting }

// LikeSetting reports whether a name is a setting, or looks like one.
func (l *Ledger) LikeSetting(name string) bool { return l.Identify(name).Kind >= catalog.Unknown }

// Names returns the followed names so far.
func (l *Ledger) Names() []string {
	l.machine.Spend(len(l.names))
	return l.names
}

// Prefixes returns those of the catalog.
func (l *Ledger) Prefixes() []string { return l.recorder.Catalog.Prefixes() }

// MayBeSetting reports whether a name that has a hole could be a setting's.
func (l *Ledger) MayBeSetting(name string) bool {
	start, _, _ := strings.Cut(name, value.Hole)
	return slices.ContainsFunc(l.Prefixes(), func(prefix string) bool {
		return strings.HasPrefix(prefix, start) || strings.HasPrefix(start, prefix)
	})
}

// mentionsAt returns those that the scanner found in a span.
func (l *Ledger) mentionsAt(at value.Span) []value.Span {
	for _, f := range l.recorder.Files[len(l.files):] {
		l.files[f.Name] = f
	}
	f := l.files[at.File]
	if f == nil {
		return nil
	}
	from := sort.Search(len(f.Mentions), func(i int) bool { return f.Mentions[i].End > at.Start })
	to := sort.Search(len(f.Mentions), func(i int) bool { return f.Mentions[i].Start >= at.End })
	return f.Mentions[from:max(from, to)]
}

func (l *Ledger) hasMention(at value.Span) bool { return len(l.mentionsAt(at)) > 0 }

func (l *Ledger) mark(mentions map[value.Span]bool, t value.Text) {
	for _, p := range t {
		if p.S != value.Hole {
			for _, at := range l.mentionsAt(p.At) {
				l.machine.Spend(1)
				mentions[at] = true
			}
		}
	}
}

// Print records that a text is shown to a person. That accounts for its mentions, unless they are handed too.
func (l *Ledger) Print(t value.Text) { l.mark(l.printed, t) }

// Mentions reports whether the scanner found a name in a text.
func (l *Ledger) Mentions(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return p.S != value.Hole && l.hasMention(p.At) })
}

// Claim says what the mentions in a text are.
func (l *Ledger) Claim(t value.Text, c fact.Claim) {
	for _, p := range t {
		if p.S != value.Hole && l.hasMention(p.At) {
			l.claims[p.At] = max(l.claims[p.At], c)
		}
	}
}

// Hand has the settings judged by their shape in text that goes to something which is not followed.
func (l *Ledger) Hand(t value.Text) {
	if l.Mentions(t) {
		l.machine.Spend(20 + t.Size()/8)
		l.mark(l.passed, t)
		l.handed.add(textKey{t.At(), t.String()}, t)
	}
}

// HandPerhaps is Hand for text that may as well be only printed.
func (l *Ledger) HandPerhaps(t value.Text) {
	if l.Mentions(t) {
		l.handedPerhaps.add(textKey{t.At(), t.String()}, t)
	}
}

// Gap records something that this run meets, and that is not followed.
func (l *Ledger) Gap(kind fact.GapKind, at value.Span, why value.Reason) {
	if l.machine.Reach == state.Live {
		l.gaps.add(gapKey{kind, why.Cause, at.File, why.Subject}, fact.Gap{Kind: kind, At: at, Why: why})
	}
}

// Flaw records one, which accounts for the mention of its name.
func (l *Ledger) Flaw(f fact.Flaw) {
	l.flaws.add(flawKey{Place{f.Name, f.At}, f.Kind}, f)
	if f.Name != "" {
		l.Claim(value.Computed(f.Name, f.At), fact.PassesOn)
	}
}

// Commit gives the recorder its facts.
func (l *Ledger) Commit() {
	r := l.recorder
	for at, c := range l.claims {
		r.Claim(at, c)
	}
	l.commitAssignments()
	for at := range l.printed {
		if !l.passed[at] {
			r.Claim(at, fact.Reads)
		}
	}
	r.Losses = append(r.Losses, l.standingLosses()...)
	l.commitLaunches()
	r.Gaps, r.Flaws = append(r.Gaps, l.gaps.items...), append(r.Flaws, l.flaws.items...)
	for _, slip := range l.slips.items {
		if !slices.ContainsFunc(l.assignments.items, func(a *assignment) bool { return a.Name == slip.Name }) {
			r.Flaws = append(r.Flaws, slip)
		}
	}
	r.Handed, r.HandedPerhaps = append(r.Handed, l.handed.items...), append(r.HandedPerhaps, l.handedPerhaps.items...)
}

// Named records a name that is to be passed on. A slip in it is a flaw, unless an assignment has it too.
func (l *Ledger) Named(name value.Text) {
	l.Claim(name, fact.PassesOn)
	if n := l.Identify(name.String()); n.Kind == catalog.Unknown && n.Meant != "" {
		l.slips.add(Place{name.String(), name.At()}, fact.Flaw{Kind: fact.PassedSlip, Name: name.String(), At: name.At(), Subject: n.Meant})
	}
}

// IsOwnModule reports whether a module is named for the catalog's program, and so may well set its variables.
func (l *Ledger) IsOwnModule(name string) bool {
	plain := strings.NewReplacer("-", "", "_", "").Replace
	own := l.Prefixes()
	if c, ok := l.recorder.Catalog.(catalog.WithModules); ok {
		own = c.Modules()
	}
	return slices.ContainsFunc(own, func(part string) bool {
		return strings.Contains(plain(strings.ToLower(name)), plain(strings.ToLower(part)))
	})
}
