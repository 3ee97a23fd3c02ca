package launcher

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var rayOptions = options.Grammar{
	Valued: strings.Fields(`address job-id submission-id runtime-env runtime-env-json working-dir metadata-json entrypoint-num-cpus
		entrypoint-num-gpus entrypoint-memory entrypoint-resources headers verify log-style log-color`),
	Flags: []string{"no-wait", "verbose"},
	Guess: beforeProgram,
}

// ray follows "ray start" and "ray job submit". A job gets the env_vars of its runtime
// environment, on top of what the cluster was started with.
func ray(h *Host, cmd Command) {
	if startsWith(cmd.Args[1:], "start") {
		if indexOf(cmd.Args, "--head") >= 0 || h.Memory.cluster == nil { // what another node lacks is lost on its way there
			h.Memory.cluster = new(h.snapshot(cmd.Env))
		}
		h.hand(cmd.Args...)
		cmd.Cluster = true
		h.Start(cmd.asJob("ray start", nil, cmd.Env))
		return
	}
	s := h.scan(rayOptions, cmd.Args[3:])
	var pairs []value.Text
	for _, o := range s.List {
		text, why := o.Value, known
		if o.Name == "runtime-env" {
			text, why = h.Read(o.Value)
		} else if o.Name != "runtime-env-json" {
			continue
		}
		if why == known {
			pairs, why = h.rayVariables(text)
		}
		if why != known {
			h.hand(o.Value)
			h.Ledger.Gap(fact.RuntimeEnv, cmd.At, why)
			s.Hidden = cmd.dependsOn("--" + o.Name)
		}
	}
	const who = "ray job submit"
	env := h.behind(cmd.Env, cmd.barrier(fact.RayJob, who, s.Hidden))
	if h.Memory.cluster != nil {
		env = env.Merge(*h.Memory.cluster)
	}
	for _, pair := range pairs {
		env = h.set(env, pair)
	}
	env.Open, cmd.ManyHosts = cmd.dependsOn("what the cluster was started with"), false
	h.Start(cmd.asJob(who, s.Rest, env))
}

// rayVariables returns the env_vars of a runtime environment, in YAML or JSON, as NAME=value.
func (h *Host) rayVariables(text value.Text) ([]value.Text, value.Reason) {
	const standIn = "\ue000" // for a hole, which YAML does not allow
	var runtime struct {
		Variables yaml.Node `yaml:"env_vars"`
	}
	if yaml.Unmarshal([]byte(strings.ReplaceAll(text.String(), value.Hole, standIn)), &runtime) != nil {
		if !text.Known() {
			return nil, text.Reason()
		}
		return nil, value.Reason{Cause: value.Syntax, Subject: "it is no mapping in YAML or JSON", At: text.At()}
	}
	var pairs []value.Text
	cursor, line := text.Cursor(), 1
	written := func(n *yaml.Node) value.Text {
		for ; line < n.Line; line++ {
			cursor.Until("\n")
			cursor.Take(1)
		}
		s := strings.ReplaceAll(n.Value, standIn, value.Hole)
		rest, _, _ := strings.Cut(cursor.Rest(), "\n")
		if i := strings.Index(rest, s); i >= 0 {
			cursor.Take(i)
			return cursor.Take(len(s))
		}
		return value.Unknown(value.Reason{Cause: value.Expression, At: cursor.Here()})
	}
	for content := runtime.Variables.Content; len(content) > 1; content = content[2:] {
		name, t := written(content[0]), written(content[1])
		if !name.Known() {
			return nil, name.Reason()
		}
		if isTyped(content[1]) {
			h.flaw(fact.RayNotString, name, value.Span{})
		}
		if content[1].Kind != yaml.ScalarNode || strings.Contains(t.String(), "${") {
			t = value.Unknown(value.Reason{Cause: value.Launcher, Subject: "what Ray fills in", At: name.At()})
		}
		pairs = append(pairs, value.Concat([]value.Text{name, t}, "="))
	}
	return pairs, known
}

// isTyped reports whether Python reads a scalar as a number or a boolean. Its YAML is 1.1, where yes is one too.
func isTyped(n *yaml.Node) bool {
	isWord := n.Style == 0 && slices.Contains(strings.Fields("yes Yes YES no No NO on On ON off Off OFF"), n.Value)
	return isWord || slices.Contains([]string{"!!int", "!!float", "!!bool"}, n.ShortTag())
}
