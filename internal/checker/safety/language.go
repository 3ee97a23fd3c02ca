package safety

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/legacy/old"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
)

// kind is what a file is for.
type kind uint8

const (
	unknown    kind = iota
	record          // a log, a dump or a patch
	definition      // it defines jobs or images
	document
	notebook
)

// language is a kind of file, and how the occurrences in such a file are explained.
type language struct {
	kind    kind
	explain func(text, File)
}

var (
	// recordName also matches train.log.1 and job.sh.o4711.
	recordName = regexp.MustCompile(`\.(out|log|err|stdout|stderr|[oe]\d+|patch|diff|rej|orig|bak|jsonl)(\.\d+)?$|~$`)
	dotenvName = regexp.MustCompile(`^\.env($|\.)|\.env$`)
	configName = regexp.MustCompile(`\.(toml|ini|cfg|conf|service|def|tcl|tpl|j2|jinja|in|tmpl|template|fish|ps1|bat)$|^justfile$`)
	listStart  = regexp.MustCompile(`^((#.*|---)\s*)*- `) // no job's format is a list
	jobStart   = regexp.MustCompile(`^(#!.*\n)?\s*(#.*\s*)*#(SBATCH|PBS|BSUB)\s`)
)

// languageOf goes by a file's name and its first lines, never by what else it holds:
// a log of "set -x" is a fine shell script.
func languageOf(f File) language {
	base := strings.ToLower(path.Base(f.Name))
	form, ext := old.ByName(base), path.Ext(base)
	head := f.Text[:min(len(f.Text), 4<<10)]
	if ext == ".txt" { // a job may start its output with its own text
		head = ""
	}
	switch {
	case recordName.MatchString(base), !strings.HasPrefix(head, "#!") && form != "text" && captured.Recognize(f.File.File):
		return language{record, explainUnknown}
	case mention.IsDocument(base):
		return language{document, explainDocument}
	case ext == ".ipynb":
		return language{notebook, explainNotebook}
	case mention.IsMakefile(base):
		return language{definition, explainMakefile}
	case mention.IsProgram(base, head):
		return language{definition, explainProgram}
	case mention.IsShell(base, head), jobStart.MatchString(head):
		return language{definition, explainScript}
	case form == "dockerfile":
		return language{definition, explainDockerfile}
	case form == "yaml" && (ext != ".json" && !listStart.MatchString(head) || strings.Contains(f.Text, "containers")):
		return language{definition, explainYAML}
	case dotenvName.MatchString(base), f.Sourced && f.Followed, strings.HasPrefix(head, "#%Module"):
		return language{definition, explainEnvFile}
	case configName.MatchString(base):
		return language{definition, explainConfig}
	}
	return language{unknown, explainUnknown}
}

// explainUnknown lets a file of no known kind state a value, as a log does.
func explainUnknown(t text, f File) {
	t.explainNames()
	for _, m := range f.Mentions {
		if m.Role == mention.Literal && !m.Default && m.Name == t.name {
			t.mark(m.Start, m.End, harmless)
		}
	}
}

var (
	testProgram = regexp.MustCompile(`(?i:(^|[-_/])(tests?|unittests?|_tests__)/|(^|/)(tests?[-_.]|conftest\.)[^/]*$|[-_.](tests?|spec)\.\w+$)|[a-z]Tests?\.\w+$`)
	dataFolders = []string{"testdata", "test_data", "test-data", "fixtures"}
)

// isTest goes by the usual names. A job that is called a test, such as rccl-tests/test.sbatch, is still a job.
func isTest(name string) bool {
	isData := func(folder string) bool { return slices.Contains(dataFolders, strings.ToLower(folder)) }
	return path.Ext(name) == ".bats" || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isData) ||
		mention.IsProgram(name, "") && testProgram.MatchString(name)
}
