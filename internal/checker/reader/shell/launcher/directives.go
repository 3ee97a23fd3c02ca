package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// otherOptions are those of PBS, LSF, Grid Engine and Flux.
var otherOptions = options.Grammar{OneDash: true, Valued: "v env l N q A o e j W"}

// directives returns the options in the comments before a script's first command.
func (c *call) directives(script value.Text) (slurm, pbs, others options.List) {
	firstComponent := true
	for rest := script.Cursor(); rest.Rest() != ""; rest.Take(1) {
		line := rest.Until("\n").TrimRight("\r")
		s := strings.TrimSpace(line.String())
		switch marker := line.Cursor().Until(" \t").String(); {
		case s != "" && s[0] != '#':
			return slurm, pbs, others
		case strings.HasPrefix(marker, "#SBATCH") || marker == "#SLURM":
			words := line.From(min(len(marker), len("#SBATCH"))).Words()
			firstComponent = firstComponent && indexOf(words, "hetjob") < 0 && indexOf(words, "packjob") < 0
			if firstComponent {
				c.claimComment(line)
				slurm = append(slurm, allOptions(sbatchOptions, words)...)
			} else {
				c.ignore(fact.LaterComponent, line)
			}
		case marker == "#PBS":
			pbs = append(pbs, allOptions(otherOptions, line.From(len(marker)).Words())...)
		case slices.Contains([]string{"#BSUB", "#$", "#FLUX:", "#flux:"}, marker):
			others = append(others, allOptions(otherOptions, line.From(len(marker)).Words())...)
		case strings.HasPrefix(s, "#SBATCH"):
			c.ignore(fact.IndentedDirective, line)
		}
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
	others = append(pbs, others...)
	for _, list := range others.Values("v", "env") {
		for _, item := range list.Split(",", `'"`) {
			c.pass(item.TrimLeft(" "))
		}
	}
	c.Env.OtherScheduler = others != nil
	return c.Env
}

// LateComment takes a comment that follows a command of a batch script.
func (h *Host) LateComment(comment value.Text) {
	if strings.HasPrefix(comment.String(), "#SBATCH") {
		(&call{Host: h}).ignore(fact.LateDirective, comment)
	}
}

// claimComment claims what follows a second #, which ends a directive, and returns all after the first.
func (c *call) claimComment(directive value.Text) value.Text {
	_, rest, _ := directive.Cut("#")
	_, comment, _ := rest.Cut("#")
	c.Ledger.Claim(comment, fact.Comment)
	return rest
}

// ignore records each setting in a directive that does not count.
func (c *call) ignore(why fact.FlawKind, directive value.Text) {
	for _, name := range value.Concat(c.claimComment(directive).Words(), ",").Split("=,", "") {
		c.flaw(why, name, nil)
	}
}
