package rules

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// Lenient returns findings as commands other than check count them: only a value
// that cannot be used is an error.
func Lenient(all []finding.Finding) []finding.Finding {
	all = slices.Clone(all)
	for i, f := range all {
		if f.Severity == finding.Error && f.Code != finding.Invalid && f.Code != finding.Conflict {
			all[i].Severity = finding.Warning
		}
	}
	return all
}

// Respelled returns the lenient findings of a command that passes the values of a
// job's one launch on in canonical spelling.
func Respelled(j job.Job, o Options) []finding.Finding {
	launch := j.Main()
	launch.Vars, launch.Respelled = slices.Clone(launch.Vars), false
	for i := range launch.Vars {
		launch.Vars[i].Checked = false // what is left out needs a word
	}
	j.Launches = []job.Launch{launch}
	all := slices.DeleteFunc(Lenient(Job(j, o)), func(f finding.Finding) bool {
		return f.Code == finding.Misread && f.Severity == finding.Note && o.Target != Go // respelled, it suits the older release too
	})
	for i, f := range all {
		if f.Code == finding.Unresolved {
			all[i].Severity = finding.Warning
			all[i].Message += "; it is not passed on"
		}
		if f.Code == finding.Misread && f.Advice.Action == finding.Remove {
			all[i].Message = sentences(f.Message, "It is left out")
		} else if f.Code == finding.Misread && f.Fix != "" || f.Code == finding.NoEffect && f.Advice.Action == finding.Add {
			all[i].Message = sentences(f.Message, "It is passed on as in the fix")
		}
	}
	return all
}
