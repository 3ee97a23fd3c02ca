package old

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	// A command goes on after a backslash, and its words may be the items of a list.
	launchCommand = lazy.Compile(`(?i:\b(docker|podman))[)}"',\s]+(run|exec)\b(?:[\\,]\r?\n|.)*|\b(mpirun|mpiexec)\b(?:[\\,]\r?\n|.)*`)
	namesHosts    = lazy.Compile(`["'\s]--?(H|host|hostfile|machinefile)\b`)
	namesGPU      = lazy.Compile(`--(device|gpus|privileged)\b`)
	computedName  = lazy.Compile(`\s-(e|x|-env)[ =]+["']?[$%{]`)
	passesMany    = lazy.Compile(`--env-(file|host)\b|mca_base_env_list|ROCSHMEM_?\*|["']-(e|x|-env)(["'],\s*([a-z]|["'][%{])|[ =][%{])`)
	exportsAll    = lazy.Compile(`(?m)^\s*(export\s*$|\.EXPORT_ALL_VARIABLES|include\s)`)
)

// unfollowed notes the settings that may not reach a launch, in a file whose commands no
// reader follows. It speaks only of a setting that is named nowhere but where it is set.
func unfollowed(f job.File) []finding.Finding {
	if mention.IsDocument(f.Name) || mention.IsRecord(f.Name) {
		return nil
	}
	settings := onlySet(f)
	if len(settings) == 0 {
		return nil
	}
	var notes []finding.Finding
	barriers := findBarriers(f)
	for _, m := range settings {
		pos := finding.Pos{File: f.Name, Line: m.Line}
		if why := staysBehind(f, m); why != "" {
			notes = append(notes, job.Unread(m.Name, pos, "%s may not reach the job: %s", m.Name, why))
		} else if i := slices.IndexFunc(barriers, func(b barrier) bool { return b.mayDrop(m) }); i >= 0 {
			b := barriers[i]
			note := job.Unread(m.Name, pos, "%s may not reach the job: %s at line %d passes on only what is named, and the commands of this file are not followed", m.Name, b.who, b.Line)
			note.Related = []finding.Pos{b.Pos}
			notes = append(notes, note)
		}
	}
	return notes
}

// onlySet returns the first mention of each setting that is given a value wherever it stands,
// and never as the word of an option.
func onlySet(f job.File) []mention.Mention {
	other := map[string]bool{}
	for _, m := range f.Mentions {
		before := lineBefore(f.Text, m)
		inCommand := m.Shape == mention.Word && !strings.HasSuffix(before, "export ") && strings.Trim(before, " ") != ""
		other[m.Name] = other[m.Name] || m.Role < mention.Computed || inCommand
	}
	var first []mention.Mention
	for _, m := range f.Mentions {
		if !m.Printed && !m.Doubtful && !other[m.Name] && job.IsSetting(m.Name) {
			first, other[m.Name] = append(first, m), true
		}
	}
	return first
}

// lineBefore returns what precedes m on its line, up to a bound.
func lineBefore(text string, m mention.Mention) string {
	before := text[max(m.Start-200, 0):m.Start]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// staysBehind says why a value does not leave make, or the shell of one line.
func staysBehind(f job.File, m mention.Mention) string {
	before := lineBefore(f.Text, m)
	after, _, _ := strings.Cut(f.Text[m.End:], "\n")
	alone := !strings.ContainsAny(after, `;&|\`) && !strings.HasSuffix(strings.TrimRight(f.Text[:m.Start-len(before)], "\r\n"), `\`)
	recipe := strings.HasPrefix(before, "\t")
	switch command := strings.TrimLeft(before, " \t@-"); {
	case command == "run: export " && alone && strings.Contains(f.Name, ".github/"):
		return "each step of a workflow has a shell of its own"
	case !mention.IsMakefile(f.Name):
	case recipe && command == "export " && alone && !strings.Contains(f.Text, ".ONESHELL"):
		return "each line of a recipe has a shell of its own"
	case !recipe && !strings.Contains(before, "export") && alone && strings.Contains(f.Text, "\n\t") && !exportsAll().MatchString(f.Text):
		return "make exports a variable only when it is told to"
	}
	return ""
}

// barrier is a command that passes on only what it names.
type barrier struct {
	finding.Pos
	who string
	job bool // it has a GPU, or hosts
}

// mayDrop takes a command before a setting for its launch only if it is surely a job's, and
// the setting is a key of the file, whose order does not matter.
func (b barrier) mayDrop(m mention.Mention) bool {
	return b.Line > m.Line || b.job && m.Shape != mention.Word && !mention.IsProgram(b.File, "")
}

// findBarriers returns none if the file may pass on variables whose names cannot be seen.
func findBarriers(f job.File) []barrier {
	const most = 1000
	if passesMany().MatchString(f.Text) {
		return nil
	}
	var all []barrier
	line, counted := 1, 0
	for _, at := range launchCommand().FindAllStringSubmatchIndex(f.Text, most) {
		line, counted = line+strings.Count(f.Text[counted:at[0]], "\n"), at[0]
		b, command := barrier{Pos: finding.Pos{File: f.Name, Line: line}}, f.Text[at[0]:at[1]]
		switch start := strings.LastIndexByte(f.Text[:at[0]], '\n') + 1; {
		case mention.IsCommentLine(f.Name, f.Text[start:at[0]]) || computedName().MatchString(command):
		case at[2] >= 0:
			b.who, b.job = strings.ToLower(f.Text[at[2]:at[3]])+" "+f.Text[at[4]:at[5]], namesGPU().MatchString(command)
			all = append(all, b)
		case namesHosts().MatchString(command):
			b.who, b.job = f.Text[at[6]:at[7]], true
			all = append(all, b)
		}
	}
	return all
}
