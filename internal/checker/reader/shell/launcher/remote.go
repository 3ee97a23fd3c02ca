package launcher

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// These launchers pass nothing on, and scripts mostly use them for housekeeping.

var (
	sshOptions   = options.Grammar{Short: "BbcDEeFIiJLlmOopQRSWw", Exact: true}
	pdshOptions  = options.Grammar{Short: "ltufwxRMgXFj"}
	clushOptions = options.Grammar{
		Short: "wxgXsflotuRO",
		Valued: strings.Fields(`group groupsource hostfile machinefile fanout user options connect_timeout command_timeout
			worker option color topology pick remote`),
	}
	psshOptions = options.Grammar{
		Short: "hHlpoetOxX", Valued: strings.Fields(`hosts host user par outdir errdir timeout option extra-args extra-arg`),
	}
	kubectlOptions = options.Grammar{
		Short: "cfnsvlo",
		Valued: strings.Fields(`as as-group cluster container context env filename image kubeconfig labels namespace output
			overrides pod-running-timeout request-timeout restart server token user`),
		Flags: strings.Fields(`attach command privileged quiet rm stdin tty`),
		Guess: beforeImage,
	}
)

// remote returns a command that runs where nothing of the environment arrives.
func (h *Host) remote(cmd Command, b environ.Barrier) Command {
	if b.Kind != fact.NewPod {
		b.Unless = ledger.Served
	}
	cmd = cmd.through(b.Who, cmd.Args, h.behind(cmd.Env, b))
	cmd.Elsewhere, cmd.ManyHosts, cmd.Job = true, false, false
	return cmd
}

// overSSH runs words that a shell on another host reads as one string.
func (h *Host) overSSH(cmd Command, words []value.Text, hidden value.Reason) {
	h.Run(h.remote(cmd, cmd.barrier(fact.RemoteShell, cmd.Name(), hidden)), value.Concat(words, " "))
}

func ssh(h *Host, cmd Command) {
	before := sshOptions.Scan(cmd.Args[1:])
	if len(before.Rest) == 0 {
		return
	}
	h.hand(cmd.Args[:len(cmd.Args)-len(before.Rest)]...)
	after := sshOptions.Scan(before.Rest[1:]) // options may follow the host
	hidden := known
	for _, setting := range slices.Concat(before.Values("o"), after.Values("o")) {
		if strings.HasPrefix(strings.ToLower(setting.String()), "sendenv") {
			hidden = cmd.dependsOn("the server's AcceptEnv")
		}
	}
	if len(after.Rest) == 0 {
		after.Rest, cmd.Input = []value.Text{cmd.Input}, nil
	}
	h.overSSH(cmd, after.Rest, hidden)
}

func pdsh(h *Host, cmd Command) {
	s := pdshOptions.Scan(cmd.Args[1:])
	how, given := s.Last("R")
	if !given {
		how, _ = h.variable(cmd.Env, "PDSH_RCMD_TYPE")
	}
	switch {
	case len(s.Rest) == 0:
	case how.String() == "exec": // a local command for each host
		h.Start(cmd.through("pdsh", s.Rest, cmd.Env))
	default:
		h.overSSH(cmd, s.Rest, known)
	}
}

func clush(h *Host, cmd Command) {
	s := clushOptions.Scan(cmd.Args[1:])
	switch how, _ := s.Last("R", "worker"); {
	case len(s.Rest) == 0 || s.Has("c", "copy", "rcopy"):
	case how.String() == "exec": // a local shell for each host
		h.Run(cmd.through("clush", cmd.Args, cmd.Env), value.Concat(s.Rest, " "))
	default:
		h.overSSH(cmd, s.Rest, known)
	}
}

func pssh(h *Host, cmd Command) {
	if s := psshOptions.Scan(cmd.Args[1:]); len(s.Rest) > 0 {
		h.overSSH(cmd, s.Rest, known)
	}
}

func kubectlStarts(args []value.Text) bool {
	rest := kubectlOptions.Scan(args[1:]).Rest
	return len(rest) > 1 && isOneOf(rest[0], "exec", "run")
}

// kubectl follows "kubectl exec" and "kubectl run". A pod gets only the --env of the latter.
func kubectl(h *Host, cmd Command) {
	args := kubectlOptions.Scan(cmd.Args[1:]).Rest
	before := kubectlOptions.Scan(args[1:])
	after := h.scan(kubectlOptions, afterFirst(before.Rest)) // options may follow the pod
	if i := indexOf(args, "--"); i >= 0 {
		after.Rest = args[i+1:]
	}
	who := cmd.Name() + " " + args[0].String()
	if args[0].String() == "run" {
		cmd = h.remote(cmd, cmd.barrier(fact.NewPod, who, cmp.Or(before.Hidden, after.Hidden)))
	} else {
		cmd = h.remote(cmd, cmd.barrier(fact.RunningPod, who, known))
		cmd.Env.Open = cmd.dependsOn("the pod's own variables")
	}
	for _, pair := range slices.Concat(before.Values("env"), after.Values("env")) {
		if name, text, _ := pair.Cut("="); strings.Contains(text.String(), "$(") {
			pair = value.Concat([]value.Text{name, value.Unknown(cmd.dependsOn("what the kubelet makes of $(...)"))}, "=")
		}
		cmd.Env = h.set(cmd.Env, pair)
	}
	cmd.Args = after.Rest
	h.Start(cmd)
}
