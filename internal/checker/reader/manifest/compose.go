package manifest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/container"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Compose takes the first of these that a folder has, and then the first of the overrides.
var (
	defaultFiles  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideFiles = []string{
		"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml",
	}
)

type compose struct {
	*source
	project   project
	documents []*node                    // of this file, and of those that it extends or is merged with
	extended  map[string]*node           // the first document of each other file
	services  map[*node]map[string]*node // of each document
	// merged holds each service as the documents so far leave it, and names their order.
	merged map[string]*service
	names  []*node
}

func newCompose(s *source) *compose {
	return &compose{
		source: s, project: project{referenced: map[string]bool{}},
		extended: map[string]*node{}, services: map[*node]map[string]*node{}, merged: map[string]*service{},
	}
}

// document merges the services of a document into those of the earlier ones.
func (c *compose) document(n *node) {
	if c.documents == nil {
		c.readProject(n.at)
	}
	c.documents = append(c.documents, n)
	for _, include := range n.get("include").items {
		name := cmp.Or(include.String(), include.get("path").String(), "list")
		c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.Included, At: include.at, Why: unread(name, include.at), Incomplete: true})
	}
	if takesBack(n.get("services")) {
		c.merged, c.names = map[string]*service{}, nil
	}
	for _, f := range attribute(n, "services").fields {
		name := f.key.String()
		earlier, known := c.merged[name]
		if !known {
			c.names = append(c.names, f.key)
		}
		if f.value.tag() == resetTag {
			c.merged[name] = nil
			continue
		}
		s := c.resolve(n, f.value, 0)
		if earlier != nil && c.Spend(earlier.size(), f.key.at) {
			s = c.cleared(*earlier, f.value).under(s)
		}
		c.merged[name] = &s
	}
}

func unread(name string, at value.Span) value.Reason {
	return value.Reason{Cause: value.UnreadFile, Subject: value.Shown(name), At: at}
}

// finish launches the services, and accounts for the values that none of them gets.
func (c *compose) finish() {
	if c.documents == nil {
		return
	}
	start := c.documents[0].at
	var open value.Reason
	for _, name := range c.laterFiles(start) {
		documents, err := c.open(beside(start, name))
		if err != nil {
			open = c.Gap(fact.NamedFile, start, unread(name, start))
		}
		for _, n := range documents {
			c.document(n)
		}
	}
	for _, name := range c.names {
		if s := c.merged[name.String()]; s != nil {
			s.open = cmp.Or(s.open, open)
			c.launch(name, *s)
		}
	}
	c.recordPlaces()
	c.recordProject()
}

// laterFiles returns the files that Compose merges into the one at a place when it is given
// no -f: the rest of a COMPOSE_FILE that starts with that one, or else the override file.
func (c *compose) laterFiles(at value.Span) []string {
	if list, set := c.project.lookup("COMPOSE_FILE"); set {
		if names := strings.Split(list.String(), ":"); list.Known() && beside(at, names[0]) == filepath.Clean(at.File) {
			return names[1:min(len(names), maxExtends)]
		}
		return nil
	}
	exists := func(name string) bool { return c.Tree.Exists(beside(at, name)) }
	main, override := slices.IndexFunc(defaultFiles, exists), slices.IndexFunc(overrideFiles, exists)
	if main < 0 || override < 0 || defaultFiles[main] != filepath.Base(at.File) {
		return nil
	}
	return []string{overrideFiles[override]}
}

// open returns the documents of another file.
func (c *compose) open(path string) ([]*node, error) {
	f, err := c.Open(path)
	if err != nil {
		return nil, err
	}
	return c.parse(f)
}

func beside(at value.Span, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(at.File), path)
}

// path returns that of the file which a scalar names, and whether it is known.
func (c *compose) path(n *node) (string, bool) {
	text := c.expand(n.text())
	return beside(n.at, text.String()), text.Known()
}

// expand fills in the references of a text.
func (c *compose) expand(t value.Text) value.Text {
	return c.expandEntry(interpolate.Entry{Text: t}).Text
}

func (c *compose) expandEntry(e interpolate.Entry) interpolate.Entry {
	e.Text = c.untemplated(c.Expand(e.Text, interpolate.Scope{For: e, Lookup: c.project.lookup}))
	return e
}

func (c *compose) launch(name *node, s service) {
	env, open := c.fromFiles(s)
	env.Set(s.environment...)
	own := fact.Launch{Program: "service " + name.String(), At: name.at, Role: fact.Helper, Open: cmp.Or(s.open, open)}
	own.Sealed = s.hasImage
	if c.enabled(s) {
		own.Role = fact.Job
	}
	container.Launch(c.Expander, own, &env, append(c.argv(s.entrypoint), c.argv(s.command)...))
}

// enabled reports whether a service starts when no profile is named on the command line.
func (c *compose) enabled(s service) bool {
	list, _ := c.project.lookup("COMPOSE_PROFILES")
	active := strings.FieldsFunc(list.String(), func(r rune) bool { return r == ',' || r == ' ' })
	return len(s.profiles) == 0 || slices.Contains(active, "*") || slices.ContainsFunc(s.profiles, func(n *node) bool {
		return slices.Contains(active, c.expand(n.text()).String())
	})
}

// argv returns the words of a command. Compose splits a string as a shell would, but runs none.
func (c *compose) argv(n *node) []value.Text {
	if n == nil {
		return nil
	}
	if n.is(yaml.ScalarNode) {
		return c.expand(n.text()).SplitQuoted(" \t\r\n", value.Quoting{Quotes: `"'`, Escape: '\\', Marks: value.Drop})
	}
	var argv []value.Text
	for _, item := range n.items {
		argv = append(argv, c.expand(item.text()))
	}
	return argv
}
