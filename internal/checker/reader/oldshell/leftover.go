package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// toEnd takes a shell to the state in which it ends.
func (s *shell) toEnd() {
	if s.reach != live && s.atExit != nil {
		for _, name := range s.names {
			s.put(name, unset)
		}
		s.restore(s.atExit)
		s.reach = live
	}
}

// end deals with what is set when the script ends. A file that is no program may
// be sourced, and so leave its values to its caller.
func (s *shell) end(pos finding.Pos, program bool) {
	s.toEnd()
	s.reach = live
	launched := slices.ContainsFunc(s.launches, func(l launch) bool { return l.sure && (program || l.via != "") })
	for _, name := range s.names {
		for _, w := range s.get(name).values {
			a := assignment{name: name, value: w}
			switch {
			case !w.set || s.delivered[a.at()]:
			case !w.exported:
				s.unexported = append(s.unexported, a)
			case launched && !s.judged[asideKey{name, plainVar(name, w).Value}] && !s.launchedWith(a):
				if s.setAside(name, w); job.IsSetting(name) {
					s.report(finding.Warning, finding.NotForwarded, a.at(), "%s does not reach the job: no launch after this line gets it", name)
				}
			}
		}
	}
	if !launched && !slices.ContainsFunc(s.launches, isSure) || !launched && s.setSinceLaunch() {
		s.launch(command{env: &environ{shell: s}, pos: pos})
		last := &s.launches[len(s.launches)-1]
		last.Label, last.AtEnd, last.sure = "end of the script", true, slices.ContainsFunc(s.launches, isSure)
	}
}

// launchedWith reports whether a launch got the same value from another line.
func (s *shell) launchedWith(a assignment) bool {
	v := plainVar(a.name, a.value)
	return v.Unresolved == "" && slices.ContainsFunc(s.launches, func(l launch) bool {
		got, ok := l.Get(a.name)
		return ok && slices.ContainsFunc(got.Known(), func(known job.Value) bool { return strings.TrimSpace(known.Text) == strings.TrimSpace(v.Text) })
	})
}

func (s *shell) setSinceLaunch() bool {
	return slices.ContainsFunc(s.names, func(name string) bool {
		return slices.ContainsFunc(s.get(name).values, func(w value) bool { return w.exported && !s.delivered[job.Claim{Name: name, Pos: w.pos}] && w.set })
	})
}

// finish runs the functions with settings in them that nothing has called.
func (s *shell) finish() {
	s.out = unknownCaller
	for _, f := range s.defined {
		if !s.visited[f.body] && mention.Possible(f.src.written(f.body)) {
			start := s.fork()
			s.reach = dry
			s.run(f, outside)
			start.back()
		}
	}
}

// result gives the job, with a verdict on each value that no launch got.
func (r *reader) result() job.Job {
	spread := r.launchedNames(" torchrun accelerate ") // those serve one host, and leave the others to ssh
	for _, f := range r.lostAt {
		switch {
		case f.prepares && r.inMain[f.Name]:
		case f.prepares || !r.delivered[job.Claim{Name: f.Name, Pos: f.Pos}] || f.program != "" && r.gotBy[programSetting{f.program, f.Name}]:
			r.add(f.Finding)
		case f.look == likeJob && !spread[f.Name]:
			f.Severity = finding.Note
			r.add(f.Finding)
		}
	}
	for _, a := range r.unexported {
		if r.delivered[a.at()] || !job.IsSetting(a.name) {
			continue
		}
		if r.setAside(a.name, a.value); a.launch == (finding.Pos{}) && r.consumed[a.at()] {
			continue // the script launches nothing, and has used it in some other way
		}
		f := newFinding(finding.Warning, finding.NotForwarded, a.at(), "export "+a.name, "%s is assigned but not exported, so it does not reach the job", a.name)
		if a.launch != (finding.Pos{}) {
			f.Related = []finding.Pos{a.launch}
		}
		r.add(f)
	}
	r.undelivered()
	r.astray()
	for _, at := range r.printed {
		if !r.passed[at] {
			r.claim(at.Name, at.Pos)
		}
	}
	return job.Job{Launches: r.distinctLaunches(), Aside: r.aside, Findings: r.findings, Claims: r.claims, Handed: r.handed}
}

// undelivered deals with the values that were replaced, or set where nothing is
// launched, as in a subshell.
func (r *reader) undelivered() {
	told, anySure := r.told(), slices.ContainsFunc(r.launches, isSure)
	last := map[string]finding.Pos{}
	for _, a := range r.assigned {
		last[a.name] = a.pos
	}
	for _, a := range r.assigned {
		setting, nowhere := job.IsSetting(a.name), a.exported && a.reach == live && !r.delivered[job.Claim{Name: a.name}]
		switch {
		case r.judged[asideKey{a.name, plainVar(a.name, a.value).Value}]:
		case nowhere && anySure && setting && !told[a.name]:
			r.setAside(a.name, a.value)
			r.report(finding.Warning, finding.NotForwarded, a.at(), "%s does not reach the job: it is set only in a subshell, in a pipeline or for another command", a.name)
		case r.consumed[a.at()] && last[a.name] != a.pos && !nowhere && (a.reach == live || !a.exported): // a step on the way to another value
			r.claim(a.name, a.pos)
		case setting || a.exported || !r.used[a.name] && a.name == strings.ToUpper(a.name) && config.Identify(a.name).Current != "":
			r.setAside(a.name, a.value)
		default: // the script's own variable
			r.claim(a.name, a.pos)
		}
	}
}

// told returns the names that have a finding.
func (r *record) told() map[string]bool {
	names := map[string]bool{}
	for _, f := range r.findings {
		names[f.Name] = true
	}
	return names
}

// launchedNames returns the names that reach a launcher's program, or one that is not known in
// full. The launchers in except do not count.
func (r *record) launchedNames(except string) map[string]bool {
	names := map[string]bool{}
	for _, l := range r.launches {
		for _, v := range l.Vars {
			names[v.Name] = names[v.Name] || l.via != "" && !among(l.via, except) || l.Open
		}
	}
	return names
}

// astray notes the settings that some other program gets in place of the job. That may be meant.
func (r *record) astray() {
	builds := func(l launch) bool { return among(l.program, " make gmake configure ") }
	i := slices.IndexFunc(r.launches, func(l launch) bool { return l.isJob })
	if i < 0 {
		i = slices.IndexFunc(r.launches, func(l launch) bool { return l.sure && !l.AtEnd && !builds(l) })
	}
	if i < 0 {
		return
	}
	missed, settled, launched := r.launches[i], r.told(), r.launchedNames("")
	for _, l := range r.launches {
		for _, v := range l.Vars {
			settled[v.Name] = settled[v.Name] || launched[v.Name] || r.removed[v.Name] || !missed.isJob && !builds(l)
		}
	}
	for _, l := range r.launches {
		for _, v := range l.Vars {
			if !settled[v.Name] && job.IsSetting(v.Name) {
				f := newFinding(finding.Note, finding.NotForwarded, job.Claim{Name: v.Name, Pos: v.Pos}, "",
					"%s reaches %s, but not the job at %s", v.Name, l.Label, missed.Pos.From(v.Pos))
				f.Related, settled[v.Name] = []finding.Pos{missed.Pos}, true
				r.add(f)
			}
		}
	}
}
