package launcher

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var envOptions = word.Grammar{Short: "uCS", Valued: " unset chdir split-string "}

func env(sh Shell, cmd Command) {
	options, rest, hidden := envOptions.Scan(cmd.Args[1:])
	if hidden != "" {
		sh.Report(job.Unread("", cmd.Pos, "an argument of env %s, so what it sets is not checked", hidden))
		cmd.Open = true
	}
	dash := len(rest) > 0 && rest[0].String() == "-"
	if dash {
		rest = rest[1:]
	}
	if dash || options.Has(" i ignore-environment ") {
		cmd.Env = cmd.Env.Behind(Barrier{Who: "env -i", Pos: cmd.Pos, Reason: "clears the environment", Fix: `env -i NAME="$NAME"`})
	}
	for _, name := range options.Values(" u unset ") {
		cmd.Env = cmd.Env.Unset(name)
	}
	for _, line := range options.Values(" S split-string ") {
		rest = append(line.Words(), rest...)
	}
	cmd.Env, cmd.Args = assignments(cmd.Env, rest)
	if len(cmd.Args) > 0 || cmd.Via != "" {
		sh.Start(cmd)
	}
}

// assignments takes the NAME=value words that env and sudo allow before a command.
func assignments(env Env, args []word.Text) (Env, []word.Text) {
	for len(args) > 0 {
		name, _, assigns := args[0].Cut("=")
		if !assigns && !word.HoldsOptions(args) || strings.Contains(name.String(), "/") {
			break
		}
		env, args = env.Pass(args[0], env), args[1:]
	}
	return env, args
}
