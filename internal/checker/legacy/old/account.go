package old

import (
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/release"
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
			l.valued[at], l.texts[entry{at, strings.TrimSuffix(value.Text, "\r")}] = true, true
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

// account sets aside each mention, in the job's file and in those that it names, that the
// reader has not accounted for. It returns how many there are, and those that leave a launch in doubt.
func account(j *job.Job) (count int, stray []job.Var) {
	f := j.Files[0]
	for _, other := range f.Tree.Opened() {
		if other.Name != f.Name {
			j.Files = append(j.Files, job.File{File: other, Mentions: mention.Scan(other.Name, other.Text)})
		}
	}
	gives, quiet := map[job.Claim]int{}, map[job.Claim]bool{}
	for _, file := range j.Files {
		for _, m := range file.Mentions {
			if at := claimOf(file, m); m.Role >= mention.Computed {
				gives[at]++
			} else if m.Role != mention.Bare {
				quiet[at] = true
			}
		}
	}
	l := newLedger(j)
	followed := maps.Clone(l.valued)
	var left []job.Var
	for _, v := range j.Handed { // the file's own text shows best what is a comment or a report
		at := job.Claim{Name: v.Name, Pos: v.Pos}
		if !l.valued[at] && (gives[at] > 0 || !quiet[at]) {
			left = append(left, v)
		}
	}
	l.add(left...)
	for _, file := range j.Files {
		for _, m := range file.Mentions {
			if m.Role >= mention.Bare && !m.Printed && !l.covers(file.Name, m, gives[claimOf(file, m)] <= 1) {
				left = append(left, job.FromMention(m, finding.Pos{File: file.Name, Line: m.ValueLine}))
			}
		}
	}
	j.Aside, j.Handed, j.Claims = append(j.Aside, left...), nil, nil
	count = len(left)
	left = slices.DeleteFunc(left, func(v job.Var) bool { return followed[job.Claim{Name: v.Name, Pos: v.Pos}] })
	stray = unlaunched(j.Launches, left)
	doubtLaunches(j, left)
	return count, stray
}

// unlaunched returns the literal settings among vars whose value some launch lacks.
// A minor launch counts only where there is no other.
func unlaunched(launches []job.Launch, vars []job.Var) []job.Var {
	if major := slices.DeleteFunc(slices.Clone(launches), func(l job.Launch) bool { return l.Minor }); len(major) > 0 {
		launches = major
	}
	having := map[[2]string]int{}
	for _, launch := range launches {
		for _, v := range launch.Vars {
			texts := map[string]bool{}
			for _, value := range v.Known() {
				texts[strings.TrimSuffix(value.Text, "\r")] = true
			}
			for text := range texts {
				having[[2]string{v.Name, text}]++
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(vars), func(v job.Var) bool {
		return v.Unresolved != "" || v.Doubtful || !job.IsSetting(v.Name) || having[[2]string{v.Name, v.Text}] == len(launches)
	})
}

// noteStray keeps a value that is not followed from passing as one that the job gets.
func noteStray(j *job.Job, stray []job.Var) {
	told := map[job.Claim]bool{}
	for _, f := range j.Findings {
		told[job.Claim{Name: f.Name, Pos: f.Pos}] = true
	}
	for _, launch := range j.Launches {
		for _, v := range launch.Vars {
			if name := strings.TrimSpace(v.Name); name != v.Name { // as in "N = v", which draws an error
				told[job.Claim{Name: name, Pos: v.Pos}] = true
			}
		}
	}
	respelled := slices.ContainsFunc(j.Launches, func(l job.Launch) bool { return l.Respelled })
	for _, v := range stray {
		if !told[job.Claim{Name: v.Name, Pos: v.Pos}] && (respelled || !alwaysMisread(v)) {
			j.Findings = append(j.Findings, job.Unread(v.Name, v.Pos, "%s may not reach the job: the value here is not followed into the environment of any launch", v.Name))
		}
	}
}

// alwaysMisread reports whether v draws a finding for its value, whichever release reads it.
func alwaysMisread(v job.Var) bool {
	declared, ours := config.Registry().Lookup(v.Name)
	rows := release.Rows(v.Name)
	if !ours || len(rows) == 0 {
		return false
	}
	meant, err := declared.Canonical(v.Text)
	return err == nil && !slices.ContainsFunc(rows, func(row *release.Row) bool { return !row.Misreads(v.Text, meant) })
}

func claimOf(f job.File, m mention.Mention) job.Claim {
	return job.Claim{Name: m.Name, Pos: finding.Pos{File: f.Name, Line: m.Line}}
}

// doubtLaunches makes a setting unresolved if a value that was not followed may
// take its place.
func doubtLaunches(j *job.Job, left []job.Var) {
	others := map[string][]job.Var{} // two that differ are enough
	var names []string
	for _, v := range left {
		known := others[v.Name]
		if job.IsSetting(v.Name) && !v.Doubtful && (len(known) == 0 || len(known) == 1 && (known[0].Text != v.Text || v.Unresolved != "")) {
			if others[v.Name] = append(known, v); len(known) == 0 {
				names = append(names, v.Name)
			}
		}
	}
	for i := range j.Launches {
		launch := &j.Launches[i]
		for _, name := range names {
			v, set := launch.Get(name)
			k := slices.IndexFunc(others[name], func(other job.Var) bool { return !set || other.Unresolved != "" || other.Text != v.Text })
			if k < 0 || v.Unresolved != "" {
				continue
			}
			other := others[name][k]
			doubted := job.Var{Name: name, Value: job.Value{Pos: other.Pos}, Unresolved: "may be set at " + other.Pos.String() + ", which is not followed", Checked: true}
			if set {
				doubted.Pos, doubted.Maybe = v.Pos, v.Known()
			}
			launch.Vars = slices.Clone(launch.Vars)
			launch.Set(doubted)
		}
	}
}
