package reader

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// embedded gives the shell's reader the scripts that a document, a notebook or a Makefile holds.
//
// Each is only a part of what someone will run, so it keeps its assignments, losses and flaws, but
// not its launches and gaps. Nor are the files that it names read, since its folder is not known.
// Code that a shell would refuse is left to the scanner.
func (p *pipeline) embedded(f *fact.File) {
	p.Tree = nil
	if f.Language.Make {
		p.makefile(f)
	}
	for _, block := range f.Language.Blocks(f.Whole()) {
		if block.Language.Form == language.Shell && isRunnable(p.scanner.Text(block.Text, block.Language)) {
			p.block(block)
		}
	}
	p.Launches, p.Gaps = nil, nil
}

// isRunnable reports whether a block may set a variable, and leaves no value for its reader to fill in, as N=BYTES does.
func isRunnable(mentions []scan.Mention) bool {
	return slices.ContainsFunc(mentions, func(m scan.Mention) bool { return m.Role >= scan.Named }) &&
		!slices.ContainsFunc(mentions, func(m scan.Mention) bool {
			return m.Path == fact.Doubtful || m.Value.Reason().Cause == value.Template
		})
}

// block follows one block of a document. A value that it does not export may be meant for a .env
// file or a later block, so only a sure loss on the way to a later program of the same block counts.
// A notebook's shell ends with its cell, so there any unused export is lost.
func (p *pipeline) block(b language.Block) {
	p.Launches = nil
	before := p.Facts
	_ = shell.Embedded(p.Recorder, b.Text, nil)
	if b.Language.Kind == language.Definition {
		p.Lose(fact.Barrier{Kind: fact.NotebookCell}, p.Unused(before)...)
		return
	}
	main, known := p.Main(), len(before.Losses)
	kept := slices.DeleteFunc(p.Losses[known:], func(l fact.Loss) bool {
		return l.Perhaps != value.Reason{} || main.Role == fact.Helper || main.Role == fact.End || main.At.Start <= l.At.Start
	})
	p.Losses = p.Losses[:known+len(kept)]
}

var (
	// exportsAll also matches an include, whose file may export anything.
	exportsAll    = lazy.Regexp(`(?m)^ *(export\s*$|\.EXPORT_ALL_VARIABLES|include\s)`)
	beforeComment = lazy.Regexp(`^[ \t]+#`)
	rule          = lazy.Regexp(`^[^#=\n]*:([^=]|$)`)
	shellDefault  = lazy.Regexp(`^\$\{\w+:[-=]`)
)

// makefile follows each recipe, with the settings that make exports. Make itself is not followed:
// the scanner judges its variables by their shape, with one hop.
func (p *pipeline) makefile(f *fact.File) {
	recipes := recipesOf(f)
	exported, used := map[string]bool{}, map[string]bool{}
	var given []fact.Variable
	for _, m := range p.mentions[f] {
		switch line := f.Text[strings.LastIndexByte(f.Text[:m.At.Start], '\n')+1 : m.At.Start]; {
		case m.Role == scan.Passes, m.Path == fact.Straight && !strings.HasPrefix(line, "\t"):
			exported[m.Name] = exported[m.Name] || slices.Contains(strings.Fields(line), "export")
			if m.Role == scan.Sets {
				given = append(given, assignmentOf(m).Variable)
			}
		case m.Role > scan.Reads, m.Role == scan.Reads && strings.TrimRight(line, "({") != line: // $(N), and not -x N
			used[m.Name] = true
		}
	}
	var env fact.Launch
	staysBehind := len(recipes) > 0 && !exportsAll().MatchString(f.Text)
	for _, v := range given {
		switch {
		case used[v.Name]: // it may be passed on in a way that only make could work out
		case exported[v.Name]:
			env.Set(v)
			p.checkKept(f, v)
		case staysBehind:
			p.MayLose(fact.Barrier{Kind: fact.MakeVariable}, v)
		}
	}
	for _, recipe := range recipes {
		known := len(p.Assignments)
		p.Launches = nil
		err := shell.Embedded(p.Recorder, p.expand(recipe), env.Env)
		if err == nil && strings.HasPrefix(recipe.String(), "export ") && p.Main().Role == fact.End {
			for _, a := range p.Assignments[known:] {
				p.MayLose(fact.Barrier{Kind: fact.RecipeLine}, a.Variable)
			}
		}
	}
}

// checkKept records the quotes that make leaves in a variable which it exports, and the blanks before a comment.
// A number is read well enough with those blanks.
func (p *pipeline) checkKept(f *fact.File, v fact.Variable) {
	t, known := v.Value.Resolved()
	declared, _ := p.Catalog.Lookup(v.Name)
	isText := declared.Type == "string" || strings.HasSuffix(declared.Type, "list")
	if known && (t.Has(value.Quoted) || isText && beforeComment().MatchString(f.Text[t.At().End:])) {
		p.Flaw(fact.Flaw{Kind: fact.MakeKeeps, Name: v.Name, At: v.At})
	}
}

// statement matches the next one of a Makefile: a "define", or a line with those that backslashes join to it.
var statement = lazy.Regexp(`(?m)^define (?s:.*?)(^endef|\z)|(.*\\\n)*.*\n?`)

// recipesOf returns the text that each shell of make gets, before references are filled in.
func recipesOf(f *fact.File) (all []value.Text) {
	oneShell, goesOn, hasRule := strings.Contains(f.Text, ".ONESHELL"), false, false
	for c := f.WholeUnix().Cursor(); c.Rest() != ""; {
		isRecipe := c.Accept("\t") && hasRule
		_, line := c.Match(statement())
		hasRule = hasRule || rule().MatchString(line.String())
		line = line.TrimLeft("\t @+-")
		if isRecipe && goesOn {
			all[len(all)-1] = append(all[len(all)-1], line...)
		} else if isRecipe {
			all = append(all, line)
		}
		goesOn = isRecipe && oneShell
	}
	return all
}

// expand returns a recipe as make gives it to the shell, with a hole for each reference.
func (p *pipeline) expand(recipe value.Text) (out value.Text) {
	for c := recipe.Cursor(); c.Rest() != ""; {
		out = append(out, c.Until("$")...)
		// ${N:-8G} lacks its second $, and its default is checked as it was meant.
		if rest := c.Rest(); len(rest) < 2 || shellDefault().MatchString(rest) || rest[1] == '$' && c.Accept("$") {
			out = append(out, c.Take(1)...)
			continue
		}
		reference := c.Take(1 + scan.Closing(c.Rest()[1:]))
		why := value.Expression.At(reference.At())
		if out == nil { // a launcher often has a name of its own, as in "$(MPIRUN) ./app"
			if all := p.hop.Fill(value.Unknown(why), ""); len(all) == 1 && !strings.ContainsAny(all[0].String(), " ="+value.Hole) {
				out = all[0]
				continue
			}
		}
		if name := strings.Trim(reference.String(), "$(){}"); p.Follows(name) { // so that N=$(N) only passes it on
			why = value.Outside.Of(name, why.At)
		}
		if !strings.Contains(reference.String(), "=") { // $(call run,N=8G) is left to the scanner
			p.Claim(why.At, fact.Reads)
		}
		out = append(out, value.Unknown(why)...)
	}
	return out
}
