package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// otherOptions are those of PBS, LSF, Grid Engine and Flux.
var otherOptions = word.Grammar{OneDash: true, Valued: " v env l N q A o e j W "}

// otherScheduler is set in a job of one of those. No script can name it.
const otherScheduler = "other scheduler"

// directives are the options in the comments before a script's first command.
type directives struct {
	slurm, pbs, others word.Options
	forSlurm, forOther bool
}

func readDirectives(sh Shell, script word.Text) directives {
	var d directives
	firstComponent := true
	for _, line := range heading(script).Lines() {
		s := line.String()
		switch marker, _, _ := strings.Cut(strings.ReplaceAll(s, "\t", " "), " "); {
		case strings.HasPrefix(s, "#SBATCH") || marker == "#SLURM":
			_, rest, _ := line.Cut(marker[:min(len(marker), len("#SBATCH"))])
			words := rest.Words()
			d.forSlurm = true
			firstComponent = firstComponent && !slices.ContainsFunc(words, startsComponent)
			if firstComponent {
				d.slurm = append(d.slurm, allOptions(sbatchOptions, words)...)
			} else {
				ignored(sh, line, "the script gets the variables of the job's first component")
			}
		case word.Among(marker, " #PBS #BSUB #$ #FLUX: #flux: "):
			options := allOptions(otherOptions, line.From(len(marker)).Words())
			d.forOther = true
			if marker == "#PBS" {
				d.pbs = append(d.pbs, options...)
			} else {
				d.others = append(d.others, options...)
			}
		case strings.HasPrefix(strings.TrimSpace(s), "#SBATCH"):
			ignored(sh, line, "sbatch reads only those that start in the first column")
		}
	}
	return d
}

func startsComponent(t word.Text) bool {
	return word.Among(strings.ToLower(t.String()), " hetjob packjob ")
}

// heading returns what precedes the first command.
func heading(script word.Text) word.Text {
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
func allOptions(g word.Grammar, args []word.Text) word.Options {
	var all word.Options
	for len(args) > 0 {
		options, rest, _ := g.Scan(args)
		all, args = append(all, options...), rest[min(1, len(rest)):]
	}
	return all
}

// Submitted returns cmd as a scheduler would start it, given the directives of its script.
func Submitted(sh Shell, cmd Command, script word.Text) Command {
	d := readDirectives(sh, script)
	if d.forSlurm {
		cmd = submit(sh, cmd, d.slurm)
	}
	if d.forOther {
		cmd.Env = cmd.Env.Define(otherScheduler, nil)
	}
	for _, list := range append(d.pbs, d.others...).Values(" v env ") {
		for _, item := range list.Split(",", `'"`) {
			cmd.Env = cmd.Env.Pass(item.TrimLeft(" "), nil)
		}
	}
	return cmd
}

// LateComment takes a comment that follows a command of a batch script.
func LateComment(sh Shell, comment word.Text) {
	if strings.HasPrefix(comment.String(), "#SBATCH") {
		ignored(sh, comment, "sbatch reads none after the first command")
	}
}

var identifier = lazy.Compile(`\w+`)

// ignored reports each setting in a directive that does not count.
func ignored(sh Shell, line word.Text, why string) {
	_, options, _ := line.Cut("#")
	for _, name := range identifier().FindAllString(word.Join(options.Words(), " ").String(), -1) {
		if job.IsSetting(name) || strings.HasPrefix(name, "ROCSHMEM_") && job.Relevant(name) {
			warn(sh, finding.NoEffect, name, line.Pos(), "%s in this #SBATCH line has no effect: %s", name, why)
		}
	}
}
