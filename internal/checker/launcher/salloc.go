package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

var sallocOptions = word.Grammar{
	Short:  "AbBCcdDFGJLmMNnpqStwx",
	Valued: slurmValued + " wait-all-nodes ",
	Flags:  slurmFlags + " bell no-bell no-shell get-user-env kill-command ",
	Guess:  beforeProgram, Abbreviated: true,
}

// salloc runs its command once, on this host, with the whole environment.
func salloc(sh Shell, cmd Command) {
	options, rest := scanComponents(sallocOptions, cmd.Args[1:])
	if options.Has(slurmInquiries) {
		return
	}
	cmd.Args, cmd.Env = rest, allocated(cmd.Env, options)
	switch {
	case len(rest) > 0:
		sh.Start(cmd)
	case cmd.Input != nil:
		sh.Run(cmd, cmd.Input)
	default: // a shell for a person
		sh.Start(cmd.through("salloc", nil, cmd.Env))
	}
}
