package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/budget"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// parse returns the code of a file, or of a string if file is empty.
func (s *session) parse(code value.Text, file string) (*source, error) {
	parsed, err := script.Parse(code)
	if err != nil {
		return nil, err
	}
	if s.ledger.Mentions(code) {
		parsed.Claims(s.ledger.Claim)
	}
	return &source{Script: parsed, file: file}, nil
}

// parseString returns the code that a string holds. If it cannot, it records a gap and returns nil.
func (p *process) parseString(code value.Text, at value.Span) *source {
	p.m.Spend(budget.Parse + code.Size())
	why := code.Reason()
	if strings.TrimSpace(code.String()) != value.Hole {
		src, err := p.parse(code, "")
		if err == nil {
			return src
		}
		why = cmp.Or(why, value.Reason{Cause: value.NotBash, At: at})
	}
	p.ledger.Hand(code)
	p.ledger.Gap(fact.UnknownCode, at, why)
	return nil
}

// parseFile returns the code that a file holds at this point of the script, or a reason that quotes nothing of it.
func (p *process) parseFile(name value.Text) (*source, value.Reason) {
	const maxSize = 4 << 20
	fail := func(cause value.Cause) (*source, value.Reason) {
		return nil, value.Reason{Cause: cause, Subject: files.Shown(name), At: name.At()}
	}
	code, why := p.files.Written(p.folder(), name)
	if code != nil {
		p.m.Spend(budget.Parse + code.Size())
		if src, err := p.parse(code, ""); err == nil {
			return src, why
		}
		return fail(value.NotBash)
	}
	file, failure := p.files.Open(p.folder(), name) // its literals are checked, even if the script has written to it
	switch {
	case file == nil || why != value.Reason{}:
		return nil, cmp.Or(why, failure)
	case p.sources[file.Name] != nil:
		return p.sources[file.Name], why
	case len(file.Text) > maxSize:
		return fail(value.TooLarge)
	}
	p.m.Spend(budget.Parse + len(file.Text)/4)
	src, err := p.parse(files.Whole(file), file.Name)
	if err != nil {
		return fail(value.NotBash)
	}
	p.checkSaved(file)
	p.sources[file.Name] = src
	return src, why
}

func (p *process) eval(cmd launcher.Command) {
	code := value.Concat(cmd.Args[1:], " ")
	switch why := code.Reason().Cause; {
	case code.String() != value.Hole:
	case why == value.OwnExport:
		p.respell()
		return
	case why == value.ToolSetUp:
		return
	}
	if src := p.parseString(code, cmd.At); src != nil {
		src.file = p.src.file
		p.run(src)
		return
	}
	p.vars.DoubtAll(cmd.At)
	p.printUnknown()
}

func hasHole(words []value.Text, cause value.Cause) bool {
	return slices.ContainsFunc(words, func(t value.Text) bool {
		return slices.ContainsFunc(t, func(p value.Piece) bool { return p.Why.Cause == cause })
	})
}

// respell is eval "$(rocshmem-env export)".
func (p *process) respell() {
	for _, name := range p.ledger.Names() {
		if p.vars.Get(name).Any(environ.IsDelivered) {
			p.vars.Change(name, environ.Respell)
		}
	}
}

// include follows "source FILE".
func (p *process) include(cmd launcher.Command) {
	if len(cmd.Args) < 2 || isSystemSetUp(cmd.Args[1]) {
		return
	}
	src, why := p.parseFile(cmd.Args[1])
	switch {
	case src == nil && isToolSetUp(cmd.Args[1]):
	case src == nil:
		p.ledger.Gap(fact.SourcedFile, cmd.At, why)
		p.vars.DoubtAll(cmd.At)
		p.printUnknown()
	case !src.running:
		if len(cmd.Args) > 2 {
			defer p.vars.Arguments.Put(p.vars.Arguments.Saved())
			p.vars.SetArguments(cmd.Args[2:])
		}
		src.running = true
		p.runFile(src)
		src.running = false
	}
}

// isSystemSetUp recognizes the files of which ours are not the cluster's, and those
// that define the module command, which is followed without them.
func isSystemSetUp(name value.Text) bool {
	dir, base := path.Split(name.String())
	switch dir {
	case "/etc/":
		return base == "profile" || base == "bashrc" || base == "bash.bashrc"
	case "/etc/profile.d/":
		return isToolSetUp(name)
	}
	return strings.HasSuffix(dir, "/init/") && (base == "profile" || slices.Contains(launcher.Shells, base))
}

// isToolSetUp recognizes the files with which Python's environments, conda, Spack
// and the module systems set themselves up. A user has nothing to check in them.
func isToolSetUp(name value.Text) bool {
	dir, base := path.Split(name.String())
	return slices.Contains([]string{"activate", "conda.sh", "mamba.sh", "modules.sh", "lmod.sh", "z00_lmod.sh"}, base) ||
		strings.HasSuffix(dir, "/init/") || strings.HasSuffix(dir, "/share/spack/") ||
		name.String() == value.Hole && name.Reason().Cause == value.ToolSetUp
}

// scriptText returns the text of a script among our files, or nil.
func (p *process) scriptText(name value.Text) value.Text {
	if !p.files.IsScript(p.folder(), name) {
		return nil
	}
	text, _ := p.files.Read(p.folder(), name)
	return text
}

// callScript follows a command whose program is a script for a shell. If it cannot, that is a launch like any other.
func (p *process) callScript(cmd launcher.Command) {
	var src *source
	why := value.Reason{Cause: value.UnknownPath, Subject: files.Shown(cmd.Args[0]), At: cmd.At}
	if p.isAmongOurFiles(cmd) {
		src, why = p.parseFile(cmd.Args[0])
		if src == nil {
			p.ledger.Gap(fact.CalledScript, cmd.At, why)
		}
	}
	switch {
	case src == nil:
		cmd.Env.Open = value.Reason{Cause: value.UnreadFile, Subject: why.Subject, At: cmd.At}
		p.unknownProgram(cmd)
	case src.running || p.isNotWorthRunning(src, cmd):
		p.unknownProgram(cmd)
	default:
		spent := p.m.Spent()
		src.running = true
		p.child(cmd, func(child *process) { child.runScript(src, cmd) })
		src.running, src.cost = false, src.cost+p.m.Spent()-spent
	}
}

// isAmongOurFiles reports whether the path of a command's program may lead to one of them.
func (p *process) isAmongOurFiles(cmd launcher.Command) bool {
	written, _ := p.files.Written(p.folder(), cmd.Args[0])
	return written != nil || p.files.Reachable() && (!cmd.Elsewhere || p.folder().Locate(cmd.Args[0]).Known() && !cmd.Args[0].Known())
}

// isNotWorthRunning reports whether steps are better saved on a script that only tells how settings are passed on.
func (p *process) isNotWorthRunning(src *source, cmd launcher.Command) bool {
	saves := p.m.Reach != state.Live || src.cost > 0 && p.m.Tight()
	return saves && !p.ledger.Mentions(src.Text) && !slices.ContainsFunc(cmd.Args, p.ledger.Mentions)
}

// runScript is the life of a process that runs a file.
func (p *process) runScript(src *source, cmd launcher.Command) {
	first := p.ledger.Mark()
	p.name, p.route.Caller = src.file, cmp.Or(cmd.Caller, p.memory.Shown(cmd.Args[0]))
	p.vars.SetArguments(cmd.Args[1:])
	if cmd.Batch {
		p.lateDirectives(src)
	}
	reach := p.m.Reach
	p.runFile(src)
	if reach == state.Live && p.toEnd() && cmd.Via != "" && p.ledger.Mark() == first { // the script itself is the job
		cmd.Env = p.env()
		p.launch(cmd)
	}
	p.runUnvisited()
}

// childShell runs the script of bash: a string, its input or a file.
func (p *process) childShell(cmd launcher.Command) {
	s := options.Grammar{Short: "oO", Valued: []string{"rcfile", "init-file"}, Exact: true}.Scan(cmd.Args[1:])
	for len(s.Rest) > 0 && strings.HasPrefix(s.Rest[0].String(), "+") {
		s.Rest = s.Rest[1:]
	}
	prepare := func(args []value.Text) func(*process) {
		return func(child *process) {
			child.vars.SetArguments(args)
			child.vars.ExportAll.Set(state.Exact[bool]{Is: s.Has("a")})
		}
	}
	switch {
	case s.Has("c") && len(s.Rest) > 0:
		p.checkLostQuotes(s.Rest[0], s.Rest[1:])
		p.runString(cmd, s.Rest[0], prepare(s.Rest[min(2, len(s.Rest)):]))
	case cmd.Input != nil && (len(s.Rest) == 0 || s.Has("s")):
		p.runString(cmd, cmd.Input, prepare(s.Rest))
	case len(s.Rest) > 0:
		cmd.Args = s.Rest
		p.callScript(cmd)
	default:
		p.unknownProgram(cmd)
	}
}

// checkLostQuotes records the settings after a -c of one word, which is what ssh leaves of bash -c "export N=v".
func (p *process) checkLostQuotes(code value.Text, args []value.Text) {
	for _, arg := range args {
		if name, _, assigns := arg.Cut("="); assigns && (code.String() == "export" || code.String() == "env") {
			p.notSet(fact.LostQuotes, name, code.String())
		}
	}
}

// runString runs code in a new shell.
func (p *process) runString(cmd launcher.Command, code value.Text, prepare func(child *process)) {
	src := p.parseString(code, cmd.At)
	if src == nil {
		cmd.Env = cmd.Env.Doubted(value.Reason{Cause: value.UnreadCode, At: cmd.At})
		p.launch(cmd)
		return
	}
	p.child(cmd, func(child *process) {
		prepare(child)
		if cmd.Batch {
			child.lateDirectives(src)
		}
		child.run(src)
		child.runUnvisited()
	})
}

// lateDirectives deals with the comments after the first command of a batch script.
func (p *process) lateDirectives(src *source) {
	if p.ledger.Mentions(src.Text) {
		for _, comment := range src.LateComments() {
			p.host(nil).LateComment(comment)
		}
	}
}
