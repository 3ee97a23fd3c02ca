package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var (
	makeDefinition = regexp.MustCompile(`^ *(?:[\w.%/-]+:\s+)?(?:(?:export|override)\s+)*(\w+)\s*([:?+!]*=)[ \t]*([^#]*)`)
	makeExport     = regexp.MustCompile(`^ *([\w.%/-]+:\s*)?(override\s+)?export\s`)
	// makeExportsAll also matches an include, whose file may export anything.
	makeExportsAll = regexp.MustCompile(`(?m)^ *(export\s*$|\.EXPORT_ALL_VARIABLES|include\s)`)
	shellDefault   = regexp.MustCompile(`^\$\{\w+:[-=]`)
	makeReference  = regexp.MustCompile(`^\$[({](\w+)[)}]$`)
)

// makefile is what the recipes of a Makefile need of the rest of it. Make itself is not followed:
// the scanner judges its variables by their shape, with one hop.
type makefile struct {
	*pipeline
	recipes []value.Text
	// definitions has nil for a variable that is given several values, or appended to.
	definitions map[string]value.Text
	exports     []value.Span // the lines that export variables
	budget      int          // of bytes that references may add
}

// makefile gives each recipe to the shell's reader, with the settings that make exports.
func (p *pipeline) makefile(f *fact.File) {
	m := makefile{pipeline: p, definitions: map[string]value.Text{}, budget: 1 << 20}
	m.parse(f)
	env := m.environment(f)
	for _, recipe := range m.recipes[:min(len(m.recipes), maxScripts)] {
		if code := m.expand(recipe, 0); len(env) > 0 || p.scanner.Possible(code.String()) {
			m.run(recipe.At(), code, env)
		}
	}
}

func (m *makefile) parse(f *fact.File) {
	oneShell, inDefine, inRecipe := strings.Contains(f.Text, ".ONESHELL"), false, false
	for c := value.Align(f.Unix(), f.Text, value.Span{File: f.Name, Line: 1}).Cursor(); c.Rest() != ""; {
		line := c.Take(logicalLine(c.Rest()))
		text, afterRecipe := line.String(), inRecipe
		inRecipe = strings.HasPrefix(text, "\t") && !inDefine
		switch at := makeDefinition.FindStringSubmatchIndex(text); {
		case inDefine || strings.HasPrefix(text, "define "):
			inDefine = !strings.HasPrefix(text, "endef")
		case inRecipe && oneShell && afterRecipe:
			last := &m.recipes[len(m.recipes)-1]
			*last = append(*last, line.TrimLeft("\t @+-")...)
		case inRecipe:
			m.recipes = append(m.recipes, line.TrimLeft("\t @+-"))
		case at != nil:
			name, operator := text[at[2]:at[3]], text[at[4]:at[5]]
			_, again := m.definitions[name]
			m.definitions[name] = line.Slice(at[6], at[7]).TrimRight(" \t\n")
			if again || operator == "+=" || operator == "!=" {
				m.definitions[name] = nil
			}
		}
		if makeExport.MatchString(text) {
			at := line[0].At
			at.End = line[len(line)-1].At.End
			m.exports = append(m.exports, at)
		}
	}
}

// logicalLine returns the length of a text's first line, with those that a backslash joins to it.
func logicalLine(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		n += len(line)
		if !strings.HasSuffix(line, "\\\n") {
			break
		}
	}
	return n
}

// environment returns the settings that each recipe gets, and records the loss of one that no line exports or uses.
func (m *makefile) environment(f *fact.File) []fact.Variable {
	exported, used := map[string]bool{}, map[string]bool{}
	var given []fact.Variable
	exports := m.exports
	for _, mention := range m.mentions[f.Name] {
		for len(exports) > 0 && exports[0].End <= mention.At.Start {
			exports = exports[1:]
		}
		if len(exports) > 0 && exports[0].Holds(mention.At) {
			exported[mention.Name] = true
		}
		_, defined := m.definitions[mention.Name]
		if defined && mention.Path == fact.Straight {
			given = append(given, unseen(mention).Variable)
		} else if mention.Role != scan.Prose && mention.Role != scan.Passes {
			used[mention.Name] = true
		}
	}
	var env fact.Launch
	exportsAll := makeExportsAll.MatchString(f.Text)
	for _, v := range given {
		switch {
		case used[v.Name]: // it may be passed on in a way that only make could work out
		case exported[v.Name]:
			env.Set(v)
		case !exportsAll && len(m.recipes) > 0:
			m.mayLose(v, fact.MakeVariable)
		}
	}
	return env.Env
}

func (m *makefile) mayLose(v fact.Variable, kind fact.BarrierKind) {
	m.Losses = append(m.Losses, fact.Loss{
		Variable: v, Barrier: fact.Barrier{Kind: kind, At: v.At}, Perhaps: value.Reason{Cause: value.UsedElsewhere},
	})
}

// expand returns a text as make gives it to the shell. A reference is a hole, unless its variable has one definition.
func (m *makefile) expand(text value.Text, depth int) value.Text {
	const maxDepth = 8
	var out value.Text
	for c := text.Cursor(); c.Rest() != ""; {
		out = append(out, c.Until("$")...)
		if strings.HasPrefix(c.Rest(), "$$") {
			out = append(out, c.Take(2).From(1)...)
			continue
		}
		reference := c.Take(referenceLength(c.Rest()))
		if len(reference) == 0 {
			break
		}
		if shellDefault.MatchString(reference.String()) { // it lacks its second $, and the default is checked as it was meant
			out = append(out, reference...)
			continue
		}
		if !strings.Contains(reference.String(), "=") { // $(call run,N=8G) is left to the scanner
			m.Claim(reference.At(), fact.Reads)
		}
		var definition value.Text
		if name := makeReference.FindStringSubmatch(reference.String()); name != nil {
			definition = m.definitions[name[1]]
		}
		m.budget -= definition.Size()
		if definition == nil || depth == maxDepth || m.budget < 0 {
			out = append(out, value.Unknown(value.Reason{Cause: value.Expression, At: reference.At()})...)
			continue
		}
		if !strings.Contains(definition.String(), "=") { // else the value stands after its own name
			definition = definition.With(value.Borrowed)
		}
		out = append(out, m.expand(definition, depth+1)...)
	}
	return out
}

// referenceLength returns that of the $@, $(...) or ${...} with which a text starts.
func referenceLength(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(text)
}

// run follows one recipe, which stands at a span.
func (m *makefile) run(at value.Span, code value.Text, env []fact.Variable) {
	known, launches := len(m.Assignments), len(m.Launches)
	m.script(code, env)
	startsNothing := slices.ContainsFunc(m.Launches[launches:], func(l fact.Launch) bool { return l.Role == fact.End })
	for i := known; i < len(m.Assignments); i++ {
		a := &m.Assignments[i]
		if a.Path == fact.Straight && !at.Holds(a.At) { // it came from a variable, which may serve elsewhere too
			a.Path = fact.Indirect
		}
		if startsNothing && strings.HasPrefix(code.String(), "export ") {
			m.mayLose(a.Variable, fact.RecipeLine)
		}
	}
}
