// Package dockerfile works out the environment of an image's containers.
package dockerfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read returns the launches of each stage, as built with no --build-arg. All
// but the last stage's are minor.
func Read(f textfile.File) (job.Job, error) {
	instructions, escape, err := parse(f)
	if err != nil {
		return job.Job{}, err
	}
	r := reader{escape: escape, named: map[string]*stage{}, inImage: map[string]bool{}, passedOn: map[string]bool{}, mentions: mention.Scan(f.Name, f.Text)}
	r.global = &stage{label: "image", pos: finding.Pos{File: f.Name, Line: 1}}
	r.stage = r.global
	for _, in := range instructions {
		if err := r.instruction(in); err != nil {
			return job.Job{}, err
		}
	}
	if len(r.stages) == 0 || len(r.global.env.All()) > 0 { // a fragment, with no FROM before it
		r.stages = append([]*stage{r.global}, r.stages...)
	}
	for _, s := range r.stages {
		if err := r.launch(s); err != nil {
			return job.Job{}, err
		}
	}
	r.reportBuildOnly(f.Text)
	r.noteLeftInStages()
	r.job.SetAside(r.seen)
	r.job.Findings = finding.Tidy(r.job.Findings)
	return r.job, nil
}

type reader struct {
	job      job.Job
	mentions []mention.Mention
	seen     []job.Var // the values, whether or not a launch gets them
	escape   byte
	expander interpolate.Expander
	global   *stage // what precedes the first FROM
	stage    *stage
	stages   []*stage
	named    map[string]*stage
	// buildOnly holds the settings of ARG and "RUN export".
	buildOnly []buildVar
	// inImage holds the names that an ENV sets or refers to, and passedOn those
	// that the ENV of a setting refers to.
	inImage, passedOn map[string]bool
}

type buildVar struct {
	job.Var
	why string
}

type stage struct {
	label                 string
	pos                   finding.Pos
	env                   interpolate.Env // what the image keeps
	scope                 interpolate.Env // what the build sees: the latest ARG or ENV of each name
	entrypoint, cmd       command
	ownCmd, ownEntrypoint bool
	open                  bool // its base is not known
}

// contested reports whether builders give a name different values. In BuildKit, which
// Docker uses, an ARG replaces an earlier ENV. In Buildah the ENV stays.
func (s *stage) contested(name string) (env, arg job.Var, ok bool) {
	env, ok = s.env.Get(name)
	arg, _ = s.scope.Get(name)
	return env, arg, ok && env.Text != arg.Text
}

func (r *reader) instruction(in instruction) error {
	switch in.keyword {
	case "FROM":
		return r.from(in)
	case "ARG":
		return r.arg(in)
	case "ENV":
		return r.env(in)
	case "RUN":
		return r.run(in)
	case "CMD":
		r.replace(&r.stage.cmd, &r.stage.ownCmd, in)
	case "ENTRYPOINT":
		if r.replace(&r.stage.entrypoint, &r.stage.ownEntrypoint, in); !r.stage.ownCmd {
			r.stage.cmd = command{}
		}
	case "LABEL", "MAINTAINER":
		for _, m := range r.within(in) {
			r.claim(m.Name, m.Line)
		}
	case "ONBUILD", "HEALTHCHECK":
		r.outOfReach(r.within(in))
	}
	return nil
}

// replace gives the stage another CMD or ENTRYPOINT.
func (r *reader) replace(c *command, own *bool, in instruction) {
	if *own {
		r.outOfReach(c.mentions)
	}
	*c, *own = r.command(in), true
}

// within returns the mentions on the lines of an instruction.
func (r *reader) within(in instruction) []mention.Mention {
	byLine := func(m mention.Mention, line int) int { return m.Line - line }
	start, _ := slices.BinarySearchFunc(r.mentions, in.pos.Line, byLine)
	end, _ := slices.BinarySearchFunc(r.mentions, in.last+1, byLine)
	return r.mentions[start:end]
}

// outOfReach keeps values that the image's own command cannot get.
func (r *reader) outOfReach(mentions []mention.Mention) {
	for _, m := range mentions {
		if m.Role >= mention.Bare && !m.Printed {
			r.seen = append(r.seen, job.FromMention(m, finding.Pos{File: r.global.pos.File, Line: m.ValueLine}))
		}
	}
}

func (r *reader) claim(name string, line int) {
	r.job.Claims = append(r.job.Claims, job.Claim{Name: name, Pos: finding.Pos{File: r.global.pos.File, Line: line}})
}

func (r *reader) from(in instruction) error {
	words := in.words(r.escape)
	if len(words) == 0 {
		return job.Errorf(in.pos, "FROM names no image")
	}
	image, err := r.expander.Dockerfile(words[0], r.escape, r.global.scope.Get)
	if err != nil {
		return err
	}
	s := &stage{label: "stage " + strconv.Itoa(len(r.stages)), pos: in.pos}
	s.scope.Set(job.Var{Name: "PATH", Value: job.Value{Pos: in.pos}, Unresolved: "comes from the base image"})
	if base := r.named[strings.ToLower(image.Text)]; base != nil {
		s.env, s.scope, s.entrypoint, s.cmd, s.open = base.env.Clone(), base.scope.Clone(), base.entrypoint, base.cmd, base.open
		for _, v := range s.env.All() { // the image's own values are set again
			s.scope.Set(v)
		}
	} else if image.Unresolved != "" && len(r.named) > 0 {
		s.open = true
		r.job.Findings = append(r.job.Findings, job.Unread("", in.pos, "the base of this stage %s, so what it inherits is not known", image.Unresolved))
	}
	if len(words) == 3 && strings.EqualFold(words[1].Text, "AS") {
		s.label, r.named[strings.ToLower(words[2].Text)] = "stage "+words[2].Text, s
	}
	r.stage, r.stages = s, append(r.stages, s)
	return r.expander.Copy(len(s.env.All())+len(s.scope.All()), in.pos)
}

// platformArg matches the ARGs that the builder gives a value.
var platformArg = lazy.Compile(`^((TARGET|BUILD)(PLATFORM|OS|ARCH|VARIANT)|TARGETSTAGE)$`)

func (r *reader) arg(in instruction) error {
	for _, word := range in.words(r.escape) {
		name, text, assigned := strings.Cut(word.Text, "=")
		v, set := r.global.scope.Get(name)
		if !set && platformArg().MatchString(name) {
			v, set = job.Var{Value: job.Value{Pos: word.Pos}, Unresolved: "is set by the builder"}, true
		}
		if assigned {
			var err error
			if v, err = r.expander.Dockerfile(job.Value{Text: text, Pos: word.Pos}, r.escape, r.stage.scope.Get); err != nil {
				return err
			}
		}
		if v.Name = name; assigned || set {
			r.stage.scope.Set(v)
		} else {
			v.Pos, v.Unresolved = word.Pos, "depends on --build-arg"
		}
		if job.Relevant(name) && (assigned || !set) {
			r.buildOnly = append(r.buildOnly, buildVar{v, "an ARG lasts only for the build"})
		} else if job.Relevant(name) {
			r.claim(name, word.Pos.Line)
		}
	}
	return nil
}

func (r *reader) env(in instruction) error {
	words := in.words(r.escape)
	if len(words) > 1 && !strings.Contains(words[0].Text, "=") { // ENV NAME the rest of the line
		words[0].Text += "=" + strings.TrimLeft(in.text[len(words[0].Text):], blanks)
		words = words[:1]
	}
	var key string
	var at finding.Pos
	lookup := func(name string) (job.Var, bool) {
		v, ok := r.stage.scope.Get(name)
		r.inImage[name] = r.inImage[name] || ok
		r.passedOn[name] = r.passedOn[name] || ok && job.IsSetting(key)
		if env, arg, differ := r.stage.contested(name); differ && job.IsSetting(key) {
			r.job.Findings = append(r.job.Findings, finding.Finding{
				Severity: finding.Warning, Code: finding.Suspicious, Name: key, Pos: at, Related: []finding.Pos{env.Pos, arg.Pos},
				Message: fmt.Sprintf("%s depends on the builder: $%s is the ARG of %s in Docker, as assumed here, and the ENV of %s in Podman and Buildah",
					key, name, arg.Pos.From(at), env.Pos.From(at)),
			})
		}
		return v, ok
	}
	var vars []job.Var
	for _, word := range words {
		left, text, ok := strings.Cut(word.Text, "=")
		if key, at = left, word.Pos; !ok {
			return job.Errorf(word.Pos, "ENV needs NAME=value, but has a word without =")
		}
		name, nameErr := r.expander.Dockerfile(job.Value{Text: key, Pos: word.Pos}, r.escape, lookup)
		v, err := r.expander.Dockerfile(job.Value{Text: text, Pos: word.Pos}, r.escape, lookup)
		if err := cmp.Or(nameErr, err); err != nil {
			return err
		}
		if v.Name = name.Text; name.Unresolved != "" {
			r.stage.open = true
			r.job.Findings = append(r.job.Findings, job.Unread("", word.Pos, "a name here %s, so it is not checked", name.Unresolved))
			continue
		}
		vars = append(vars, v)
	}
	// References see the values from before the instruction.
	for _, v := range vars {
		r.stage.env.Set(v)
		r.stage.scope.Set(v)
		r.inImage[v.Name] = r.inImage[v.Name] || v.Unresolved == ""
	}
	return nil
}

func (r *reader) reportBuildOnly(text string) {
	referenced := map[string]bool{}
	for after := range strings.SplitSeq(text[strings.IndexByte(text, '$')+1:], "$") {
		after = strings.TrimPrefix(after, "{")
		referenced[after[:len(after)-len(strings.TrimLeft(after, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))]] = true
	}
	for _, v := range r.buildOnly {
		_, set := r.stage.env.Get(v.Name)
		// A name that is no setting's, and that the file uses, is the build's own.
		setting := config.Identify(v.Name).Current != ""
		if r.passedOn[v.Name] || set && v.Unresolved != "" || !setting && (referenced[v.Name] || r.inImage[v.Name]) {
			r.claim(v.Name, v.Pos.Line)
			continue
		}
		if r.seen = append(r.seen, v.Var); setting && !r.inImage[v.Name] {
			r.job.Findings = append(r.job.Findings, finding.Finding{
				Severity: finding.Warning, Code: finding.NotForwarded, Name: v.Name, Pos: v.Pos,
				Message: v.Name + " does not reach the container: " + v.why + "; use ENV",
			})
		}
	}
}

// noteLeftInStages notes the settings that only a stage of the build has. A stage with a
// command is taken for an image of its own, which --target picks.
func (r *reader) noteLeftInStages() {
	runs := map[string]bool{}
	for _, s := range r.stages {
		if s == r.stage || len(s.cmd.argv)+len(s.entrypoint.argv) > 0 {
			for _, v := range s.env.Relevant() {
				runs[v.Name] = true
			}
		}
	}
	for _, s := range r.stages {
		for _, v := range s.env.Relevant() {
			if job.IsSetting(v.Name) && !runs[v.Name] && !r.stage.open {
				runs[v.Name] = true // later stages may inherit it
				r.job.Findings = append(r.job.Findings, job.Unread(v.Name, v.Pos,
					"%s may not reach the container: it is set in %s, which the last stage does not start from", v.Name, s.label))
			}
		}
	}
}
