package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// notForwarded weighs the losses. Each place that sets a value gets one finding, for the first
// barrier that surely stops it, or else a note for the first that may.
func (c *check) notForwarded() {
	type place struct {
		name string
		at   value.Span
	}
	flawed, wrong, instead := map[string]bool{}, map[place]bool{}, map[place]string{}
	for _, flaw := range c.Flaws {
		flawed[flaw.Name] = true
	}
	for _, f := range c.found {
		at := place{f.Name, f.Written.Name}
		wrong[at] = wrong[at] || f.Severity == finding.Error
		if f.Code == finding.Renamed || f.Code == finding.NoEffect && f.Advice.Action != finding.None {
			instead[at] = f.Advice.Name
		}
	}
	unfollowed := map[string]bool{} // a line that is not followed gives the name a value, maybe the script's own
	for _, loss := range c.Losses {
		unfollowed[loss.Name] = unfollowed[loss.Name] || loss.Barrier.Kind == fact.Unfollowed
	}
	index := map[place]int{}
	for _, loss := range c.Losses {
		at, kind := place{loss.Name, loss.At}, loss.Barrier.Kind
		// A flaw or an error says more of the line than that its value got nowhere.
		told := kind == fact.NotExported && flawed[loss.Name] || kind == fact.Unfollowed && wrong[at]
		if told || c.Catalog.Identify(loss.Name).Kind != catalog.Setting {
			continue
		}
		if kind == fact.NotExported && unfollowed[loss.Name] && loss.Perhaps.Cause == "" {
			loss.Perhaps.Cause = value.NotFollowed
		}
		f := lost(loss)
		if name, toGo := instead[at]; toGo && name == "" {
			f.Fix = ""
		} else if toGo { // the cure is for the name that the line is told to have
			loss.Name = name
			f.Fix = lost(loss).Fix
		}
		if i, known := index[at]; !known {
			index[at] = len(c.found)
			c.add(f)
		} else if !c.found[i].Severity.Reaches(f.Severity) {
			c.found[i] = f
		}
	}
}

func lost(l fact.Loss) finding.Finding {
	row, verb := words.OfLoss(l), " may not"
	switch l.Perhaps.Cause {
	case "":
		verb = " does not"
	case value.UsedElsewhere, value.NotFollowed:
	default:
		row.Text += "; whether it gets through " + words.Reason(l.Perhaps, l.At)
	}
	f := Unchecked(finding.Kind(l.Barrier.Kind), l.Name, l.At, l.Name+verb+" reach the job: "+row.Text)
	if l.Perhaps.Cause == "" {
		f.Severity, f.Code, f.Fix = finding.Warning, finding.NotForwarded, row.Cure
	}
	f.Value, f.Written.Name = l.Barrier.Who, l.At
	return f.RelatedTo(l.Launch)
}
