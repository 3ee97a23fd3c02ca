package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

const (
	// maxFindings is how many of one severity a job gives. A last finding counts the rest.
	maxFindings = 1000
	// maxThorough is how many distinct values get the rules that are slow, and only warn.
	maxThorough = 20_000
)

// Job returns the findings of every launch of j, and those of its reader.
func Job(j job.Job, o Options) []finding.Finding {
	return slices.DeleteFunc(WithAllEdits(j, o), func(f finding.Finding) bool { return f.Unlisted })
}

// WithAllEdits is Job, but it also returns the unlisted findings that may have edits.
func WithAllEdits(j job.Job, o Options) []finding.Finding {
	c := judge{Options: o, verdicts: map[verdictKey][]finding.Finding{}, seen: map[seenKey]bool{}, counts: map[finding.Severity]int{}}
	j = ownJob(j)
	c.rccl = mayUseRCCL(j)
	c.add(j.Findings, false)
	launched, compared := map[string]bool{}, map[string]bool{}
	for _, launch := range j.Launches {
		c.respelled, c.filtered = launch.Respelled, launch.Filtered
		var key strings.Builder
		for _, v := range launch.Vars {
			c.variable(v)
			launched[v.Name] = launched[v.Name] || len(v.Known()) > 0 || !v.Checked
			fmt.Fprintln(&key, launch.Respelled, launch.Filtered, v.Name, v.Value, v.Unresolved)
		}
		if !compared[key.String()] && len(compared) < maxThorough {
			compared[key.String()] = true
			c.add(c.together(newNeighbours(launch.Vars, launch.Open)), false)
		}
	}
	for _, rule := range Table {
		if rule.whole != nil {
			c.add(rule.whole(&c, j), false)
		}
	}
	c.respelled = c.respelled && len(j.Launches) == 1
	c.aside(j.Aside, launched)
	found := finding.Tidy(append(c.found, c.leftOut()...))
	place.Findings(found, j.Files)
	return found
}

type judge struct {
	Options
	respelled bool // of the launch in hand
	filtered  bool // likewise
	rccl      bool // some launch may have RCCL take buffers from the heap
	settling  bool // a guess is being judged
	found     []finding.Finding
	counts    map[finding.Severity]int
	verdicts  map[verdictKey][]finding.Finding // without their places
	seen      map[seenKey]bool
}

type verdictKey struct {
	name, text string
	respelled  bool
	alone      bool // the verdict is that of the rules for a launch
}

type seenKey struct {
	verdictKey
	pos        finding.Pos
	unresolved string
}

// subject is what a rule looks at.
type subject struct {
	job.Var
	declared envvar.Var // zero unless it is a setting
}

func (s subject) finding(severity finding.Severity, code finding.Code, advice finding.Advice, format string, args ...any) []finding.Finding {
	if s.Whole != "" && strings.Contains(advice.Value, word.Elision) { // it would lose the rest
		advice = finding.Advice{}
	}
	return []finding.Finding{{
		Severity: severity, Code: code, Name: s.Name, Pos: s.Pos, Value: s.Text, Advice: advice, Message: fmt.Sprintf(format, args...),
	}}
}

func (c *judge) add(found []finding.Finding, doubtful bool) {
	for _, f := range found {
		if doubtful && f.Severity != finding.Error {
			continue
		}
		if doubtful {
			f.Severity, f.Advice.Sure, f.Message = finding.Note, false, "if this becomes a setting: "+f.Message
			f.Code = finding.Unresolved
		}
		c.counts[f.Severity]++
		f.Unlisted = c.counts[f.Severity] > maxFindings
		if !f.Unlisted || f.Advice.Sure {
			c.found = append(c.found, f)
		}
	}
}

func (c *judge) leftOut() []finding.Finding {
	var notes []finding.Finding
	for _, severity := range []finding.Severity{finding.Error, finding.Warning, finding.Note} {
		if n := c.counts[severity] - maxFindings; n > 0 {
			notes = append(notes, job.Unread("", c.found[len(c.found)-1].Pos, "left out: %s", finding.Plural(n, "more "+string(severity))))
		}
	}
	return notes
}

// variable applies the rules that need no other variable.
func (c *judge) variable(v job.Var) {
	s := subject{Var: v}
	if isOurs(v.Name) || c.Target != Go {
		s.declared, _ = Declared(v.Name)
	}
	if c.first(v) {
		for _, rule := range Table {
			if rule.variable != nil {
				c.add(rule.variable(c, s), v.Doubtful)
			}
		}
	}
	if s.declared.Name == "" {
		return
	}
	for _, value := range v.Known() {
		s.Var = job.Var{Name: v.Name, Value: value}
		if key := (seenKey{verdictKey{v.Name, value.Text + value.Whole, c.respelled, false}, value.Pos, "value"}); !c.seen[key] {
			c.seen[key] = true
			c.add(c.remembered(key.verdictKey, value.Pos, func() []finding.Finding {
				if s.Whole != "" && isFreeText(s.declared) {
					return c.cutShort(s)
				}
				return c.valueRules(s)
			}), v.Doubtful)
		}
	}
}

func (c *judge) valueRules(s subject) (found []finding.Finding) {
	for _, rule := range Table {
		if rule.value != nil {
			found = append(found, rule.value(c, s)...)
		}
	}
	return found
}

// first reports whether v is new. Launches mostly share their variables.
func (c *judge) first(v job.Var) bool {
	key := seenKey{verdictKey{name: v.Name, text: v.Text}, v.Pos, v.Unresolved}
	defer func() { c.seen[key] = true }()
	return !c.seen[key]
}

// remembered judges a text once, however often a file repeats it.
func (c *judge) remembered(key verdictKey, pos finding.Pos, decide func() []finding.Finding) []finding.Finding {
	found, ok := c.verdicts[key]
	if !ok {
		if found = decide(); c.thorough() {
			c.verdicts[key] = found
		}
	}
	found = slices.Clone(found)
	for i := range found {
		found[i].Pos = pos
	}
	return found
}

func (c *judge) thorough() bool { return len(c.verdicts) < maxThorough }

func (c *judge) together(n neighbours) []finding.Finding {
	var found []finding.Finding
	for _, rule := range Table {
		if rule.launch != nil && len(n.vars) > 0 {
			found = append(found, rule.launch(c, n)...)
		}
	}
	return found
}

// aside judges values whose neighbours are not known. The name of one that a
// launch has too was judged there, where they are.
func (c *judge) aside(vars []job.Var, launched map[string]bool) {
	named := maps.Clone(launched)
	for _, v := range vars {
		named[v.Name] = true
	}
	for _, v := range vars {
		c.variable(v)
		if launched[v.Name] || c.isRight(v.Name) || isOurs(v.Name) && !release.IsRecorded(v.Name) {
			continue
		}
		key := verdictKey{name: v.Name, text: v.Text + v.Unresolved, alone: true}
		c.add(c.remembered(key, v.Pos, func() []finding.Finding {
			if !c.thorough() && c.counts[finding.Warning]+c.counts[finding.Error] > maxFindings {
				return nil
			}
			alone := newNeighbours([]job.Var{v}, true)
			alone.elsewhere = named
			return c.together(alone)
		}), v.Doubtful)
	}
	c.add(c.rcclHeapAside(vars), false)
}
