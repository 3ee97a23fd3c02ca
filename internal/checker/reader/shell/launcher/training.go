package launcher

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	torchrunOptions = options.Grammar{
		Short: "rt", Valued: "deepspeed_multinode_launcher deepspeed-multinode-launcher",
		Flags: "standalone module no_python no-python run_path run-path use_env use-env multi_gpu",
	}
	deepspeedOptions = options.Grammar{
		Short: "Hie", Valued: "hostfile launcher venv_script",
		Flags: "module no_python no_local_rank no_ssh no_ssh_check force_multi save_pid bind_cores_to_rank",
	}
	rayOptions = options.Grammar{Valued: "runtime-env working-dir", Flags: "head block no-wait verbose"}
)

// torchrun follows it and "accelerate launch", which may have its number of hosts in a file.
func torchrun(c *call) {
	if c.who != "accelerate" {
		c.who = "torchrun"
	}
	if nodes, given := c.Last("nnodes", "num_machines", "num-machines"); nodes.Known() && (given || c.who == "torchrun") {
		c.ManyHosts = count(nodes) > 1
	}
	c.Start(c.job())
}

// deepspeed starts the processes of several hosts through pdsh. They get a few
// families of variables, and the lines of .deepspeed_env.
func deepspeed(c *call) {
	several, sure := c.deepspeedHosts()
	c.ManyHosts = several && sure
	if !several && !c.Has("force_multi") || c.Has("no_ssh") {
		c.Start(c.job())
		return
	}
	c.Hidden = known
	if how, given := c.Last("launcher"); given && !strings.EqualFold(how.String(), "pdsh") {
		c.Hidden = c.dependsOn("its --launcher")
	}
	file, named := c.variable("DS_ENV_FILE")
	if !named {
		file = value.Computed(".deepspeed_env", c.At)
	}
	text, why := c.read(file)
	if why != known && named || why.Cause == value.WrittenFile {
		c.unread(fact.EnvFile, file, why)
	}
	c.drop(c.barrier(fact.DeepSpeed))
	c.passFamilies("NCCL", "MLFLOW", "MV2", "PYTHON", "UCX")
	c.Env.Open = c.dependsOn("the .deepspeed_env of the home folder")
	for rest, refused := text.Cursor(), false; rest.Rest() != ""; rest.Take(1) {
		at, line := rest.Here(), rest.Until("\n").TrimRight("\r")
		if name, _, assigns := line.Cut("="); assigns && !strings.ContainsAny(name.String(), "# ") {
			c.pass(value.Concat(line.Words(), " "))
		} else if !assigns && line.Known() && !refused {
			refused = true
			c.Ledger.Flaw(fact.Flaw{Kind: fact.LineWithoutValue, At: at})
		}
	}
	c.Start(c.job())
}

// deepspeedHosts reports whether the job has several hosts, as it is taken to if its host file cannot be read.
func (c *call) deepspeedHosts() (several, sure bool) {
	file, hasFile := c.Last("H", "hostfile")
	if include, limited := c.Last("i", "include"); limited && namesHosts().MatchString(include.String()) {
		return strings.Contains(include.String(), "@"), true
	}
	if n := count(c.Value("num_nodes")); n > 0 || !hasFile {
		return n > 1, true
	}
	exclude := c.Value("e", "exclude")
	all := c.hostFile(file)
	if strings.Contains(strings.Join(all, ""), value.Hole) {
		return true, false
	}
	whole := strings.Split(exclude.String(), "@") // "name:0,1" takes only some of a host's GPUs
	all = slices.DeleteFunc(all, func(host string) bool { return slices.Contains(whole, host) })
	return all.several(), exclude.Known()
}

// namesHosts matches a list such as "a:0,1@b:$GPUS", which has holes only for its last GPUs.
var namesHosts = lazy.Regexp(`^[^\x00]*(:[^\x00]*\x00[^:@]*)?$`)

func rayStart(c *call) {
	if c.Has("head") && c.Machine.IsLive() || c.cluster == nil { // what another node lacks is lost on its way there
		c.cluster = new(c.snapshot())
	}
	c.who, c.Rest, c.Cluster = "ray start", nil, true
	c.Start(c.job())
}

// raySubmit starts a job with the env_vars of its runtime environment, on top of what the cluster was started with.
func raySubmit(c *call) {
	text, why := c.Value("runtime-env-json"), known
	if file, given := c.Last("runtime-env"); given {
		text, why = c.read(file)
	}
	var pairs []value.Text
	if why == known {
		pairs, why = c.rayVariables(text)
	}
	if why != known {
		c.Ledger.Gap(fact.RuntimeEnv, c.At, why)
		c.Hidden = c.dependsOn("its runtime environment")
	}
	c.who = "ray job submit"
	c.drop(c.barrier(fact.RayJob))
	if c.cluster != nil {
		c.Env = c.Env.Merge(*c.cluster)
	}
	c.pass(pairs...)
	c.Env.Open, c.ManyHosts = c.dependsOn("what the cluster was started with"), false
	c.Start(c.job())
}

// rayVariables returns the env_vars of a runtime environment, in YAML or JSON, as NAME=value.
func (c *call) rayVariables(text value.Text) (pairs []value.Text, why value.Reason) {
	const standIn = "\ue000" // for a hole, which YAML does not allow
	var runtime struct {
		Variables yaml.Node `yaml:"env_vars"`
	}
	if yaml.Unmarshal([]byte(strings.ReplaceAll(text.String(), value.Hole, standIn)), &runtime) != nil {
		malformed := value.Syntax.Of("it is no mapping in YAML or JSON", text.At())
		return nil, cmp.Or(text.Reason(), malformed)
	}
	cursor, line := text.Cursor(), 1
	written := func(n *yaml.Node) value.Text {
		for ; line < n.Line; line++ {
			cursor.Until("\n")
			cursor.Take(1)
		}
		s := strings.ReplaceAll(n.Value, standIn, value.Hole)
		rest, _, _ := strings.Cut(cursor.Rest(), "\n")
		if i := strings.Index(rest, s); i >= 0 && n.Kind == yaml.ScalarNode && !strings.Contains(s, "${") {
			cursor.Take(i)
			return cursor.Take(len(s))
		}
		return value.Unknown(c.dependsOn("what Ray fills in"))
	}
	for entry := range slices.Chunk(runtime.Variables.Content, 2) {
		name, last := written(entry[0]), entry[len(entry)-1]
		if !name.Known() {
			return nil, name.Reason()
		}
		if isTyped(last) {
			c.flaw(fact.RayNotString, name, nil)
		}
		pairs = append(pairs, value.Concat([]value.Text{name, written(last)}, "="))
	}
	return pairs, known
}

// isTyped reports whether Python reads a scalar as a number or a boolean. Its YAML is 1.1, where yes is one too.
func isTyped(n *yaml.Node) bool {
	isWord := n.Style == 0 && slices.Contains(strings.Fields("yes Yes YES no No NO on On ON off Off OFF"), n.Value)
	return isWord || slices.Contains([]string{"!!int", "!!float", "!!bool"}, n.ShortTag())
}
