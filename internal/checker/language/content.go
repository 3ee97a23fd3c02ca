package language

import (
	"regexp"
	"strings"
)

// openings are the lines that belong to one form alone, if no command has come before them.
var openings = []struct {
	form Form
	line *regexp.Regexp
}{
	{Dockerfile, regexp.MustCompile(`^(FROM|ARG|ENV)\s+[^=\s]`)},
	{Python, regexp.MustCompile(`^(import\s|from\s.*\simport\s|os\.|""")`)},
	{YAML, regexp.MustCompile(`^(---(\s|$)|\{(\S|$)|[^\s=]+:(\s|$))`)},
}

var (
	// foreign matches a code fence, a section of an INI or TOML file, and Make's own lines.
	foreign = regexp.MustCompile("^```" + `|^\[\S*\]$|\s[:?]=(\s|$)|^\.PHONY:`)
	// pair matches NAME=value with a value of one word, of a list, or in quotes.
	pair = regexp.MustCompile(`^(export\s+)?[^\s(\[=]+\s*=\s*("[^"]*"|'[^']*'|([^\s(]|, )*)(\s+#.*)?$`)
	// control matches what only a shell can do, even in a file that is named .env.
	control = regexp.MustCompile(`^((source|\.|module|unset)\s|(fi|done|esac)$|(if|case|for)\s.*[$\[;]|export\s.*(\$\(\(|=\S*\s+[A-Z_]+=))`)
	// command matches the other lines that can hardly be anything but a shell's.
	command = regexp.MustCompile(`^(\./|mpi|[^\s(=]+=(\S*\s+\S|\S*\$\()|(export|setenv|declare|fi|done|env|sudo|ssh|pdsh` +
		`|srun|sbatch|salloc|oshrun|torchrun|deepspeed|docker|podman|apptainer|singularity|kubectl)(\s|$))`)
)

// formOf tells the form of a text whose name and first lines leave it open.
func formOf(text string, namedDotenv bool) Form {
	onlyPairs, script := true, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line[:min(len(line), 1<<10)])
		switch {
		case line == "" || line[0] == '#':
		case control.MatchString(line):
			return Shell
		case !namedDotenv && !script && foreign.MatchString(line):
			return Text
		case onlyPairs && !script && opening(line) != "":
			return opening(line)
		case pair.MatchString(line):
			script = script || strings.HasPrefix(line, "export")
		default:
			onlyPairs, script = false, script || command.MatchString(line)
		}
	}
	switch {
	case namedDotenv, onlyPairs && !script:
		return Dotenv
	case script:
		return Shell
	}
	return Text
}

func opening(line string) Form {
	for _, o := range openings {
		if o.line.MatchString(line) {
			return o.form
		}
	}
	return ""
}
