// Package reader reads a job from any of the forms that people keep settings in.
package reader

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dockerfile"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/manifest"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/python"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Forms lists what Read takes for a form.
var Forms = []string{"shell", "dotenv", "dockerfile", "yaml", "python", "captured"}

// readers is in the order of Forms.
var readers = []func(textfile.File) (job.Job, error){shell.Read, dotenv.Read, dockerfile.Read, manifest.Read, python.Read, captured.Read}

// Read reads f as one of Forms, or, if form is empty, as what it appears to be.
func Read(f textfile.File, form string) (job.Job, error) {
	guessed := form == ""
	if guessed {
		form = detect(f)
	}
	if form != "captured" && strings.Contains(f.Text, "\x00") {
		return job.Job{}, fmt.Errorf("%s: is a binary file, or UTF-16 without a byte-order mark", f.Name)
	}
	i := slices.Index(Forms, form)
	if i < 0 {
		return job.Job{}, fmt.Errorf("%s: there is no form %q", f.Name, form)
	}
	j, err := readers[i](f)
	if err != nil && guessed {
		err = fmt.Errorf("%w (read as %s; --form picks another)", err, form)
	}
	if err == nil && strings.TrimSpace(f.Text) == "" {
		j.Findings = append(j.Findings, job.Unread("", finding.Pos{File: f.Name, Line: 1}, "the file is empty, as a failed capture would leave it"))
	}
	return j, err
}

func detect(f textfile.File) string {
	base := strings.ToLower(filepath.Base(f.Name))
	first, _, _ := strings.Cut(f.Text, "\n")
	switch ext := filepath.Ext(base); {
	case strings.HasPrefix(first, "#!") && (strings.Contains(first, "python") || strings.Contains(first, "uv run")), ext == ".py":
		return "python"
	case strings.HasPrefix(first, "#!"):
		return "shell"
	case captured.Recognize(f):
		return "captured"
	case slices.Contains([]string{".sh", ".bash", ".sbatch", ".slurm", ".pbs", ".lsf", ".zsh", ".ksh", ".csh"}, ext):
		return "shell"
	case ext == ".yaml", ext == ".yml", ext == ".json":
		return "yaml"
	case isNamed(base, "dockerfile"), isNamed(base, "containerfile"):
		return "dockerfile"
	default:
		return byContent(f.Unix(), ext == ".env" || strings.HasPrefix(base, ".env"))
	}
}

// isNamed allows gpu.Dockerfile and Dockerfile.gpu.
func isNamed(base, name string) bool {
	return strings.HasPrefix(base, name) || strings.HasSuffix(base, "."+name)
}

// byContent lets the first line that belongs to one form alone decide.
func byContent(text string, namedEnv bool) string {
	exports, commands := false, false
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "#SBATCH"):
			return "shell"
		case len(words) == 0 || words[0][0] == '#':
		case (words[0] == "FROM" || words[0] == "ARG" || words[0] == "ENV") && len(words) > 1 && words[1][0] != '=' && !commands:
			return "dockerfile"
		case (words[0] == "import" || words[0] == "from" && slices.Contains(words, "import") || strings.HasPrefix(words[0], "os.") || strings.HasPrefix(line, `"""`)) && !commands:
			return "python"
		case (words[0] == "---" || words[0][0] == '{' && words[0] != "{" || line == "{\n" || strings.HasSuffix(words[0], ":") && len(words[0]) > 1 && !strings.Contains(words[0], "=")) && !commands && !exports:
			return "yaml"
		case words[0] == "export":
			exports = true
			commands = commands || !isAssignment(words[1:], namedEnv)
		default:
			commands = commands || !isAssignment(words, namedEnv)
		}
	}

	if namedEnv && !isScript(text) || !commands && !exports {
		return "dotenv"
	}
	return "shell"
}

// isAssignment reports whether a line is NAME=value and no command.
func isAssignment(words []string, namedEnv bool) bool {
	name, value, found := strings.Cut(strings.Join(words, " "), "=")
	value, _, _ = strings.Cut(strings.TrimSpace(value), " #")
	quoted := strings.IndexAny(value, `"'`) == 0 && strings.Count(value, value[:1]) == 2 && strings.HasSuffix(value, value[:1])
	return found && !strings.ContainsAny(strings.TrimSpace(name), " ([") &&
		(namedEnv || quoted || !strings.ContainsAny(strings.ReplaceAll(value, ", ", ","), " ("))
}

// isScript reports whether a file named like a .env file needs a shell.
func isScript(text string) bool {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) > 0 && words[0][0] != '#' && (slices.Contains([]string{"if", "case", "for", "source", ".", "module", "unset"}, words[0]) ||
			words[0] == "export" && (strings.Contains(line, "$((") || len(words) > 2 && strings.HasPrefix(words[2], "ROCSHMEM_"))) {
			return true
		}
	}
	return false
}
