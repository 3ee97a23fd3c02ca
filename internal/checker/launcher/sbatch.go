package launcher

import (
	"errors"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var sbatchOptions = word.Grammar{
	Short:  "AabBCcdDeFGiJLmMNnopqStwx",
	Valued: slurmValued + " array batch export-file kill-on-invalid-dep wait-all-nodes wrap ",
	Flags:  slurmFlags + " get-user-env ignore-pbs no-requeue parsable requeue wait ",
	Guess:  beforeProgram, Abbreviated: true,
}

// sbatch follows a script in a file, on standard input or after --wrap.
func sbatch(sh Shell, cmd Command) {
	given, rest := scanComponents(sbatchOptions, cmd.Args[1:])
	if given.Has(slurmInquiries) {
		return
	}
	code, inline := given.Last(" wrap ")
	switch {
	case inline:
	case len(rest) == 0 || rest[0].String() == "/dev/stdin":
		code, inline = cmd.Input, cmd.Input != nil
	case !cmd.Elsewhere || rest[0].Why() != "":
		code, _ = sh.Open(rest[0]) // the shell deals with one that cannot be read
	}

	// The command line wins over the environment, and that over the directives.
	d := readDirectives(sh, code)
	options := d.slurm
	if lists := d.pbs.Values(" v "); len(lists) > 0 && !given.Has(" ignore-pbs ") && !options.Has(" ignore-pbs ") {
		if list, ok := options.Last(" export "); ok {
			lists = append([]word.Text{list}, lists...)
		}
		options = append(options, word.Option{Name: "export", Value: word.Join(lists, ",")})
	}
	if list, set := variable(cmd.Env, "SBATCH_EXPORT"); set {
		options = append(options, word.Option{Name: "export", Value: list})
	}
	cmd = submit(sh, cmd.through("sbatch", rest, cmd.Env), append(options, given...))
	cmd.Batch, cmd.ManyHosts = true, false
	if inline {
		sh.Run(cmd, code)
	} else {
		sh.Start(cmd)
	}
}

// submit gives cmd the environment of a batch script. Unlike srun, sbatch applies
// the items of --export in order, so one after ALL wins.
func submit(sh Shell, cmd Command, options word.Options) Command {
	if file, given := options.Last(" export-file "); given {
		notRead(sh, "file of variables", file, errors.New("it is not a text file"))
		cmd.Env, cmd.Open = cmd.Env.Doubt("may be replaced by --export-file"), true
	}
	if list, given := lastExport(sh, cmd.Env, options); given && !strings.EqualFold(list.String(), "ALL") {
		e := parseExport(list)
		for _, c := range clashes(e.items[:max(e.all, 0)], cmd.Env) {
			warn(sh, finding.NoEffect, c.name, c.listed, "%s in --export has no effect: the ALL after it brings back the value exported at %s", c.name, c.exported.From(c.listed))
		}
		b := Barrier{Who: "sbatch", Pos: cmd.Pos, Reason: "is told by --export to pass on only what is named"}
		// The list is handed to srun, unless the submitter's environment has one for that.
		cmd.Env = e.apply(sh, cmd.Env, b, e.all).Define(inheritedExport, list).Copy(inheritedExport, cmd.Env, inheritedExport)
	}
	cmd.Env = allocated(cmd.Env, options)
	return cmd
}
