package launcher

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var kubectlOptions = word.Grammar{
	Short:  "cfnsvlo",
	Valued: " as as-group cluster container context env filename image kubeconfig labels namespace output overrides pod-running-timeout request-timeout restart server token user ",
	Flags:  " attach command privileged quiet rm stdin tty ",
	Guess:  beforeImage,
}

func kubectlStarts(args []word.Text) bool {
	_, rest, _ := kubectlOptions.Scan(args[1:])
	return len(rest) > 1 && word.Among(rest[0].String(), " exec run ")
}

// kubectl follows "kubectl exec" and "kubectl run". A pod gets only the --env of the latter.
func kubectl(sh Shell, cmd Command) {
	_, args, _ := kubectlOptions.Scan(cmd.Args[1:])
	verb := args[0].String()
	options, rest, hidden := kubectlOptions.Scan(args[1:])
	more, rest, moreHidden := kubectlOptions.Scan(rest[min(1, len(rest)):]) // options may follow the pod
	if i := slices.IndexFunc(args, word.Is("--")); i >= 0 {
		rest = args[i+1:]
	}
	who := cmd.name() + " " + verb
	inner := apart(cmd, who, "", `env NAME="$NAME"`)
	if verb == "run" {
		inner.Env = cmd.Env.Behind(Barrier{Who: who, Pos: cmd.Pos, Reason: "gives a pod only what is named", Fix: `--env NAME="$NAME"`, Hidden: hidden + moreHidden})
	}
	for _, pair := range append(options, more...).Values(" env ") {
		inner.Env = inner.Env.Pass(pair, nil)
	}
	inner.Args, inner.Open = rest, inner.Open || verb == "exec" // the pod has variables of its own
	sh.Start(inner)
}
