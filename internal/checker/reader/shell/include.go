package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/script"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

const maxScriptCost = 500_000 // the steps after which further calls of a script are not followed

// source is code that has been parsed.
type source struct {
	*script.Script
	file     string // empty for a string
	mentions bool   // a setting
	running  bool
	cost     int // of all runs so far
}

// parse returns the code of a file, or of a string if file is empty.
func (s *session) parse(code value.Text, file string) (*source, error) {
	s.m.Spend(state.Parse + code.Size()/4)
	parsed, err := script.Parse(code)
	if err != nil {
		return nil, err
	}
	src := &source{Script: parsed, file: file, mentions: s.ledger.Mentions(code)}
	if src.mentions {
		parsed.Claims(s.ledger.Claim)
	}
	return src, nil
}

// parseString returns the code that a string holds, or else the reason that it is not known.
func (s *session) parseString(code value.Text, at value.Span) (*source, value.Reason) {
	if strings.TrimSpace(code.String()) != value.Hole {
		if src, err := s.parse(code, ""); err == nil {
			return src, value.Reason{}
		}
	}
	s.ledger.Escape(code)
	return nil, cmp.Or(code.Reason(), value.NotBash.At(at))
}

// parseFile returns the code that a file holds at this point of the script, or a reason that quotes nothing of it.
func (p *process) parseFile(name value.Text) (*source, value.Reason) {
	const maxSize = 4 << 20
	code, why := p.files.Written(name)
	if code != nil {
		src, _ := p.parse(code, "")
		return src, files.Failure(value.NotBash, name)
	}
	file, failure := p.files.Open(name) // its literals are checked, even if the script has written to it
	switch {
	case file == nil || why.Cause != "":
		return nil, cmp.Or(why, failure)
	case len(file.Text) > maxSize:
		return nil, files.Failure(value.TooLarge, name)
	case p.m.IsDeep():
		return nil, files.Failure(value.TooDeep, name)
	case p.sources[file.Name] == nil:
		p.sources[file.Name], _ = p.parse(file.Whole(), file.Name)
		if p.sources[file.Name] != nil {
			p.checkSaved(file)
		}
	}
	return p.sources[file.Name], files.Failure(value.NotBash, name)
}

// unread deals with code that runs in this shell, and that is not followed.
func (p *process) unread(kind fact.GapKind, at value.Span, why value.Reason) {
	p.ledger.Gap(kind, at, why)
	p.m.RunUnread(at)
	p.printUnknown()
}

func (p *process) eval(cmd launcher.Command) {
	code := value.Concat(cmd.Args[1:], " ")
	if code.Is(value.OwnExport) {
		p.vars.Respell()
	} else if src, why := p.parseString(code, cmd.At); src != nil {
		src.file = p.src.file
		p.run(src)
	} else if !code.Is(value.ToolSetUp) {
		p.unread(fact.UnknownCode, cmd.At, why)
	}
}

// include follows "source FILE". It skips a file such as /etc/profile, since this machine's is not the cluster's.
func (p *process) include(cmd launcher.Command) {
	name := value.Concat(cmd.Args[1:min(len(cmd.Args), 2)], "")
	isSetUp := setUpFile().MatchString(name.String()) || name.Is(value.ToolSetUp)
	if name == nil || isSetUp && path.IsAbs(name.String()) {
		return
	}
	switch src, why := p.parseFile(name); {
	case src == nil && !isSetUp:
		p.unread(fact.SourcedFile, cmd.At, why)
		if why.Cause == value.WrittenFile {
			p.route.Unread = value.UnreadCode.At(cmd.At)
		}
	case src != nil && !src.running:
		if len(cmd.Args) > 2 {
			defer p.withArguments(cmd.Args[2:])()
		}
		p.runFile(src)
	}
}

// setUpFile matches the files with which a login shell, Python's environments, conda, Spack
// and the module systems set themselves up. A user has nothing to check in them.
var setUpFile = lazy.Regexp(`^activate$|(^|/)(bin/activate|(conda|mamba|modules|lmod|z00_lmod|spack/setup-env)\.sh|` +
	`etc/(profile|bashrc|bash\.bashrc)|init/(bash|sh|zsh|profile))$`)

// codeText returns the text of a script or an env file among our files, or nil. Its literals are then checked.
func (p *process) codeText(name value.Text) (text value.Text) {
	if form := p.files.Form(name); form == language.Shell || form == language.Dotenv {
		text, _ = p.files.Read(name)
	}
	return text
}

// isAmongOurFiles reports whether the path of a command's program may lead to one of them.
func (p *process) isAmongOurFiles(cmd launcher.Command) bool {
	written, _ := p.files.Written(cmd.Args[0])
	return written != nil || p.files.Tree != nil && (!cmd.Elsewhere || slices.ContainsFunc(cmd.Args[0], value.Piece.IsPlace))
}

// callScript follows a command whose program is a script for a shell. If it cannot, that is a launch like any other.
func (p *process) callScript(cmd launcher.Command) {
	var src *source
	if p.isAmongOurFiles(cmd) {
		var why value.Reason
		src, why = p.parseFile(cmd.Args[0])
		if src != nil && src.cost > maxScriptCost {
			src, why = nil, files.Failure(value.TooCostly, cmd.Args[0])
		}
		if src == nil {
			p.ledger.Gap(fact.CalledScript, cmd.At, why)
		}
	}
	if src == nil || src.running {
		cmd.Env.Open = value.UnreadFile.Of(files.Shown(cmd.Args[0]), cmd.At)
	}
	if src == nil || src.running || !p.m.IsLive() && !src.mentions && !slices.ContainsFunc(cmd.Args, p.ledger.Mentions) {
		p.unknownProgram(cmd)
		return
	}
	first, mayBeJob := p.ledger.Mark(), p.m.IsLive() && !p.substituting
	p.child(cmd, cmd.Args[1:], func(child *process) {
		child.name, child.route.Caller = src.file, cmp.Or(cmd.Caller, value.Shown(cmd.Args[0].String()))
		child.runScript(src, cmd.Batch)
		if mayBeJob && child.toEnd() && cmd.Via != "" && p.ledger.Mark() == first { // the script itself is the job
			cmd.Env = child.vars.Env()
			child.launch(cmd)
		}
	})
}

// runScript runs all that a shell is given. Of a batch script, the comments after the first command are no directives.
func (p *process) runScript(src *source, isBatch bool) {
	if isBatch && len(src.Tree.Stmts) > 0 {
		for n := range syntax.Preorder(src.Tree) {
			if c, ok := n.(*syntax.Comment); ok && c.Hash.After(src.Tree.Stmts[0].Pos()) {
				p.host().LateComment(src.Written(c))
			}
		}
	}
	p.runFile(src)
}

// childShell runs the script of bash: a string, its input or a file.
func (p *process) childShell(cmd launcher.Command) {
	grammar := options.Grammar{Short: "oO", Valued: "rcfile init-file", Exact: true}
	s := grammar.Scan(cmd.Args[1:])
	for len(s.Rest) > 0 && strings.HasPrefix(s.Rest[0].String(), "+") { // it turns options off
		before, words := s.List, 1+strings.Count(strings.ToLower(s.Rest[0].String()), "o")
		s = grammar.Scan(s.Rest[min(words, len(s.Rest)):])
		s.List = append(before, s.List...)
	}
	switch {
	case s.Has("c") && len(s.Rest) > 0:
		if hasWord(s.Rest[:1], "export", "env") { // what ssh leaves of bash -c "export N=v"
			p.checkArguments(fact.LostQuotes, s.Rest[0], s.Rest[1:])
		}
		p.checkUnrun(s.Rest)
		p.runString(cmd, s.Rest[0], s.Rest[min(2, len(s.Rest)):], s.List)
	case cmd.Input != nil && (len(s.Rest) == 0 || s.Has("s")):
		code := cmd.Input
		cmd.Input = nil
		p.runString(cmd, code, s.Rest, s.List)
	case len(s.Rest) > 0:
		cmd.Args = s.Rest
		p.callScript(cmd)
	default:
		p.unknownProgram(cmd)
	}
}

// runString runs code in a new shell, which has some arguments and options.
func (p *process) runString(cmd launcher.Command, code value.Text, args []value.Text, flags options.List) {
	src, why := p.parseString(code, cmd.At)
	if src == nil {
		p.ledger.Gap(fact.UnknownCode, cmd.At, why)
		cmd.Env = cmd.Env.Doubted(value.UnreadCode.At(cmd.At))
		if mayHoldVariables(code) {
			cmd.Unread = cmd.Env.Open
		}
		p.launch(cmd)
		return
	}
	p.child(cmd, args, func(child *process) {
		child.vars.ExportAll(flags.Has("a"))
		if cmd.Input != nil { // as in: ssh host bash <<EOF
			child.piped = state.Only(state.Holding(cmd.Input, state.Complete))
		}
		child.runScript(src, cmd.Batch)
	})
}
