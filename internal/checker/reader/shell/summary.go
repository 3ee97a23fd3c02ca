package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// callee is what is known of the body of a function.
type callee struct {
	active int // calls that are running
	cost   int // of all calls so far
	// These sum up what it can do, with the functions that it calls, by its syntax alone. Assigns is nil until then.
	assigns map[string]bool // but for its locals
	effects
	exits bool // its last command is exit, so that it may be there to stop a value
}

type effects uint8

const (
	hasSetting effects = 1 << iota
	launches           // it may start a job, or change what assigns does not show
	handsOn            // it may give its arguments to a file or a program, or a status to its caller
	prints
)

func (p *process) summary(f function) (c *callee) {
	p.enter(f.src, func() { c = &p.site(f.body).callee })
	if c.assigns != nil {
		return c
	}
	c.assigns = map[string]bool{}
	c.add(hasSetting, p.site(f.body).mentions)
	for n := range syntax.Preorder(f.body) {
		switch n := n.(type) {
		case *syntax.Assign:
			if n.Name != nil {
				c.assigns[n.Name.Value] = true
			} else { // a computed name, or a reference
				c.add(launches, !slices.Contains([]string{"-a", "-A", "-i", "-r", "-g"}, n.Value.Lit()))
			}
		case *syntax.WordIter:
			c.assigns[n.Name.Value] = true
		case *syntax.BinaryArithm:
			c.mayAssign(n.X)
		case *syntax.UnaryArithm:
			c.mayAssign(n.X)
		case *syntax.ParamExp:
			c.add(launches, n.Exp != nil && strings.HasSuffix(n.Exp.Op.String(), "="))
		case *syntax.FuncDecl, *syntax.LetClause:
			c.effects |= launches
		case *syntax.Redirect:
			c.add(handsOn, n.Op != syntax.DplOut && n.Word.Lit() != "/dev/null")
		case *syntax.BinaryCmd:
			c.add(handsOn, n.Op == syntax.Pipe)
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				p.addCall(c, n.Args, f.src.Code(n))
			}
		}
	}
	if block, ok := f.body.Cmd.(*syntax.Block); ok {
		c.dropLocals(block.Stmts)
	}
	return c
}

func (p *process) addCall(c *callee, args []*syntax.Word, code string) {
	name := args[0].Lit()
	c.exits = name == "exit"
	for _, d := range p.function(name).Get().Values {
		switch {
		case d.Is.body != nil:
			inner := p.summary(d.Is)
			c.effects |= inner.effects
			maps.Copy(c.assigns, inner.assigns)
		case name == "read" || name == "unset" || name == "printf" && len(args) > 1 && args[1].Lit() == "-v":
			for _, arg := range args[1:] {
				c.mayAssign(arg)
				c.add(launches, arg.Lit() == "")
			}
		case name == "echo" || name == "printf":
			c.effects |= prints
		case name == "exit" || name == "return":
			c.add(handsOn, code != "return" && code != "return 0")
		case utilities[name]:
			c.add(handsOn, strings.Contains(code, "$"))
		default:
			c.add(launches, !slices.Contains([]string{":", "true", "false", "test", "[", "break", "continue", "shift"}, name))
		}
	}
}

func (c *callee) add(e effects, has bool) {
	if has {
		c.effects |= e
	}
}

func (c *callee) mayAssign(n syntax.Node) {
	if word, ok := n.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
		c.assigns[word.Lit()] = true
	}
}

// dropLocals takes from assigns the names that the body declares local outside all branches.
func (c *callee) dropLocals(body []*syntax.Stmt) {
	for _, st := range body {
		if d, ok := st.Cmd.(*syntax.DeclClause); ok && d.Variant.Value == "local" {
			for _, a := range d.Args {
				if a.Name != nil {
					delete(c.assigns, a.Name.Value)
				}
			}
		}
	}
}
