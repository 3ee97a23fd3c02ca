// Package manifest reads Kubernetes manifests and Compose files.
package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Read returns the launches of each container or service. A setting anywhere
// else in the YAML is noted as unread.
func Read(f textfile.File) (job.Job, error) {
	t, err := parse(f)
	if err != nil {
		return job.Job{}, err
	}
	r := &reader{tree: f.Tree, read: map[*node]bool{}}
	k, c := newKubernetes(r, t.documents), newCompose(r)
	for _, document := range t.documents {
		if document.get("kind").absent() && document.get("services").is(yaml.MappingNode) {
			c.document(document)
		} else {
			k.walk(document, "")
		}
	}
	if r.err != nil {
		return job.Job{}, r.err
	}
	k.unusedStores()
	for _, n := range t.scalars {
		if !r.read[n] {
			r.unread(n.value(), "is not in a container's environment or command")
		}
	}
	if len(r.job.Launches) == 0 {
		r.job.Launches = []job.Launch{{Label: "no container", Pos: finding.Pos{File: f.Name, Line: 1}}}
	}
	r.job.Findings = finding.Tidy(r.job.Findings)
	return r.job, nil
}

// reader holds what the two formats share.
type reader struct {
	tree     *textfile.Tree
	job      job.Job
	expander interpolate.Expander
	read     map[*node]bool // the scalars that are accounted for
	err      error          // the first, after which no more is expanded
}

// ok records err, and reports whether reading goes on.
func (r *reader) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err == nil
}

// take returns a scalar's value, and marks it as read.
func (r *reader) take(n *node) job.Value {
	r.read[n] = true
	return n.value()
}

// fields returns those of a mapping of variables.
func (r *reader) fields(n *node) []field {
	for _, key := range n.overridden {
		r.take(key)
	}
	return n.fields
}

func (r *reader) report(severity finding.Severity, code finding.Code, v job.Var, fix, format string, args ...any) {
	if job.Relevant(v.Name) {
		r.job.Findings = append(r.job.Findings, finding.Finding{
			Severity: severity, Code: code, Name: v.Name, Pos: v.Pos, Message: fmt.Sprintf(format, args...), Fix: fix,
		})
	}
}

func (r *reader) note(pos finding.Pos, format string, args ...any) {
	r.job.Findings = append(r.job.Findings, job.Unread("", pos, format, args...))
}

func (r *reader) unread(v job.Value, why string) {
	for line, name := range interpolate.Mentions(v.Text) {
		pos := finding.Pos{File: v.Pos.File, Line: v.Pos.Line + line}
		r.job.Findings = append(r.job.Findings, job.Unread(name, pos, "%s %s, so it is not checked", name, why))
	}
}

// container adds the launches of a container's command, or else its own.
func (r *reader) container(own job.Launch, env *interpolate.Env, argv []job.Var) {
	if !r.ok(r.expander.Copy(len(env.All()), own.Pos)) {
		return
	}
	own.Vars = env.Relevant()
	launches := r.command(argv, env)
	if len(launches) == 0 {
		r.job.Launches = append(r.job.Launches, own)
		return
	}
	if !slices.ContainsFunc(launches, func(l job.Launch) bool { return !l.Minor }) {
		launches[len(launches)-1].Minor = false
	}
	launched := map[string]bool{}
	for _, l := range launches {
		l.Label, l.Minor = own.Label+": "+l.Label, l.Minor || own.Minor
		r.job.Launches = append(r.job.Launches, l)
		r.ok(r.expander.Copy(len(l.Vars), own.Pos))
		for _, v := range l.Vars {
			launched[v.Name] = true
		}
	}
	r.job.Aside = append(r.job.Aside, slices.DeleteFunc(own.Vars, func(v job.Var) bool { return launched[v.Name] })...)
}

func (r *reader) command(argv []job.Var, env *interpolate.Env) []job.Launch {
	if len(argv) == 0 {
		return nil
	}
	for i := 1; i < len(argv); i++ {
		// The shell takes a script's unknown parts for commands, and reads the rest.
		if flag := argv[i-1].Text; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") {
			argv[i].Unresolved, argv[i].Maybe = "", nil
		}
	}
	var j job.Job
	if !strings.HasPrefix(argv[0].Text, "-") { // else these are options of the image's entrypoint
		var err error
		if j, err = shell.Command(argv, env.All()); err != nil {
			r.note(argv[0].Pos, "the command is not checked: %v", err)
		}
	}
	r.job.Aside, r.job.Findings = append(r.job.Aside, j.Aside...), append(r.job.Findings, j.Findings...)
	if len(j.Launches)+len(j.Aside)+len(j.Findings) == 0 {
		for _, arg := range argv {
			r.unread(arg.Value, "is in a command that cannot be followed")
		}
	}
	return j.Launches
}

// untemplated makes a value unresolved if a template has yet to fill it in.
func untemplated(v job.Var) job.Var {
	if v.Unresolved == "" && strings.Contains(v.Text, "{{") {
		v.Unresolved = "is filled in by a template"
	}
	return v
}
