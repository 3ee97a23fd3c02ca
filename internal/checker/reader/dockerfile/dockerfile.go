// Package dockerfile works out the environment of an image's containers.
package dockerfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Read is the [fact.Reader] of a Dockerfile, as built with no --build-arg. Each stage has its
// launches, and all but the last stage's are helpers.
func Read(r *fact.Recorder, f *fact.File) error {
	global := &stage{label: "image", at: f.Start()}
	b := &build{
		Expander: interpolate.New(r), global: global, stage: global,
		named: map[string]*stage{}, inImage: map[string]bool{}, inSetting: map[string]bool{},
	}
	text := f.WholeUnix()
	if _, directive := text.Cursor().Match(otherEscape()); directive != nil {
		b.Fail(value.Dialect, "a directive that changes the escape", directive.At())
	}
	for file := text.Cursor(); file.Rest() != "" && b.Err() == nil; {
		b.instruction(b.next(file))
	}
	if len(b.stages) == 0 || len(global.env) > 0 { // a fragment, with no FROM before it
		b.stages = slices.Insert(b.stages, 0, global)
	}
	b.launch()
	b.recordBuildOnly(f)
	return b.Err()
}

type build struct {
	*interpolate.Expander
	global *stage // what precedes the first FROM
	stage  *stage
	stages []*stage
	named  map[string]*stage
	// args and exported hold what lasts only for the build: each ARG, and what a RUN sets in vain.
	args     []interpolate.Entry
	exported []fact.Variable
	// inImage has the names that an ENV sets or refers to, and inSetting those that the ENV of a setting refers to.
	inImage, inSetting map[string]bool
}

type stage struct {
	label           string
	at              value.Span
	env             interpolate.Env // what the image keeps
	scope           interpolate.Env // what the build sees: the latest ARG or ENV of each name
	entrypoint, cmd []value.Text
	open            value.Reason
}

func (b *build) instruction(keyword string, at value.Span, text value.Text) {
	switch s := b.stage; keyword {
	case "FROM":
		b.from(split(text, " \t"), at)
	case "ARG":
		b.arg(split(text, " \t"))
	case "ENV":
		b.env(text)
	case "RUN":
		b.run(text, at)
	case "CMD":
		s.cmd = b.argv(text, at)
	case "ENTRYPOINT":
		s.entrypoint = b.argv(text, at)
	case "LABEL", "MAINTAINER":
		b.ClaimText(text, fact.Reads)
	}
}

func (b *build) from(words []value.Text, at value.Span) {
	image := b.Text(append(words, nil)[0], interpolate.Dockerfile, b.global.scope.Lookup)
	s := &stage{label: "stage " + strconv.Itoa(len(b.stages)), at: at}
	if base := b.named[strings.ToLower(image.String())]; base != nil {
		s.env, s.scope = maps.Clone(base.env), maps.Clone(base.scope)
		s.entrypoint, s.cmd, s.open = base.entrypoint, base.cmd, base.open
		maps.Copy(s.scope, s.env) // the image's own values are set again
		b.Spend(interpolate.ItemSize*2*len(s.scope), at)
	} else if !image.Known() && len(b.named) > 0 {
		s.open = b.Gap(fact.UnknownBase, at, image.Reason())
	}
	if len(words) == 3 && strings.EqualFold(words[1].String(), "AS") {
		s.label = "stage " + words[2].String()
		b.named[strings.ToLower(words[2].String())] = s
	}
	b.stage, b.stages = s, append(b.stages, s)
}

func (b *build) arg(words []value.Text) {
	for _, word := range words {
		name, text, assigned := word.Cut("=")
		e := b.Expand(interpolate.Named(name, text), interpolate.Dockerfile, b.stage.scope.Lookup)
		switch global, declared := b.global.scope[e.Name]; {
		case assigned:
			b.stage.scope.Set(e)
			b.args = append(b.args, e)
		case declared:
			b.stage.scope.Set(global)
			b.Claim(e.At, fact.PassesOn)
		default:
			e.Text = value.Unknown(value.BuildArgument.At(e.At))
			b.args = append(b.args, e)
		}
	}
}

func (b *build) env(line value.Text) {
	words := split(line, " \t")
	if len(words) > 1 && !strings.Contains(words[0].String(), "=") { // ENV NAME the rest of the line
		words = []value.Text{value.Concat([]value.Text{words[0], line.From(words[0].Size()).TrimLeft(" \t")}, "=")}
	}
	var entries []interpolate.Entry
	for _, word := range words {
		written, text, assigned := word.Cut("=")
		switch name := b.Text(written, interpolate.Dockerfile, b.stage.scope.Lookup); {
		case !assigned:
			b.Fail(value.Syntax, "ENV needs NAME=value, but has a word without =", word.At())
		case !name.Known():
			b.stage.open = b.Gap(fact.ComputedName, written.At(), name.Reason())
		default:
			e := interpolate.Named(written, text)
			e.Name = name.String()
			entries = append(entries, b.expand(e))
		}
	}
	for _, e := range entries { // only now, since references see the values from before the instruction
		b.stage.env.Set(e)
		b.stage.scope.Set(e)
		b.Record(e, fact.Straight)
		b.inImage[e.Name] = b.inImage[e.Name] || e.Text.Known()
	}
}

// expand fills in the references of an ENV.
func (b *build) expand(e interpolate.Entry) interpolate.Entry {
	return b.Expand(e, interpolate.Dockerfile, func(name string) value.Text {
		seen, set := b.stage.scope[name]
		b.inImage[name] = b.inImage[name] || set
		if set && b.IsSetting(e.Name) {
			b.inSetting[name] = true
			// In BuildKit, which Docker uses, an ARG replaces an earlier ENV. In Buildah the ENV stays.
			if kept, has := b.stage.env[name]; has && !kept.Text.Equal(seen.Text) {
				b.Flaw(fact.Flaw{Kind: fact.BuilderDependent, At: e.At, Name: e.Name, Subject: name, Related: seen.At})
			}
		}
		return seen.Text
	})
}

// run checks the settings that a step of the build gives its own commands, none of which is the image's job.
func (b *build) run(text value.Text, at value.Span) {
	if before := b.Facts; b.Mentions(text) {
		b.Launch(fact.Launch{At: at, Role: fact.Job}, b.stage.scope, b.argv(text, at))
		b.exported = append(b.exported, b.Unused(before)...)
		b.Launches, b.Losses, b.Gaps = before.Launches, before.Losses, before.Gaps
	}
}

// launch launches each stage, and finds the settings that only a stage of the build has. One
// with a command is taken for an image of its own, which --target picks.
func (b *build) launch() {
	accounted := interpolate.Env{}
	for _, s := range b.stages {
		argv := slices.Concat(s.entrypoint, s.cmd)
		own := fact.Launch{Program: s.label, At: s.at, Role: fact.Helper, Open: s.open}
		if s == b.stage {
			own.Role = fact.Job
		}
		if s == b.stage || len(argv) > 0 {
			maps.Copy(accounted, s.env)
		}
		b.Launch(own, s.env, argv)
	}
	for _, s := range b.stages {
		for _, v := range s.env.Variables() {
			if _, is := accounted[v.Name]; !is && b.stage.open.Cause == "" {
				accounted.Set(s.env[v.Name]) // later stages may inherit it
				b.MayLose(fact.Barrier{Kind: fact.BuildStage, Who: s.label, At: s.at}, v)
			}
		}
	}
}

var reference = lazy.Regexp(`\$\{?(\w+)`)

// recordBuildOnly accounts for each ARG, and for what a RUN exports.
func (b *build) recordBuildOnly(f *fact.File) {
	referenced := map[string]bool{}
	for _, parts := range reference().FindAllStringSubmatch(f.Text, -1) {
		referenced[parts[1]] = true
	}
	for _, e := range b.args {
		switch _, inLast := b.stage.env[e.Name]; {
		case !b.IsSetting(e.Name) && (referenced[e.Name] || b.inImage[e.Name]):
			b.Claim(e.At, fact.Reads) // a variable of the build's own, whose name is merely like a setting's
		case b.inSetting[e.Name], inLast && !e.Text.Known():
			b.Claim(e.At, fact.PassesOn) // its value is checked as that of the ENV
		default:
			b.Record(e, fact.Straight)
			if !b.inImage[e.Name] {
				b.Lose(fact.Barrier{Kind: fact.BuildArg}, e.Variable())
			}
		}
	}
	b.Lose(fact.Barrier{Kind: fact.BuildStep}, slices.DeleteFunc(b.exported, func(v fact.Variable) bool { return b.inImage[v.Name] })...)
}
