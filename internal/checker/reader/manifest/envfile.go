package manifest

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// project is the .env file beside a Compose file, which serves only to fill in references.
type project struct {
	dotenv.File
	referenced map[string]bool
}

func (p *project) lookup(name string) (value.Text, bool) {
	p.referenced[name] = true
	return p.Env.Lookup(name)
}

func (c *compose) readProject(at value.Span) {
	if !c.Tree.Exists(at.File) { // standard input has no folder
		return
	}
	if file, err := c.envFile(beside(at, ".env"), dotenv.Options{Compose: true}); err == nil {
		c.project.File = *file
	} else if !errors.Is(err, fs.ErrNotExist) {
		c.Gap(fact.NamedFile, at, unread(".env", at))
	}
}

// recordProject accounts for the variables of .env.
func (c *compose) recordProject() {
	launched := map[string]bool{}
	for _, l := range c.Launches {
		for _, v := range l.Env {
			launched[v.Name] = true
		}
	}
	for _, e := range c.project.Assigned {
		if c.project.referenced[e.Name] && !c.IsSetting(e.Name) {
			c.Claim(e.At, fact.Reads) // the project's own, such as an image's tag
		} else {
			c.Record(e, fact.Straight)
		}
	}
	for _, e := range c.project.Env.All() {
		if !launched[e.Name] && !c.project.referenced[e.Name] {
			c.Lose(e, fact.Barrier{Kind: fact.ProjectFile, At: e.At})
		}
	}
}

// fromFiles returns the variables of a service's env_file, and why there may be more.
// A reference in such a file is to the project's variable, or else to the service's
// own, and only then to one of the files.
func (c *compose) fromFiles(s service) (env interpolate.Env, open value.Reason) {
	var own interpolate.Env
	own.Set(s.environment...)
	options := dotenv.Options{Compose: true, Earlier: env.Lookup, Outer: func(name string) (value.Text, bool) {
		if text, set := c.project.lookup(name); set {
			return text, true
		}
		return own.Lookup(name)
	}}
	for _, item := range distinctFiles(s.envFiles) {
		name, format := filePath(item), item.get("format").String()
		options.Raw = format == "raw"
		var file *dotenv.File
		err := errors.ErrUnsupported
		if path, known := c.path(name); known && (format == "" || options.Raw) {
			file, err = c.envFile(path, options)
		}
		if err != nil {
			open = unread(name.String(), name.at)
			if item.get("required").String() != "false" || !errors.Is(err, fs.ErrNotExist) {
				c.Gap(fact.NamedFile, name.at, open)
			}
			continue
		}
		open = cmp.Or(open, file.Open)
		env.Set(file.Env.All()...)
		for _, e := range file.Assigned {
			c.Record(e, fact.Straight)
		}
	}
	return env, open
}

func filePath(item *node) *node {
	if item.fields != nil {
		return item.get("path")
	}
	return item
}

// distinctFiles keeps the first place of a file that is listed twice, with the later
// item's options.
func distinctFiles(items []*node) []*node {
	var kept []*node
	places := map[string]int{}
	for _, item := range items {
		path := filePath(item)
		key := beside(path.at, path.String())
		if i, ok := places[key]; ok {
			kept[i] = item
		} else {
			places[key], kept = len(kept), append(kept, item)
		}
	}
	return kept
}

func (c *compose) envFile(path string, options dotenv.Options) (*dotenv.File, error) {
	f, err := c.Open(path)
	if err != nil {
		return nil, err
	}
	if !c.Spend(interpolate.ItemSize+2*len(f.Text), interpolate.Start(f)) { // each service reads the file anew
		return nil, c.Err()
	}
	return dotenv.Parse(c.Expander, f, options)
}
