package barrier

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// Stall is a barrier that a member gave up, and what can be learned about it.
type Stall struct {
	Team     Team
	Member   int
	Progress Progress
	Inboxes  []Inbox
	// Others has the progress of each PE that answered the census, by rank in the
	// job. It is empty if there was no census.
	Others map[int]Progress
}

// String reads "3 of 4 arrived; missing: PE 2".
func (s Stall) String() string {
	round, heard := s.Progress.Round, map[int]bool{s.Team.PE(s.Member): true}
	var silent []int // those of the earliest step that is not complete
	for i, distance := range Distances(s.Team.Size) {
		sender := s.Team.PE(s.Member - distance)
		if s.Inboxes[i].Rounds[round%2].IsOf(round) {
			heard[sender] = true
		} else if i < Radix-1 || len(silent) == 0 {
			silent = append(silent, sender)
		}
	}
	if len(s.Others) == 0 && s.Team.Size > Radix {
		return "no word came from " + ranges.Named("PE", silent) + ", and the other PEs could not be asked"
	}
	var missing []int
	for member := range s.Team.Size {
		if pe := s.Team.PE(member); !heard[pe] && s.Others[pe].Round < round {
			missing = append(missing, pe)
		}
	}
	switch {
	case len(missing) > 0:
		return fmt.Sprintf("%d of %d arrived; missing: %s", s.Team.Size-len(missing), s.Team.Size, ranges.Named("PE", missing))
	case len(silent) > 0:
		return fmt.Sprintf("all %d arrived, but no word came from %s", s.Team.Size, ranges.Named("PE", silent))
	}
	return fmt.Sprintf("all %d arrived, but too late", s.Team.Size)
}

// WithDifference adds a line to err if the members' barriers were ever at different
// lines. The first such place is often where one was skipped.
func (s Stall) WithDifference(err error) error {
	type place struct {
		pe   int
		line site.ID
	}
	var places []place
	var earliest uint64
	for member := range s.Team.Size {
		pe := s.Team.PE(member)
		p := s.Others[pe]
		if member == s.Member {
			p = s.Progress
		}
		if p.DifferedAt != 0 && (earliest == 0 || p.DifferedAt < earliest) {
			earliest, places = p.DifferedAt, []place{{pe, p.Mine}, {int(p.Sender), p.Theirs}}
		}
	}
	if earliest == 0 {
		return err
	}
	slices.SortFunc(places, func(a, b place) int { return a.pe - b.pe })
	return fmt.Errorf("%w\nthe PEs' barriers first differed where PE %d was at %v, and PE %d at %v",
		err, places[0].pe, places[0].line, places[1].pe, places[1].line)
}
