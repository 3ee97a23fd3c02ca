// Package language holds the one table that says what a file is: its comments and quotes, its
// reader, the code of other languages that it holds, and whether it may be edited.
// No other package guesses from a file's name.
package language

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Language is a row of the table. The zero Language has no syntax, no reader and no known kind.
type Language struct {
	Name    string
	Kind    Kind
	Form    Form
	Quoting Quoting
	Embeds  Embedding
	// Template means that a tool fills in placeholders before the file is used, as in job.sh.in.
	Template bool
	// Open means that the name leaves the form to the content.
	Open bool
	Syntax
	Library

	extensions []string
	names      []string // patterns of path.Match
	// aliases are its interpreters and the labels of its code blocks, beside Name and the extensions.
	aliases []string
}

// Syntax is how a language marks what is not code.
type Syntax struct {
	// Comments start a comment that ends with its line. LineComments do so only at the start of one.
	Comments, LineComments []string
	// LongComments and LongStrings open and close those that may have several lines.
	LongComments, LongStrings [][2]string
	// BareKeys means that the keys of a map need no quotes, though strings do.
	BareKeys bool
}

// Library holds the full names of what a language itself offers. A user's own function is in none of them.
type Library struct {
	// Getters read or remove a variable of the environment, and Setters set one.
	Getters, Setters []string
	// Printers start a statement or a call whose text is a message to a person.
	Printers []string
}

// Kind is what a file is for, which decides whether "check --fix" may edit it.
type Kind uint8

// The kinds.
const (
	Unknown    Kind = iota
	Record          // a log, a dump or a patch: it tells what was
	Document        // only its code blocks count
	Notebook        // only the code of its cells counts
	Test            // it may have a wrong value on purpose; see [Language.KindAt]
	Definition      // it defines jobs or images
)

// Form names a reader, as --form does.
type Form string

// The forms. Only their readers can tell the last three from a text.
const (
	Text       Form = "text" // no reader
	Shell      Form = "shell"
	Dotenv     Form = "dotenv"
	Dockerfile Form = "dockerfile"
	YAML       Form = "yaml"
	Python     Form = "python"
	Captured   Form = "captured"
	Ranks      Form = "ranks"
	Log        Form = "log"
)

// Forms returns the names of them all.
func Forms() []string {
	var names []string
	for _, form := range []Form{Shell, Dotenv, Dockerfile, YAML, Python, Captured, Text, Ranks, Log} {
		names = append(names, string(form))
	}
	return names
}

// Quoting is what quotes mean in a language.
type Quoting uint8

// The ways of quoting.
const (
	Optional Quoting = iota // a bare word is text too, as in a shell or YAML
	Required                // a bare word is an identifier, as in a program
	Kept                    // quotes are a part of the value, as in an INI file
)

// Embedding is where a language holds the code of another.
type Embedding uint8

// The embeddings. Scripts within YAML and Dockerfiles are found by the readers of those.
const (
	CodeBlocks Embedding = iota + 1 // of Markdown, reStructuredText and AsciiDoc
	Cells                           // of a Jupyter notebook
	Recipes                         // of Make
)

var (
	templateSuffixes = []string{".j2", ".jinja", ".jinja2", ".in", ".tmpl", ".template"}
	// rotation matches the numbers of train.log.1, train.log.2026-01-01 and job.o4711.
	rotation = regexp.MustCompile(`\.[\d-]+$|\d+$`)
	// directive matches the start of a batch script that has no #! line.
	directive = regexp.MustCompile(`^\s*(#.*\s*)*#(SBATCH|PBS|BSUB)\s`)
)

// Named returns the language that a file's name shows.
func Named(file string) Language {
	base := strings.ToLower(path.Base(file))
	template := slices.Contains(templateSuffixes, path.Ext(base))
	if template {
		base = strings.TrimSuffix(base, path.Ext(base))
	}
	l := byName(base)
	l.Template = l.Template || template || slices.Contains(templateSuffixes, path.Ext(strings.TrimSuffix(base, path.Ext(base))))
	if template && l.Name == plain.Name {
		l.Kind = Definition
	}
	return l
}

func byName(base string) Language {
	if last := base[max(len(base)-1, 0):]; last >= "0" && last <= "9" {
		if byExtension[path.Ext(rotation.ReplaceAllString(base, ""))] == &record {
			return record
		}
	}
	if strings.HasSuffix(base, "~") {
		return record
	}
	if l := byExtension[path.Ext(base)]; l != nil && base != "cmakelists.txt" {
		return *l
	}
	for _, l := range table {
		for _, pattern := range l.names {
			if matches, _ := path.Match(pattern, base); matches { // the patterns are well formed
				return *l
			}
		}
	}
	return plain
}

// Labelled returns the language of an interpreter, or of the label of a code block.
func Labelled(label string) (Language, bool) {
	label = strings.ToLower(label)
	for _, l := range table {
		if l.Name == label || slices.Contains(l.aliases, label) || slices.Contains(l.extensions, label) {
			return *l, true
		}
	}
	return plain, false
}

// Of returns the language of a file. Its Kind goes by the name and the first lines alone, since a log
// of "set -v" is a fine shell script. Its Form may go by any line, if those leave it open.
func Of(file, text string) Language {
	named := Named(file)
	l, declared := byFirstLines(text[:min(len(text), 4<<10)])
	switch {
	case declared && (named.Kind == Record || named.Name == notes.Name): // a job may print its own text
		l.Kind = named.Kind
	case declared && named.Kind != Document:
		l.Template = named.Template
	case named.Open && !strings.HasPrefix(text, "#!"):
		l = named
		l.Form = formOf(text[:min(len(text), 1<<20)], named.Form == Dotenv)
	default:
		l = named
	}
	if l.Form == YAML && !definesJobs(l, text) || l.Form == Dotenv && jobID.MatchString(text) {
		l.Kind = Unknown
	}
	if l.Template && placeholder.MatchString(text) { // it is not in its language until they are filled in
		l.Form = Text
	}
	return l
}

var placeholder = regexp.MustCompile(`\{[{%]|@\w+@|__[A-Z_]+__|=["']?(<\w|%\w|\{\w)`)

func byFirstLines(head string) (Language, bool) {
	first, _, _ := strings.Cut(head, "\n")
	if command, found := strings.CutPrefix(first, "#!"); found {
		for word := range strings.FieldsSeq(command) {
			l, known := Labelled(strings.TrimRight(path.Base(word), "0123456789."))
			if known && !l.Open {
				return l, true
			}
		}
		return plain, false
	}
	if strings.HasPrefix(first, "#%Module") {
		return tcl, true
	}
	return shell, directive.MatchString(head)
}

var (
	list = regexp.MustCompile(`^((#.*|---)\s*)*- `)
	// status and jobID match what only a cluster or a scheduler fills in, once a job exists.
	status = regexp.MustCompile(`(?m)^status:\s*[^{\s]|"status":\s*(\{\s*)?"|\bresourceVersion"?:`)
	jobID  = regexp.MustCompile(`(?m)^(SLURM_JOB_?ID|PBS_JOBID|LSB_JOBID|SLURM_PROCID|OMPI_COMM_WORLD_RANK|PMI_RANK)=\d`)
)

// definesJobs is false for JSON and for a YAML list, which are most often results, unless they have containers.
func definesJobs(l Language, text string) bool {
	plausible := l.Name != json.Name && !list.MatchString(text[:min(len(text), 4<<10)]) || strings.Contains(text, "containers")
	return plausible && !status.MatchString(text)
}

// IsScript reports whether a file's first line, or else its name, shows a shell script.
func IsScript(file, text string) bool {
	if strings.HasPrefix(text, "#!") {
		l, _ := byFirstLines(text[:min(len(text), 200)])
		return l.Form == Shell
	}
	return byExtension[strings.ToLower(path.Ext(file))] == &shell
}

// MayBeSourced reports whether a name has the extension of a script, or of a file of variables.
func MayBeSourced(file string) bool {
	l := byExtension[path.Ext(file)]
	return l != nil && (l == &shell || l.Open && l.Kind == Definition)
}

// IsCompose reports whether a file has the name of a Compose file.
func IsCompose(file string) bool {
	return strings.Contains(path.Base(file), "compose") && byExtension[path.Ext(file)] == &yaml
}

var (
	testProgram = regexp.MustCompile(`(?i:(^|[-_/])(tests?|unittests?|_tests__)/|(^|/)(tests?[-_.]|conftest\.)[^/]*$` +
		`|[-_.](tests?|spec)\.\w+$)|[a-z]Tests?\.\w+$`)
	testData = regexp.MustCompile(`(?i)(^|/)(test[-_]?data|fixtures)/|\.bats$`)
)

// KindAt returns the kind of a file of this language, given its path from the top of its repository.
// A job that is called a test, such as rccl-tests/test.sbatch, is still a job.
func (l Language) KindAt(file string) Kind {
	if l.Kind == Definition && (testData.MatchString(file) || l.Quoting == Required && testProgram.MatchString(file)) {
		return Test
	}
	return l.Kind
}

// IsCommentLine reports whether a line starts with a comment.
func (l Language) IsCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	starts := func(sign string) bool { return strings.HasPrefix(line, sign) }
	return slices.ContainsFunc(l.Comments, starts) || slices.ContainsFunc(l.LineComments, starts) ||
		slices.ContainsFunc(l.LongComments, func(signs [2]string) bool { return starts(signs[0]) })
}
