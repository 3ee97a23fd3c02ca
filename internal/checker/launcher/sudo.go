package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var sudoOptions = word.Grammar{Short: "CDghpRrtTuU", Valued: " user group host prompt chdir "}

func sudo(sh Shell, cmd Command) {
	options, rest, _ := sudoOptions.Scan(cmd.Args[1:])
	env := cmd.Env.Behind(Barrier{Who: "sudo", Pos: cmd.Pos, Reason: "resets the environment", Fix: "sudo --preserve-env=NAME", Housekeeping: true})
	for _, list := range options.Values(" E preserve-env ") {
		if list == nil {
			env = cmd.Env
			break
		}
		for _, name := range list.Split(",", "") {
			env = env.Pass(name, cmd.Env)
		}
	}
	if cmd.Env, cmd.Args = assignments(env, rest); len(cmd.Args) > 0 {
		cmd.Job = false
		sh.Start(cmd)
	}
}
