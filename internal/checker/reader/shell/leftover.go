package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// end deals with what is set when the script ends.
func (s *shell) end(pos finding.Pos) {
	env := &environ{shell: s}
	sure := slices.ContainsFunc(s.launches, func(l launch) bool { return l.sure })
	for _, name := range s.names {
		v := s.get(name)
		for _, w := range v.values {
			at := placed{name, w.pos}
			switch {
			case !w.set || s.delivered[at]:
			case !w.exported:
				s.unexported = append(s.unexported, stranded{at, w})
			case sure && !s.setApart[asideKey{name, valueOf(w)}]:
				if s.setAside(name, only(w)); isSetting(name) {
					s.report(finding.Warning, finding.NotForwarded, at, "", "%s does not reach the job: no launch after this line gets it", name)
				}
			}
		}
	}
	if !sure {
		s.launch(command{env: env, pos: pos})
		s.launches[len(s.launches)-1].Label = "end of the script"
	}
}

// finish makes sure that no setting in this shell's code goes unread: it runs
// what control never reached, and notes settings in strings that were not used.
func (s *shell) finish() {
	defer func(ghost bool) { s.ghost = ghost }(s.ghost)
	if !s.ghost && s.parent != nil {
		for _, name := range s.names {
			for _, w := range s.get(name).values {
				if s.vars[name] != nil && !s.delivered[placed{name, w.pos}] {
					s.setAside(name, only(w))
				}
			}
		}
	}
	s.ghost = true
	for _, src := range s.sources {
		s.src = src
		s.spend(len(src.code) / 16)
		syntax.Walk(src.tree, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.FuncDecl:
				if !s.visited[n.Body] {
					s.put(arguments, outside)
				}
			case *syntax.Stmt:
				if !s.visited[n] {
					s.dead = false
					s.statement(n)
				}
			}
			return true
		})
	}
	if s.parent != nil {
		return // strings may still be used by the shell that started this one
	}
	for _, src := range s.sources {
		s.src = src
		syntax.Walk(src.tree, func(n syntax.Node) bool {
			if a, ok := n.(*syntax.Assign); ok && !a.Naked {
				s.unusedStrings(a)
			} else if loop, ok := n.(*syntax.WordIter); ok {
				s.unusedStrings(loop)
			} else if p, ok := n.(*syntax.ParamExp); ok && p.Exp != nil && p.Exp.Word != nil && p.Exp.Op != syntax.ErrorUnsetOrNull {
				s.unusedStrings(p.Exp.Word)
			} else {
				return true
			}
			return false
		})
	}
}

func (s *shell) unusedStrings(root syntax.Node) {
	syntax.Walk(root, func(n syntax.Node) bool {
		var code string
		switch n := n.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.Lit:
			code = n.Value
		case *syntax.SglQuoted:
			code = n.Value
		}
		// NAME=$OTHER has no value of its own to miss.
		if code != "" && code[len(code)-1] == '=' {
			code = code[:len(code)-1]
		}
		if code != "" {
			s.mentions(s.src.literal(code, n.Pos()), "a string whose use is not known", false)
		}
		return true
	})
}

// undelivered reports settings that were exported only where nothing is launched,
// as in a subshell or before a builtin.
func (r *reader) undelivered(anySure bool) {
	told := map[string]bool{}
	for _, f := range r.findings {
		told[f.Name] = true
	}
	for _, a := range r.assigned {
		name := a.at.name
		if r.delivered[placed{name: name}] || told[name] || r.setApart[asideKey{name, valueOf(a.value)}] {
			continue
		}
		if r.setAside(name, only(a.value)); anySure && isSetting(name) {
			r.report(finding.Warning, finding.NotForwarded, a.at, "", "%s does not reach the job: it is set only in a subshell, in a pipeline or for another command", name)
		}
	}
}
