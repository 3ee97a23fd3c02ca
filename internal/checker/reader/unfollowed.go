package reader

import (
	"cmp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	// The words of a command may also be the items of a list.
	dropsVariables = lazy.Compile(`\b(docker|podman)["', ]+run\b|\b(mpirun)\b.*["' ]--?(?:H|host|hostfile|machinefile)\b`)
	passesMany     = lazy.Compile(`--env-(file|host)\b|mca_base_env_list|ROCSHMEM_?\*|["' ]-(e|x|-env)["', =]+f?["']?[$%{]|["']-(e|x|-env)["'], *[a-z]\w*`)
	exportsAll     = lazy.Compile(`(?m)^\s*(export\s*$|\.EXPORT_ALL_VARIABLES|-?include\s)`)
)

// unfollowed notes the settings that may not reach a launch, in a file whose commands no
// reader follows. It speaks only of a setting that is named nowhere but where it is set.
func unfollowed(f job.File) []finding.Finding {
	settings := onlySet(f)
	if len(settings) == 0 || mention.IsDocument(f.Name) || mention.IsRecord(f.Name) {
		return nil
	}
	who, at := firstBarrier(f)
	var notes []finding.Finding
	for _, m := range settings {
		pos := finding.Pos{File: f.Name, Line: m.Line}
		switch {
		case mention.IsMakefile(f.Name) && startsLine(f.Text, m) && strings.Contains(f.Text, "\n\t") && !exportsAll().MatchString(f.Text):
			notes = append(notes, job.Unread(m.Name, pos, "%s may not reach a recipe: make exports a variable only when it is told to", m.Name))
		case who != "" && (m.Shape != mention.Word || m.Line < at.Line): // a later export may be within the command
			note := job.Unread(m.Name, pos, "%s may not reach the job: %s at line %d passes on only what is named, and the commands of this file are not followed", m.Name, who, at.Line)
			note.Related = []finding.Pos{at}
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
		inWord := m.Shape == mention.Word && !strings.HasSuffix(f.Text[:m.Start], "export ") && !startsLine(f.Text, m)
		other[m.Name] = other[m.Name] || m.Role < mention.Computed || inWord
	}
	var first []mention.Mention
	for _, m := range f.Mentions {
		if m.Role >= mention.Computed && !m.Printed && !m.Doubtful && !other[m.Name] && job.IsSetting(m.Name) {
			first, other[m.Name] = append(first, m), true
		}
	}
	return first
}

func startsLine(text string, m mention.Mention) bool { return m.Start == 0 || text[m.Start-1] == '\n' }

// firstBarrier finds a command that passes on only what it names, if none of them
// may name variables that cannot be seen.
func firstBarrier(f job.File) (who string, at finding.Pos) {
	at.File = f.Name
	for line := range strings.Lines(f.Text) {
		at.Line++
		if !strings.Contains(line, "run") || mention.IsCommentLine(f.Name, line) {
			continue
		}
		if found := dropsVariables().FindStringSubmatch(line); found != nil {
			if passesMany().MatchString(f.Text) {
				break
			}
			return cmp.Or(found[2], found[1]+" run"), at
		}
	}
	return "", at
}
