package reader

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// account turns each mention that no reader has claimed into a fact.
func (p *pipeline) account() {
	followed := len(p.Assignments)
	p.escaped()
	for i, v := range p.Variables() {
		why := v.Value.Reason()
		v.Value = p.hop.Follow(*v, "")
		if i >= len(p.Assignments) && why != v.Value.Reason() {
			v.Value.MayBeUnset, v.Value.Why = true, why // a hop finds values to check, and not the one that a launch gets
		}
	}
	for _, f := range p.Files {
		p.unclaimed(f)
	}
	for _, v := range p.Variables() {
		for i, text := range v.Value.Texts {
			if p.Files[0].Language.Kind == language.Definition && placeholder().MatchString(text.String()) {
				v.Value.Texts[i] = value.Unknown(value.Template.At(text.At()))
			}
		}
	}
	p.noteStrays(p.Assignments[followed:])
}

// placeholder matches a value such as @HEAP@, which a tool fills in before the file is used.
var placeholder = lazy.Regexp(`^(@\w+@|__\w+__)\r?$`)

// escaped records the settings in text that a script has put together, and written to a file or a pipe.
// The file's own text shows best what is no setting: after echo "N=$N", only the value is left.
func (p *pipeline) escaped() {
	settled, report := map[value.Span]bool{}, map[value.Span]bool{}
	for _, f := range p.Files {
		for i, m := range p.mentions[f] {
			settled[m.At] = f.Claims[i] != fact.Unclaimed || m.Role <= scan.Reads
			report[m.At] = m.Report
		}
	}
	for i, text := range slices.Concat(p.Escaped, p.MayEscape) {
		for _, m := range p.scanner.Text(text, language.Named("")) {
			if i >= len(p.Escaped) || report[m.At] {
				m.Path = fact.Doubtful
			}
			if m.Role == scan.Sets && !settled[m.At] {
				p.Assign(assignmentOf(m))
			}
		}
	}
}

// assignmentOf returns that of a mention, whose shape alone does not show that it gets into an environment.
func assignmentOf(m scan.Mention) fact.Assignment {
	a := fact.Assignment{Variable: fact.Variable{Name: m.Name, At: m.At, Value: value.Of(m.Value)}}
	if m.Path == fact.Doubtful {
		a.Path = m.Path
	}
	return a
}

var claims = map[scan.Role]fact.Claim{scan.Prose: fact.Comment, scan.Passes: fact.PassesOn, scan.Reads: fact.Reads}

func (p *pipeline) unclaimed(f *fact.File) {
	told := map[string]scan.Role{} // one note for a name is enough
	for i, m := range p.mentions[f] {
		switch {
		case f.Claims[i] != fact.Unclaimed:
		case m.Role == scan.Sets:
			a := assignmentOf(m)
			if f.Language.Form == language.Text { // elsewhere a reader would have seen it
				a.Path = m.Path
			}
			if f.Language.Kind == language.Record && m.Keyed && strings.Contains(m.Value.String(), " ") { // as in "N: 8.00 GiB"
				a.Path = fact.Doubtful
			}
			a.Value = p.hop.Follow(a.Variable, m.Override)
			p.Assign(a)
		case m.Role <= scan.Reads:
			f.Claims[i] = claims[m.Role]
		case told[m.Name] < m.Role:
			told[m.Name] = m.Role
			why := value.NotUnderstood.At(m.At)
			p.Gaps = append(p.Gaps, fact.Gap{Kind: fact.BareName, At: m.At, Name: m.Name, Why: why, OnlyIfSet: m.Role == scan.Named})
		}
	}
}

// noteStrays keeps a value that was not followed from passing for one that the job gets. In
//
//	srun ./app --export=N=v
//
// the option goes to the program. Nothing is lost if each launch has that value anyway, or gets more than is seen.
func (p *pipeline) noteStrays(left []fact.Assignment) {
	major, lacked := p.Major(), map[[2]string]bool{}
	if role := p.Main().Role; role == fact.End || role == fact.Helper {
		return
	}
	for _, a := range left {
		text, known := a.Value.Resolved()
		key := [2]string{a.Name, text.String()}
		if _, asked := lacked[key]; !asked && known {
			lacked[key] = slices.ContainsFunc(major, func(l fact.Launch) bool {
				v, _ := l.Get(a.Name)
				return !l.IsOpen() && !slices.ContainsFunc(v.Value.Texts, text.Equal)
			})
		}
		if known && lacked[key] && a.Path == fact.Unseen {
			p.MayLose(fact.Barrier{Kind: fact.Unfollowed}, a.Variable)
		}
	}
}
