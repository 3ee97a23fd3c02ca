package manifest

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Compose takes the first of these that a folder has, and then the first of the overrides.
var (
	defaultFiles  = strings.Fields("compose.yaml compose.yml docker-compose.yml docker-compose.yaml")
	overrideFiles = strings.Fields("compose.override.yml compose.override.yaml docker-compose.override.yml docker-compose.override.yaml")
)

// compose is a project: a file, with those that it extends or is merged with.
type compose struct {
	*interpolate.Expander
	// dotenv is the .env beside the file, which serves only to fill in references.
	dotenv     dotenv.Parser
	referenced map[string]bool
	files      map[string][]*node            // the documents of each other file
	variables  map[*node][]interpolate.Entry // of each environment
	unseen     value.Reason                  // why a service may get variables that were not seen
	envFiles   map[*service][]listedFile
	users      map[string]int // how many services have a path for an env_file
}

// listedFile is an item of a service's env_file.
type listedFile struct {
	item       *node
	name, path string // as it is written, and as it is opened
}

// readCompose launches the services of a file.
func readCompose(x *interpolate.Expander, documents []*node) {
	start := documents[0].at
	c := &compose{
		Expander: x, dotenv: dotenv.Parser{Format: dotenv.Compose}, referenced: map[string]bool{},
		files: map[string][]*node{}, variables: map[*node][]interpolate.Entry{},
		envFiles: map[*service][]listedFile{}, users: map[string]int{},
	}
	var assigned []interpolate.Entry
	if c.Tree.Exists(start.File) { // standard input has no folder
		var err error
		if assigned, err = c.envFile(&c.dotenv, beside(start, ".env")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.Unread(fact.NamedFile, ".env", start)
		}
	}
	c.record(documents)
	for _, name := range c.laterFiles(start) {
		later := c.open(beside(start, name))
		documents = append(documents, later...)
		if later == nil {
			c.unseen = c.Unread(fact.NamedFile, name, start)
		}
	}
	services := c.merge(documents)
	for _, s := range services {
		c.listEnvFiles(s)
	}
	for _, s := range services {
		c.launch(s)
	}
	c.recordDotenv(assigned)
}

func (c *compose) lookup(name string) value.Text {
	c.referenced[name] = true
	return c.dotenv.Env.Lookup(name)
}

func (c *compose) expand(t value.Text) value.Text {
	return c.Text(t, interpolate.Compose, c.lookup)
}

// recordDotenv accounts for the variables of .env.
func (c *compose) recordDotenv(assigned []interpolate.Entry) {
	for _, e := range assigned {
		if c.referenced[e.Name] && !c.IsSetting(e.Name) {
			c.Claim(e.At, fact.Reads) // the project's own, whose name is merely like a setting's
			continue
		}
		c.Record(e, fact.Straight)
		if c.users[e.At.File] == 0 && !c.referenced[e.Name] && c.dotenv.Env[e.Name].At == e.At {
			c.Lose(fact.Barrier{Kind: fact.ProjectFile}, e.Variable())
		}
	}
}

// laterFiles returns the files that Compose merges into the one at a place when it is given
// no -f: the rest of a COMPOSE_FILE that starts with that one, or else the override file.
func (c *compose) laterFiles(at value.Span) []string {
	if list := c.lookup("COMPOSE_FILE"); list != nil {
		if names := strings.Split(list.String(), ":"); beside(at, names[0]) == filepath.Clean(at.File) {
			return names[1:min(len(names), maxLayers)]
		}
		return nil
	}
	exists := func(name string) bool { return c.Tree.Exists(beside(at, name)) }
	main, override := slices.IndexFunc(defaultFiles, exists), slices.IndexFunc(overrideFiles, exists)
	if main < 0 || override < 0 || defaultFiles[main] != filepath.Base(at.File) {
		return nil
	}
	return overrideFiles[override : override+1]
}

// open returns the documents of another file, or nil if it cannot be read.
func (c *compose) open(path string) []*node {
	documents, known := c.files[path]
	if !known {
		if f, err := c.Open(path); err == nil {
			documents, _ = parse(f) // its reason is told when that file is checked
		}
		c.files[path] = documents
		c.record(documents)
	}
	return documents
}

func beside(at value.Span, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(at.File), path)
}

// envFile adds a file to those that a parser has read, and returns its assignments.
func (c *compose) envFile(p *dotenv.Parser, path string) ([]interpolate.Entry, error) {
	f, err := c.Open(path)
	if err != nil {
		return nil, err
	}
	if f.IsBinary() {
		return nil, errors.ErrUnsupported
	}
	c.Spend(interpolate.ItemSize+2*len(f.Text), f.Start()) // each service reads the file anew
	return p.Parse(c.Expander, f), nil
}

// listEnvFiles notes those of a service. Of a file that is listed twice, the first place counts.
func (c *compose) listEnvFiles(s *service) {
	seen := map[string]bool{}
	for _, item := range s.items("env_file") {
		name := cmp.Or(item.byKey["path"], item)
		if path := beside(item.at, c.expand(name.text()).String()); !seen[path] {
			seen[path] = true
			c.users[path]++
			c.envFiles[s] = append(c.envFiles[s], listedFile{item, name.Value, path})
		}
	}
}

// withFiles returns a service's own variables on top of its env_file, and why there may be more. A reference in
// such a file is to the project's variable, or else to the service's own, and only then to one of the files.
func (c *compose) withFiles(s *service, own interpolate.Env) (interpolate.Env, value.Reason) {
	p := dotenv.Parser{Env: interpolate.Env{}, Outer: func(name string) value.Text {
		if text := c.lookup(name); text != nil {
			return text
		}
		return own.Lookup(name)
	}}
	for _, f := range c.envFiles[s] {
		p.Format = dotenv.Compose
		if f.item.get("format").Value == "raw" {
			p.Format = dotenv.Raw
		}
		assigned, err := c.envFile(&p, f.path)
		for _, e := range assigned {
			c.Record(e, fact.Straight)
		}
		if errors.Is(err, fs.ErrNotExist) && f.item.get("required").Value == "false" {
			p.Open = value.UnreadFile.Of(value.Shown(f.name), f.item.at)
		} else if err != nil {
			p.Open = c.Unread(fact.NamedFile, f.name, f.item.at)
		}
	}
	maps.Copy(p.Env, own)
	return p.Env, p.Open
}
