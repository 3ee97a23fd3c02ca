package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// otherOptions are those of PBS, LSF, Grid Engine and Flux.
var otherOptions = options.Grammar{OneDash: true, Valued: "v env l N q A o e j W S d wd", Pairs: "pe", Flags: "V I X z cwd terse"}

// directive matches the rest of one by its scheduler, or else the start of a command.
var directive = lazy.Regexp(`(?m)^(?:#(?:SBATCH|SLURM\b)(?P<slurm>[^\r\n]*)|#PBS[ \t](?P<pbs>[^\r\n]*)|` +
	`#(?:BSUB|\$|FLUX:|flux:)[ \t](?P<other>[^\r\n]*)|[ \t]+#SBATCH(?P<indented>.*)|(?P<command>[ \t]*[^#\s]))`)

// directives returns the options in the comments before a script's first command.
func (c *call) directives(script value.Text) (slurm, pbs, others options.List) {
	firstComponent := true
	for line := range script.Matches(directive()) {
		if line["command"] != nil {
			break
		}
		words := line["slurm"].Words()
		firstComponent = firstComponent && indexOf(words, "hetjob") < 0 && indexOf(words, "packjob") < 0
		if firstComponent {
			c.claimComment(line["slurm"])
			slurm = append(slurm, allOptions(sbatchOptions, words)...)
		} else {
			c.ignore(fact.LaterComponent, line["slurm"])
		}
		c.ignore(fact.IndentedDirective, line["indented"])
		pbs = append(pbs, allOptions(otherOptions, line["pbs"].Words())...)
		others = append(others, allOptions(otherOptions, line["other"].Words())...)
	}
	return slurm, pbs, others
}

// allOptions reads on past operands.
func allOptions(g options.Grammar, args []value.Text) (all options.List) {
	for len(args) > 0 {
		s := g.Scan(args)
		all, args = append(all, s.List...), s.Rest[min(1, len(s.Rest)):]
	}
	return all
}

// Submitted returns the environment in which a scheduler would start a script, given its directives.
func (h *Host) Submitted(cmd Command, script value.Text) environ.Env {
	c := &call{Host: h, Command: cmd, own: cmd.Env, who: "sbatch"}
	slurm, pbs, others := c.directives(script)
	if slurm != nil {
		c.List = slurm
		c.submit()
	}
	c.passListed(append(pbs, others...))
	return c.Env
}

// passListed applies the options of a scheduler other than Slurm.
func (c *call) passListed(given options.List) {
	for _, list := range given.Values("v", "env") {
		for _, item := range list.Split(",", `'"`) {
			c.pass(item.TrimLeft(" "))
		}
	}
	c.Env.OtherScheduler = given != nil
}

// passesAll matches Grid Engine's -V, which counts even after a command.
var passesAll = lazy.Regexp(`(?m)^#\$.*\s-V\b`)

// qsub follows that of PBS and of Grid Engine. Within a job it queues the next, which is no part of this one.
func qsub(c *call) {
	if c.own.OtherScheduler {
		c.Env.Use(c.Ledger)
		c.Ledger.Escape(append(slices.Clip(c.Rest), c.Input)...)
		return
	}
	code, inline := c.batchScript()
	_, pbs, others := c.directives(code)
	given := slices.Concat(pbs, others, c.List)
	if code == nil && len(c.Rest) > 0 {
		c.Hidden = c.dependsOn("the directives of its script")
	}
	if !given.Has("V") && !passesAll().MatchString(code.String()) {
		c.drop(c.barrier(fact.Qsub))
	}
	c.passListed(given)
	c.startBatch(code, inline)
}

// batchScript returns the script that is submitted, or nil if it cannot be read, and whether it is in no file.
func (c *call) batchScript() (code value.Text, inline bool) {
	switch {
	case len(c.Rest) == 0 || c.Rest[0].String() == "/dev/stdin":
		code, inline, c.Input = c.Input, c.Input != nil, nil
	case !c.Elsewhere || !c.Rest[0].Known():
		code, _ = c.read(c.Rest[0]) // the shell deals with one that cannot be read
	}
	return code, inline
}

func (c *call) startBatch(code value.Text, inline bool) {
	cmd := c.launched()
	cmd.Batch, cmd.ManyHosts = true, false
	if inline {
		c.Run(cmd, code)
	} else {
		c.Start(cmd)
	}
}

// LateComment takes a comment that follows a command of a batch script.
func (h *Host) LateComment(comment value.Text) {
	if strings.HasPrefix(comment.String(), "#SBATCH") {
		(&call{Host: h}).ignore(fact.LateDirective, comment.From(1))
	}
}

// claimComment claims what follows a #, which ends a directive.
func (c *call) claimComment(directive value.Text) {
	_, comment, _ := directive.Cut("#")
	c.Ledger.Claim(comment, fact.Comment)
}

// ignore records each setting in a directive that does not count.
func (c *call) ignore(why fact.FlawKind, directive value.Text) {
	c.claimComment(directive)
	for _, name := range value.Concat(directive.Words(), ",").Split("=,", "") {
		c.flaw(why, name, nil)
	}
}
