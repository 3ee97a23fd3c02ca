package shell

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// parseString returns the code that a string holds, or reports that it cannot.
func (s *shell) parseString(code text, pos finding.Pos) *source {
	if len(code) == 1 && code[0].Kind == hook {
		return nil
	}
	src, err := stringSource(code, s.src.name)
	s.spend(parseCost + code.Size())
	src.foreign = s.src.foreign
	if err != nil || strings.TrimSpace(code.String()) == hole {
		s.unread(pos, "may be changed by the code that runs at "+pos.From(s.mainPos()),
			"the code that runs here %s, so what it sets is not checked", cmp.Or(code.Why(), "cannot be parsed"))
		s.hand(code, false)
		return nil
	}
	return src
}

// parseFile returns the code of a file. The error quotes nothing of it, since it
// may be no script at all.
func (s *shell) parseFile(name string) (*source, error) {
	file, err := s.tree.Open(name)
	if err != nil {
		return nil, err
	}
	if src := s.parsed[file.Name]; src != nil {
		return src, nil
	}
	s.spend(parseCost + len(file.Text)/4)
	if s.tokens += job.Tokens(file.Text); s.tokens > job.MaxTokens {
		return nil, errors.New("it is too large to follow, so only its literals are")
	}
	src, err := fileSource(file)
	if failed, ok := errors.AsType[*job.Error](err); ok {
		return nil, fmt.Errorf("line %d is not bash's syntax, so only its literals are", failed.Line)
	}
	s.saved(file)
	src.foreign = true
	s.parsed[file.Name] = src
	return src, nil
}

// include follows "source FILE".
func (s *shell) include(cmd command) {
	if len(cmd.args) < 2 || among(cmd.args[1].String(), " /etc/profile /etc/bashrc /etc/bash.bashrc ") || isModuleSetUp(cmd.args[1]) { // ours are not the cluster's
		return
	}
	var src *source
	name, err := s.find(cmd.args[1])
	if err == nil {
		src, err = s.parseFile(name)
	}
	switch written := shown(cmd.args[1].String()); {
	case err != nil && isToolSetUp(cmd.args[1]):
	case err != nil:
		s.unread(cmd.pos, "may be changed by the sourced file "+written, "the sourced file %s is not checked: %v", written, err)
	case !s.including[src.name]:
		s.including[src.name] = true
		defer delete(s.including, src.name)
		if len(cmd.args) > 2 {
			defer s.put(arguments, s.get(arguments))
			s.put(arguments, s.arguments(cmd.args[2:]))
		}
		s.runFile(src)
		if s.rewritten[path.Base(name)] > 0 {
			s.unread(cmd.pos, "may be changed by the sourced file "+written, "the script writes %s before it sources it, so what it holds then is not checked", written)
		}
	}
}

// scriptText returns the text of a script among our files, or nil.
func (s *shell) scriptText(name text) text {
	if code := s.document(name); code != nil {
		return code
	}
	found, err := s.find(name)
	if s.spend(parseCost); err != nil || !mention.IsShell(found, s.tree.Head(found)) {
		return nil
	}
	file, err := s.tree.Open(found)
	if s.spend(len(file.Text) / 16); err != nil {
		return nil
	}
	return literal(file.Unix(), finding.Pos{File: file.Name, Line: 1})
}

// scanScripts has the settings checked in the scripts that an unknown program is given.
func (s *shell) scanScripts(args []text) {
	for _, arg := range args {
		if mention.IsShell(arg.String(), "") {
			s.hand(s.scriptText(arg), false)
		}
	}
}

// unreadScript notes a script that is called, and cannot be followed.
func (s *shell) unreadScript(cmd command) {
	if s.tree == nil || cmd.elsewhere {
		return
	}
	name, err := s.find(cmd.args[0])
	if err == nil {
		_, err = s.parseFile(name)
	}
	if err != nil {
		s.note(cmd.pos, "the script %s is not checked: %v", shown(cmd.args[0].String()), err)
	}
}

// isToolSetUp recognizes the files with which Python's environments, conda, Spack
// and the module systems set themselves up. A user has nothing to check in them.
func isToolSetUp(name text) bool {
	dir, base := path.Split(name.String())
	return among(base, " activate conda.sh mamba.sh modules.sh lmod.sh z00_lmod.sh ") || strings.HasSuffix(dir, "/init/") ||
		strings.HasSuffix(dir, "/share/spack/") || len(name) == 1 && name[0].Kind == hook
}

// callScript follows a command whose program is a script among our files, and
// reports whether it is one. A script that is given to a shell needs no #! line.
func (s *shell) callScript(cmd command, toShell bool) bool {
	program := cmd.args[0]
	if cmd.elsewhere && program.Why() == "" || !toShell && cmd.Via == "" && !strings.Contains(program.String(), "/") && program.Why() == "" {
		return false
	}
	if code := s.document(program); code != nil && (toShell || mention.IsShell(program.Base(), code.String())) {
		s.runString(cmd, code, cmd.args[1:], false)
		return true
	}
	name, err := s.find(program)
	if err != nil {
		return false
	}
	if s.spend(parseCost); !toShell && !mention.IsShell(name, s.tree.Head(name)) {
		return false
	}
	src, err := s.parseFile(name)
	if err != nil || s.including[src.name] {
		return false
	}
	// A script with no setting in it only tells how they are passed on.
	if (s.reach != live || src.cost > 0 && s.overAllowance()) && !mention.Possible(src.code) && !mention.Possible(join(cmd.args, " ").String()) {
		return false
	}
	defer func(work int) { src.cost += s.work - work }(s.work)
	s.including[src.name] = true
	defer delete(s.including, src.name)
	defer func(d doubt) { s.doubt = d }(s.doubt)

	inner := cmd
	inner.caller = cmp.Or(cmd.caller, shown(program.String()))
	child, first := s.child(inner), len(s.launches)
	child.script = src.name
	child.put(arguments, s.arguments(cmd.args[1:]))
	if cmd.batch {
		child.lateDirectives(src)
	}
	child.runFile(src)
	if cmd.Via != "" && len(s.launches) == first {
		child.toEnd()
		cmd.env = &environ{shell: child}
		child.launch(cmd)
	}
	child.finish()
	s.print(nil)
	return true
}

// childShell runs the script of bash: a string, a here-document or a file.
func (s *shell) childShell(cmd command) {
	options, rest, _ := grammar{Short: "oO", Valued: " rcfile init-file ", Exact: true}.Scan(cmd.args[1:])
	for len(rest) > 0 && strings.HasPrefix(rest[0].String(), "+") {
		rest = rest[1:]
	}
	switch {
	case options.Has(" c ") && len(rest) > 0:
		s.lostQuotes(rest[0], rest[1:])
		s.runString(cmd, rest[0], rest[min(2, len(rest)):], options.Has(" a "))
	case cmd.input != nil && (len(rest) == 0 || options.Has(" s ")):
		s.runString(cmd, cmd.input, rest, options.Has(" a "))
	case len(rest) > 0:
		if cmd.args = rest; !s.callScript(cmd, true) {
			cmd.Open = true
			s.unreadScript(cmd)
			s.unknownProgram(cmd)
		}
	default:
		s.unknownProgram(cmd)
	}
}

// lostQuotes reports the settings after a -c of one word, which is what ssh leaves of bash -c "export N=v".
func (s *shell) lostQuotes(code text, args []text) {
	if !among(code.String(), " export env ") {
		return
	}
	for _, arg := range args {
		if name, _, assigns := arg.Cut("="); assigns && s.relevant(name.String()) {
			s.notSet(name, "-c takes only the word "+shown(code.String())+" for its command; ssh and its kin remove one level of quotes")
		}
	}
}

// runString runs code in a new shell.
func (s *shell) runString(cmd command, code text, args []text, all bool) {
	defer func(d doubt) { s.doubt = d }(s.doubt)
	src := s.parseString(code, cmd.pos)
	if src == nil {
		s.launch(cmd)
		return
	}
	child := s.child(cmd)
	child.put(arguments, s.arguments(args))
	child.put(exportAll, only(value{attributes: attributes{set: all}}))
	if cmd.batch {
		child.lateDirectives(src)
	}
	child.runSource(src)
	child.finish()
	s.print(nil)
}
