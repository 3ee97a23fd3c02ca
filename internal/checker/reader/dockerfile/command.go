package dockerfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// command is that of a CMD, an ENTRYPOINT or a RUN.
type command struct {
	argv      []value.Text
	shellForm bool
}

func (in instruction) command() command {
	text := in.text.String()
	var words []string
	if !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &words) != nil {
		return command{argv: container.Shell(in.script(), in.at), shellForm: true}
	}
	var c command
	sources := in.text.Slice(1, len(text)-1).SplitQuoted(", \t", value.Quoting{Quotes: `"`, Escape: '\\', Marks: value.Keep})
	for i, word := range words[:min(len(words), len(sources))] {
		if source := sources[i].Unquoted(); len(source) == 1 {
			c.argv = append(c.argv, value.AlignEscaped(word, source[0].S, source[0].At))
		} else { // it is empty, or continued on another line
			c.argv = append(c.argv, value.Align(word, "", sources[i].At()))
		}
	}
	return c
}

// script returns the text that a shell gets.
func (in instruction) script() value.Text {
	text := in.text.String()
	if len(in.heredocs) == 0 {
		return in.text
	}
	if strings.HasPrefix(text, "<<") && !strings.ContainsAny(text, blanks) {
		return in.heredocs[0].body
	}
	script := slices.Concat(in.text, value.Computed("\n", in.at))
	for _, h := range in.heredocs {
		script = append(append(script, h.body...), h.closing...)
	}
	return script
}

// launch records the launches of a stage's command, or else the stage's own.
func (b *build) launch(s *stage) {
	argv := s.entrypoint.argv
	if !s.entrypoint.shellForm { // the shell form ignores CMD
		argv = slices.Concat(argv, s.cmd.argv)
	}
	own := fact.Launch{Program: s.label, At: s.at, Role: fact.Helper, Open: s.open}
	if s == b.stage {
		own.Role = fact.Job
	}
	container.Launch(b.x, own, &s.env, argv)
}

// run checks the settings that a step of the build gives its own commands, none of which is the image's job.
func (b *build) run(in instruction) {
	if !b.x.HasMention(in.script()) {
		return
	}
	launches, losses, gaps := len(b.x.Launches), len(b.x.Losses), len(b.x.Gaps)
	step := container.Begin(b.x.Recorder)
	container.Launch(b.x, fact.Launch{At: in.at, Role: fact.Job}, &b.stage.scope, in.command().argv)
	b.exported = append(b.exported, step.Unused(fact.Program)...)
	b.x.Launches, b.x.Losses, b.x.Gaps = b.x.Launches[:launches], b.x.Losses[:losses], b.x.Gaps[:gaps]
}
