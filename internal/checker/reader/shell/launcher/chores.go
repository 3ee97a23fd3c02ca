package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Scripts use these launchers for chores as well as for jobs.
var (
	envOptions  = options.Grammar{Short: "uCS", Valued: "unset chdir split-string", Flags: "ignore-environment"}
	sudoOptions = options.Grammar{
		Short: "CDghpRrtTuU", Valued: "user group host prompt chdir",
		Flags: "preserve-env login shell non-interactive background set-home stdin askpass",
	}
	execOptions = options.Grammar{Valued: "file form target launch rocm", Flags: "strict"}

	sshOptions   = options.Grammar{Short: "BbcDEeFIiJLlmOopQRSWw", Exact: true}
	pdshOptions  = options.Grammar{Short: "ltufwxRMgXFj"}
	clushOptions = options.Grammar{Short: "wxgXsflotuRO", Valued: "worker", Flags: "all dshbak copy rcopy diff nostdin"}
	psshOptions  = options.Grammar{Short: "hHlpoetOxX", Flags: "inline inline-stdout print send-input askpass verbose"}

	kubectlOptions = options.Grammar{
		Short: "cfnsvlo", Valued: "container context env image kubeconfig namespace",
		Flags: "attach command privileged quiet rm stdin tty",
	}
)

func env(c *call) {
	if c.Hidden != known && c.Hidden.Cause != value.OwnExport {
		c.Ledger.Gap(fact.UnknownArgument, c.At, c.Hidden)
		c.Env.Open = c.Hidden
	}
	if indexOf(c.Rest, "-") == 0 && c.operand() != "" || c.Has("i", "ignore-environment") {
		c.who = "env -i"
		c.drop(c.barrier(fact.EmptyEnv))
	}
	for _, name := range c.Values("u", "unset") {
		c.unset(name)
	}
	c.Rest = append(c.Value("S", "split-string").Words(), c.Rest...)
	c.assignments()
	if len(c.Rest) > 0 || c.Via != "" {
		c.Start(c.wrapped())
	}
}

// assignments takes the NAME=value words that env and sudo allow.
func (c *call) assignments() {
	for len(c.Rest) > 0 && (hasValue(c.Rest[0]) || options.MayStart(c.Rest)) {
		if strings.Contains(nameOf(c.Rest[0]).String(), "/") {
			return
		}
		c.pass(c.Rest[0])
		c.operand()
	}
}

func sudo(c *call) {
	kept := c.Values("E", "preserve-env")
	if !slices.ContainsFunc(kept, func(list value.Text) bool { return list == nil }) {
		b := c.barrier(fact.Sudo)
		b.Hidden, b.Unless = known, ledger.UsedElsewhere
		c.drop(b)
	}
	c.pass(items(kept...)...)
	c.assignments()
	c.Job = false
	if len(c.Rest) > 0 {
		c.Start(c.wrapped())
	}
}

// ownExec follows "rocshmem-env exec", after which no value is misread.
func ownExec(c *call) {
	for _, file := range c.Values("file") {
		c.Env.Open = value.UnreadFile.Of(files.Shown(file), file.At())
		c.Ledger.Gap(fact.OtherCheck, file.At(), c.Env.Open)
	}
	c.Env = c.Env.Respelled()
	c.Start(c.wrapped())
}

// leave goes to another host, where nothing of the environment arrives.
func (c *call) leave(kind fact.BarrierKind, hidden value.Reason) {
	b := c.barrier(kind)
	b.Hidden = hidden
	if kind != fact.NewPod {
		b.Unless = ledger.UsedElsewhere
	}
	c.drop(b)
	c.Elsewhere, c.ManyHosts, c.Job = true, false, false
}

// ssh gives a shell on the other host its words as one string, or else its input.
func ssh(c *call) {
	if c.operand() == "" {
		return
	}
	c.scan(c.Rest) // options may follow the host
	hidden := known
	if strings.Contains(strings.ToLower(value.Concat(c.Values("o"), " ").String()), "sendenv") {
		hidden = c.dependsOn("the server's AcceptEnv")
	}
	if len(c.Rest) == 0 {
		c.Rest, c.Input = []value.Text{c.Input}, nil
	}
	c.leave(fact.RemoteShell, hidden)
	c.Run(c.launched(), value.Concat(c.Rest, " "))
}

// parallelShell follows pdsh, clush and pssh. With -R exec, the command runs here, once for each host.
func parallelShell(c *call) {
	isLocal := c.setting(strings.ToUpper(c.who)+"_RCMD_TYPE", "R", "worker").String() == "exec"
	switch {
	case len(c.Rest) == 0 || c.Has("c", "copy", "rcopy"):
	case isLocal && c.who == "pdsh": // it needs no shell
		c.Start(c.launched())
	default:
		if !isLocal {
			c.leave(fact.RemoteShell, known)
		}
		c.Run(c.launched(), value.Concat(c.Rest, " "))
	}
}

// kubectl follows "kubectl exec" and "kubectl run". A pod gets only the --env of the latter.
func kubectl(c *call) {
	verb := c.verb("exec", "run")
	if verb == "" {
		return
	}
	c.operand()
	c.scan(c.Rest) // options may follow the pod
	if i := indexOf(c.Args, "--"); i >= 0 {
		c.Rest = c.Args[i+1:]
	}
	if verb == "run" {
		c.leave(fact.NewPod, c.Hidden)
	} else {
		c.leave(fact.RunningPod, known)
		c.Env.Open = c.dependsOn("the pod's own variables")
	}
	for _, pair := range c.Values("env") {
		if before, _, refers := pair.Cut("$("); refers {
			pair = slices.Concat(before, value.Unknown(c.dependsOn("what the kubelet makes of $(...)")))
		}
		c.pass(pair)
	}
	c.Start(c.launched())
}
