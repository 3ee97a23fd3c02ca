// Package language holds the one table that says what a file is: its comments and quotes, its
// reader, the code of other languages that it holds, and whether it may be edited.
// No other package guesses from a file's name.
package language

import (
	"path"
	"slices"
	"strings"
)

// Language is a row of the table. The zero Language has no syntax, no reader and no known kind.
type Language struct {
	Name    string // it may be empty
	Kind    Kind
	Form    Form
	Quoting Quoting
	Embeds  Embedding
	// Open means that the name leaves the form to the content.
	Open bool
	Syntax

	// Getters are the language's own functions that look a name up or remove it, whatever their second argument.
	// Setters and Printers are how its statements start that set a variable, and that make a message for a person.
	Getters, Setters, Printers []string

	extensions []string
	names      []string // patterns of path.Match
	aliases    []string // its interpreters and the labels of its code blocks, beside Name and the extensions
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
	return []string{"shell", "dotenv", "dockerfile", "yaml", "python", "captured", "text", "ranks", "log"}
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

// Named returns the language that a file's name shows. That of job.sh.in is the shell's.
func Named(file string) Language {
	base := strings.ToLower(path.Base(file))
	if isTemplateSuffix(path.Ext(base)) {
		l := Named(strings.TrimSuffix(base, path.Ext(base)))
		if l.Name == plain.Name {
			l.Kind = Definition
		}
		return l
	}
	unnumbered := strings.TrimRight(base, "0123456789-.") // as of train.log.1 and job.o4711
	if byExtension(unnumbered) == &record || strings.HasSuffix(base, "~") {
		return record
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	isVariant := stem == "Makefile" || stem == "Dockerfile" // Makefile.inc and Dockerfile.hip are no programs
	if l := byExtension(base); l != nil && base != "cmakelists.txt" && (!isVariant || l.Quoting == Optional) {
		return *l
	}
	for _, l := range table {
		for _, pattern := range l.names {
			if matches, _ := path.Match(pattern, base); matches { // the patterns are well formed
				return *l
			}
		}
	}
	if byExtension(unnumbered) != nil && strings.HasPrefix(base, unnumbered+".") { // a copy, as job.sh.2026-01-01 is
		return record
	}
	return plain
}

func isTemplateSuffix(extension string) bool {
	return slices.Contains([]string{".j2", ".jinja", ".jinja2", ".in", ".tmpl", ".template"}, extension)
}

// labelled returns the language of an interpreter, or of the label of a code block.
func labelled(label string) Language {
	label = strings.ToLower(label)
	for _, l := range table {
		if slices.Contains(l.aliases, label) || slices.Contains(l.extensions, label) || l.Name == label && label != "" {
			return *l
		}
	}
	return plain
}

// IsScript reports whether a file's first line, or else its name, shows a shell script.
func IsScript(file, text string) bool {
	if strings.HasPrefix(text, "#!") {
		return byFirstLines(text).Form == Shell
	}
	return byExtension(file) == &shell
}

// MayBeSourced reports whether a name has the extension of a script, or of a file of variables.
func MayBeSourced(file string) bool {
	l := byExtension(file)
	return l != nil && (l == &shell || l.Open && l.Kind == Definition)
}

// IsCompose reports whether a file has the name of a Compose file.
func IsCompose(file string) bool {
	return byExtension(file) == &yaml && strings.Contains(path.Base(file), "compose")
}

var (
	testProgram = pattern(`(?i:(^|[-_/])(tests?|unittests?|_tests__)/|(^|/)(tests?[-_.]|conftest\.)[^/]*$` +
		`|[-_.](tests?|spec)\.\w+$)|[a-z]Tests?\.\w+$`)
	testData = pattern(`(?i)(^|/)(test[-_]?data|fixtures)/|\.bats$`)
)

// KindAt returns the kind of a file of this language, given its path from the top of its repository.
// A job that is called a test, such as rccl-tests/test.sbatch, is still a job.
func (l Language) KindAt(file string) Kind {
	if l.Kind == Definition && (testData().MatchString(file) || l.Quoting == Required && testProgram().MatchString(file)) {
		return Test
	}
	return l.Kind
}

// IsCommentLine reports whether a line starts with a comment.
func (l Language) IsCommentLine(line string) bool {
	starts := func(sign string) bool { return strings.HasPrefix(strings.TrimSpace(line), sign) }
	return slices.ContainsFunc(l.Comments, starts) || slices.ContainsFunc(l.LineComments, starts) ||
		slices.ContainsFunc(l.LongComments, func(signs [2]string) bool { return starts(signs[0]) })
}

const schedulers = `(SBATCH|SLURM|PBS|BSUB|MSUB|PJM|OAR|FLUX|flux|COBALT)`

var directive = pattern(`^#(` + schedulers + `\b|\$\s+-|! ?/)`)

// IsDirective reports whether a text starts with a line for a scheduler or the system, which only looks like a comment.
func IsDirective(text string) bool { return directive().MatchString(text[:min(len(text), 16)]) }
