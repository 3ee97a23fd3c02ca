package dockerfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
)

// command is that of a CMD, an ENTRYPOINT or a RUN.
type command struct {
	argv     []job.Var
	script   bool // in shell form; the script is the last argument
	mentions []mention.Mention
}

func (r *reader) command(in instruction) command {
	c := command{mentions: r.within(in)}
	var words []string
	if !strings.HasPrefix(in.text, "[") || json.Unmarshal([]byte(in.text), &words) != nil {
		v := in.script()
		c.argv, c.script = []job.Var{{Value: job.Value{Text: "sh", Pos: v.Pos}}, {Value: job.Value{Text: "-c", Pos: v.Pos}}, {Value: v}}, true
		return c
	}
	// The same text is decoded again, for the line of each word.
	decoder := json.NewDecoder(strings.NewReader(in.text))
	_, _ = decoder.Token()
	for _, word := range words {
		_, _ = decoder.Token()
		c.argv = append(c.argv, job.Var{Value: job.Value{Text: word, Pos: in.posAt(int(decoder.InputOffset()) - 1)}})
	}
	return c
}

// launch adds the launches of a stage's command, or else the stage's own.
func (r *reader) launch(s *stage) error {
	argv := s.entrypoint.argv
	if !s.entrypoint.script {
		argv = slices.Concat(argv, s.cmd.argv)
	} else if s.ownCmd { // the shell form of ENTRYPOINT ignores it
		r.outOfReach(s.cmd.mentions)
	}
	r.seen = append(r.seen, s.env.History()...)
	return container.Launch(&r.job, job.Launch{Label: s.label, Pos: s.pos, Minor: s != r.stage, Open: s.open}, &s.env, argv, &r.expander)
}

// afterStep is put at the end of a RUN, to see what that leaves exported.
const afterStep = "./after-this-step"

// run checks the settings that a build step gives its own commands.
func (r *reader) run(in instruction) error {
	c := r.command(in)
	if !slices.ContainsFunc(c.mentions, func(m mention.Mention) bool { return m.Role >= mention.Bare }) {
		return nil
	}
	end := finding.Pos{File: in.pos.File, Line: in.last}
	if c.script {
		script := &c.argv[len(c.argv)-1]
		script.Text += "\n" + afterStep
		end.Line = script.Pos.Line + strings.Count(script.Text, "\n")
	}
	step, err := container.Command(&r.job, c.argv, &r.stage.scope, &r.expander)
	for _, l := range append(step.Launches, job.Launch{Vars: step.Aside}) {
		for _, v := range l.Vars {
			if v.Pos.File == in.pos.File && v.Pos.Line < in.pos.Line {
				continue
			}
			if r.seen = append(r.seen, v); c.script && l.Pos == end {
				r.buildOnly = append(r.buildOnly, buildVar{v, "what a RUN exports ends with that step"})
			}
		}
	}
	return err
}
