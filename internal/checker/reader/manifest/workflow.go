package manifest

import (
	"errors"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// gitHubJobs returns the jobs of a workflow, or those of a composite action or of a fragment.
func gitHubJobs(document *node) []field {
	if !document.get("kind").absent() {
		return nil
	}
	isStep := func(n *node) bool { return n.get("run").is(yaml.ScalarNode) || !n.get("uses").absent() }
	jobs := slices.DeleteFunc(slices.Clone(document.get("jobs").fields), func(f field) bool {
		return f.value.get("steps").items == nil && f.value.get("env").fields == nil
	})
	for _, f := range append([]field{{&node{}, document}}, document.fields...) {
		if slices.ContainsFunc(f.value.get("steps").items, isStep) {
			jobs = append(jobs, f)
		}
	}
	return jobs
}

// gitHub reads each step with the env of the job's container, the workflow, the job and the step.
func (s *source) gitHub(document *node, jobs []field) {
	top := s.withEnv(interpolate.Env{}, document.get("env"))
	first, usedByAny := len(s.Losses), map[string]bool{}
	for _, f := range jobs {
		job := f.value
		env := s.withEnv(interpolate.Env{}, job.get("container", "env"))
		env.Set(top.All()...)
		env = s.withEnv(env, job.get("env"))
		interpreter := job.get("defaults", "run", "shell")
		if interpreter.absent() {
			interpreter = document.get("defaults", "run", "shell")
		}
		if interpreter.absent() && strings.HasPrefix(job.get("runs-on").String(), "windows") {
			continue // its steps are for PowerShell
		}
		launches, losses := len(s.Launches), len(s.Losses)
		for _, step := range job.get("steps").items {
			s.gitHubStep(strings.TrimSpace("job "+f.key.String()), step, env, interpreter.String())
		}
		used := s.usedBy(job, s.Launches[launches:])
		s.excuse(losses, &env, used)
		for name, isUsed := range used {
			usedByAny[name] = usedByAny[name] || isUsed
		}
	}
	s.excuse(first, &top, usedByAny)
}

// excuse drops the losses, from an index on, of the variables that steps share and that one of them uses.
func (s *source) excuse(from int, shared *interpolate.Env, used map[string]bool) {
	s.Losses = append(s.Losses[:from], slices.DeleteFunc(s.Losses[from:], func(l fact.Loss) bool {
		e, isShared := shared.Get(l.Name)
		return isShared && e.At == l.At && used[l.Name]
	})...)
}

// usedBy returns the names that some step of a job gives to a program, or has in its script. A
// variable of the whole job may be meant for just that step, which may start a container for the others.
func (s *source) usedBy(job *node, launches []fact.Launch) map[string]bool {
	used := map[string]bool{}
	for _, l := range launches {
		for _, v := range l.Env {
			used[v.Name] = used[v.Name] || l.Role != fact.Helper
		}
	}
	outsideName := func(c rune) bool { return !strings.ContainsRune(interpolate.NameChars, c) }
	for _, step := range job.get("steps").items {
		for word := range strings.FieldsFuncSeq(step.get("run").String(), outsideName) {
			used[word] = true
		}
	}
	return used
}

// withEnv returns a copy of env with the variables of a mapping, whose values refer to no other.
func (s *source) withEnv(env interpolate.Env, mapping *node) interpolate.Env {
	if !s.Spend(interpolate.ItemSize*len(env.All()), mapping.at) {
		return interpolate.Env{}
	}
	env = env.Clone()
	for _, f := range mapping.fields {
		if f.value.is(yaml.ScalarNode) {
			e := entry(f.key, s.withoutExpressions(f.value.text()))
			s.Record(e, fact.Straight)
			env.Set(e)
		}
	}
	return env
}

func (s *source) withoutExpressions(t value.Text) value.Text {
	return s.Placeholders(t, "${{", "}}", value.Template)
}

func (s *source) gitHubStep(label string, step *node, env interpolate.Env, interpreter string) {
	env = s.withEnv(env, step.get("env"))
	if own := step.get("shell"); !own.absent() {
		interpreter = own.String()
	}
	program, _, _ := strings.Cut(interpreter, " ")
	run := step.get("run")
	switch {
	case run.is(yaml.ScalarNode) && slices.Contains([]string{".", "bash", "sh"}, path.Base(program)):
		s.script(label, run, s.withoutExpressions(run.text()), &env)
	case s.followsAny(&env): // an action, or another language
		container.Launch(s.Expander, fact.Launch{Program: label, At: step.at, Role: fact.Helper}, &env, nil)
	}
}

func (s *source) followsAny(env *interpolate.Env) bool {
	return slices.ContainsFunc(env.All(), func(e interpolate.Entry) bool { return s.Follows(e.Name) })
}

// script follows the code of one shell, unless it has nothing to do with the catalog.
func (s *source) script(label string, n *node, code value.Text, env *interpolate.Env) {
	if !s.HasMention(code) && !s.followsAny(env) {
		return
	}
	if !s.Spend(interpolate.ItemSize*len(env.All())+4*code.Size(), n.at) {
		return
	}
	step := container.Begin(s.Recorder)
	if failure, failed := errors.AsType[*fact.Error](shell.Embedded(s.Recorder, code, env.Variables())); failed {
		open := s.Gap(fact.StepScript, n.at, failure.Reason)
		container.Launch(s.Expander, fact.Launch{Program: label, At: n.at, Role: fact.Helper, Open: open}, env, nil)
		return
	}
	// Through the file that GITHUB_ENV names, a step can hand a variable on to later ones.
	if !strings.Contains(code.String(), "GITHUB_ENV") {
		for _, e := range step.Unused(fact.Helper) {
			s.Lose(e, fact.Barrier{Kind: fact.WorkflowStep, At: n.at})
		}
	}
	launches := step.Launches()
	for i, l := range launches {
		if l.Role == fact.End {
			launches[i].Program, launches[i].Role = label, fact.Helper
		} else {
			launches[i].Via = append([]string{label}, l.Via...)
		}
	}
}

func isGitLab(file string) bool {
	return strings.Contains(path.Base(file), "gitlab-ci.") || strings.Contains("/"+file, "/.gitlab/")
}

// gitLab reads each job. Its before_script and script share a shell, and its after_script has another.
func (s *source) gitLab(document *node) {
	var top interpolate.Env
	s.gitLabVariables(&top, document.get("variables"))
	byName := map[string]*node{}
	for _, f := range document.fields {
		byName[f.key.String()] = f.value
	}
	for _, f := range document.fields {
		name := f.key.String()
		if strings.HasPrefix(name, ".") || name == "default" || !s.Spend(interpolate.ItemSize*len(top.All()), f.key.at) {
			continue
		}
		layers, env := s.extendedBy(f.value, byName, 0), top.Clone()
		for _, layer := range layers {
			s.gitLabVariables(&env, layer.get("variables"))
		}
		layers = slices.Insert(layers, 0, document, document.get("default"))
		if script := lastOf(layers[2:], "script"); !script.absent() {
			s.script("job "+name, script, append(s.lines(lastOf(layers, "before_script")), s.lines(script)...), &env)
			if after := lastOf(layers, "after_script"); !after.absent() {
				s.script("job "+name+", afterwards", after, s.lines(after), &env)
			}
		}
	}
}

// extendedBy returns the jobs of the file that a job extends, and last the job itself.
func (s *source) extendedBy(job *node, byName map[string]*node, depth int) []*node {
	const maxLevels = 11 // GitLab's own limit
	var layers []*node
	extends := job.get("extends")
	for _, name := range append([]*node{extends}, extends.items...) {
		base := byName[name.String()]
		if base != nil && depth < maxLevels && s.Spend(interpolate.ItemSize*base.size, name.at) {
			layers = append(layers, s.extendedBy(base, byName, depth+1)...)
		}
	}
	return append(layers, job)
}

// lastOf returns a key's value in the last of the layers that has it.
func lastOf(layers []*node, key string) *node {
	for _, layer := range slices.Backward(layers) {
		if found := layer.get(key); !found.absent() {
			return found
		}
	}
	return &node{}
}

func (s *source) gitLabVariables(env *interpolate.Env, mapping *node) {
	for _, f := range mapping.fields {
		content := f.value
		if content.fields != nil {
			content = content.get("value")
		}
		e := entry(f.key, s.Placeholders(content.text(), "$[[", "]]", value.Template))
		if f.value.get("expand").String() != "false" {
			e.Text = s.Expand(e.Text, interpolate.Scope{For: e, Lookup: env.Lookup, Lenient: true})
		}
		s.Record(e, fact.Straight)
		env.Set(e)
	}
}

// lines joins the commands of a script, whose lists may hold lists.
func (s *source) lines(n *node) value.Text {
	if n.null() {
		return nil
	}
	if n.tag() == "!reference" {
		return append(value.Unknown(value.Reason{Cause: value.UnreadCode, At: n.at}), value.Computed("\n", n.at)...)
	}
	if n.is(yaml.ScalarNode) {
		return append(s.Placeholders(n.text(), "$[[", "]]", value.Template), value.Computed("\n", n.at)...)
	}
	var code value.Text
	for _, item := range n.items {
		code = append(code, s.lines(item)...)
	}
	return code
}
