package launcher

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var rayOptions = word.Grammar{
	Valued: " address job-id submission-id runtime-env runtime-env-json working-dir metadata-json entrypoint-num-cpus entrypoint-num-gpus" +
		" entrypoint-memory entrypoint-resources headers verify log-style log-color ",
	Flags: " no-wait verbose ",
	Guess: beforeProgram,
}

func rayStarts(args []word.Text) bool {
	return len(args) > 2 && (args[1].String() == "start" || args[1].String() == "job" && args[2].String() == "submit")
}

// rayCluster is the key, among the containers, of a cluster that the script started.
const rayCluster = "ray cluster"

// ray follows "ray start" and "ray job submit". A job gets the env_vars of its runtime environment,
// on top of what the cluster was started with.
func ray(sh Shell, cmd Command) {
	if cmd.Args[1].String() == "start" {
		cluster := cmd.Env.Behind(Barrier{})
		for _, name := range sh.Settings() {
			cluster = cluster.Copy(name, cmd.Env, name)
		}
		if slices.ContainsFunc(cmd.Args, word.Is("--head")) || sh.Containers()[rayCluster] == nil { // what another node lacks is reported where it is lost
			sh.Containers()[rayCluster] = cluster
		}
		sh.Hand(cmd.Args...)
		sh.Start(cmd.asJob("ray start", nil, cmd.Env))
		return
	}
	options, rest, hidden := rayOptions.Scan(cmd.Args[3:])
	var pairs []word.Text
	for _, o := range options {
		text, err := o.Value, error(nil)
		switch o.Name {
		case "runtime-env":
			text, err = sh.Open(o.Value)
		case "runtime-env-json":
		default:
			continue
		}
		if err == nil {
			pairs, err = rayVariables(text)
		}
		if err != nil {
			sh.Hand(o.Value)
			notRead(sh, "value of", word.Literal("--"+o.Name, cmd.Pos), err)
			hidden = "depends on --" + o.Name
		}
	}
	const who = "ray job submit"
	env := cmd.Env.Behind(Barrier{
		Who: who, Pos: cmd.Pos, Reason: "passes on only the env_vars of its runtime environment",
		Fix: "add NAME to the env_vars of --runtime-env-json", Hidden: hidden,
	}).Merge(sh.Containers()[rayCluster])
	for _, pair := range pairs {
		env = env.Pass(pair, nil)
	}
	cmd = cmd.through(who, rest, env)
	cmd.Open, cmd.ManyHosts = true, false
	sh.Start(cmd)
}

// rayVariables returns the env_vars of a runtime environment, in YAML or JSON, as NAME=value.
func rayVariables(text word.Text) ([]word.Text, error) {
	const standIn = "\ue000" // for a hole, which YAML does not allow
	var runtime struct {
		Variables yaml.Node `yaml:"env_vars"`
	}
	if yaml.Unmarshal([]byte(strings.ReplaceAll(text.String(), word.Hole, standIn)), &runtime) != nil {
		if why := text.Why(); why != "" {
			return nil, errors.New("it " + why)
		}
		return nil, errors.New("it is no mapping in YAML or JSON")
	}
	var pairs []word.Text
	for nodes := runtime.Variables.Content; len(nodes) > 1; nodes = nodes[2:] {
		name, node, pos := nodes[0].Value, nodes[1], text.Pos()
		pos.Line += node.Line - 1
		value := word.Literal(node.Value, pos)
		switch {
		case strings.Contains(name, standIn):
			return nil, errors.New("a name in it " + text.Why())
		case strings.Contains(node.Value, standIn):
			value = word.Unknown(text.Why(), pos)
		case node.Kind != yaml.ScalarNode || strings.Contains(node.Value, "${"):
			value = word.Unknown("is filled in by Ray", pos)
		}
		pairs = append(pairs, word.Join([]word.Text{word.Literal(name, pos), value}, "="))
	}
	return pairs, nil
}
