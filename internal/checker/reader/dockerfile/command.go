package dockerfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
)

// command is that of a CMD, an ENTRYPOINT or a RUN.
type command struct {
	argv   []job.Var
	script bool // in shell form; the script is the last argument
}

func commandOf(in instruction) command {
	var words []string
	if !strings.HasPrefix(in.text, "[") || json.Unmarshal([]byte(in.text), &words) != nil {
		v := in.script()
		return command{[]job.Var{{Value: job.Value{Text: "sh", Pos: v.Pos}}, {Value: job.Value{Text: "-c", Pos: v.Pos}}, {Value: v}}, true}
	}
	// The same text is decoded again, for the line of each word.
	var c command
	decoder := json.NewDecoder(strings.NewReader(in.text))
	_, _ = decoder.Token()
	for _, word := range words {
		_, _ = decoder.Token()
		c.argv = append(c.argv, job.Var{Value: job.Value{Text: word, Pos: in.posAt(int(decoder.InputOffset()) - 1)}})
	}
	return c
}

// launch adds the launches of a stage's command, or else the stage's own.
func (r *reader) launch(s *stage, minor bool) error {
	argv := s.entrypoint.argv
	if !s.entrypoint.script {
		argv = slices.Concat(argv, s.cmd.argv)
	} else {
		r.unreadArgs(s.cmd.argv, "is in a CMD that the shell form of ENTRYPOINT ignores", nil)
	}
	var j job.Job
	if len(argv) > 0 && !strings.HasPrefix(argv[0].Text, "-") { // else these are options of the base image's entrypoint
		var err error
		if j, err = shell.Command(argv, s.env.All()); err != nil {
			r.job.Findings = append(r.job.Findings, job.Unread("", argv[0].Pos, "the command is not checked: %v", err))
		}
	}
	if len(j.Launches)+len(j.Aside)+len(j.Findings) == 0 {
		r.unreadArgs(argv, "is in a command that cannot be followed", nil)
	}
	r.job.Aside, r.job.Findings = append(r.job.Aside, j.Aside...), append(r.job.Findings, j.Findings...)
	if len(j.Launches) == 0 {
		r.job.Launches = append(r.job.Launches, job.Launch{Label: s.label, Pos: s.pos, Vars: s.env.Relevant(), Minor: minor})
	} else if !slices.ContainsFunc(j.Launches, func(l job.Launch) bool { return !l.Minor }) {
		j.Launches[len(j.Launches)-1].Minor = false
	}
	launched, cost := map[string]bool{}, 0
	for _, l := range j.Launches {
		l.Label, l.Minor = s.label+": "+l.Label, l.Minor || minor
		r.job.Launches, cost = append(r.job.Launches, l), cost+len(l.Vars)
		for _, v := range l.Vars {
			launched[v.Name] = true
		}
	}
	if len(j.Launches) > 0 {
		r.job.Aside = append(r.job.Aside, slices.DeleteFunc(s.env.Relevant(), func(v job.Var) bool { return launched[v.Name] })...)
	}
	for _, arg := range argv {
		cost += 1 + len(arg.Text)/16 // stages inherit commands, and each reads them again
	}
	return r.expander.Copy(cost, s.pos)
}

func (r *reader) unreadArgs(argv []job.Var, why string, read map[string]bool) {
	for _, arg := range argv {
		r.unread(arg.Value, why, read)
	}
}

// afterStep is put at the end of a RUN, to see what that leaves exported.
const afterStep = "./after-this-step"

// run checks the settings that a build step gives its own commands.
func (r *reader) run(in instruction) error {
	c := commandOf(in)
	if !slices.ContainsFunc(c.argv, mentionsSetting) {
		return nil
	}
	env := r.stage.args.Clone()
	for _, v := range r.stage.env.All() {
		env.Set(v)
	}
	argv := slices.Clone(c.argv)
	if c.script {
		argv[len(argv)-1].Text += "\n" + afterStep
	}
	j, _ := shell.Command(argv, env.All()) // what it could not read is noted below
	read := map[string]bool{}
	for _, l := range append(j.Launches, job.Launch{Vars: j.Aside}) {
		for _, v := range l.Vars {
			if v.Pos.File == in.pos.File && v.Pos.Line < in.pos.Line {
				continue
			}
			read[v.Name], r.job.Aside = true, append(r.job.Aside, v)
			if strings.Contains(l.Label, afterStep) {
				r.buildOnly = append(r.buildOnly, buildVar{v, "what a RUN exports ends with that step"})
			}
		}
	}
	r.unreadArgs(c.argv, "is in a RUN step, but is not set for a command", read)
	return r.expander.Copy(len(env.All()), in.pos)
}

func mentionsSetting(arg job.Var) bool {
	for range interpolate.Mentions(arg.Text) {
		return true
	}
	return false
}
