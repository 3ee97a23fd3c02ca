// Package language holds the one table that says what a file is: its comments and quotes, its
// reader, the code of other languages that it holds, and whether it may be edited.
// Only the readers of Helm, Compose, GitLab and modules go by a file's name too, as those tools do.
package language

import (
	"path"
	"slices"
	"strings"
)

// Language is a row of the table.
type Language struct {
	Kind Kind
	Form Form
	// Open means that the name leaves the form to the content.
	Open bool

	// Comments and LongStrings have the signs that open and close each. With no second sign it ends with its line.
	// A first sign with a line feed before it counts only at the start of a line.
	Comments, LongStrings [][2]string

	Program     bool // a bare word is an identifier, and not text as in a shell or YAML
	BareKeys    bool // the keys of a program's map need no quotes all the same
	KeepsQuotes bool // quotes are a part of a value, as in an INI file
	Make        bool // it has Make's variables and recipes
	Notes       bool // it is text that people or jobs write freely

	// Getters are the language's own functions that look a name up or remove it, whatever their second argument.
	// Printers are how its statements start that make a message for a person.
	Getters, Printers []string

	extensions []string
	names      []string // patterns of path.Match
	aliases    []string // its interpreters and the labels of its code blocks, beside the extensions
}

// Kind is what a file is for, which decides whether "check --fix" may edit it.
type Kind uint8

// The kinds.
const (
	Unknown    Kind = iota
	Record          // a log, a dump or a patch: it tells what was
	Document        // only its code blocks count
	Notebook        // only the code of its cells counts
	Example         // it is a block of a document, and may leave a value for its reader to fill in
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

// templateSuffixes follow the name of the file that a template becomes.
var templateSuffixes = words{".j2", ".jinja", ".jinja2", ".in", ".tmpl", ".template"}

// Named returns the language that a file's name shows. That of job.sh.in is the shell's.
func Named(file string) Language {
	base := strings.ToLower(path.Base(file))
	if slices.Contains(templateSuffixes, path.Ext(base)) {
		l := Named(strings.TrimSuffix(base, path.Ext(base)))
		if l.Open && l.Kind == Unknown && !l.Notes {
			l.Kind = Definition
		}
		return l
	}
	unnumbered := byExtension(strings.TrimRight(base, "0123456789-.")) // as of train.log.1 and job.o4711
	if unnumbered == &record || strings.HasSuffix(base, "~") {
		return record
	}
	stem, _, _ := strings.Cut(path.Base(file), ".")
	isVariant := stem == "Makefile" || stem == "Dockerfile" // Makefile.inc and Dockerfile.hip are no programs
	if l := byExtension(base); l != nil && (!l.Program || !isVariant) && base != "cmakelists.txt" {
		return *l
	}
	for _, l := range table {
		for _, pattern := range l.names {
			if matches, _ := path.Match(pattern, base); matches { // the patterns are well formed
				return *l
			}
		}
	}
	if unnumbered != nil { // a copy, as job.sh.2026-01-01 is
		return record
	}
	return plain
}

// labelled returns the language of an interpreter, or of the label of a code block.
func labelled(label string) Language {
	label = strings.ToLower(label)
	for _, l := range table {
		if slices.Contains(l.aliases, label) || slices.Contains(l.extensions, label) {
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
	if l.Kind == Definition && (testData().MatchString(file) || l.Program && testProgram().MatchString(file)) {
		return Test
	}
	return l.Kind
}

const schedulers = `(SBATCH|SLURM|PBS|BSUB|MSUB|PJM|OAR|FLUX|flux|COBALT)`

var directive = pattern(`^#(` + schedulers + `\b|\$\s+-|! ?/)`)

// IsDirective reports whether a text starts with a line for a scheduler or the system, which only looks like a comment.
func IsDirective(text string) bool { return directive().MatchString(text[:min(len(text), 16)]) }
