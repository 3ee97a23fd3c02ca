package manifest

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// jobsOf returns the jobs of a workflow, or those of a composite action or of a fragment.
func jobsOf(file string, document *node) (jobs []field) {
	isStep := func(n *node) bool { return n.get("run").Value != "" || n.has("uses") }
	for _, f := range slices.Concat([]field{{absent, document}}, document.fields, document.get("jobs").fields) {
		runs := (f.value.has("script") || f.value.has("extends")) && !strings.HasPrefix(f.key.Value, ".")
		if runs && strings.Contains(file, "gitlab") || slices.ContainsFunc(f.value.get("steps").items, isStep) {
			jobs = append(jobs, f)
		}
	}
	return jobs
}

type workflow struct {
	*interpolate.Expander
	// used has the variables of a job that one of its steps gives to a program, or has in its script. Such
	// a variable may be meant for just that step, which may start a container for the others.
	used map[value.Span]bool
}

func readWorkflow(x *interpolate.Expander, document *node, jobs []field) {
	w := workflow{x, map[value.Span]bool{}}
	for _, f := range jobs {
		own := fact.Launch{Program: strings.TrimSpace("job " + f.key.Value), At: f.value.at, Role: fact.Helper}
		if f.value.has("steps") {
			w.gitHub(own, document, f.value)
		} else {
			w.gitLab(own, document, f.value)
		}
	}
	w.Losses = slices.DeleteFunc(w.Losses, func(l fact.Loss) bool { return w.used[l.At] })
}

// gitHub reads each step with the env of the job's container, the workflow, the job and the step.
func (w workflow) gitHub(own fact.Launch, document, job *node) {
	shared := w.with(nil, interpolate.GitHub, job.get("container", "env"), document.get("env"), job.get("env"))
	interpreter := cmp.Or(job.get("defaults", "run", "shell").Value, document.get("defaults", "run", "shell").Value)
	if interpreter == "" && !strings.HasPrefix(job.get("runs-on").Value, "windows") {
		interpreter = "bash"
	}
	for _, step := range job.get("steps").items {
		var code value.Text // none for an action, or for another language
		program, _, _ := strings.Cut(cmp.Or(step.get("shell").Value, interpreter), " ")
		if path.Base(program) == "bash" || path.Base(program) == "sh" {
			code = w.Text(step.get("run").text(), interpolate.GitHub, nil)
		}
		own.At = step.at
		w.step(own, code, shared, w.with(shared, interpolate.GitHub, step.get("env")))
	}
}

// gitLab reads a job on top of those that it extends. Its before_script and script share a shell.
func (w workflow) gitLab(own fact.Launch, document, job *node) {
	s := &service{layers: []*node{document, document.get("default")}}
	w.extend(s, document, job)
	var lines []value.Text
	for _, line := range append(s.last("before_script").scalars(), s.last("script").scalars()...) {
		text := line.text()
		if line.Tag == "!reference" {
			text = value.Unknown(value.UnreadCode.At(line.at))
		}
		lines = append(lines, text)
	}
	if env := w.with(nil, interpolate.GitLab, s.given("variables")...); s.last("script") != absent { // else an included file has it
		w.step(own, value.Concat(lines, "\n"), env, env)
	}
}

func (w workflow) extend(s *service, document, job *node) {
	for _, base := range job.get("extends").list() {
		if w.Spend(interpolate.ItemSize*(10+job.size), base.at) { // it also ends a circle
			w.extend(s, document, document.get(base.Value))
		}
	}
	s.layers = append(s.layers, job)
}

// with returns a copy of env with the variables of some mappings.
func (w workflow) with(env interpolate.Env, syntax interpolate.Syntax, mappings ...*node) interpolate.Env {
	env = maps.Clone(env)
	for _, n := range mappings {
		for _, f := range n.fields {
			if f.value.Content == nil && w.Spend(interpolate.ItemSize, f.key.at) {
				e := w.Expand(f.entry(), syntax, nil)
				w.Record(e, f.value.path())
				env.Set(e)
			}
		}
	}
	return env
}

// step follows the code of one shell, unless it has nothing to do with the catalog. Of env, shared is the job's part.
func (w workflow) step(own fact.Launch, code value.Text, shared, env interpolate.Env) {
	if !w.Spend(interpolate.ItemSize*len(env)+4*code.Size(), own.At) || !w.Mentions(code) && !w.FollowsAny(env) {
		return
	}
	before := w.Facts
	err := shell.Embedded(w.Recorder, interpolate.Placed(code, own.At), env.Variables())
	if failed, ok := errors.AsType[*fact.Error](err); ok && failed.Cause == value.Syntax { // it may be PowerShell
		w.Gap(fact.WholeCommand, own.At, failed.Reason)
		return
	}
	w.Keep(err)
	// Through the file that GITHUB_ENV names, a step can hand a variable on to later ones.
	script, unused := code.String(), w.Unused(before)
	if strings.Contains(script, "GITHUB_ENV") {
		markUnseen(w.Assignments[len(before.Assignments):], unused)
		for line := range code.Matches(exportLine()) {
			w.Flaw(fact.Flaw{Kind: fact.ExportInEnvFile, Name: line["name"].String(), At: line["name"].At()})
		}
	} else {
		w.Lose(fact.Barrier{Kind: fact.WorkflowStep, At: own.At}, unused...)
	}
	for name, e := range shared {
		w.used[e.At] = w.used[e.At] || w.Follows(name) && strings.Contains(script, name)
	}
	for i := len(before.Launches); i < len(w.Launches); i++ {
		l := &w.Launches[i]
		for _, v := range l.Env {
			w.used[shared[v.Name].At] = w.used[shared[v.Name].At] || l.Role == fact.Program || l.Role == fact.Job
		}
		if l.Role == fact.End {
			l.Program, l.Role = own.Program, fact.Helper
		} else {
			l.Via = append([]string{own.Program}, l.Via...)
		}
	}
}

var exportLine = lazy.Regexp(`(?m)^[^#\n]*\becho +["']?export +(?P<name>\w+)=[^;&\n]*>> *"?\$\{?GITHUB_ENV\b`)

// markUnseen records that any later launch may get some of the assigned variables.
func markUnseen(assigned []fact.Assignment, some []fact.Variable) {
	places := map[value.Span]bool{}
	for _, v := range some {
		places[v.At] = true
	}
	for i, a := range assigned {
		if places[a.At] {
			assigned[i].Path = fact.Unseen
		}
	}
}
