package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var clushOptions = word.Grammar{
	Short:  "wxgXsflotuRO",
	Valued: " group groupsource hostfile machinefile fanout user options connect_timeout command_timeout worker option color topology pick remote ",
}

// clush runs a command on many hosts through ssh, unless it is told to copy files.
func clush(sh Shell, cmd Command) {
	options, rest, _ := clushOptions.Scan(cmd.Args[1:])
	how, _ := options.Last(" R worker ")
	switch {
	case len(rest) == 0 || options.Has(" c copy rcopy "):
	case how.String() == "exec": // a local command for each host
		sh.Run(cmd.through("clush", cmd.Args, cmd.Env), word.Join(rest, " "))
	default:
		sh.Run(remote(cmd, "clush", ""), word.Join(rest, " "))
	}
}
