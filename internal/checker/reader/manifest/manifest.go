// Package manifest reads Kubernetes manifests and Compose files.
package manifest

import (
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// holders matches the keys and kinds without which a file has nothing to follow.
var holders = lazy.Compile(`(ontainers|services|image)["']?\s*:|ConfigMap|Secret`)

// Read returns the launches of each container or service, if there are any.
func Read(f textfile.File) (job.Job, error) {
	t, err := parse(f)
	if err != nil && !holders().MatchString(f.Text) {
		return job.Job{}, nil
	} else if err != nil {
		return job.Job{}, err
	}
	r := &reader{tree: f.Tree}
	k, c := newKubernetes(r, t.documents), newCompose(r)
	for _, document := range t.documents {
		if isCompose(f.Name, document) {
			c.document(document)
		} else {
			k.walk(document, "")
			k.envOfPod(document)
		}
	}
	c.finish()
	k.unusedStores()
	if r.err != nil {
		return job.Job{}, r.err
	}
	r.job.SetAside(r.seen)
	r.job.Findings = finding.Tidy(r.job.Findings)
	return r.job, nil
}

// isCompose takes a list under "include" for a sign only in a file with Compose's name,
// since GitLab and others have that key too.
func isCompose(file string, document *node) bool {
	return document.get("kind").absent() &&
		(document.get("services").is(yaml.MappingNode) || document.get("include").items != nil && strings.Contains(path.Base(file), "compose"))
}

// reader holds what the two formats share.
type reader struct {
	tree     *textfile.Tree
	job      job.Job
	expander interpolate.Expander
	seen     []job.Var // the values, whether or not a launch gets them
	err      error     // the first, after which no more is expanded
}

// ok records err, and reports whether reading goes on.
func (r *reader) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err == nil
}

// claim accounts for a name that stands apart from its value.
func (r *reader) claim(name *node) {
	if job.Relevant(name.text()) {
		r.job.Claims = append(r.job.Claims, job.Claim{Name: name.text(), Pos: name.pos})
	}
}

// entry returns v under the name that a key gives it.
func (r *reader) entry(key *node, v job.Var) job.Var {
	if v.Name = key.text(); v.Pos != key.pos {
		r.claim(key)
	}
	return v
}

// outOfReach keeps a value that no container gets from this place.
func (r *reader) outOfReach(v job.Var) {
	if job.Relevant(v.Name) {
		if v.Checked = true; v.Unresolved != "" {
			v.Text = ""
		}
		r.seen = append(r.seen, v)
	}
}

func (r *reader) report(severity finding.Severity, code finding.Code, v job.Var, format string, args ...any) {
	if job.Relevant(v.Name) {
		r.job.Findings = append(r.job.Findings, finding.Finding{
			Severity: severity, Code: code, Name: v.Name, Pos: v.Pos, Message: fmt.Sprintf(format, args...),
		})
	}
}

func (r *reader) note(pos finding.Pos, format string, args ...any) {
	r.job.Findings = append(r.job.Findings, job.Unread("", pos, format, args...))
}

// container adds the launches of a container's command, or else its own.
func (r *reader) container(own job.Launch, env *interpolate.Env, argv []job.Var) {
	for i := 1; i < len(argv); i++ {
		// The shell takes a script's unknown parts for commands, and reads the rest.
		if flag := argv[i-1].Text; strings.HasPrefix(flag, "-") && !strings.HasPrefix(flag, "--") && strings.Contains(flag, "c") {
			argv[i].Unresolved, argv[i].Maybe = "", nil
		}
	}
	if r.err == nil {
		r.seen = append(r.seen, env.History()...)
		r.err = container.Launch(&r.job, own, env, argv, &r.expander)
	}
}

// untemplated makes a value unresolved if a template has yet to fill it in.
func untemplated(v job.Var) job.Var {
	if v.Unresolved == "" && strings.Contains(v.Text, "{{") {
		v.Unresolved, v.Tail = "is filled in by a template", v.Text[strings.LastIndexAny(v.Text, "{}")+1:]
	}
	return v
}
