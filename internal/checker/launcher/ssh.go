package launcher

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var sshOptions = word.Grammar{Short: "BbcDEeFIiJLlmOopQRSWw", Exact: true}

func ssh(sh Shell, cmd Command) {
	options, rest, _ := sshOptions.Scan(cmd.Args[1:])
	if len(rest) == 0 {
		return
	}
	sh.Hand(cmd.Args[:len(cmd.Args)-len(rest)]...)
	more, rest, _ := sshOptions.Scan(rest[1:]) // options may follow the host
	hidden := ""
	for _, setting := range append(options, more...).Values(" o ") {
		if strings.HasPrefix(strings.ToLower(setting.String()), "sendenv") {
			hidden = "depends on the server's AcceptEnv"
		}
	}
	sh.Run(remote(cmd, "ssh", hidden), word.Join(rest, " ").Or(cmd.Input))
}

// remote returns a command for a shell on another host.
func remote(cmd Command, who, hidden string) Command {
	return apart(cmd, who, hidden, "start the remote command with: export NAME=VALUE;")
}

// apart returns a command that runs where nothing of the environment arrives.
func apart(cmd Command, who, hidden, fix string) Command {
	b := Barrier{Who: who, Pos: cmd.Pos, Reason: "passes no variables on", Fix: fix, Hidden: hidden, Housekeeping: true}
	cmd = cmd.through(who, cmd.Args, cmd.Env.Behind(b))
	cmd.Elsewhere, cmd.ManyHosts, cmd.Job = true, false, false
	return cmd
}
