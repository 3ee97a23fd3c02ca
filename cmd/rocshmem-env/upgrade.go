package main

import (
	"errors"
	"os"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/upgrade"
)

// diffReleases is diff for one file under two releases. With strict, any change fails.
func diffReleases(inputs []audit.Source, l library, json, strict bool) error {
	switch {
	case len(l.rocm.all) != 2 || len(inputs) != 1:
		return errors.New("diff compares two releases for one file, as in 'rocshmem-env diff --rocm OLD --rocm NEW job.sh'")
	case l.flags().Target == string(rocshmem.Go):
		return errors.New("releases are those of the C++ library, so two of them cannot be compared with --target go")
	}
	if inputs[0].Followed() != nil {
		inputs[0].Launches = nil
	}
	u := upgrade.Compare(diff.Source{Name: inputs[0].Name, Facts: inputs[0].Facts}, l.rocm.all[0], l.rocm.all[1])
	var err error
	if json {
		err = output.NewUpgrade(u).Write(os.Stdout)
	} else {
		err = write(output.StyleFor(os.Stdout).Findings(u.Findings) + u.Summary() + "\n")
	}
	if err == nil && strict && len(u.Changes) > 0 {
		return errFindings
	}
	return finish(err, u.Findings)
}
