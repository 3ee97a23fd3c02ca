package dockerfile

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// recordBuildOnly accounts for each ARG, and for what a RUN exports.
func (b *build) recordBuildOnly() {
	referenced := b.referenced()
	for _, e := range b.args {
		_, inLast := b.stage.env.Get(e.Name)
		switch u := b.uses[e.Name]; {
		case !b.x.IsSetting(e.Name) && (referenced[e.Name] || u.inImage):
			b.x.Claim(e.At, fact.Reads) // a variable of the build's own, whose name is merely like a setting's
		case u.feeds, inLast && !e.Text.Known():
			b.x.Claim(e.At, fact.PassesOn) // its value is checked as that of the ENV
		default:
			b.x.Record(e, fact.Straight)
			if !u.inImage {
				b.x.Lose(e, fact.Barrier{Kind: fact.BuildArg, At: e.At})
			}
		}
	}
	for _, e := range b.exported {
		if !b.uses[e.Name].inImage {
			b.x.Lose(e, fact.Barrier{Kind: fact.BuildStep, At: e.At})
		}
	}
}

// referenced returns the mentioned names that follow a $ somewhere.
func (b *build) referenced() map[string]bool {
	names := map[string]bool{}
	for _, m := range b.file.Mentions {
		if strings.HasSuffix(strings.TrimSuffix(b.file.Text[:m.Start], "{"), "$") {
			names[b.file.Text[m.Start:m.End]] = true
		}
	}
	return names
}

// recordLeftInStages finds the settings that only a stage of the build has. A stage with a
// command is taken for an image of its own, which --target picks.
func (b *build) recordLeftInStages() {
	if b.stage.open != (value.Reason{}) {
		return
	}
	accounted := map[string]bool{}
	for _, s := range b.stages {
		if s == b.stage || len(s.cmd.argv)+len(s.entrypoint.argv) > 0 {
			for _, e := range s.env.All() {
				accounted[e.Name] = true
			}
		}
	}
	for _, s := range b.stages {
		for _, e := range s.env.All() {
			if !accounted[e.Name] {
				accounted[e.Name] = true // later stages may inherit it
				b.x.MayLose(e, fact.Barrier{Kind: fact.BuildStage, Who: s.label, At: s.at})
			}
		}
	}
}
