package lists

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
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
	_, err := combine(c.lists, track)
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
	made, err := combine(all, slices.Concat(c.track, p.Track))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.File, err)
	}
	c.catalogs[p] = made
	return made, nil
}

// Unused returns a sentence for each schema that has a part in none of these names, and so may have a wrong prefix.
// Those of policies count only if asked for, since a check of one file need not meet them all.
func (c *Chooser) Unused(names []string, ofPolicies bool) (said []string) {
	all := slices.Clone(c.lists)
	for _, made := range c.catalogs {
		if ofPolicies {
			all = append(all, added(made).lists...)
		}
	}
	for _, l := range all {
		if l.name != RCCL && !slices.ContainsFunc(names, l.mayHave) {
			said = append(said, fmt.Sprintf("nothing that was checked sets a variable of %s, whose names start with %s",
				l.name, strings.Join(l.starts, " or ")))
		}
	}
	slices.Sort(said)
	return said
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
		return nil, fmt.Errorf("%s: there is no such schema; give a file's path, or %s for RCCL's and NCCL's variables", file, RCCL)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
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

// openAny also reads a pipe, as in --variables <(./service -schema). A policy, which others may have written, cannot name one.
func (c *Chooser) openAny(name string) (textfile.File, error) {
	f, err := c.fsys.Open(name)
	if err != nil {
		return textfile.File{}, err
	}
	defer f.Close()
	return textfile.Decode(f).File(name)
}

// fromYAML converts a document to JSON.
func fromYAML(text string) ([]byte, error) {
	var document yaml.Node
	var data any
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return nil, fmt.Errorf("it is empty, or is not YAML: %w", err)
	}
	if err := decoder.Decode(&data); data != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("it has more than one YAML document")
	}
	keepSpellings(&document)
	if err := document.Decode(&data); err != nil {
		return nil, err
	}
	return json.Marshal(data)
}

// keepSpellings makes text of a number that JSON cannot spell, such as 0644, for the variable's own parser.
func keepSpellings(n *yaml.Node) {
	if strings.IndexAny(n.Value, "0123456789") == 0 && !json.Valid([]byte(n.Value)) {
		n.Tag = "!!str"
	}
	for _, child := range n.Content {
		keepSpellings(child)
	}
}
