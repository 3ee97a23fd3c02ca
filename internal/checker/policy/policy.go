// Package policy holds what a repository has chosen: its .rocshmem-env.yaml, and
// the findings that it allows there, by a flag or in a comment.
package policy

import (
	"cmp"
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

	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// FileName is that of a policy.
const FileName = ".rocshmem-env.yaml"

// WrongFileName is refused, since it would otherwise be passed over in silence.
const WrongFileName = ".rocshmem-env.yml"

// Policy is one such file. The zero Policy stands for none.
type Policy struct {
	File    string `yaml:"-"` // its path
	Choices `yaml:",inline"`
	// Allow, Variables and Track add to the flags of their names.
	Allow, Variables, Track, Exclude List
	// Unknown holds the keys that no policy may have.
	Unknown map[string]yaml.Node `yaml:",inline"`

	exclude *gitignore.Matcher
}

// List is a list of words, which may be written as one word.
type List []string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (all *List) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*all = List{n.Value}
		return nil
	}
	return n.Decode((*[]string)(all))
}

// Read reads the policy in a folder, if there is one. A wrong key or value is an error.
func Read(fsys fs.FS, dir string) (*Policy, error) {
	p, tree := &Policy{File: path.Join(dir, FileName)}, textfile.NewTree(fsys)
	if wrong := path.Join(dir, WrongFileName); tree.Exists(wrong) {
		return nil, fmt.Errorf("%s: name this file %s", wrong, FileName)
	} else if !tree.Exists(p.File) {
		return nil, fs.ErrNotExist
	}
	f, err := tree.Open(p.File)
	if err == nil {
		err = p.decode(f.Text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.File, err)
	}
	return p, nil
}

func (p *Policy) decode(text string) error {
	var more map[string]any
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(p); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("it must be a YAML mapping in which each of rocm, target and fail-on takes a word, "+
			"with quotes around a pattern that starts with *: %w", err)
	} else if decoder.Decode(&more) == nil && len(more) > 0 {
		return errors.New("it has more than one YAML document")
	}
	if keys := slices.Sorted(maps.Keys(p.Unknown)); keys != nil {
		return fmt.Errorf("line %d: there is no key %q; the keys are rocm, target, exclude, allow, variables, track "+
			"and fail-on", p.Unknown[keys[0]].Line, keys[0])
	}
	p.exclude = gitignore.New("")
	p.exclude.AddPatterns([]byte(strings.ReplaceAll("\n"+strings.Join(p.Exclude, "\n"), "\n./", "\n/")), "")
	if bad := p.exclude.Errors(); len(bad) > 0 {
		return fmt.Errorf("the pattern %q: %s", bad[0].Pattern, bad[0].Message)
	}
	return p.Validate()
}

// Excludes reports whether a path, which is spelled as p.File is, is left out.
func (p *Policy) Excludes(name string, isDir bool) bool {
	if p.exclude == nil {
		return false
	}
	inside, ok := textfile.Within(path.Dir(p.File), name)
	return ok && p.exclude.MatchPath(inside, isDir)
}

// Choices are those that both a flag and a policy can make. An empty one is not made.
type Choices struct {
	ROCm, Target string
	FailOn       string `yaml:"fail-on"`
}

// Validate returns an error that lists what may be chosen.
func (c Choices) Validate() error {
	if _, err := release.Parse(c.ROCm); err != nil && c.ROCm != "" {
		return err
	}
	return errors.Join(OneOf("target", c.Target, "cxx", "go"), OneOf("fail-on", c.FailOn, "error", "warning", "note"))
}

// OneOf refuses a value that is neither empty nor among the choices.
func OneOf(key, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%s is %q; choose from %s", key, value, strings.Join(choices, ", "))
	}
	return nil
}

// Or fills what c leaves open from a policy's, and then from the defaults.
func (c Choices) Or(p Choices) Choices {
	return Choices{cmp.Or(c.ROCm, p.ROCm), cmp.Or(c.Target, p.Target, "cxx"), cmp.Or(c.FailOn, p.FailOn, "error")}
}

// Library returns what valid choices say of the library that a job runs.
func (c Choices) Library() rocshmem.Options {
	named, _ := release.Parse(c.ROCm) // or none is named
	return rocshmem.Options{Target: rocshmem.Target(c.Target), Choice: release.Name(named)}
}
