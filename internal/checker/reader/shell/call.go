package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// function is one definition of a function.
type function struct {
	body *syntax.Stmt
	src  *source
}

// define keeps the definition in a variable too, so that branches apply to it.
func (s *shell) define(c *syntax.FuncDecl) {
	if c.Name != nil {
		s.functions = append(s.functions, function{c.Body, s.src})
		s.put(c.Name.Value+"()", only(scalar(literal(strconv.Itoa(len(s.functions)-1), s.at(c)), s.at(c))))
	}
	s.status = yes
}

// call runs a simple command.
func (s *shell) call(c *syntax.CallExpr, redirects []*syntax.Redirect) {
	if len(c.Args) == 0 {
		for _, a := range c.Assigns {
			s.each(func() {
				v := s.evaluate(a)
				s.assign(a.Name.Value, v)
				s.status = max(maybe, truthOf(v.text().why() == ""))
			})
		}
		return
	}
	s.each(func() {
		cmd := command{args: s.fields(c.Args...), pos: s.at(c), env: &environ{shell: s}, route: s.route}
		s.redirect(&cmd, redirects)
		saved := map[string]*variable{}
		for _, a := range c.Assigns {
			v := s.evaluate(a)
			if _, twice := saved[a.Name.Value]; !twice && len(cmd.args) > 0 {
				saved[a.Name.Value] = s.get(a.Name.Value)
			}
			v.exported = len(cmd.args) > 0
			s.assign(a.Name.Value, v)
		}
		if s.status = maybe; len(cmd.args) > 0 && !s.callFunction(cmd) {
			s.builtin(cmd)
		}
		s.restore(saved)
	})
}

func (s *shell) restore(saved map[string]*variable) {
	for name, v := range saved {
		s.put(name, v)
	}
}

// redirect notes a command's here-document.
func (s *shell) redirect(cmd *command, redirects []*syntax.Redirect) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil && strings.ContainsAny(s.src.written(r.Word), `'"\`) {
				cmd.input = s.src.literal(r.Hdoc.Lit(), r.Hdoc.Pos())
			} else {
				cmd.input = s.string(r.Hdoc, document)
			}
		case syntax.WordHdoc:
			cmd.input = s.string(r.Word, bare)
		}
	}
}

func (s *shell) callFunction(cmd command) bool {
	name := cmd.args[0].String() + "()"
	if s.get(name) == outside {
		return false
	}
	i, err := strconv.Atoi(s.pick(name).text().String())
	if err != nil {
		return false
	}
	f := s.functions[i]
	if s.active[f.body] > 1 { // deeper recursion shows nothing new
		return true
	}
	s.active[f.body]++
	s.spend(10)
	defer s.enter(f.src)()
	outer := s.locals
	s.locals = map[string]*variable{arguments: s.get(arguments)}
	s.setArguments(cmd.args[1:])
	s.within("return", s.branchAt(f.body), func() { s.statement(f.body) })
	s.restore(s.locals)
	s.locals = outer
	s.active[f.body]--
	return true
}

func (s *shell) setArguments(args []text) {
	s.put(arguments, only(value{items: args, attributes: attributes{set: true, soft: s.soft}}))
}

// builtin runs a command of the shell itself, or else starts a program.
func (s *shell) builtin(cmd command) {
	name, args := cmd.args[0].String(), cmd.args[1:]
	count := 1
	if len(args) > 0 {
		count, _ = strconv.Atoi(args[0].String())
	}
	switch name {
	case ":", "true", "cd", "pushd", "popd":
		s.status = yes
	case "false":
		s.status = no
	case "test":
		s.decide(test(args))
	case "[":
		s.decide(test(args[:max(len(args)-1, 0)]))
	case "exit":
		s.dead = true
	case "return":
		if len(args) > 0 && args[0].why() == "" {
			s.status = truthOf(count == 0)
		}
		s.jump(name, 1)
	case "break", "continue":
		s.jump(name, count)
	case "export", "declare", "typeset", "local", "readonly":
		(&declarer{shell: s, command: name}).words(args)
	case "setenv": // of csh
		(&declarer{shell: s, command: "export"}).words([]text{join(args[:min(len(args), 2)], "=")})
	case "unset", "unsetenv":
		s.unset(args)
	case "set":
		s.mentions(join(args[:min(len(args), 2)], " "), argumentOf("set"), true) // as in csh and fish
		s.set(args)
	case "shift":
		s.shift(count, cmd.pos)
	case "read", "mapfile", "readarray", "getopts", "printf":
		s.readInto(cmd)
	case "eval":
		s.evalString(join(args, " "), cmd.pos)
	case "source", ".":
		s.include(cmd)
	case "command", "builtin", "exec":
		s.prefixed(cmd)
	default:
		s.start(cmd)
	}
}

func (s *shell) prefixed(cmd command) {
	name := cmd.args[0].String()
	options, rest, _ := grammar{short: "a"}.scan(cmd.args[1:])
	if cmd.args = rest; len(rest) == 0 || options.has(" v V ") {
		return
	}
	if options.has(" c ") {
		cmd.env = nil
	}
	defer s.nest(cmd.pos)()
	s.builtin(cmd)
	s.dead = s.dead || name == "exec"
}

func (s *shell) unset(args []text) {
	options, names, _ := grammar{}.scan(args)
	for _, arg := range names {
		switch name, _, element := arg.cut("["); {
		case options.has(" f "):
			s.put(name.String()+"()", unset)
		case element:
			s.assign(name.String(), scalar(unknown("depends on a removed element", arg.pos()), arg.pos()))
		case name.why() != "":
			s.unread("", arg.pos(), "unset is given a name that %s, so a setting may be removed here", name.why())
		case syntax.ValidName(name.String()):
			s.noteDelivery(name.String(), unset) // dropped on purpose
			s.put(name.String(), unset)
		}
	}
	s.status = yes
}

func (s *shell) set(args []text) {
	for i := 0; i < len(args); i++ {
		word := args[i].String()
		if word == "--" || !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+") {
			if word == "--" {
				i++
			}
			s.setArguments(args[i:])
			return
		}
		all := strings.Contains(word, "a")
		if strings.Contains(word, "o") && i+1 < len(args) {
			i++
			all = all || args[i].String() == "allexport"
		}
		if all {
			s.put(exportAll, only(value{attributes: attributes{set: word[0] == '-'}}))
		}
	}
	s.status = yes
}

func (s *shell) shift(n int, pos finding.Pos) {
	switch v := s.pick(arguments); {
	case v.outside:
	case !v.counted() || n <= 0:
		s.setArguments([]text{unknown(cmp.Or(join(v.items, "").why(), "depends on a shift"), pos)})
	case n <= len(v.items):
		s.setArguments(v.items[n:])
	}
}

// readInto makes unknown each variable that a command fills.
func (s *shell) readInto(cmd command) {
	name := cmd.args[0].String()
	valued := map[string]string{"read": "adinNptu", "printf": "v", "mapfile": "dnOsuCc", "readarray": "dnOsuCc"}
	options, names, _ := grammar{short: valued[name]}.scan(cmd.args[1:])
	switch name {
	case "printf":
		names = options.values(" v ")
		s.utility(cmd)
	case "getopts":
		names = names[min(1, len(names)):min(2, len(names))]
	default:
		names = slices.Concat(names, options.values(" a "))
		s.mentions(cmd.input, "the input of "+name, true)
	}
	for _, target := range names {
		s.assign(target.String(), scalar(unknown("depends on what "+name+" gives it", cmd.pos), cmd.pos))
	}
}
