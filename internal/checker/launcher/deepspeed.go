package launcher

import (
	"errors"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var deepspeedOptions = word.Grammar{
	Short: "Hie",
	Valued: " hostfile include exclude num_nodes min_elastic_nodes max_elastic_nodes num_gpus num_accelerators master_port master_addr" +
		" node_rank launcher launcher_args enable_each_rank_log autotuning bind_core_list ssh_port venv_script ",
	Flags: " module no_python no_local_rank no_ssh no_ssh_check force_multi save_pid elastic_training bind_cores_to_rank ",
	Guess: beforeProgram,
}

// deepspeed starts the processes of several hosts through pdsh. They get a few
// families of variables, rocSHMEM's not among them, and the lines of .deepspeed_env.
func deepspeed(sh Shell, cmd Command) {
	options, rest, _ := deepspeedOptions.Scan(cmd.Args[1:])
	several, known := deepspeedHosts(sh, options)
	env := cmd.Env
	if (several || options.Has(" force_multi ")) && !options.Has(" no_ssh ") {
		b := Barrier{Who: "deepspeed", Pos: cmd.Pos, Reason: "gives the hosts of its host file only what is in .deepspeed_env", Fix: "set NAME in .deepspeed_env"}
		if how, given := options.Last(" launcher "); given && !strings.EqualFold(how.String(), "pdsh") {
			b.Hidden = "depends on its --launcher"
		}
		file, named := variable(env, "DS_ENV_FILE")
		file = file.Or(word.Literal(".deepspeed_env", cmd.Pos))
		text, err := sh.Open(file)
		if err != nil && named || errors.Is(err, ErrWritten) {
			notRead(sh, "env file", file, err)
			b.Hidden = dependsOn(file)
		}
		env, cmd.Open = env.Behind(b), true // the home folder may have such a file too
		for _, line := range text.Lines() {
			if name, _, assigns := line.Cut("="); assigns && !strings.ContainsAny(name.String(), "# ") {
				env = env.Pass(word.Join(line.Words(), " "), nil)
			}
		}
	}
	cmd.ManyHosts = several && known
	sh.Hand(cmd.Args[:len(cmd.Args)-len(rest)]...)
	sh.Start(cmd.asJob("deepspeed", rest, env))
}

// deepspeedHosts reports whether the job has several hosts, as it is taken to if its
// host file cannot be read.
func deepspeedHosts(sh Shell, options word.Options) (several, known bool) {
	file, given := options.Last(" H hostfile ")
	nodes, _ := options.Last(" num_nodes ")
	if include, limited := options.Last(" i include "); limited && include.Why() == "" {
		return strings.Contains(include.String(), "@"), true
	}
	if n := count(nodes); n > 0 || !given {
		return n > 1, true
	}
	hosts := hostFile(sh, file)
	return len(hosts) > 1 || !hosts.known(), hosts.known()
}
