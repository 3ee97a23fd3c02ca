package shell

import (
	"maps"
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// function is one definition of a function.
type function struct {
	name   string
	body   *syntax.Stmt
	src    *source
	active int // calls that are running
	cost   int // of all calls so far
	// effects is nil until it is asked for.
	effects *effects
}

// maxInertCost is the work after which a function that cannot touch a setting or
// launch a job is no longer run.
const maxInertCost = 20_000

// define keeps the definition in a variable too, so that branches apply to it.
func (s *shell) define(c *syntax.FuncDecl) {
	if c.Name != nil {
		f := &function{name: c.Name.Value, body: c.Body, src: s.src}
		s.functions, s.defined = append(s.functions, f), append(s.defined, f)
		s.put(f.name+defines, only(scalar(literal(strconv.Itoa(len(s.functions)-1), s.at(c)), s.at(c))))
	}
	s.status = yes
}

// function returns the one that a value of a function's variable stands for, or nil.
func (s *shell) function(v value) *function {
	if i, err := strconv.Atoi(v.text().String()); err == nil {
		return s.functions[i]
	}
	return nil
}

func (s *shell) callFunction(cmd command) bool {
	name := cmd.args[0].String() + defines
	if s.get(name) == outside {
		return false
	}
	f := s.function(s.pick(name))
	if f == nil {
		return false
	}
	tooDeep := f.active >= maxRecursion || f.active > 0 && s.overAllowance()
	switch {
	case (tooDeep || f.cost > maxInertCost) && !s.effectsOf(f).matters && !mention.Possible(join(cmd.args, " ").String()):
		why := "depends on the function " + f.name
		for _, name := range slices.Sorted(maps.Keys(f.effects.assigns)) {
			s.forget(name, why, cmd.pos)
		}
		s.print(nil)
	case tooDeep:
		s.hand(join(cmd.args, " "), false)
		s.unread(cmd.pos, "may be changed by "+f.name, "%s calls itself too deeply, so what it sets then is not checked", f.name)
	default:
		s.run(f, s.arguments(cmd.args[1:]))
	}
	return true
}

func (s *shell) run(f *function, args *variable) {
	if f.active > 0 {
		defer s.repeat()()
	}
	defer s.enter(f.src)()
	work, outer := s.work, s.locals
	s.spend(10)
	f.active++
	s.locals = map[string]*variable{arguments: s.get(arguments)}
	s.put(arguments, args)
	s.within("return", s.branchAt(f.body), func() { s.statement(f.body) })
	s.restore(s.locals)
	f.active--
	s.locals, f.cost = outer, f.cost+s.work-work
}

// effects is what a function can do, with all that it calls.
type effects struct {
	matters bool // it may touch a setting or launch a job
	assigns map[string]bool
}

// inert are the commands of the shell that do nothing but assign the names that they are given.
const inert = " : true false test [ exit return break continue shift read mapfile readarray getopts unset printf cd pushd popd "

func (s *shell) effectsOf(f *function) *effects {
	if f.effects != nil {
		return f.effects
	}
	code := f.src.written(f.body)
	s.spend(len(code) / 4)
	e := &effects{matters: mention.Possible(code), assigns: map[string]bool{}}
	f.effects = e
	assigns := func(word syntax.Node) {
		if word, ok := word.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			e.assigns[word.Lit()] = true
		}
	}
	syntax.Walk(f.body, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				e.assigns[n.Name.Value] = true
			} else if option := n.Value.Lit(); !among(option, " -a -A -i -r -g ") { // a computed name, or a reference
				e.matters = true
			}
		case *syntax.WordIter:
			e.assigns[n.Name.Value] = true
		case *syntax.ParamExp:
			if n.Exp != nil && n.Param != nil && (n.Exp.Op == syntax.AssignUnset || n.Exp.Op == syntax.AssignUnsetOrNull) {
				e.assigns[n.Param.Value] = true
			}
		case *syntax.BinaryArithm:
			assigns(n.X)
		case *syntax.UnaryArithm:
			assigns(n.X)
		case *syntax.FuncDecl, *syntax.LetClause:
			e.matters = true
		case *syntax.CallExpr:
			s.effectsOfCall(e, n, assigns)
		}
		return !e.matters
	})
	return e
}

func (s *shell) effectsOfCall(e *effects, call *syntax.CallExpr, assigns func(syntax.Node)) {
	if len(call.Args) == 0 {
		return
	}
	name := call.Args[0].Lit()
	definitions := s.get(name + defines)
	switch {
	case definitions != outside:
		for _, v := range definitions.values {
			if callee := s.function(v); callee != nil {
				e.matters = e.matters || s.effectsOf(callee).matters
				maps.Copy(e.assigns, callee.effects.assigns)
			}
		}
	case among(name, " cd pushd popd "):
		e.assigns[workingDir] = true
	case among(name, " read mapfile readarray getopts unset ") || name == "printf" && len(call.Args) > 1 && call.Args[1].Lit() == "-v":
		for _, arg := range call.Args[1:] {
			assigns(arg)
			e.matters = e.matters || arg.Lit() == ""
		}
	default:
		e.matters = e.matters || !among(name, inert) && !among(name, utilities)
	}
}
