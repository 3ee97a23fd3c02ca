package launcher

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var selfOptions = word.Grammar{Valued: " file form target launch rocm "}

// self follows "rocshmem-env exec", after which no value is misread.
func self(sh Shell, cmd Command) {
	if len(cmd.Args) < 2 || cmd.Args[1].String() != "exec" {
		cmd.Env.Inspect()
		return
	}
	options, rest, _ := selfOptions.Scan(cmd.Args[2:])
	for _, file := range options.Values(" file ") {
		sh.Report(job.Unread("", file.Pos(), "the settings in %s are not checked here: check that file too", word.Shown(file.String())))
		cmd.Open = true
	}
	cmd.Args, cmd.Respelled = rest, true
	sh.Start(cmd)
}
