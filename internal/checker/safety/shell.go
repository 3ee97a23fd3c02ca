package safety

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxUnread bounds the parser's recursion, in code whose depth no reader has checked.
const maxUnread = 64 << 10

func explainScript(t text, f File) {
	if f.Followed || len(t.code) <= maxUnread {
		parseShell(t)
	}
}

// explainShell explains a piece of shell code that another language holds.
func explainShell(t text) {
	if len(t.code) <= maxUnread {
		parseShell(t)
	}
}

var (
	directive    = regexp.MustCompile(`^(SBATCH|PBS|BSUB)\s`)
	printing     = regexp.MustCompile(`^-\w*p`)
	lastArgument = regexp.MustCompile(`\$\{?_\b`)
)

func parseShell(t text) {
	// A blank keeps the offsets, and the lines of a script with CRLF mean what their author did.
	code := strings.NewReplacer("\\\r\n", " \\\n", "\r\n", " \n").Replace(t.code)
	script, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(code), "")
	if err != nil {
		return
	}
	t.mark(0, len(t.code), unexplained) // the parser knows best what is a comment
	for node := range syntax.Preorder(script) {
		switch node := node.(type) {
		case *syntax.DeclClause:
			if !slices.ContainsFunc(node.Args, func(a *syntax.Assign) bool { return printing.MatchString(t.source(a)) }) {
				t.assignments(node.Args)
			}
		case *syntax.Comment:
			if directive.MatchString(node.Text) {
				t.embed(start(node), node.Text, explainShell)
			}
			t.explain(node, harmless)
		case *syntax.ParamExp:
			if node.Param != nil && node.Names == 0 && !strings.HasSuffix(node.Param.Value, t.name) {
				t.explain(node.Param, harmless) // another variable
			}
		case *syntax.CallExpr:
			t.assignments(node.Assigns)
			t.command(node.Args)
		}
	}
	if lastArgument.MatchString(t.code) { // which may be that of any assignment
		for i, o := range t.found {
			t.found[i].use = min(o.use, harmless)
		}
	}
}

func start(n syntax.Node) int { return int(n.Pos().Offset()) }

// explain gives a use to the occurrences in a node that have no better one.
func (t text) explain(n syntax.Node, u use) {
	found := t.between(start(n), int(n.End().Offset()))
	for i := range found {
		found[i].use = max(found[i].use, u)
	}
}

func (t text) source(n syntax.Node) string {
	return t.code[start(n):min(int(n.End().Offset()), len(t.code))]
}

func (t text) assignments(all []*syntax.Assign) {
	for _, a := range all {
		t.assignment(a)
	}
}

func (t text) assignment(a *syntax.Assign) {
	switch {
	case a.Name == nil && a.Value != nil: // export "N=v"
		t.setting(a.Value)
	case a.Name == nil, a.Index != nil, a.Array != nil, a.Append && a.Name.Value == t.name:
	case a.Value == nil || !strings.HasSuffix(a.Name.Value, t.name):
		t.explain(a.Name, harmless)
	default:
		t.explain(a.Name, t.value(a.Value.Parts))
	}
}

// value returns the use of an assignment with these parts. The variable's own earlier value,
// as in N=${N:-8G}, is only passed on.
func (t text) value(parts []syntax.WordPart) use {
	if len(parts) != 1 {
		return harmless
	}
	switch part := parts[0].(type) {
	case *syntax.Lit, *syntax.SglQuoted:
		return straight
	case *syntax.DblQuoted:
		return t.value(part.Parts)
	case *syntax.ParamExp:
		if part.Param == nil || part.Excl || part.Length || part.Index != nil || part.Slice != nil || part.Repl != nil {
			return harmless
		}
		operator := ""
		if part.Exp != nil {
			operator = strings.TrimPrefix(part.Exp.Op.String(), ":")
		}
		own := part.Param.Value == t.name
		defaults := operator == "-" || operator == "=" && own
		if own && (defaults || operator == "" || operator == "?") {
			t.explain(part.Param, harmless)
		}
		if defaults && part.Exp.Word != nil {
			return t.value(part.Exp.Word.Parts)
		}
	}
	return harmless
}

// setting explains a word such as N, N=v or ALL,N=v, which a launcher puts into an environment.
func (t text) setting(w *syntax.Word) {
	source := t.source(w)
	if len(source) > 2 && (source[0] == '"' || source[0] == '\'') && source[len(source)-1] == source[0] {
		source = source[1 : len(source)-1]
	}
	if option, list, ok := strings.Cut(source, "="); ok && strings.HasPrefix(option, "-") {
		source = strings.Trim(list, `"'`)
	}
	t.embed(start(w), "export "+strings.ReplaceAll(source, ",", " "), func(items text) {
		if !strings.ContainsAny(source, ";&|<> \t\n") && !strings.HasPrefix(source, `"`) {
			explainAssignments(items)
		}
	})
}

// explainAssignments explains one export, and nothing within its words.
func explainAssignments(t text) {
	script, err := syntax.NewParser().Parse(strings.NewReader(t.code[:min(len(t.code), maxUnread)]), "")
	if err != nil || len(script.Stmts) != 1 {
		return
	}
	if export, ok := script.Stmts[0].Cmd.(*syntax.DeclClause); ok {
		for _, a := range export.Args {
			if a.Name != nil {
				t.assignment(a)
			}
		}
	}
}

// carriers lists, for each launcher, the options whose argument goes into an environment.
// A launcher with the option "" takes such words with no option.
var carriers = map[string][]string{
	"env": {""}, "sudo": {""}, "ENV": {""}, "ARG": {""}, "unset": {""},
	"srun": {"--export"}, "sbatch": {"--export"}, "SBATCH": {"--export"}, "qsub": {"-v"}, "PBS": {"-v"}, "BSUB": {"-env"},
	"mpirun": mpiOptions, "mpiexec": mpiOptions, "oshrun": mpiOptions,
	"docker": containerOptions, "podman": containerOptions, "apptainer": {"--env"}, "singularity": {"--env"}, "kubectl": {"--env"},
	"time": nil, "exec": nil, "nohup": nil, "timeout": nil, "numactl": nil, // they may start one
}

var (
	mpiOptions       = []string{"-x", "-env", "-genv", "--env", "-envlist", "-genvlist"}
	containerOptions = []string{"-e", "--env"}
	// separators are the words after which a name and its value are two arguments.
	separators = []string{"ENV", "setenv", "-env", "-genv"}
)

// command explains the arguments of a command that starts with a launcher.
func (t text) command(args []*syntax.Word) {
	var options []string
	for i, arg := range args {
		source, previous := t.source(arg), ""
		if i > 0 {
			previous = t.source(args[i-1])
		}
		program, _, _ := strings.Cut(path.Base(strings.Trim(source, `"`)), ".")
		next, launches := carriers[program]
		option, _, joined := strings.Cut(source, "=")
		switch {
		case launches:
			options = next
		case i == 0 && source == ":": // : ${N:=8G}
			for _, arg := range args[1:] {
				t.discarded(arg)
			}
			return
		case i == 0 && source != "setenv", i > 0 && options == nil && previous != "setenv" && unicode.IsLetter(rune(source[0])):
			return
		case source == t.name && i+1 < len(args) && slices.Contains(separators, previous):
			t.explain(arg, t.value(args[i+1].Parts))
		case joined && slices.Contains(options, option), slices.Contains(options, previous), slices.Contains(options, "") && source[0] != '-':
			t.setting(arg)
			if !joined && slices.Contains(options, "") && t.source(args[0]) != "unset" && previous != "-u" {
				options = nil // the program
			}
		}
	}
}

// discarded explains an argument of the null command, which gives a variable its default.
func (t text) discarded(w *syntax.Word) {
	u := t.value(w.Parts)
	if found := t.between(start(w), int(w.End().Offset())); len(found) > 0 && found[0].use == harmless {
		found[0].use = u
	}
}
