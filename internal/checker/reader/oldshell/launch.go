package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// launch is a job.Launch, and how sure it is to be a job.
type launch struct {
	job.Launch
	// sure is true for what a launcher starts, and for ./app or python. Any
	// other command may only be a tool that the script uses.
	sure bool
	via  string
	// isJob is true for what srun, docker or the like starts.
	isJob   bool
	program string
	// at is when it starts, and newest when the last of its values was set.
	at, newest int
}

func isSure(l launch) bool { return l.sure }

func (s *shell) launch(cmd command) {
	if s.print(nil); s.reach != live {
		return
	}
	name := ""
	if len(cmd.args) > 0 {
		name = shown(cmd.args[0].String())
		if program := cmd.args[0]; len(program) > 0 && program[0].MayBeValue { // as in srun --site-token x app
			name = shown(hole)
		}
	}
	label := name
	if cmd.caller != "" {
		label = cmd.caller + ": " + name
	}
	l := launch{
		Launch: job.Launch{
			Label: strings.TrimSpace(cmd.Via + " " + label), Pos: cmd.pos,
			Open: cmd.Open || s.doubt.at > 0 || cmd.env.get(unreadModule).delivered(), ManyHosts: cmd.ManyHosts,
		},
		sure: cmd.Via != "" || s.out != substitution && cmd.look() > likeTool,
		via:  cmd.Via, isJob: cmd.Job, program: cmd.program(), at: s.tick(),
	}
	s.spend(10 + 8*len(s.names))
	for _, name := range s.names {
		env := cmd.env.get(name)
		if v, ok := s.export(name, env); ok {
			l.Vars = append(l.Vars, v)
			s.noteDelivery(name, env)
			s.gotBy[programSetting{l.program, name}], s.inMain[name] = true, s.inMain[name] || cmd.Main
			for _, w := range env.values {
				l.newest = max(l.newest, w.born)
			}
		} else if l.sure {
			s.notForwarded(name, cmd)
		}
	}
	l.Respelled = cmd.respelled > l.newest // a later value is as it was written
	l.Filtered = s.filtered > cmd.respelled && l.Respelled
	s.launches = append(s.launches, l)
}

// program tells one job from another, wherever its file lies.
func (cmd command) program() string {
	if len(cmd.args) == 0 {
		return ""
	}
	if strings.HasPrefix(cmd.name(), "python") {
		operands := slices.DeleteFunc(slices.Clone(cmd.args[1:]), func(t text) bool { return strings.HasPrefix(t.String(), "-") })
		return command{args: operands}.program()
	}
	return cmd.name()
}

func (s *shell) noteDelivery(name string, v *variable) {
	// A shell's own value counts too: it may be passed on as NAME=$NAME.
	values := v.values
	for sh := s; sh != nil; sh = sh.parent {
		values = slices.Concat(values, sh.get(name).values)
	}
	for _, w := range values {
		s.delivered[job.Claim{Name: name, Pos: w.pos}] = true
	}
	s.delivered[job.Claim{Name: name}] = true
}

func (s *shell) notForwarded(name string, cmd command) {
	v, b := cmd.env.lost(name)
	if v == nil {
		return
	}
	for _, w := range v.values {
		switch {
		case !w.set:
		case b == nil:
			s.unexported = append(s.unexported, assignment{name: name, value: w, launch: cmd.pos})
		case !job.IsSetting(name):
			s.setAside(name, w)
		default:
			s.setAside(name, w)
			f := newFinding(finding.Warning, finding.NotForwarded, job.Claim{Name: name, Pos: w.pos}, strings.NewReplacer("NAME", name, "VALUE", asWord(name, w)).Replace(b.Fix),
				"%s does not reach the job: at %s, %s %s", name, b.Pos.From(w.pos), b.Who, b.Reason)
			f.Related = slices.Compact([]finding.Pos{b.Pos, cmd.pos})
			switch asked := s.askedPast[job.Claim{Name: name, Pos: b.Pos}]; {
			case b.Housekeeping && !cmd.Job && !asked:
				s.lostAt = append(s.lostAt, loss{Finding: f, program: cmd.program(), look: cmd.look()})
			case b.Prepares && !asked:
				s.lostAt = append(s.lostAt, loss{Finding: f, prepares: true})
			case s.inTrials(): // another may pass the value on
				s.lostAt = append(s.lostAt, loss{Finding: f})
			default:
				s.add(f)
			}
		}
	}
}

// asWord writes a value for a command that another shell reads. A variable within single
// quotes would be that shell's, so a known value is spelled out, if it is valid and
// so holds nothing else.
func asWord(name string, v value) string {
	declared, _ := config.Registry().Lookup(name)
	text := v.text().String()
	_, err := declared.Canonical(text)
	if err == nil && text != "" && len(text) <= 64 && quote.Shell(text) == text && !strings.ContainsAny(text, "=@") {
		return text
	}
	return "$" + name
}

// inTrials reports whether the command in hand is tried with several values.
func (s *shell) inTrials() bool {
	return len(s.chooser.path) > 0 || s.parent != nil && s.parent.inTrials()
}

// mergeLaunches makes one launch of those that the trials of one command gave.
// Trial i made launches[starts[i]:starts[i+1]].
func (s *shell) mergeLaunches(starts []int, why string) {
	merged := slices.Clone(s.launches[starts[0]:starts[1]])
	for i := 1; i+1 < len(starts); i++ {
		for j, l := range s.launches[starts[i]:starts[i+1]] {
			if j >= len(merged) || merged[j].Pos != l.Pos {
				merged = append(merged, l)
				continue
			}
			m := &merged[j]
			s.spend(len(l.Vars) * len(l.Vars) / 8)
			m.Vars, m.newest = mergeVars(m.Vars, l.Vars, why), max(m.newest, l.newest)
			m.Respelled, m.sure, m.Open = m.Respelled && l.Respelled, m.sure || l.sure, m.Open || l.Open
			m.ManyHosts, m.Filtered = m.ManyHosts && l.ManyHosts, m.Filtered || l.Filtered
		}
	}
	s.launches = append(s.launches[:starts[0]], merged...)
}

func mergeVars(a, b []job.Var, why string) []job.Var {
	var merged []job.Var
	for i, v := range slices.Concat(a, b) {
		others := job.Launch{Vars: b}
		if i >= len(a) {
			others.Vars = a
		}
		other, both := others.Get(v.Name)
		if both && i >= len(a) {
			continue
		}
		if !both || !sameVar(v, other) {
			values := slices.Clone(v.Known())
			if both {
				values = append(values, slices.DeleteFunc(slices.Clone(other.Known()), func(m job.Value) bool { return slices.Contains(values, m) })...)
			}
			v.Text, v.Maybe, v.Unresolved, v.Tail, v.Checked = "", values, cmp.Or(v.Unresolved, why), cmp.Or(v.Tail, other.Tail), false
		}
		merged = append(merged, v)
	}
	return merged
}

func sameVar(a, b job.Var) bool {
	return a.Name == b.Name && a.Text == b.Text && a.Unresolved == b.Unresolved && slices.Equal(a.Maybe, b.Maybe)
}

// distinctLaunches drops all but the last of those that are the same, and marks
// which are minor.
func (r *reader) distinctLaunches() []job.Launch {
	anySure, launched := slices.ContainsFunc(r.launches, isSure), 0
	for i := range r.launches {
		l := &r.launches[i]
		// What follows a launcher deals with its results, unless something was set for it.
		l.Minor = anySure && !l.sure || l.via == "" && launched > 0 && l.newest < launched
		if l.via != "" {
			launched = l.at
		}
	}
	var all []job.Launch
	seen := map[string]bool{}
	for _, l := range slices.Backward(r.launches) {
		if key := fmt.Sprint(l.Launch); !seen[key] {
			seen[key], all = true, append(all, l.Launch)
		}
	}
	slices.Reverse(all)
	return all
}
