package reader

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// ledger is what a reader has said about each name on each line.
type ledger struct {
	claimed map[job.Claim]bool
	valued  map[job.Claim]bool // it gave the name a value there
	texts   map[entry]bool     // and these are the known ones
}

type entry struct {
	job.Claim
	text string
}

func newLedger(j *job.Job) ledger {
	l := ledger{map[job.Claim]bool{}, map[job.Claim]bool{}, map[entry]bool{}}
	for _, c := range j.Claims {
		l.claimed[c] = true
	}
	for _, launch := range j.Launches {
		l.add(launch.Vars...)
	}
	l.add(j.Aside...)
	return l
}

func (l ledger) add(vars ...job.Var) {
	for _, v := range vars {
		l.valued[job.Claim{Name: v.Name, Pos: v.Pos}] = true
		for _, value := range v.Known() {
			at := job.Claim{Name: v.Name, Pos: value.Pos}
			l.valued[at], l.texts[entry{at, value.Text}] = true, true
		}
	}
}

// covers reports whether the reader has accounted for m. Where a line has the name
// once, the reader knows best what its value is. Otherwise it must have the same.
func (l ledger) covers(file string, m mention.Mention, alone bool) bool {
	for _, line := range [...]int{m.Line, m.ValueLine} {
		at := job.Claim{Name: m.Name, Pos: finding.Pos{File: file, Line: line}}
		exact := m.Role == mention.Literal && (m.Default || !alone)
		if l.texts[entry{at, m.Value}] || l.valued[at] && !exact || l.claimed[at] || l.claimed[job.Claim{Pos: at.Pos}] {
			return true
		}
	}
	return false
}

// account sets aside each mention, in f and in the files that it names, that the
// reader has not accounted for. It returns how many there are.
func account(j *job.Job, f textfile.File, mentions []mention.Mention) int {
	scanned := [][]mention.Mention{mentions}
	for _, other := range f.Tree.Opened() {
		if other.Name != f.Name {
			j.Files, scanned = append(j.Files, other), append(scanned, mention.Scan(other.Name, other.Text))
		}
	}
	gives, quiet := map[job.Claim]int{}, map[job.Claim]bool{}
	for i, all := range scanned {
		for _, m := range all {
			if at := claimOf(j.Files[i], m); m.Role >= mention.Computed {
				gives[at]++
			} else if m.Role != mention.Bare {
				quiet[at] = true
			}
		}
	}
	l := newLedger(j)
	var left []job.Var
	for _, v := range j.Handed { // the file's own text shows best what is a comment or a report
		at := job.Claim{Name: v.Name, Pos: v.Pos}
		if !l.valued[at] && (gives[at] > 0 || !quiet[at]) {
			left = append(left, v)
		}
	}
	l.add(left...)
	for i, all := range scanned {
		for _, m := range all {
			file := j.Files[i]
			if m.Role >= mention.Bare && !m.Printed && !l.covers(file.Name, m, gives[claimOf(file, m)] <= 1) {
				left = append(left, job.FromMention(m, finding.Pos{File: file.Name, Line: m.ValueLine}))
			}
		}
	}
	j.Aside, j.Handed, j.Claims = append(j.Aside, left...), nil, nil
	return len(left)
}

func claimOf(f textfile.File, m mention.Mention) job.Claim {
	return job.Claim{Name: m.Name, Pos: finding.Pos{File: f.Name, Line: m.Line}}
}
