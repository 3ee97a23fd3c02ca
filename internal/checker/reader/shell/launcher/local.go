package launcher

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These launchers start a command on the same host.

var (
	envOptions  = options.Grammar{Short: "uCS", Valued: []string{"unset", "chdir", "split-string"}}
	sudoOptions = options.Grammar{Short: "CDghpRrtTuU", Valued: []string{"user", "group", "host", "prompt", "chdir"}}
	execOptions = options.Grammar{Valued: []string{"file", "form", "target", "launch", "rocm"}}

	torchrunOptions = options.Grammar{
		Short: "rt",
		Valued: strings.Fields(`nnodes num_machines num-machines nproc_per_node nproc-per-node config_file log_dir log-dir
			deepspeed_multinode_launcher deepspeed-multinode-launcher`),
		Flags: strings.Fields(`standalone module no_python no-python run_path run-path use_env use-env multi_gpu`),
		Guess: beforeProgram,
	}
)

func env(h *Host, cmd Command) {
	s := envOptions.Scan(cmd.Args[1:])
	if s.Hidden != known && s.Hidden.Cause != value.OwnExport {
		h.Ledger.Gap(fact.UnknownArgument, cmd.At, s.Hidden)
		cmd.Env.Open = s.Hidden
	}
	clears := s.Has("i", "ignore-environment")
	if startsWith(s.Rest, "-") {
		clears, s.Rest = true, s.Rest[1:]
	}
	from := cmd.Env
	if clears {
		cmd.Env = h.behind(cmd.Env, cmd.barrier(fact.EmptyEnv, "env -i", s.Hidden))
	}
	for _, name := range s.Values("u", "unset") {
		cmd.Env = h.unset(cmd.Env, name)
	}
	for _, line := range s.Values("S", "split-string") {
		s.Rest = append(line.Words(), s.Rest...)
	}
	cmd.Env, cmd.Args = h.assignments(cmd.Env, from, s.Rest)
	if len(cmd.Args) > 0 || cmd.Via != "" {
		h.Start(cmd)
	}
}

// assignments takes the NAME=value words that env and sudo allow before a command.
func (h *Host) assignments(env, from environ.Env, args []value.Text) (environ.Env, []value.Text) {
	for len(args) > 0 {
		name, _, assigns := args[0].Cut("=")
		if !assigns && !options.MayStart(args) || strings.Contains(name.String(), "/") {
			break
		}
		env, args = h.pass(env, from, args[0]), args[1:]
	}
	return env, args
}

func sudo(h *Host, cmd Command) {
	s := sudoOptions.Scan(cmd.Args[1:])
	b := cmd.barrier(fact.Sudo, "sudo", known)
	b.Unless = ledger.Served
	env := h.behind(cmd.Env, b)
	for _, list := range s.Values("E", "preserve-env") {
		if list == nil {
			env = cmd.Env
			break
		}
		for _, name := range list.Split(",", "") {
			env = h.pass(env, cmd.Env, name)
		}
	}
	cmd.Env, cmd.Args = h.assignments(env, cmd.Env, s.Rest)
	if len(cmd.Args) > 0 {
		cmd.Job = false
		h.Start(cmd)
	}
}

// ownExec follows "rocshmem-env exec", after which no value is misread.
func ownExec(h *Host, cmd Command) {
	s := execOptions.Scan(cmd.Args[2:])
	for _, file := range s.Values("file") {
		cmd.Env.Open = h.unread(fact.OtherCheck, file, value.Reason{Cause: value.UnreadFile, Subject: files.Shown(file), At: file.At()})
	}
	cmd.Args, cmd.Env = s.Rest, cmd.Env.Respelled()
	h.Start(cmd)
}

func isTorchModule(args []value.Text) bool {
	return len(args) > 2 && strings.HasPrefix(files.Base(args[0]), "python") && args[1].String() == "-m" &&
		isOneOf(args[2], "torch.distributed.run", "torch.distributed.launch")
}

// torchrun follows it and "accelerate launch".
func torchrun(h *Host, cmd Command) {
	args, name := cmd.Args[1:], cmd.Name()
	switch {
	case isTorchModule(cmd.Args):
		args, name = args[2:], "torchrun"
	case startsWith(args, "launch"):
		args = args[1:]
	}
	s := h.scan(torchrunOptions, args)
	// accelerate may have the number in a file.
	if nodes, given := s.Last("nnodes", "num_machines", "num-machines"); nodes.Known() && (given || name != "accelerate") {
		cmd.ManyHosts = count(nodes) > 1
	}
	h.hand(args[:len(args)-len(s.Rest)]...)
	h.Start(cmd.asJob(name, s.Rest, cmd.Env))
}
