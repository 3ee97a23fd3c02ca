package lists

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// RCCL stands for the list that is built in, where a schema's path may.
const RCCL = "rccl"

//go:embed rccl.json
var rcclSchema []byte

var rccl = sync.OnceValues(func() (*List, error) { return Parse(RCCL, rcclSchema) })

// Chooser gives the catalog for the files under each policy. It is not safe for concurrent use.
type Chooser struct {
	fsys     fs.FS
	lists    []*List // those of the flags, which add to a policy's
	track    []string
	catalogs map[*policy.Policy]catalog.Catalog
}

// NewChooser takes lists at hand, and the values of --variables and --track. With no fsys, no schema can be named by its path.
func NewChooser(fsys fs.FS, given []*List, variables, track []string) (*Chooser, error) {
	c := &Chooser{fsys: fsys, lists: slices.Clone(given), track: track, catalogs: map[*policy.Policy]catalog.Catalog{}}
	for _, name := range variables {
		l, err := c.load(name, path.Clean(filepath.ToSlash(name)), c.openAny)
		if err != nil {
			return nil, err
		}
		c.lists = append(c.lists, l)
	}
	_, err := Catalog(c.lists, track)
	return c, err
}

// For returns the catalog under a policy, whose paths start at its own folder.
func (c *Chooser) For(p *policy.Policy) (catalog.Catalog, error) {
	if known := c.catalogs[p]; known != nil {
		return known, nil
	}
	all := slices.Clip(c.lists)
	for _, name := range p.Variables {
		file := name
		if !path.IsAbs(name) {
			file = path.Join(path.Dir(p.File), name)
		}
		l, err := c.load(name, file, textfile.NewTree(c.fsys).Open)
		if err != nil {
			return nil, fmt.Errorf("%s: variables: %w", p.File, err)
		}
		if !slices.Contains(all, l) {
			all = append(all, l)
		}
	}
	made, err := Catalog(all, slices.Concat(c.track, p.Track))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.File, err)
	}
	c.catalogs[p] = made
	return made, nil
}

func (c *Chooser) load(name, file string, open func(string) (textfile.File, error)) (*List, error) {
	if name == RCCL {
		return rccl()
	}
	if c.fsys == nil {
		return nil, fmt.Errorf("%s: no file is read in a check of pairs; give the schema as a registry", name)
	}
	f, err := open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such schema; give a file's path, or %s", file, RCCL)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, withoutPath(err))
	}
	return parseFile(f)
}

func parseFile(f textfile.File) (*List, error) {
	data := []byte(f.Text)
	if path.Ext(f.Name) != ".json" && !json.Valid(data) {
		var err error
		if data, err = fromYAML(f.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return Parse(f.Name, data)
}

// IsSchema reports whether a source is itself a list of variables, whose keys only look like settings.
func IsSchema(f *fact.Facts, in catalog.Catalog) bool {
	if _, ok := in.(*combined); !ok || len(f.Files) == 0 {
		return false
	}
	file := f.Files[0]
	hasKey := strings.Contains(file.Text, "properties") || strings.Contains(file.Text, "patternProperties")
	if !hasKey || !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(file.Name)) {
		return false
	}
	_, err := parseFile(file.File)
	return err == nil
}

func withoutPath(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

// openAny also reads a pipe, as in --variables <(./service -schema). A policy, which others may have written, cannot name one.
func (c *Chooser) openAny(name string) (textfile.File, error) {
	f, err := c.fsys.Open(name)
	if err != nil {
		return textfile.File{}, err
	}
	defer f.Close()
	return textfile.Decode(f).File(name)
}
