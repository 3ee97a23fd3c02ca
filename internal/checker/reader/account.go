package reader

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// account turns each mention that no reader has claimed into a fact.
func (p *pipeline) account() {
	followed := len(p.Assignments)
	p.handed()
	source := p.Files[0]
	hop := hopOf(source)
	for _, f := range p.Files {
		p.unclaimed(f, hop)
	}
	for i := 0; hop != nil && i < len(p.Assignments); i++ {
		p.Assignments[i].Value = hop.Follow(p.Assignments[i].Variable)
	}
	p.noteStrays(p.Assignments[followed:])
}

// hopOf returns nil unless a name has one meaning in all of a file, as it has in a Makefile or a workflow.
// Programs and documents have scopes and examples, and the other readers follow their own references.
func hopOf(f *fact.File) *scan.Hop {
	l := f.Language
	if l.Form != language.Text && l.Form != language.YAML || l.Quoting == language.Required ||
		l.Kind != language.Definition && l.Kind != language.Unknown {
		return nil
	}
	return scan.NewHop(f.File, l)
}

// handed records the settings in text that a script has put together, and written to a file or a pipe.
// The file's own text shows best what is no setting: after echo "N=$N", only the value is left.
func (p *pipeline) handed() {
	open := map[value.Span]bool{}
	for _, f := range p.Files {
		for i, m := range p.mentions[f.Name] {
			open[m.At] = f.Claims[i] == fact.Unclaimed && m.Role >= scan.Bare
		}
	}
	for i, text := range slices.Concat(p.Handed, p.HandedPerhaps) {
		for _, m := range p.scanner.Text(text, language.Named("")) {
			if i >= len(p.Handed) {
				m.Path = fact.Doubtful
			}
			if isOpen, written := open[m.At]; m.Role == scan.Sets && (isOpen || !written) {
				p.Assign(unseen(m))
			}
		}
	}
}

// unseen returns the assignment of a mention, where its shape cannot show that it gets into an environment.
func unseen(m scan.Mention) fact.Assignment {
	a := fact.Assignment{Variable: fact.Variable{Name: m.Name, At: m.At, Value: value.Of(m.Value)}, Path: m.Path}
	if a.Path == fact.Straight {
		a.Path = fact.Unseen
	}
	return a
}

var claims = map[scan.Role]fact.Claim{scan.Prose: fact.Comment, scan.Passes: fact.PassesOn, scan.Reads: fact.Reads}

func (p *pipeline) unclaimed(f *fact.File, hop *scan.Hop) {
	told := map[string]scan.Role{}
	for i, m := range p.mentions[f.Name] {
		switch {
		case f.Claims[i] != fact.Unclaimed:
		case m.Role == scan.Sets:
			a := unseen(m)
			if f.Language.Form == language.Text { // elsewhere a reader would have seen it
				a.Path = m.Path
			}
			if hop != nil && f == p.Files[0] && m.Override != m.Name {
				for _, text := range hop.Given(m.Override) {
					if text.Known() {
						a.Value = a.Value.Join(value.Of(text), value.Reason{Cause: value.Expression, At: m.At})
					}
				}
			}
			p.Assign(a)
		case m.Role >= scan.Named:
			if told[m.Name] < m.Role { // one note for a name is enough
				told[m.Name] = m.Role
				why := value.Reason{Cause: value.NotUnderstood, At: m.At}
				p.Gaps = append(p.Gaps, fact.Gap{Kind: fact.BareName, At: m.At, Name: m.Name, Why: why, Minor: m.Role == scan.Named})
			}
		default:
			f.Claims[i] = claims[m.Role]
		}
	}
}

// noteStrays keeps a value that was not followed from passing for one that the job gets. In
//
//	srun ./app --export=N=v
//
// the option goes to the program. Nothing is lost if each launch has that value anyway.
func (p *pipeline) noteStrays(left []fact.Assignment) {
	major := p.Major()
	if len(major) == 0 || major[0].Role == fact.End {
		return
	}
	having := map[[2]string]int{}
	for _, launch := range major {
		for _, v := range launch.Env {
			texts := map[string]bool{}
			for _, text := range v.Value.Texts {
				texts[text.String()] = true
			}
			for text := range texts {
				having[[2]string{v.Name, text}]++
			}
		}
	}
	for _, a := range left {
		text, known := a.Value.Resolved()
		isSetting := p.Catalog.Identify(a.Name).Kind == catalog.Setting
		if known && isSetting && a.Path == fact.Unseen && having[[2]string{a.Name, text.String()}] < len(major) {
			p.Losses = append(p.Losses, fact.Loss{
				Variable: a.Variable, Barrier: fact.Barrier{Kind: fact.Unfollowed, At: a.At},
				Perhaps: value.Reason{Cause: value.UsedElsewhere},
			})
		}
	}
}
