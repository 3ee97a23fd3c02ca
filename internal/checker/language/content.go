package language

import (
	"path"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var pattern = lazy.Regexp

var (
	template    = pattern(`(\` + strings.Join(templateSuffixes, `|\`) + `)(\.\w+)?$`)
	placeholder = pattern(`\{[{%]|@\w+@|__[A-Z_]+__|=["']?(<\w|%\w|\{\w)`)
	batchScript = pattern(`^\s*(#.*\s*)*#` + schedulers + `:?\s+-`)
	// These match what only a cluster or a scheduler fills in, once a job exists.
	status = pattern(`(?m)^status:\s*[^{\s]|"status":\s*(\{\s*)?"|\bresourceVersion"?:`)
	jobID  = pattern(`(?m)^(SLURM_JOB_?ID|PBS_JOBID|LSB_JOBID|SLURM_PROCID|OMPI_COMM_WORLD_RANK|PMI_RANK)=\d`)
)

// Of returns the language of a file. Its Kind goes by the name and the first lines alone, since a log
// of "set -v" is a fine shell script. Its Form may go by any line, if those leave it open.
func Of(file, text string) Language {
	l, head := Named(file), text[:min(len(text), 4<<10)]
	switch declared := byFirstLines(head); {
	case !declared.Open && !l.HasProse():
		if l.Kind == Record || l.Notes { // a job may print its own text
			declared.Kind = l.Kind
		}
		l = declared
	case l.Open && !strings.HasPrefix(text, "#!"):
		l.Form = formOf(text[:min(len(text), 1<<20)], l.Form == Dotenv)
	}
	mayBeSaved := strings.Contains(text, "status") || strings.Contains(text, "resourceVersion") // a quick test
	if l.Form == YAML && mayBeSaved && status().MatchString(text) || l.Form == Dotenv && jobID().MatchString(text) {
		l.Kind = Unknown
	}
	if template().MatchString(file) && placeholder().MatchString(text) { // it is not in its language until they are filled in
		l.Form = Text
	}
	return l
}

// byFirstLines returns an open language if they declare none.
func byFirstLines(text string) Language {
	first, _, _ := strings.Cut(text[:min(len(text), 200)], "\n")
	switch {
	case strings.HasPrefix(first, "#!"):
		for word := range strings.FieldsSeq(first[len("#!"):]) {
			if l := labelled(strings.TrimRight(path.Base(word), "0123456789.")); !l.Open {
				return l
			}
		}
	case strings.HasPrefix(first, "#%Module"):
		return labelled("tcl")
	case batchScript().MatchString(text):
		return shell
	}
	return plain
}

var (
	// These three match the lines that belong to one form alone, if no command has come before them.
	dockerLine = pattern(`^(FROM|ARG|ENV)\s+[^=\s]`)
	pythonLine = pattern(`^(import\s|from\s.*\simport\s|os\.|""")`)
	yamlLine   = pattern(`^(---(\s|$)|\{(\S|$)|[^\s=]+:(\s|$))`)
	// foreign matches a code fence, a section of an INI or TOML file, Make's own lines, and the trace of "set -x".
	foreign = pattern("^```" + `|^\[\S*\]$|\s[:?]=(\s|$)|^\.PHONY:|^\++ `)
	// pair matches NAME=value with a value of one word, of a list, or in quotes.
	pair = pattern(`^(export\s+)?[^\s(\[=]+\s*=\s*("[^"]*"|'[^']*'|([^\s(]|, )*)(\s+#.*)?$`)
	// control matches what only a shell can do, even in a file that is named .env.
	control = pattern(`^((source|\.|module|unset)\s|(fi|done|esac)$|(if|case|for)\s.*[$\[;]` +
		`|export\s.*(\$\(\(|=\S*\s+[A-Z_]+=))`)
	// command matches the other lines that can hardly be anything but a shell's.
	command = pattern(`^(\./|mpi|[^\s(=]+=(\S*\s+\S|\S*\$\()|(export|setenv|declare|fi|done|env|sudo|ssh|pdsh` +
		`|srun|sbatch|salloc|oshrun|torchrun|deepspeed|docker|podman|apptainer|singularity|kubectl)(\s|$))`)
)

// formOf tells the form of a text whose name and first lines leave it open.
func formOf(text string, namedDotenv bool) Form {
	onlyPairs, script := true, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line[:min(len(line), 1<<10)])
		switch early := onlyPairs && !script; {
		case line == "" || line[0] == '#':
		case control().MatchString(line):
			return Shell
		case !namedDotenv && !script && foreign().MatchString(line):
			return Text
		case early && dockerLine().MatchString(line):
			return Dockerfile
		case early && pythonLine().MatchString(line):
			return Python
		case early && yamlLine().MatchString(line):
			return YAML
		case pair().MatchString(line):
			script = script || strings.HasPrefix(line, "export")
		default:
			onlyPairs, script = false, script || command().MatchString(line)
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
