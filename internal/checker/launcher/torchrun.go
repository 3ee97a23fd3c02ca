package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var torchrunOptions = word.Grammar{
	Short:  "rt",
	Valued: " nnodes num_machines num-machines nproc_per_node nproc-per-node config_file log_dir log-dir ",
	Flags:  " standalone module no_python no-python run_path run-path multi_gpu ",
	Guess:  beforeProgram,
}

// torchrun follows it and "accelerate launch", which start processes on their own host only.
func torchrun(sh Shell, cmd Command) {
	args := cmd.Args[1:]
	if len(args) > 0 && args[0].String() == "launch" {
		args = args[1:]
	}
	options, rest, _ := torchrunOptions.Scan(args)
	if nodes, _ := options.Last(" nnodes num_machines num-machines "); nodes.Why() == "" {
		cmd.ManyHosts = count(nodes) > 1
	}
	sh.Hand(args[:len(args)-len(rest)]...)
	sh.Start(cmd.through(cmd.name(), rest, cmd.Env))
}
