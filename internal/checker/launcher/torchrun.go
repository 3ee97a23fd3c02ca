package launcher

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var torchrunOptions = word.Grammar{
	Short:  "rt",
	Valued: " nnodes num_machines num-machines nproc_per_node nproc-per-node config_file log_dir log-dir ",
	Flags:  " standalone module no_python no-python run_path run-path use_env use-env multi_gpu ",
	Guess:  beforeProgram,
}

func isTorchModule(args []word.Text) bool {
	return len(args) > 2 && strings.HasPrefix(args[0].Base(), "python") && args[1].String() == "-m" &&
		word.Among(args[2].String(), " torch.distributed.run torch.distributed.launch ")
}

// torchrun follows it and "accelerate launch", which start processes on their own host only.
func torchrun(sh Shell, cmd Command) {
	args, name := cmd.Args[1:], cmd.name()
	switch {
	case isTorchModule(cmd.Args):
		args, name = args[2:], "torchrun"
	case len(args) > 0 && args[0].String() == "launch":
		args = args[1:]
	}
	options, rest, _ := torchrunOptions.Scan(args)
	// accelerate may have the number in a file.
	if nodes, given := options.Last(" nnodes num_machines num-machines "); nodes.Why() == "" && (given || name != "accelerate") {
		cmd.ManyHosts = count(nodes) > 1
	}
	sh.Hand(args[:len(args)-len(rest)]...)
	sh.Start(cmd.asJob(name, rest, cmd.Env))
}
