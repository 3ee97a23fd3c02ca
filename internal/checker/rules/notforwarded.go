package rules

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/checker/words"
)

// notForwarded weighs the losses against the launches. Each place that sets a value gets one finding,
// for the first barrier that surely stops it, or else a note for the first that may.
func (c *check) notForwarded() {
	type place struct {
		name string
		at   value.Span
	}
	index := map[place]int{}
	var worst []fact.Loss
	for _, loss := range c.facts.Losses {
		if c.Catalog.Identify(loss.Name).Kind != catalog.Setting {
			continue
		}
		switch i, known := index[place{loss.Name, loss.At}]; {
		case !known:
			index[place{loss.Name, loss.At}], worst = len(worst), append(worst, loss)
		case isSure(loss) && !isSure(worst[i]):
			worst[i] = loss
		}
	}
	wrong := map[value.Span]bool{}
	flagged := map[place]finding.Advice{} // the names that are to change, or to go
	for _, f := range c.found {
		if f.Code == finding.Renamed || f.Code == finding.NoEffect && f.Advice.Action != finding.None {
			flagged[place{f.Name, f.Written.Name}] = f.Advice
		}
		wrong[f.Written.Name] = wrong[f.Written.Name] || f.Severity == finding.Error
	}
	for _, loss := range worst {
		// That a wrong value was not followed adds nothing to its error.
		if loss.Barrier.Kind != fact.Unfollowed || !wrong[loss.At] {
			f := lost(loss)
			// The cure is for the name that the line is told to have.
			if advice, is := flagged[place{loss.Name, loss.At}]; is && f.Fix != "" {
				f.Fix, loss.Name = "", advice.Name
				if advice.Name != "" {
					f.Fix = lost(loss).Fix
				}
			}
			c.found = append(c.found, f)
		}
	}
}

func isSure(l fact.Loss) bool { return l.Perhaps == value.Reason{} }

func lost(l fact.Loss) finding.Finding {
	row, kind := words.OfLoss(l), finding.Kind(l.Barrier.Kind)
	f := finding.Finding{
		Severity: finding.Warning, Code: finding.NotForwarded, Kind: kind, Name: l.Name, Pos: finding.PosOf(l.At), At: l.At,
		Message: l.Name + " does not reach the job: " + row.Text, Fix: row.Cure,
	}
	switch l.Perhaps.Cause {
	case "":
	case value.UsedElsewhere, value.NotFollowed:
		f = Unchecked(kind, l.Name, l.At, l.Name+" may not reach the job: "+row.Text)
	default:
		f = Unchecked(kind, l.Name, l.At, l.Name+" may not reach the job: "+row.Text+"; whether it gets through "+words.Reason(l.Perhaps, l.At))
	}
	f.Value, f.Written.Name = l.Barrier.Who, l.At
	if l.Launch != (value.Span{}) {
		f.Related = []finding.Pos{finding.PosOf(l.Launch)}
	}
	return f
}
