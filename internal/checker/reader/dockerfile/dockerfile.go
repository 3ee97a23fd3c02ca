// Package dockerfile works out the environment of an image's containers.
package dockerfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Read is the [fact.Reader] of a Dockerfile, as built with no --build-arg. Each stage has its
// launches, and all but the last stage's are helpers.
func Read(r *fact.Recorder, f *fact.File) error {
	global := &stage{label: "image", at: interpolate.Start(f)}
	b := &build{
		parser: parser{Cursor: interpolate.Source(f).Cursor(), x: interpolate.New(r), escape: escapeOf(f.Text)},
		file:   f, global: global, stage: global, named: map[string]*stage{}, uses: map[string]use{},
	}
	for b.Rest() != "" && b.x.Err() == nil {
		b.instruction(b.next())
	}
	if len(b.stages) == 0 || len(global.env.All()) > 0 { // a fragment, with no FROM before it
		b.stages = slices.Insert(b.stages, 0, global)
	}
	for _, s := range b.stages {
		b.launch(s)
	}
	b.recordBuildOnly()
	b.recordLeftInStages()
	return b.x.Err()
}

type build struct {
	parser
	file   *fact.File
	global *stage // what precedes the first FROM
	stage  *stage
	stages []*stage
	named  map[string]*stage
	// args and exported hold what lasts only for the build: each ARG, and what a RUN sets in vain.
	args, exported []interpolate.Entry
	uses           map[string]use
}

// use is what the ENV instructions do with a name.
type use struct {
	inImage bool // one sets it, or refers to it
	feeds   bool // that of a setting refers to it
}

type stage struct {
	label           string
	at              value.Span
	env             interpolate.Env // what the image keeps
	scope           interpolate.Env // what the build sees: the latest ARG or ENV of each name
	entrypoint, cmd command
	ownCmd          bool
	open            value.Reason
}

func (b *build) instruction(in instruction) {
	switch s := b.stage; in.keyword {
	case "FROM":
		b.from(in)
	case "ARG":
		b.arg(in)
	case "ENV":
		b.env(in)
	case "RUN":
		b.run(in)
	case "CMD":
		s.cmd, s.ownCmd = in.command(), true
	case "ENTRYPOINT":
		s.entrypoint = in.command()
		if !s.ownCmd {
			s.cmd = command{}
		}
	case "LABEL", "MAINTAINER":
		b.x.ClaimAll(in.text, fact.Reads)
	}
}

func (b *build) expand(t value.Text, of interpolate.Entry, lookup interpolate.Lookup) value.Text {
	return b.x.Expand(t, interpolate.Scope{For: of, Lookup: lookup, Escape: b.escape})
}

func (b *build) from(in instruction) {
	words := b.words(in.text)
	if len(words) == 0 {
		b.x.Fail(value.Syntax, "FROM names no image", in.at)
		return
	}
	image := b.expand(words[0], interpolate.Entry{}, b.global.scope.Lookup)
	s := &stage{label: "stage " + strconv.Itoa(len(b.stages)), at: in.at}
	s.scope.Set(fromBuilder("PATH", in.at))
	if base := b.named[strings.ToLower(image.String())]; base != nil {
		s.env, s.scope, s.entrypoint, s.cmd, s.open = base.env.Clone(), base.scope.Clone(), base.entrypoint, base.cmd, base.open
		s.scope.Set(s.env.All()...) // the image's own values are set again
		b.x.Spend(interpolate.ItemSize*2*len(s.scope.All()), in.at)
	} else if !image.Known() && len(b.named) > 0 {
		s.open = b.x.Gap(fact.UnknownBase, in.at, image.Reason())
	}
	if len(words) == 3 && strings.EqualFold(words[1].String(), "AS") {
		s.label = "stage " + words[2].String()
		b.named[strings.ToLower(words[2].String())] = s
	}
	b.stage, b.stages = s, append(b.stages, s)
}

// builderArgs are those that the builder gives a value.
var builderArgs = []string{
	"TARGETPLATFORM", "TARGETOS", "TARGETARCH", "TARGETVARIANT", "TARGETSTAGE",
	"BUILDPLATFORM", "BUILDOS", "BUILDARCH", "BUILDVARIANT",
}

func fromBuilder(name string, at value.Span) interpolate.Entry {
	return interpolate.Entry{Name: name, At: at, Text: value.Unknown(value.Reason{Cause: value.Builder, Subject: name, At: at})}
}

func (b *build) arg(in instruction) {
	for _, word := range b.words(in.text) {
		name, text, assigned := word.Cut("=")
		e := interpolate.Entry{Name: name.String(), At: name.At()}
		switch global, declared := b.global.scope.Get(e.Name); {
		case assigned:
			e.Text = interpolate.Placed(b.expand(text, e, b.stage.scope.Lookup), word.At())
			b.stage.scope.Set(e)
			b.args = append(b.args, e)
		case declared:
			b.stage.scope.Set(global)
			b.x.Claim(e.At, fact.PassesOn)
		case slices.Contains(builderArgs, e.Name):
			b.stage.scope.Set(fromBuilder(e.Name, e.At))
		default:
			e.Text = value.Unknown(value.Reason{Cause: value.BuildArgument, At: e.At})
			b.args = append(b.args, e)
		}
	}
}

func (b *build) env(in instruction) {
	words := b.words(in.text)
	var entries []interpolate.Entry
	for _, word := range words {
		name, text, assigned := word.Cut("=")
		if !assigned && (len(words) == 1 || word[0] != words[0][0]) {
			b.x.Fail(value.Syntax, "ENV needs NAME=value, but has a word without =", word.At())
			return
		}
		if !assigned { // ENV NAME the rest of the line
			entries = b.entry(name, in.text.From(name.Size()).TrimLeft(blanks))
			break
		}
		entries = append(entries, b.entry(name, text)...)
	}
	// References see the values from before the instruction.
	b.stage.env.Set(entries...)
	b.stage.scope.Set(entries...)
	for _, e := range entries {
		b.x.Record(e, fact.Straight)
		b.use(e.Name, use{inImage: e.Text.Known()})
	}
}

func (b *build) use(name string, u use) {
	b.uses[name] = use{inImage: b.uses[name].inImage || u.inImage, feeds: b.uses[name].feeds || u.feeds}
}

// entry returns the variable that an ENV sets, unless its name is not known.
func (b *build) entry(written, text value.Text) []interpolate.Entry {
	name := b.expand(written, interpolate.Entry{}, b.stage.scope.Lookup)
	if !name.Known() {
		b.stage.open = b.x.Gap(fact.ComputedName, written.At(), name.Reason())
		return nil
	}
	e := interpolate.Entry{Name: name.String(), At: written.At()}
	setting := b.x.IsSetting(e.Name)
	text = b.expand(text, e, func(name string) (value.Text, bool) {
		seen, set := b.stage.scope.Get(name)
		b.use(name, use{inImage: set, feeds: set && setting})
		// In BuildKit, which Docker uses, an ARG replaces an earlier ENV. In Buildah the ENV stays.
		if kept, has := b.stage.env.Get(name); has && setting && !kept.Text.Equal(seen.Text) {
			b.x.Flaw(fact.Flaw{Kind: fact.BuilderDependent, At: e.At, Name: e.Name, Subject: name, Related: seen.At})
		}
		return seen.Text, set
	})
	e.Text = interpolate.Placed(text, e.At)
	return []interpolate.Entry{e}
}
