package launcher

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Shell is the interpreter that met the command. A method that fails returns a Reason that is not zero.
type Shell interface {
	// Start follows a command to the program that it runs in the end. Several
	// commands are the parts of one job, whose settings must agree.
	Start(parts ...Command)
	// Run runs code in a new shell, in the place of cmd's arguments.
	Run(cmd Command, code value.Text)
	// Output returns what a script prints, if all of that can be worked out.
	Output(script value.Text, env environ.Env) (value.Text, value.Reason)
}

// known is the zero Reason. Any other says why something has failed, or is not known.
var known value.Reason

// Host is what a launcher may use of the shell that met its command.
type Host struct {
	Shell
	Machine *state.Machine
	Ledger  *ledger.Ledger
	Vars    *environ.Variables
	Files   *files.Files
	*Memory
	// Listed says why the command's unknown words may hold any of the script's variables.
	Listed value.Reason
}

// Memory is what the launchers of one script remember from one command to the next.
type Memory struct {
	Containers map[string]environ.Env // by their names
	cluster    *environ.Env           // of Ray
}

// call is a launcher at work on a command, which it turns into the one that it starts.
type call struct {
	*Host
	Command
	options.Scanned // Rest ends up as the command to start
	grammar         options.Grammar
	who             string      // its name for people: "docker run"
	own             environ.Env // its own environment
}

// scan reads more options, up to an operand. The settings in any that no launcher takes up are still checked.
func (c *call) scan(args []value.Text) {
	c.grammar.IsCommand = isCommand
	s := c.grammar.Scan(args)
	s.List, s.Hidden = slices.Concat(c.List, s.List), cmp.Or(s.Hidden, c.Hidden)
	c.Scanned = s
	for _, word := range args[:len(args)-len(s.Rest)] {
		c.Ledger.Escape(word)
	}
	if len(s.List) > 0 && len(s.Rest) > 0 && isNumber(s.Rest[0].String()) && !hasValue(s.List[len(s.List)-1].Value) { // -x N 8
		c.flaw(fact.MissingSign, s.List[len(s.List)-1].Value, nil)
	}
}

var (
	number  = lazy.Regexp(`^\d+[A-Za-z]{0,3}$`)
	imageID = lazy.Regexp(`^[\da-f]{11}[a-f]$`) // one that ends in a digit cannot be told from a number
)

// isNumber reports whether a word is one, with or without a unit, be that right or wrong. A program seldom has such a name.
func isNumber(word string) bool { return number().MatchString(word) && !imageID().MatchString(word) }

// operand takes a verb, a host or an image. It returns "" if there is none.
func (c *call) operand() (word string) {
	if len(c.Rest) > 0 {
		c.Ledger.Escape(c.Rest[0])
		word, c.Rest = c.Rest[0].String(), c.Rest[1:]
	}
	return word
}

// sides returns a call for each side of a ":".
func (c *call) sides(args []value.Text) (all []*call) {
	for len(args) > 0 {
		end := slices.IndexFunc(args, func(word value.Text) bool { return word.String() == ":" })
		if end < 0 {
			end = len(args)
		}
		side := *c
		side.Scanned = options.Scanned{}
		side.scan(args[:end])
		all, args = append(all, &side), args[min(end+1, len(args)):]
	}
	return all
}

// wrapped returns the command to start.
func (c *call) wrapped() Command {
	cmd := c.Command
	cmd.Args, cmd.Batch = c.Rest, false
	cmd.HideProgram = c.Guessed && len(c.Rest) > 0 && !isCommand(c.Rest[0]) && !isPath(c.Rest[0], "/", value.Hole+"/")
	return cmd
}

// launched is wrapped for a launcher whose name the launch is to have.
func (c *call) launched() Command {
	c.Via = cmp.Or(c.Via, c.who)
	return c.wrapped()
}

// job is launched for a launcher that starts jobs.
func (c *call) job() Command {
	c.Job = true
	return c.launched()
}

// dependsOn returns the reason for something that only a launcher or a cluster knows.
func (c *call) dependsOn(what string) value.Reason {
	return value.Launcher.Of(what, c.At)
}

// barrier returns one at this launcher, which its unknown words may open.
func (c *call) barrier(kind fact.BarrierKind) environ.Barrier {
	return environ.Barrier{Barrier: fact.Barrier{Kind: kind, Who: c.who, At: c.At}, Hidden: c.Hidden}
}

// drop leaves every variable behind.
func (c *call) drop(b environ.Barrier) {
	b.Hidden = cmp.Or(b.Hidden, c.Listed)
	c.Env, c.Unread = c.Env.Behind(b), known
}

// variable returns the value of the first of some names which the launcher's own environment has in this trial.
func (c *call) variable(names ...string) (value.Text, bool) {
	for _, name := range names {
		if b := c.Machine.Pick(c.own.Get(name)); b.Has(state.Defined) {
			return b.Text(), true
		}
	}
	return nil, false
}

// getenv is variable for one whose absence counts as empty.
func (c *call) getenv(names ...string) value.Text {
	t, _ := c.variable(names...)
	return t
}

// setting returns the last of some options, or else the variable that stands in for them.
func (c *call) setting(variable string, names ...string) value.Text {
	if t, given := c.Last(names...); given {
		return t
	}
	return c.getenv(variable)
}

// define sets a variable that is the launcher's own, and no user's.
func (c *call) define(name string, t value.Text) {
	b := state.Holding(t, state.Delivered)
	b.At, b.Born = t.At(), c.Machine.Tick()
	c.Env = c.Env.With(name, state.Only(b))
}

// pass applies what a user wrote: NAME=value, or a bare NAME, which has its value in the launcher's environment.
func (c *call) pass(items ...value.Text) {
	for _, item := range items {
		c.Machine.Spend(1 + c.Env.Size()/2)
		switch name, t, assigns := item.Cut("="); {
		case !name.Known() && c.Ledger.MayBeSetting(name.String()):
			if (assigns || name.String() == value.Hole) && name.Reason().Cause != value.OwnExport {
				c.Ledger.Gap(fact.UnknownName, item.At(), name.Reason())
				c.Env.Open = name.Reason()
			}
			c.Env = c.Env.AskUnknown(name, c.own)
		case name.Known() && assigns && !c.own.AsksInVain(name.String(), t):
			c.Env = c.Env.With(name.String(), state.Only(c.Vars.Bind(name, state.Holding(t, state.Delivered))))
		case syntax.ValidName(name.String()):
			c.Ledger.Named(name)
			c.Env = c.Env.Ask(name.String(), c.own)
		}
	}
}

// passFamilies passes on the settings whose names start with one of some prefixes.
func (c *call) passFamilies(prefixes ...string) {
	for _, name := range c.Ledger.Names() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			c.Env = c.Env.Copy(name, c.own, name)
		}
	}
}

func (c *call) unset(name value.Text) {
	if name.Known() {
		c.Vars.Removed(name)
		c.Env = c.Env.With(name.String(), environ.Unset)
	} else {
		c.Env = c.Env.Doubted(name.Reason())
	}
}

// snapshot keeps the settings for later commands, whatever the shell does meanwhile.
func (c *call) snapshot() environ.Env {
	c.Machine.Spend(c.Env.Size())
	kept := environ.Env{}.Merge(c.Env)
	for _, name := range c.Ledger.Names() {
		kept = kept.Copy(name, c.Env, name)
	}
	return kept
}

// read returns what a file holds at this point of the script.
func (c *call) read(name value.Text) (value.Text, value.Reason) {
	text, why := c.Files.Read(name)
	c.Machine.Spend(text.Size() / 4)
	return text, why
}

// unread records a file that may hold settings and was not read. What it might pass on or change is then unresolved.
func (c *call) unread(kind fact.GapKind, name value.Text, why value.Reason) {
	c.Ledger.Gap(kind, name.At(), why)
	c.Hidden = value.UnreadFile.Of(files.Shown(name), name.At())
	c.Env = c.Env.Doubted(c.Hidden)
}

// lines returns those of a file that may hold settings.
func (c *call) lines(kind fact.GapKind, name value.Text) []value.Text {
	text, why := c.read(name)
	if why != known {
		c.unread(kind, name, why)
	}
	return text.Lines()
}

// flaw records one for the name of an item such as NAME=value, if that is like a setting's.
func (c *call) flaw(kind fact.FlawKind, item, related value.Text) {
	if name := nameOf(item); c.Ledger.LikeSetting(name.String()) {
		c.Ledger.Flaw(fact.Flaw{Kind: kind, Name: name.String(), At: name.At(), Related: related.At()})
	}
}

// items splits each of some lists at its commas.
func items(lists ...value.Text) []value.Text { return value.Concat(lists, ",").Split(",", "") }

func hasValue(item value.Text) bool { return strings.Contains(item.String(), "=") }

// nameOf returns the name of an item such as NAME=value.
func nameOf(item value.Text) value.Text {
	name, _, _ := item.Cut("=")
	return name
}

// count returns the number that a value starts with, which of "2-4" is the least, or 0.
func count(t value.Text) int {
	n, _ := strconv.Atoi(t.Cursor().While("0123456789").String())
	return n
}
