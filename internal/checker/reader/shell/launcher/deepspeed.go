package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var deepspeedOptions = options.Grammar{
	Short: "Hie",
	Valued: strings.Fields(`hostfile include exclude num_nodes min_elastic_nodes max_elastic_nodes num_gpus num_accelerators
		master_port master_addr node_rank launcher launcher_args enable_each_rank_log autotuning bind_core_list ssh_port venv_script`),
	Flags: strings.Fields(`module no_python no_local_rank no_ssh no_ssh_check force_multi save_pid elastic_training bind_cores_to_rank`),
	Guess: beforeProgram,
}

// deepspeed starts the processes of several hosts through pdsh. They get a few
// families of variables, rocSHMEM's not among them, and the lines of .deepspeed_env.
func deepspeed(h *Host, cmd Command) {
	s := h.scan(deepspeedOptions, cmd.Args[1:])
	several, sure := h.deepspeedHosts(s.List)
	env := cmd.Env
	if (several || s.Has("force_multi")) && !s.Has("no_ssh") {
		hidden := known
		if how, given := s.Last("launcher"); given && !strings.EqualFold(how.String(), "pdsh") {
			hidden = cmd.dependsOn("its --launcher")
		}
		file, named := h.variable(env, "DS_ENV_FILE")
		if !named {
			file = value.Computed(".deepspeed_env", cmd.At)
		}
		text, why := h.Read(file)
		if why != known && named || why.Cause == value.WrittenFile {
			hidden = h.unread(fact.EnvFile, file, why)
		}
		env = h.behind(env, cmd.barrier(fact.DeepSpeed, "deepspeed", hidden))
		env.Open = cmd.dependsOn("the .deepspeed_env of the home folder")
		h.deepspeedLines(text)
		for _, line := range text.Lines() {
			if name, _, assigns := line.Cut("="); assigns && !strings.ContainsAny(name.String(), "# ") {
				env = h.set(env, value.Concat(line.Words(), " "))
			}
		}
	}
	cmd.ManyHosts = several && sure
	h.hand(cmd.Args[:len(cmd.Args)-len(s.Rest)]...)
	h.Start(cmd.asJob("deepspeed", s.Rest, env))
}

// deepspeedLines records the first line of .deepspeed_env that has no =.
func (h *Host) deepspeedLines(text value.Text) {
	start := 0
	for line := range strings.Lines(text.String()) {
		if !strings.ContainsAny(line, "="+value.Hole) {
			h.Ledger.Flaw(fact.Flaw{Kind: fact.LineWithoutValue, At: text.Slice(start, start+1).At()})
			return
		}
		start += len(line)
	}
}

// deepspeedHosts reports whether the job has several hosts, as it is taken to if its host file cannot be read.
func (h *Host) deepspeedHosts(given options.List) (several, sure bool) {
	file, hasFile := given.Last("H", "hostfile")
	nodes, _ := given.Last("num_nodes")
	if include, limited := given.Last("i", "include"); limited && include.Known() {
		return strings.Contains(include.String(), "@"), true
	}
	if n := count(nodes); n > 0 || !hasFile {
		return n > 1, true
	}
	exclude, _ := given.Last("e", "exclude")
	whole := strings.Split(exclude.String(), "@") // "name:0,1" takes only some of a host's GPUs
	all := slices.DeleteFunc(slices.Clone(h.hostFile(file)), func(n node) bool { return n.name != value.Hole && slices.Contains(whole, n.name) })
	return len(all) > 1 || !all.known(), all.known() && exclude.Known()
}
