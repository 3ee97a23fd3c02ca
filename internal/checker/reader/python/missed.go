package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// start is a call that starts a process.
type start struct {
	line          int
	scope, repeat *block
	job           bool // its program may be more than a tool
}

func startsProcess(path string) bool {
	return slices.Contains(strings.Fields("subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen os.system os.popen"), path) ||
		slices.ContainsFunc([]string{"os.exec", "os.spawn", "os.posix_spawn", "asyncio.create_subprocess_"}, func(head string) bool { return strings.HasPrefix(path, head) })
}

// mayBeJob reports whether a command is anything but a known call of a tool in PATH.
func mayBeJob(command value) bool {
	if command.kind == sequence && len(command.items) > 0 {
		command = command.items[0]
	}
	words := strings.Fields(command.known().head)
	return len(words) == 0 || launcher.Is(words[0]) || strings.ContainsAny(words[0], "/=") || strings.HasPrefix(words[0], "python") ||
		slices.Contains([]string{"bash", "sh", "cd"}, words[0]) || mention.IsShell(words[0], "")
}

var onlyExport = lazy.Compile(`^\s*export +(\w+)=[\w.,:^"'-]*\s*$`)

// loneExport reports a command that exports a setting and does nothing else.
func (r *reader) loneExport(command value, line int) {
	if m := onlyExport().FindStringSubmatch(command.text); command.kind == str && m != nil && job.IsSetting(m[1]) {
		r.found = append(r.found, finding.Finding{
			Severity: finding.Warning, Code: finding.NotForwarded, Name: m[1], Pos: r.pos(line),
			Message: m[1] + " does not reach the job: the export ends with the shell that this call starts; set it in os.environ",
		})
	}
}

// missed is a launch's variable that no process is seen to get. That is never sure: another
// module may import a copy, and the program may load the library itself.
type missed struct {
	*job.Var
	why string
}

func (m missed) doubt() {
	if m.Unresolved == "" {
		m.Maybe, m.Text, m.Unresolved, m.Checked = m.Known(), "", m.why, true
	}
}

// unpassed returns the settings that only some launches have: those of the copies that nothing gets.
func (r *reader) unpassed(copies []int) []missed {
	if len(copies) == 0 {
		return nil
	}
	passed := map[job.Claim]bool{}
	for i, l := range r.launches {
		if _, isCopy := slices.BinarySearch(copies, i); !isCopy {
			for _, v := range l.Vars {
				passed[job.Claim{Name: v.Name, Pos: v.Pos}] = true
			}
		}
	}
	for _, w := range r.writes { // a copy of os.environ may hold a value that is replaced there later
		if w.to == r.environ {
			passed[job.Claim{Name: w.Name, Pos: w.Pos}] = true
		}
	}
	var all []missed
	for _, i := range copies {
		for k, v := range r.launches[i].Vars {
			if job.IsSetting(v.Name) && !passed[job.Claim{Name: v.Name, Pos: v.Pos}] {
				all = append(all, missed{&r.launches[i].Vars[k], "is set in a copy of os.environ that no later call is seen to get as env="})
			}
		}
	}
	return all
}

// late returns the settings of the program's own launch that are made after it has started
// its last process. Only within one function, and outside loops, is the order known.
func (r *reader) late(own int) []missed {
	if !slices.ContainsFunc(r.starts, func(s start) bool { return s.job }) {
		return nil
	}
	last := r.starts[len(r.starts)-1]
	if slices.ContainsFunc(r.starts, func(s start) bool { return s.scope != last.scope }) {
		return nil
	}
	isLate := map[job.Claim]bool{}
	for _, w := range r.writes {
		repeats := last.repeat != last.scope && w.repeat != w.scope
		isLate[job.Claim{Name: w.Name, Pos: w.Pos}] = !repeats && w.scope == last.scope && w.after == len(r.starts)
	}
	var all []missed
	for k, v := range r.launches[own].Vars {
		if job.IsSetting(v.Name) && len(v.Known()) > 0 && isLate[job.Claim{Name: v.Name, Pos: v.Pos}] {
			all = append(all, missed{&r.launches[own].Vars[k], fmt.Sprintf("is set after the last process is started, on line %d", last.line)})
		}
	}
	return all
}
