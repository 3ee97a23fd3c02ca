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
var otherOptions = options.Grammar{OneDash: true, Valued: []string{"v", "env", "l", "N", "q", "A", "o", "e", "j", "W"}}

// directives are the options in the comments before a script's first command.
type directives struct {
	slurm, pbs, others options.List
	forSlurm, forOther bool
}

func (h *Host) readDirectives(script value.Text) directives {
	var d directives
	firstComponent := true
	for _, line := range heading(script).Lines() {
		s := line.String()
		switch marker, _, _ := strings.Cut(strings.ReplaceAll(s, "\t", " "), " "); {
		case strings.HasPrefix(s, "#SBATCH") || marker == "#SLURM":
			words := line.From(min(len(marker), len("#SBATCH"))).Words()
			d.forSlurm = true
			firstComponent = firstComponent && !slices.ContainsFunc(words, startsComponent)
			h.claimComment(line)
			if firstComponent {
				d.slurm = append(d.slurm, allOptions(sbatchOptions, words)...)
			} else {
				h.ignored(fact.LaterComponent, line)
			}
		case marker == "#PBS":
			d.pbs, d.forOther = append(d.pbs, allOptions(otherOptions, line.From(len(marker)).Words())...), true
		case slices.Contains([]string{"#BSUB", "#$", "#FLUX:", "#flux:"}, marker):
			d.others, d.forOther = append(d.others, allOptions(otherOptions, line.From(len(marker)).Words())...), true
		case strings.HasPrefix(strings.TrimSpace(s), "#SBATCH"):
			h.ignored(fact.IndentedDirective, line)
		}
	}
	return d
}

func startsComponent(t value.Text) bool {
	return strings.EqualFold(t.String(), "hetjob") || strings.EqualFold(t.String(), "packjob")
}

// heading returns what precedes the first command.
func heading(script value.Text) value.Text {
	end := 0
	for line := range strings.Lines(script.String()) {
		if s := strings.TrimSpace(line); s != "" && s[0] != '#' {
			break
		}
		end += len(line)
	}
	return script.Slice(0, end)
}

// allOptions reads on past operands.
func allOptions(g options.Grammar, args []value.Text) options.List {
	var all options.List
	for len(args) > 0 {
		s := g.Scan(args)
		all, args = append(all, s.List...), afterFirst(s.Rest)
	}
	return all
}

// Submitted returns the environment in which a scheduler would start a script, given its directives.
func (h *Host) Submitted(cmd Command, script value.Text) environ.Env {
	d := h.readDirectives(script)
	if d.forSlurm {
		cmd = h.submit(cmd, d.slurm)
	}
	for _, list := range slices.Concat(d.pbs, d.others).Values("v", "env") {
		for _, item := range list.Split(",", `'"`) {
			cmd.Env = h.set(cmd.Env, item.TrimLeft(" "))
		}
	}
	cmd.Env.OtherScheduler = d.forOther
	return cmd.Env
}

// LateComment takes a comment that follows a command of a batch script.
func (h *Host) LateComment(comment value.Text) {
	if strings.HasPrefix(comment.String(), "#SBATCH") {
		h.ignored(fact.LateDirective, comment)
	}
}

// claimComment claims what follows a second #, which ends a directive.
func (h *Host) claimComment(directive value.Text) {
	_, rest, _ := directive.Cut("#")
	_, comment, _ := rest.Cut("#")
	h.Ledger.Claim(comment, fact.Comment)
}

// ignored records each setting in a directive that does not count.
func (h *Host) ignored(why fact.FlawKind, directive value.Text) {
	h.claimComment(directive)
	_, rest, _ := directive.Cut("#")
	for _, word := range rest.Words() {
		for _, name := range word.Split("=,", "") {
			h.flaw(why, name, value.Span{})
		}
	}
}
