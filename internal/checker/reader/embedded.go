package reader

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// maxScripts is how many scripts of one file go to the shell's reader. The rest are judged by their shape.
const maxScripts = 2000

// embedded gives the shell's reader the scripts that a file of another language holds.
//
// Each is only a part of what someone will run, so it keeps its assignments, losses and flaws, but
// not its launches and gaps. Nor are the files that it names read, since its folder is not known.
func (p *pipeline) embedded(f *fact.File) {
	if len(f.Mentions) == 0 {
		return
	}
	p.Tree = nil
	if f.Language.Embeds == language.Recipes {
		p.makefile(f)
	}
	scripts := 0
	for _, block := range f.Language.Blocks(scan.Whole(f.File)) {
		if block.Language.Form == language.Shell && scripts < maxScripts && p.isRunnable(block) {
			scripts++
			p.block(block.Text)
		}
	}
	p.Launches, p.Gaps = nil, slices.DeleteFunc(p.Gaps, func(g fact.Gap) bool { return !g.Incomplete })
}

// isRunnable reports whether a block may set a variable, and leaves no value for the reader to fill in, as N=<bytes> does.
func (p *pipeline) isRunnable(block language.Block) bool {
	mentions := p.scanner.Text(block.Text, *block.Language)
	sets := slices.ContainsFunc(mentions, func(m scan.Mention) bool { return m.Role >= scan.Bare })
	return sets && !slices.ContainsFunc(mentions, func(m scan.Mention) bool {
		return m.Path == fact.Doubtful || m.Value.Reason().Cause == value.Template
	})
}

// block follows one block of a document. A value that it does not export may be meant for a .env
// file or a later block, so only a sure loss on the way to a later program of the same block counts.
func (p *pipeline) block(code value.Text) {
	losses := len(p.Losses)
	launches := p.script(code, nil)
	kept := slices.DeleteFunc(p.Losses[losses:], func(l fact.Loss) bool {
		later := func(launch fact.Launch) bool { return launch.Role != fact.Helper && launch.At.Start > l.At.Start }
		return l.Perhaps != value.Reason{} || !slices.ContainsFunc(launches, later)
	})
	p.Losses = p.Losses[:losses+len(kept)]
}

// script follows some code, and returns the programs that it starts. Code that a shell would refuse is left to the scanner.
func (p *pipeline) script(code value.Text, env []fact.Variable) []fact.Launch {
	known := len(p.Launches)
	if err := shell.Embedded(p.Recorder, code, env); err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Launches[known:]), func(l fact.Launch) bool { return l.Role == fact.End })
}
