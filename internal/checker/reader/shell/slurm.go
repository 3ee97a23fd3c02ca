package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

var slurmGrammar = grammar{
	short: "AabBCcdDeFGiJLmMNnopqrStTwWx",
	flags: " bcast compress contiguous disable-status exact exclusive help hold immediate kill-on-bad-exit label multi-prog nice" +
		" no-allocate no-kill overcommit overlap oversubscribe preserve-env propagate pty quiet quit-on-interrupt reboot resv-ports" +
		" send-libs spread-job test-only unbuffered usage use-min-nodes verbose version x11 parsable wait requeue no-requeue" +
		" get-user-env ignore-pbs ",
}

// exportDefault is how sbatch tells the srun calls of its script about --export.
const exportDefault = "SLURM_EXPORT_ENV"

// slurm follows srun and sbatch.
func (s *shell) slurm(cmd command) {
	name := cmd.name()
	options, rest, hidden := slurmGrammar.scan(cmd.args[1:])
	if options.has(" version V help h usage ") {
		return
	}
	for _, file := range options.values(" export-file ") {
		s.note(file.pos(), "the variables in %s are not checked", shown(file.String()))
	}
	lists := options.values(" export ")
	b := barrier{name, cmd.pos, "is told by --export to pass on only what is named", "--export=ALL", ""}
	if len(lists) == 0 {
		b.hidden = hidden
		for _, variable := range []string{exportDefault, strings.ToUpper(name) + "_EXPORT_ENV", strings.ToUpper(name) + "_EXPORT"} {
			if v := cmd.env.get(variable); v.delivered() && (name == "srun" || variable != exportDefault) {
				lists, b.reason = append(lists, v.values[0].text()), "takes --export from sbatch or "+variable+", and passes on only what that names"
			}
		}
	}
	env := cmd.env
	if len(lists) > 0 {
		env = s.slurmExport(lists[len(lists)-1], cmd.env, b)
	}
	cmd = cmd.through(name, rest, env)
	cmd.batch = name == "sbatch"
	switch wrapped := options.values(" wrap "); {
	case name == "sbatch" && len(wrapped) > 0:
		s.runString(cmd, wrapped[0], nil, false)
	case name == "sbatch" && len(rest) == 0 && cmd.input != nil:
		s.runString(cmd, cmd.input, nil, false)
	default:
		s.start(cmd)
	}
}

// slurmExport applies the value of --export, as the manuals of Slurm 22.05 have it.
func (s *shell) slurmExport(list text, from *environ, b barrier) *environ {
	items := list.split(',', `'"`)
	if slices.ContainsFunc(items, func(t text) bool { return t.String() == hole }) {
		b.hidden = list.why()
	}
	all := slices.ContainsFunc(items, func(t text) bool { return strings.EqualFold(t.String(), "ALL") })
	env := from
	if !all {
		env = from.behind(b)
	}
	var last job.Claim // a list-valued setting that the next item may have belonged to
	var lastValue string
	for _, item := range items {
		nameText, value, assigns := item.cut("=")
		name := nameText.String()
		if !assigns && last.Name != "" && name != strings.ToUpper(name) && !from.get(name).delivered() && !strings.EqualFold(name, "ALL") {
			s.report(finding.Warning, finding.Suspicious, last, "%s gets only %q: --export splits at commas, and takes %s for the name of a variable; export it in the script instead",
				last.Name, shown(lastValue), shown(name))
		}
		if last = (job.Claim{}); assigns && s.relevant(name) {
			last, lastValue = job.Claim{Name: name, Pos: item.pos()}, value.String()
		}
		if old := from.get(name); all && assigns && old.delivered() {
			if last.Name != "" && !old.values[0].text().equal(value) {
				s.report(finding.Warning, finding.NoEffect, last, "%s in --export has no effect, by Slurm's manual: with ALL, the value exported at line %d wins", name, old.values[0].pos.Line)
				s.setAside(name, s.forward(nil, nil, item).get(name).values...)
			}
			continue
		}
		env = s.forward(env, from, item)
	}
	return env
}

// directives applies the #SBATCH lines of a script. No shell expands them.
func (s *shell) directives(src *source) {
	var args []text
	heading, number := true, 0
	for line := range strings.Lines(src.code) {
		number++
		pos := finding.Pos{File: src.name, Line: number}
		if len(src.spans) > 0 {
			pos.Line += src.spans[0].pos.Line - 1
		}
		rest, directive := strings.CutPrefix(line, "#SBATCH")
		trimmed := strings.TrimSpace(line)
		switch {
		case directive && heading:
			s.inSlurm = true
			rest, _, _ = strings.Cut(strings.Join(strings.Fields(rest), " "), " #")
			args = append(args, literal(rest, pos).split(' ', `'"`)...)
		case directive && strings.Contains(rest, "ROCSHMEM_"):
			_, name, _ := strings.Cut(rest, "ROCSHMEM_")
			name, _, _ = strings.Cut(name, "=")
			if name = "ROCSHMEM_" + strings.TrimSpace(name); !syntax.ValidName(name) {
				name = ""
			}
			s.report(finding.Warning, finding.NoEffect, job.Claim{Name: name, Pos: pos}, "this #SBATCH line has no effect: sbatch reads none after the first command")
		case heading && strings.Contains(line, "ROCSHMEM_") && among(strings.Fields(line)[0], " #PBS #BSUB #$ #FLUX: #flux: "):
			s.otherScheduler(literal(trimmed, pos))
		case trimmed != "" && trimmed[0] != '#':
			heading = false
		}
	}
	var lists []text
	for len(args) > 0 {
		var found options
		found, args, _ = slurmGrammar.scan(args)
		lists, args = append(lists, found.values(" export ")...), args[min(1, len(args)):]
	}
	if len(lists) == 0 {
		return
	}
	list := lists[len(lists)-1]
	// The environment of the shell that submits is unknown, so nothing is lost here.
	for e := s.slurmExport(list, nil, barrier{}); e != nil; e = e.parent {
		if e.name != "" && s.vars[e.name] == nil {
			s.put(e.name, e.v)
		}
	}
	if !strings.Contains(","+strings.ToUpper(list.String())+",", ",ALL,") {
		v := scalar(list, list.pos())
		v.exported = true
		s.put(exportDefault, only(v))
	}
}

// otherScheduler applies the variables in a directive of PBS, LSF, Grid Engine or Flux.
func (s *shell) otherScheduler(line text) {
	options, _, _ := grammar{oneDash: true, valued: " v env l N q A o e j W "}.scan(line.split(' ', `'"`)[1:])
	for _, list := range options.values(" v env ") {
		for _, item := range list.split(',', "") {
			if e := s.forward(nil, nil, item.from(item.size()-len(strings.TrimLeft(item.String(), " ")))); e != nil {
				s.put(e.name, e.v)
			}
		}
	}
}
