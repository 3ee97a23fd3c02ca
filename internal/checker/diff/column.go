package diff

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// column is one setting across all parties.
type column struct {
	index   int // in what rocshmem.Settings returns
	setting envvar.Var
	options rocshmem.Options
	asText  bool // it is for a name that is no setting here, so only its text is compared

	pending []rules.Subject // those of the party in hand
	last    []rules.Subject // those of the latest spelling

	// Kept here so that effective does not allocate them.
	source  lone
	reading release.Reading

	of        []int32    // each party's spelling; past its end, 0
	spellings []spelling // the first is for unset
	classes   []string   // each effect, in words
	classIDs  map[rocshmem.Effect]int32
}

// spelling is one way in which the setting was written.
type spelling struct {
	class int32 // shared by the spellings that have one effect
	pos   finding.Pos
}

// manySpellings suggests that every party has its own, so room is made at once.
const manySpellings = 1000

// unresolved is the class of a value that is equal to none, and differs from none.
const unresolved = -1

func newColumn(index int, unset rocshmem.Setting, o rocshmem.Options) *column {
	c := &column{index: index, setting: unset.Var, options: o, classIDs: map[rocshmem.Effect]int32{}}
	c.spellings = []spelling{{class: c.classify(unset)}}
	return c
}

func newTextColumn(name string) *column {
	c := &column{setting: envvar.Var{Name: name, Type: "string"}, asText: true, classIDs: map[rocshmem.Effect]int32{}}
	c.spellings = []spelling{{class: c.classify(rocshmem.Setting{})}}
	return c
}

// settle gives a party the pending variables. About total parties are expected.
func (c *column) settle(party, total int) {
	if c.of == nil {
		c.of = make([]int32, 0, total)
	}
	if !same(c.pending, c.last) {
		if len(c.spellings) == manySpellings {
			c.reserve(total - party)
		}
		c.spellings = append(c.spellings, spelling{c.classify(c.effective(c.pending)), finding.PosOf(c.pending[0].ValueAt())})
	}
	for len(c.of) < party {
		c.of = append(c.of, 0)
	}
	c.of = append(c.of, int32(len(c.spellings)-1))
	c.last, c.pending = c.pending, c.last[:0]
}

// same is slices.EqualFunc without the copies.
func same(a, b []rules.Subject) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if x, y := &a[i], &b[i]; x.Text != y.Text || x.Whole != y.Whole || x.At != y.At || x.Name != y.Name || x.Unresolved != y.Unresolved {
			return false
		}
	}
	return true
}

// reserve makes room for n more spellings, each with an effect of its own.
func (c *column) reserve(n int) {
	ids := make(map[rocshmem.Effect]int32, len(c.classIDs)+n)
	maps.Copy(ids, c.classIDs)
	c.spellings, c.classes, c.classIDs = slices.Grow(c.spellings, n), slices.Grow(c.classes, n), ids
}

// lone is an [envvar.Source] of one entry, which needs no index.
type lone envvar.Entry

func (l *lone) Lookup(name string) (raw, origin string, ok bool) {
	if name != l.Name {
		return "", "", false
	}
	return l.Raw, l.Origin, true
}

func (l *lone) All() iter.Seq[envvar.Entry] { return slices.Values([]envvar.Entry{envvar.Entry(*l)}) }

// effective is rocshmem.Settings for this setting alone. A lone valid value takes a
// short cut, since there may be one for every rank. The result holds until the
// next call.
func (c *column) effective(vars []rules.Subject) rocshmem.Setting {
	if v := vars[0]; c.asText {
		if !release.IsRecorded(v.Name) && v.Name != release.RCCLSwitch && v.Text != "" { // a variable of the user's own
			v.Text, v.Whole = finding.Elision, cmp.Or(v.Whole, v.Text)
		}
		s := rocshmem.Setting{Setting: envvar.Setting{Var: c.setting, Value: v.Text}, Whole: v.Whole}
		if v.Unresolved {
			s.Unresolved = v.Reason()
		}
		return s
	}
	if v := &vars[0]; len(vars) == 1 && !v.Unresolved && v.Whole == "" {
		if value, err := c.setting.Canonical(v.Text); err == nil {
			from := envvar.Entry{Name: v.Name, Raw: v.Text}
			c.source = lone(from)
			s := rocshmem.Setting{Setting: envvar.Setting{Var: c.setting, Value: value, Set: true, From: from}}
			if reading, has := c.options.Release.Effective(c.setting.Name, &c.source); has {
				c.reading, s.CXX = reading, &c.reading
			}
			return s
		}
	}
	_, settings := rocshmem.SettingsOf(vars, c.options)
	return settings[c.index]
}

func (c *column) classify(s rocshmem.Setting) int32 {
	if s.Unresolved != "" {
		return unresolved
	}
	e := c.options.EffectOf(s)
	id, ok := c.classIDs[e]
	if !ok {
		id = int32(len(c.classes))
		c.classIDs[e], c.classes = id, append(c.classes, c.options.Words(s))
	}
	return id
}

func (c *column) spellingOf(party int) spelling {
	if party >= len(c.of) {
		return c.spellings[0]
	}
	return c.spellings[c.of[party]]
}

func (c *column) uniform(parties int) bool {
	for i := 1; i < parties && len(c.classes) > 1; i++ {
		if c.spellingOf(i).class != c.spellingOf(0).class {
			return false
		}
	}
	return true
}
