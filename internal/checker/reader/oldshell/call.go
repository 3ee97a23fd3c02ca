package shell

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// assignOnly runs a command that has no words but assignments.
func (s *shell) assignOnly(c *syntax.CallExpr) {
	for _, a := range c.Assigns {
		s.eachAndUnreached(&chooser{}, func() {
			v := s.evaluate(a)
			s.assign(a.Name.Value, v)
			s.status = max(maybe, truthOf(v.text().Why() == "" && !strings.ContainsAny(s.src.written(a), "(`")))
		})
	}
}

// call runs one trial of a simple command.
func (s *shell) call(c *syntax.CallExpr, redirects []*syntax.Redirect) {
	cmd := command{args: s.fields(c.Args...), pos: s.at(c), env: &environ{shell: s}, route: s.route}
	s.redirect(&cmd, redirects)
	cmd.respelled = s.respelledFor(cmd, s.src.written(c))
	var saved map[string]*variable
	for _, a := range c.Assigns {
		v := s.evaluate(a)
		if _, twice := saved[a.Name.Value]; !twice && len(cmd.args) > 0 {
			if saved == nil {
				saved = map[string]*variable{}
			}
			saved[a.Name.Value] = s.get(a.Name.Value)
		}
		v.exported = len(cmd.args) > 0
		s.assign(a.Name.Value, v)
	}
	given := maps.Clone(saved)
	for name := range given {
		given[name] = s.get(name)
	}
	if s.status = maybe; len(cmd.args) > 0 && !s.callFunction(cmd) {
		s.builtin(cmd)
	}
	for name, v := range given {
		// Whether a function's change to such a variable lasts depends on how it was made.
		if now := s.get(name); now != v {
			saved[name] = &variable{values: slices.Concat(saved[name].values, now.values), why: "is set both for and by " + shown(cmd.name())}
		}
	}
	s.restore(saved)
}

func (s *shell) restore(saved map[string]*variable) {
	for name, v := range saved {
		s.put(name, v)
	}
}

// redirect notes a command's input, and the file that it replaces.
func (s *shell) redirect(cmd *command, redirects []*syntax.Redirect) {
	for _, r := range redirects {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil && strings.ContainsAny(s.src.written(r.Word), `'"\`) {
				cmd.input = s.src.literal(r.Hdoc.Lit(), r.Hdoc.Pos())
			} else {
				cmd.input = s.string(r.Hdoc, document)
			}
			cmd.indented = r.Op == syntax.DashHdoc
		case syntax.RdrIn:
			cmd.input = s.scriptText(s.string(r.Word, bare))
		case syntax.RdrOut, syntax.RdrClob:
			if r.N == nil {
				cmd.output = r.Word
			}
		case syntax.WordHdoc:
			cmd.input = s.string(r.Word, bare)
		}
	}
}

// arguments returns the variable for $1, $2 and so on.
func (s *shell) arguments(args []text) *variable {
	return only(value{items: args, born: s.tick(), attributes: attributes{set: true, traits: s.traits}})
}

// builtin runs a command of the shell itself, or else starts a program.
func (s *shell) builtin(cmd command) {
	name, args := cmd.args[0].String(), cmd.args[1:]
	count := 1
	if len(args) > 0 {
		count, _ = strconv.Atoi(args[0].String())
	}
	switch name {
	case "shopt":
		s.shopt(cmd)
	case ":", "true":
		s.discard(join(append(slices.Clip(args), cmd.input), " "))
		s.status = yes
	case "false":
		s.status = no
	case "cd", "pushd", "popd":
		if s.changeDir(cmd); name != "cd" {
			s.print(nil)
		}
	case "test":
		s.decide(s.bracket(args))
	case "[":
		s.decide(s.bracket(args[:max(len(args)-1, 0)]))
	case "exit", "return":
		if len(args) > 0 && args[0].Why() == "" {
			s.status = truthOf(count == 0)
		}
		if name == "exit" {
			s.exit()
		} else {
			s.jump(name, 1)
		}
	case "break", "continue":
		s.jump(name, count)
	case "export", "declare", "typeset", "local", "readonly":
		(&declarer{shell: s, command: name}).words(args)
	case "setenv": // of csh
		(&declarer{shell: s, command: "export"}).words([]text{join(args[:min(len(args), 2)], "=")})
	case "unset", "unsetenv":
		s.unset(args)
	case "set":
		s.set(args)
	case "shift":
		s.shift(count, cmd.pos)
	case "read", "mapfile", "readarray", "getopts", "printf":
		s.readInto(cmd)
	case "eval":
		defer func(before int) { s.respelled = before }(s.respelled)
		s.respelled = cmd.respelled
		s.pass(join(args, " "))
		if src := s.parseString(join(args, " "), cmd.pos); src != nil {
			s.runSource(src)
		}
	case "source", ".":
		s.include(cmd)
	case "module", "ml":
		s.module(cmd)
	case "command", "builtin", "exec":
		s.prefixed(cmd)
	default:
		if target, _, assigns := cmd.args[0].Cut("="); assigns && target.Why() != "" && len(s.src.holes) > 0 { // as in eval "$name=1"
			s.computedName("eval", target)
			return
		}
		if !among(name, printers) {
			s.pass(join(append(slices.Clip(cmd.args), cmd.input), " "))
		}
		s.start(cmd)
	}
}

// computedName deals with a command that sets or removes a variable whose name is
// not known, unless what is known of the name rules out a setting.
func (s *shell) computedName(command string, name text) {
	if start, _, _ := strings.Cut(name.String(), hole); job.MayStartSetting(start) {
		s.unread(name.Pos(), "may be changed at "+name.Pos().From(s.mainPos()),
			"%s is given a name that %s, so what it sets is not checked", command, name.Why())
	}
}

func (s *shell) prefixed(cmd command) {
	name := cmd.args[0].String()
	options, rest, _ := grammar{Short: "a", Exact: true}.Scan(cmd.args[1:])
	if cmd.args = rest; len(rest) == 0 || options.Has(" v V ") {
		s.print(nil)
		return
	}
	if options.Has(" c ") {
		cmd.env = nil
	}
	defer s.nest(cmd.pos)()
	if s.builtin(cmd); name == "exec" {
		s.exit()
	}
}

func (s *shell) unset(args []text) {
	options, names, _ := grammar{Exact: true}.Scan(args)
	for _, arg := range names {
		switch name, _, element := arg.Cut("["); {
		case options.Has(" f "):
			s.put(name.String()+defines, unset)
		case element:
			s.forget(name.String(), "depends on a removed element", arg.Pos())
		case name.Why() != "":
			s.computedName("unset", name)
		case syntax.ValidName(name.String()) && (options.Has(" n ") || !s.throughReference(name.String(), arg.Pos())):
			if s.relevant(name.String()) {
				s.remove(name.String(), arg.Pos())
			}
			s.put(name.String(), unset)
		}
	}
	s.status = yes
}

func (s *shell) set(args []text) {
	s.status = yes
	for i := 0; i < len(args); i++ {
		word := args[i].String()
		if word == "--" || !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+") {
			if word == "--" {
				i++
			} else {
				s.setForExport(args[i])
			}
			s.put(arguments, s.arguments(args[i:]))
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
}

// setForExport reports "set NAME=value", unless a launch gets the value after all. In csh
// that makes a variable, which setenv may pass on.
func (s *shell) setForExport(arg text) {
	name, _, assigns := arg.Cut("=")
	if assigns && job.IsSetting(name.String()) && s.reach == live && !strings.Contains(s.src.code, "setenv") {
		s.lostAt = append(s.lostAt, loss{Finding: newFinding(finding.Warning, finding.NotForwarded, job.Claim{Name: name.String(), Pos: arg.Pos()}, "",
			"%s does not reach the job: set puts nothing in the environment; use export", name.String())})
	}
}

func (s *shell) shopt(cmd command) {
	options, names, _ := grammar{Exact: true}.Scan(cmd.args[1:])
	for _, name := range names {
		switch name := name.String(); {
		case name == "allexport":
			s.put(exportAll, only(value{attributes: attributes{set: options.Has(" s ")}}))
		case options.Has(" s ") && (name == "nocasematch" || name == "lastpipe"):
			s.inexact = true
		}
	}
}

func (s *shell) shift(n int, pos finding.Pos) {
	switch v := s.pick(arguments); {
	case v.outside:
	case n <= 0 || !(value{items: v.items[:min(n, len(v.items))]}).counted():
		s.handOver(v)
		s.put(arguments, s.arguments([]text{unknown(cmp.Or(join(v.items, "").Why(), "depends on a shift"), pos)}))
	case n <= len(v.items):
		s.put(arguments, s.arguments(v.items[n:]))
	}
}

// readInto makes unknown each variable that a command fills, but for the idiom
// that keeps a here-document in one.
func (s *shell) readInto(cmd command) {
	name := cmd.args[0].String()
	valued := map[string]string{"read": "adinNptu", "printf": "v", "mapfile": "dnOsuCc", "readarray": "dnOsuCc"}
	options, names, _ := grammar{Short: valued[name], Exact: true}.Scan(cmd.args[1:])
	switch ends := options.Values(" d "); {
	case name == "printf" && !options.Has(" v "):
		s.utility(cmd)
		return
	case name == "printf":
		s.hand(join(names, " "), false)
		names = options.Values(" v ")
	case name == "getopts":
		names = names[min(1, len(names)):min(2, len(names))]
	case name == "read" && len(names) == 1 && len(options) == 2 && options.Has(" r ") && len(ends) == 1 && ends[0].Size() == 0 &&
		cmd.input != nil && !cmd.indented && !s.get("IFS").values[0].set:
		all := cmd.input.String()
		s.assign(names[0].String(), scalar(cmd.input.Slice(len(all)-len(strings.TrimLeft(all, " \t\n")), len(strings.TrimRight(all, " \t\n"))), cmd.pos))
		return
	default:
		names = slices.Concat(names, options.Values(" a "))
		s.hand(cmd.input, false)
	}
	for _, target := range names {
		if target, _, _ = target.Cut("["); target.Why() != "" {
			s.computedName(name, target)
		}
		s.assign(target.String(), scalar(unknown("depends on what "+name+" gives it", cmd.pos), cmd.pos))
	}
}
