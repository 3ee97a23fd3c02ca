package old

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func detect(f textfile.File) string {
	first, _, _ := strings.Cut(f.Text, "\n")
	named := ByName(f.Name)
	switch shebang := strings.HasPrefix(first, "#!"); {
	case shebang && (strings.Contains(first, "python") || strings.Contains(first, "uv run")), named == "python":
		return "python"
	case shebang && mention.IsShell("", first):
		return "shell"
	case shebang:
		return cmp.Or(named, "text")
	case named != "text" && (named == "" || len(f.Text) < 1<<20) && captured.Recognize(f):
		return "captured"
	case named != "":
		return named
	}
	return byContent(f.Unix(), isEnvName(f.Name))
}

func isEnvName(name string) bool {
	base := strings.ToLower(path.Base(name))
	return path.Ext(base) == ".env" || strings.HasPrefix(base, ".env")
}

// ByName returns the form that a file's name shows, or "".
func ByName(name string) string {
	base := strings.ToLower(path.Base(name))
	switch ext := path.Ext(base); {
	case ext == ".py":
		return "python"
	case mention.IsShell(name, ""):
		return "shell"
	case ext == ".yaml", ext == ".yml", ext == ".json":
		return "yaml"
	case mention.IsOtherLanguage(name):
		return "text"
	case isNamed(base, "dockerfile"), isNamed(base, "containerfile"):
		return "dockerfile"
	}
	return ""
}

// isNamed allows gpu.Dockerfile and Dockerfile.gpu.
func isNamed(base, name string) bool {
	return strings.HasPrefix(base, name) || strings.HasSuffix(base, "."+name)
}

// byContent lets the first line that belongs to one form alone decide.
func byContent(text string, namedEnv bool) string {
	exports, commands, script := false, false, false
	for line := range strings.Lines(text[:min(len(text), 1<<20)]) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "#SBATCH"), strings.HasPrefix(line, "#PBS"):
			return "shell"
		case strings.HasPrefix(line, "#%Module"), strings.HasPrefix(line, "```"):
			return "text"
		case len(words) == 0 || words[0][0] == '#':
		case !namedEnv && !script && isOtherSyntax(line, words):
			return "text"
		case !commands && opening(line, words) != "" && (!exports || opening(line, words) != "yaml"):
			return opening(line, words)
		case words[0] == "export":
			exports = true
			commands = commands || !isAssignment(words[1:], namedEnv)
		default:
			commands = commands || !isAssignment(words, namedEnv)
			script = script || isCommand(words)
		}
	}
	switch {
	case namedEnv && !isScript(text), !commands && !exports:
		return "dotenv"
	case script || exports:
		return "shell"
	}
	return "text"
}

// opening returns the form that begins with such a line, or "".
func opening(line string, words []string) string {
	switch first := words[0]; {
	case (first == "FROM" || first == "ARG" || first == "ENV") && len(words) > 1 && words[1][0] != '=':
		return "dockerfile"
	case first == "import", first == "from" && slices.Contains(words, "import"), strings.HasPrefix(first, "os."), strings.HasPrefix(line, `"""`):
		return "python"
	case first == "---", first[0] == '{' && first != "{", line == "{\n", strings.HasSuffix(first, ":") && len(first) > 1 && !strings.Contains(first, "="):
		return "yaml"
	}
	return ""
}

// isOtherSyntax recognizes a section of an INI or TOML file, and Make's assignments.
func isOtherSyntax(line string, words []string) bool {
	return len(words) == 1 && line[0] == '[' && strings.HasSuffix(words[0], "]") || slices.Contains(words, ":=") || slices.Contains(words, "?=") || words[0] == ".PHONY:"
}

// isCommand reports whether a line can hardly be anything but a shell's.
func isCommand(words []string) bool {
	name, _, assigns := strings.Cut(words[0], "=")
	return assigns && name != "" && !strings.Contains(name, "(") && (len(words) > 1 || strings.Contains(words[0], "$(")) ||
		strings.HasPrefix(words[0], "./") || strings.HasPrefix(words[0], "mpi") || slices.Contains(shellWords, words[0]) ||
		launcher.Is(words[0]) || slices.Contains([]string{"setenv", "declare", "fi", "done"}, words[0])
}

var shellWords = []string{"if", "case", "for", "source", ".", "module", "unset"}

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
		if len(words) > 0 && words[0][0] != '#' && (slices.Contains(shellWords, words[0]) ||
			words[0] == "export" && (strings.Contains(line, "$((") || len(words) > 2 && strings.HasPrefix(words[2], "ROCSHMEM_"))) {
			return true
		}
	}
	return false
}
