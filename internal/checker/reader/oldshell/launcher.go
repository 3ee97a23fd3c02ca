package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// service is the [launcher.Shell] for one command.
type service struct {
	s       *shell
	cmd     command
	started bool
}

// follow has a launcher deal with cmd.
func (s *shell) follow(launch launcher.Launcher, cmd command) {
	sv := &service{s: s, cmd: cmd}
	defer func(before bool) { s.carries = before }(s.carries)
	s.carries = s.carries || slices.ContainsFunc(cmd.args, func(t text) bool { return t.Why() != "" }) && s.src.listsVariables()
	launch(sv, launcher.Command{
		Args: cmd.args, Env: launchEnv{s, cmd.env}, Pos: cmd.pos, Input: cmd.unindented(), Elsewhere: cmd.elsewhere, Route: cmd.Route,
	})
	if !sv.started {
		s.hand(cmd.input, false)
		s.print(nil)
	}
}

var listing = lazy.Compile(`[$<]\(\s*(env\s*[|)]|printenv\s*[|)]|(export|declare|typeset) -[px]\b|compgen -e)`)

// listsVariables reports whether some command of src is given the text of the environment.
func (src *source) listsVariables() bool {
	if src.lists == nil {
		src.lists = new(listing().MatchString(src.code))
	}
	return *src.lists
}

// submitted applies the directives of the script that is being read.
func (s *shell) submitted(src *source) {
	cmd := launcher.Command{Env: launchEnv{s: s}, Pos: finding.Pos{File: src.name, Line: 1}}
	cmd = launcher.Submitted(&service{s: s}, cmd, literal(src.code, cmd.Pos))
	s.outer, s.route.Route, s.inSlurm = chainOf(cmd.Env), cmd.Route, launcher.InSlurm(cmd.Env)
	s.lateDirectives(src)
}

// lateDirectives deals with the comments after the first command of a batch script.
// Those of a here-document are another script's.
func (s *shell) lateDirectives(src *source) {
	if len(src.tree.Stmts) == 0 || !strings.Contains(src.code, "#SBATCH") {
		return
	}
	syntax.Walk(src.tree, func(n syntax.Node) bool {
		if c, ok := n.(*syntax.Comment); ok && c.Hash.After(src.tree.Stmts[0].Pos()) {
			launcher.LateComment(&service{s: s}, src.literal("#"+c.Text, c.Hash))
		}
		return true
	})
}

func (sv *service) command(c launcher.Command) command {
	sv.started, sv.s.inSlurm = true, sv.s.inSlurm || c.Batch
	cmd := sv.cmd
	cmd.args, cmd.env, cmd.batch, cmd.elsewhere, cmd.Route = c.Args, chainOf(c.Env), c.Batch, c.Elsewhere, c.Route
	if c.Respelled {
		cmd.respelled = sv.s.tick()
	} else if c.AsWritten {
		cmd.respelled = 0
	}
	return cmd
}

func (sv *service) Start(parts ...launcher.Command) {
	s, group := sv.s, ""
	if len(parts) > 1 {
		group = fmt.Sprint(sv.cmd.pos, " ", s.tick())
	}
	for _, part := range parts {
		first := len(s.launches)
		s.start(sv.command(part))
		// Of a script's launches, the last is the rank.
		if last := len(s.launches) - 1; group != "" && last >= first && s.launches[last].Group == "" {
			s.launches[last].Group = group
			s.launches[last].Label += " (" + part.Part + ")"
		}
	}
}

func (sv *service) Run(cmd launcher.Command, code text) {
	sv.s.runString(sv.command(cmd), code, nil, false)
}

func (sv *service) Output(script text, env launcher.Env) (text, error) {
	s := sv.s
	name, err := s.find(script)
	if err != nil {
		return nil, err
	}
	src, err := s.parseFile(name)
	if err != nil {
		return nil, err
	}
	if s.including[src.name] {
		return nil, errors.New("it runs itself")
	}
	s.including[src.name] = true
	defer delete(s.including, src.name)
	child, first, sure := s.child(command{env: chainOf(env)}), len(s.launches), true
	child.script, child.out = src.name, substitution
	child.subshell(func() {
		before := s.doubt
		child.runFile(src)
		sure = s.doubt == before
	})
	s.launches = s.launches[:first]
	output := child.get(captured)
	if !sure || slices.ContainsFunc(output.values, func(v value) bool { return isUnknown(v.text()) }) {
		return nil, errors.New("what it prints depends on a command")
	}
	return s.pickFrom(output, choiceKey{}).text(), nil
}

func (sv *service) Source(script text, env launcher.Env) launcher.Env {
	child := sv.s.child(command{env: chainOf(env)})
	child.put(exportAll, only(value{attributes: attributes{set: true}}))
	child.include(command{args: []text{nil, script}, pos: sv.cmd.pos})
	return launchEnv{sv.s, &environ{shell: child}}
}

func (sv *service) Open(name text) (text, error) {
	if code := sv.s.document(name); code != nil {
		return code, nil
	}
	if sv.s.rewritten[name.Base()] > 0 {
		return nil, launcher.ErrWritten
	}
	found, err := sv.s.find(name)
	if err != nil {
		return nil, err
	}
	file, err := sv.s.tree.Open(found)
	if err != nil {
		return nil, err
	}
	sv.s.spend(len(file.Text) / 4)
	return literal(file.Unix(), finding.Pos{File: file.Name, Line: 1}), nil
}

func (sv *service) Hand(words ...text) { sv.s.hand(join(words, " "), false) }

func (sv *service) Report(f finding.Finding) {
	if f.Name != "" {
		sv.s.claim(f.Name, f.Pos)
	}
	if f.Code != finding.Unresolved || sv.s.reach == live {
		sv.s.add(f)
	}
}

func (sv *service) Settings() []string {
	sv.s.spend(len(sv.s.names))
	return sv.s.names
}

func (sv *service) Containers() map[string]launcher.Env { return sv.s.containers }

// launchEnv is the [launcher.Env] of a chain of changes.
type launchEnv struct {
	s *shell
	e *environ
}

func chainOf(env launcher.Env) *environ {
	l, _ := env.(launchEnv) // nil is the empty one
	return l.e
}

func (l launchEnv) get(name string) *variable {
	l.s.spend(l.e.length() / 16)
	return l.e.get(name)
}

func (l launchEnv) with(name string, v *variable) launcher.Env {
	return launchEnv{l.s, l.e.with(name, v)}
}

func (l launchEnv) Has(name string) bool { return l.get(name).delivered() }

func (l launchEnv) Get(name string) (text, finding.Pos, bool) {
	v := l.get(name)
	w := l.s.pickFrom(v, choiceKey{origin: v.origin})
	return w.text(), w.pos, w.set
}

func (l launchEnv) Pass(arg text, from launcher.Env) launcher.Env {
	l.s.spend(l.e.length() / 16)
	return launchEnv{l.s, l.s.forward(l.e, chainOf(from), arg)}
}

func (l launchEnv) Copy(name string, from launcher.Env, source string) launcher.Env {
	if v := chainOf(from).get(source); v.delivered() {
		return l.with(name, v.over(l.get(name)))
	}
	return l
}

func (l launchEnv) Define(name string, t text) launcher.Env {
	v := scalar(t, t.Pos())
	v.exported, v.born = true, l.s.tick()
	return l.with(name, only(v))
}

func (l launchEnv) Unset(name text) launcher.Env {
	if name.Why() != "" {
		return l.Doubt("may be removed at " + name.Pos().From(l.s.mainPos()))
	}
	l.s.remove(name.String(), name.Pos())
	return l.with(name.String(), unset)
}

func (l launchEnv) Behind(b launcher.Barrier) launcher.Env {
	if l.s.filtered = l.s.tick(); l.s.carries && b.Hidden == "" {
		b.Hidden = "depends on the variables that the script lists for it"
	}
	return launchEnv{l.s, &environ{parent: l.e, barrier: &b, depth: l.e.length() + 1}}
}

func (l launchEnv) Merge(other launcher.Env) launcher.Env {
	var changes []*environ
	for e := chainOf(other); e != nil && e.name != ""; e = e.parent {
		changes = append(changes, e)
	}
	l.s.spend(len(changes))
	for _, e := range slices.Backward(changes) {
		l.e = l.e.with(e.name, e.v)
	}
	return l
}

func (l launchEnv) Doubt(why string) launcher.Env {
	return launchEnv{l.s, &environ{parent: l.e, doubt: &why, depth: l.e.length() + 1}}
}

func (l launchEnv) Inspect() {
	for _, name := range l.s.names {
		if l.get(name).delivered() {
			l.s.delivered[job.Claim{Name: name}] = true
		}
	}
}

func (l launchEnv) Use() {
	for _, name := range l.s.names {
		if v := l.get(name); v.delivered() {
			l.s.noteDelivery(name, v)
		}
	}
}
