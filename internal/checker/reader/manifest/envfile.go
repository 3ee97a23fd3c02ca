package manifest

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// fromFiles returns the variables of a service's env_file, and whether all were read.
// A reference in such a file is to the project's variable, or else to the service's
// own, and only then to one of the files.
func (c *compose) fromFiles(s service) (env interpolate.Env, whole bool) {
	var own interpolate.Env
	for _, v := range s.environment {
		own.Set(v)
	}
	scope := dotenv.Scope{Compose: true, Earlier: env.Get, Outer: func(name string) (job.Var, bool) {
		if v, ok := c.lookup(name); ok {
			return v, true
		}
		return own.Get(name)
	}}
	whole = true
	for _, entry := range distinctFiles(s.envFiles) {
		n := filePath(entry)
		var file *dotenv.File
		path, err := c.path(n)
		if err == nil {
			file, err = c.envFile(path, entry.get("format").text(), scope)
		}
		if err != nil {
			if whole = false; entry.get("required").text() != "false" || !errors.Is(err, fs.ErrNotExist) {
				c.note(n.pos, "the env_file %s is not checked: %v", word.Shown(n.text()), err)
			}
			continue
		}
		whole = whole && !file.Open
		for _, v := range file.Env.All() {
			env.Set(v)
		}
	}
	return env, whole
}

func filePath(entry *node) *node {
	if entry.fields != nil {
		return entry.get("path")
	}
	return entry
}

// distinctFiles keeps the first place of a file that is listed twice, with the later
// entry's options.
func distinctFiles(entries []*node) []*node {
	var kept []*node
	places := map[string]int{}
	for _, entry := range entries {
		path := filePath(entry)
		key := beside(path.pos, path.text())
		if i, ok := places[key]; ok {
			kept[i] = entry
		} else {
			places[key], kept = len(kept), append(kept, entry)
		}
	}
	return kept
}

func (c *compose) envFile(path, format string, scope dotenv.Scope) (*dotenv.File, error) {
	f, err := c.tree.Open(path)
	if err != nil {
		return nil, err
	}
	const lineSize = 32 // each service reads the file anew
	if !c.ok(c.expander.Copy(1+len(f.Text)/lineSize, finding.Pos{File: path, Line: 1})) {
		return nil, c.err
	}
	var file *dotenv.File
	switch format {
	case "":
		file, err = scope.Parse(f, &c.expander)
	case "raw":
		file = scope.ParseRaw(f)
	default:
		err = fmt.Errorf("its format %q is not known", format)
	}
	if err == nil {
		c.job.Findings = append(c.job.Findings, file.Findings...)
		c.seen = append(c.seen, file.Env.Replaced()...)
	}
	return file, err
}
