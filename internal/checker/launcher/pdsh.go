package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var pdshOptions = word.Grammar{Short: "ltufwxRMgXFj"}

// pdsh runs a command on many hosts, through ssh unless it is told otherwise.
func pdsh(sh Shell, cmd Command) {
	options, rest, _ := pdshOptions.Scan(cmd.Args[1:])
	if len(rest) == 0 {
		return
	}
	how, given := options.Last(" R ")
	if !given {
		how, _ = variable(cmd.Env, "PDSH_RCMD_TYPE")
	}
	if how.String() == "exec" { // a local command for each host
		sh.Start(cmd.through("pdsh", rest, cmd.Env))
		return
	}
	sh.Run(remote(cmd, "pdsh", ""), word.Join(rest, " "))
}
