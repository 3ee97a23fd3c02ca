// Package policy holds what a repository has chosen: its .rocshmem-env.yaml, and
// the findings that it allows there, by a flag or in a comment.
package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// FileName is the name of the file that holds a policy.
const FileName = ".rocshmem-env.yaml"

// WrongFileName is refused, since it would otherwise be passed over in silence.
const WrongFileName = ".rocshmem-env.yml"

// Policy is one such file. The zero Policy stands for none.
type Policy struct {
	File string // its path
	Choices
	Allow []*Allowance
	// Variables and Track add to the flags of those names.
	Variables, Track []string

	exclude *gitignore.Matcher
}

// Read reads the policy in a folder, if there is one. A wrong key or value is an error.
func Read(fsys fs.FS, dir string) (*Policy, error) {
	name := path.Join(dir, FileName)
	tree := textfile.NewTree(fsys)
	if wrong := path.Join(dir, WrongFileName); tree.Exists(wrong) {
		return nil, fmt.Errorf("%s: name this file %s", wrong, FileName)
	}
	if !tree.Exists(name) {
		return nil, fs.ErrNotExist
	}
	f, err := tree.Open(name)
	p := &Policy{File: name}
	if err == nil {
		err = p.decode(f.Text)
	}
	if err == nil {
		err = p.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

func (p *Policy) decode(text string) error {
	var keys map[string]yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&keys); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("it must be a YAML mapping, with quotes around a pattern that starts with *: %w", err)
	}
	if more := map[string]yaml.Node(nil); decoder.Decode(&more) == nil && len(more) > 0 {
		return errors.New("it has more than one YAML document")
	}
	var exclude, allow []string
	words := map[string]*string{"rocm": &p.ROCm, "target": &p.Target, "fail-on": &p.FailOn}
	lists := map[string]*[]string{"exclude": &exclude, "allow": &allow, "variables": &p.Variables, "track": &p.Track}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		value := keys[key]
		switch word, list := words[key], lists[key]; {
		case word == nil && list == nil:
			return fmt.Errorf("line %d: there is no key %q; the keys are rocm, target, exclude, allow, variables, track and fail-on", value.Line, key)
		case value.Tag == "!!null":
		case word != nil && value.Kind == yaml.ScalarNode:
			*word = value.Value // as written: 7.10 is not 7.1
		case list != nil && value.Kind == yaml.ScalarNode:
			*list = []string{value.Value}
		case list == nil || value.Decode(list) != nil:
			return fmt.Errorf("line %d: %s takes a word, and exclude, allow, variables and track a list of words", value.Line, key)
		}
	}
	var err error
	if p.Allow, err = Allowances(allow); err == nil {
		p.exclude, err = Patterns(exclude)
	}
	return err
}

// Patterns compiles lines in the syntax of .gitignore.
func Patterns(lines []string) (*gitignore.Matcher, error) {
	m := gitignore.New("")
	m.AddPatterns([]byte(strings.ReplaceAll("\n"+strings.Join(lines, "\n"), "\n./", "\n/")), "")
	if bad := m.Errors(); len(bad) > 0 {
		return nil, fmt.Errorf("the pattern %q: %s", bad[0].Pattern, bad[0].Message)
	}
	return m, nil
}

// Excludes reports whether a path, which is spelled as p.File is, is left out.
func (p *Policy) Excludes(name string, isDir bool) bool {
	if p.exclude == nil {
		return false
	}
	inside, ok := textfile.Within(path.Dir(p.File), name)
	return ok && p.exclude.MatchPath(inside, isDir)
}
