package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var psshOptions = word.Grammar{Short: "hHlpoetOxX", Valued: " hosts host user par outdir errdir timeout option extra-args extra-arg "}

// pssh runs a command on many hosts through ssh.
func pssh(sh Shell, cmd Command) {
	if _, rest, _ := psshOptions.Scan(cmd.Args[1:]); len(rest) > 0 {
		sh.Run(remote(cmd, cmd.name(), ""), word.Join(rest, " "))
	}
}
