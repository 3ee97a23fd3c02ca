package shell

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// unindented returns a command's input without the tabs that <<- removes.
func (cmd command) unindented() text {
	if !cmd.indented {
		return cmd.input
	}
	start := true
	return join(cmd.input.Fields(func(c byte) word.Step {
		if start && c == '\t' {
			return word.Drop
		}
		start = c == '\n'
		return word.Keep
	}), "")
}

// fedDocument turns "cat <<END | sbatch" into "sbatch <<END", "cat FILE | sbatch" into
// "sbatch <FILE", and any other "X | sbatch" into "sbatch <<<$(X)". It returns nil for
// a pipeline that ends otherwise.
func fedDocument(c *syntax.BinaryCmd) *syntax.Stmt {
	if _, ok := callOf(c.Y, "sbatch"); !ok {
		return nil
	}
	input := c.X.Redirs
	switch args, isCat := callOf(c.X, "cat"); {
	case isCat && len(args) == 1 && len(input) == 0:
		input = []*syntax.Redirect{{Op: syntax.RdrIn, OpPos: c.X.Pos(), Word: args[0]}}
	case !isCat || len(args) != 0 || len(input) != 1 || input[0].Hdoc == nil:
		output := &syntax.CmdSubst{Left: c.X.Pos(), Right: c.OpPos, Stmts: []*syntax.Stmt{c.X}}
		input = []*syntax.Redirect{{Op: syntax.WordHdoc, OpPos: c.X.Pos(), Word: &syntax.Word{Parts: []syntax.WordPart{output}}}}
	}
	return &syntax.Stmt{Cmd: c.Y.Cmd, Position: c.Y.Position, Redirs: slices.Concat(input, c.Y.Redirs)}
}

// callOf returns the arguments of a statement, if it calls this program.
func callOf(st *syntax.Stmt, program string) ([]*syntax.Word, bool) {
	call, _ := st.Cmd.(*syntax.CallExpr)
	if call == nil || len(call.Args) == 0 || call.Args[0].Lit() != program {
		return nil, false
	}
	return call.Args[1:], true
}

// keepDocument remembers what "cat >FILE <<END" writes, since a launcher may be given
// that file next. It is kept as a variable, so that each branch has its own. The
// variable's keys say how the file was written, and how often by then.
func (s *shell) keepDocument(cmd command) {
	if cmd.output == nil {
		return
	}
	name, spelled := s.string(cmd.output, bare), path.Base(strings.Trim(s.src.written(cmd.output), `"'`))
	s.put(documentName(name), only(value{
		items: []text{cmd.unindented()}, keys: []string{spelled, s.writesTo(name, spelled)}, attributes: attributes{set: true},
	}))
}

// document returns what keepDocument has for a file, or nil if anything else may have
// written to it since.
func (s *shell) document(name text) text {
	if len(s.rewritten) == 0 {
		return nil
	}
	v := s.get(documentName(name))
	if kept := v.values[0]; len(v.values) == 1 && len(kept.keys) == 2 && kept.keys[1] == s.writesTo(name, kept.keys[0]) {
		return kept.items[0]
	}
	return nil
}

func (s *shell) writesTo(name text, spelled string) string {
	return strconv.Itoa(s.rewritten[name.Base()] + s.rewritten[spelled])
}

// documentName is no shell's name. An unknown piece, such as the output of mktemp, is
// told by where it was made.
func documentName(file text) string {
	name := "document " + path.Clean(file.String())
	for _, p := range file {
		if p.Why != "" {
			name += fmt.Sprint(" ", p.Pos, p.Why, p.Location)
		}
	}
	return name
}
