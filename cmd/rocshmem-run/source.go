//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// headers gathers the files that a source includes, since the compilers see no folders.
type headers struct {
	folders []string          // of -I
	near    map[string]string // the text of each file that is found from the source's own folder, by its path
	listed  map[string]string // and of each that is found from one of the folders, by the name that it is included by
}

// readSource returns a file with its headers. One that is not found is left to the compiler.
func readSource(file string, folders, defines []string) (hip.Source, error) {
	code, err := os.ReadFile(file)
	if err != nil {
		return hip.Source{}, err
	}
	path, err := filepath.Abs(file)
	if err != nil {
		return hip.Source{}, err
	}
	h := headers{folders, map[string]string{path: string(code)}, map[string]string{}}
	h.follow(string(code), func(name string) bool { return h.addNear(filepath.Join(filepath.Dir(path), name)) })

	// Files are named from the current folder, or else from the nearest that holds them all.
	root, _ := filepath.Abs(".") // it has just worked
	if !h.areIn(root) {
		for root = filepath.Dir(path); !h.areIn(root); {
			root = filepath.Dir(root)
		}
	}
	for other, text := range h.near {
		if other != path {
			h.listed[relative(root, other)] = text
		}
	}
	return hip.Source{Name: relative(root, path), Code: string(code), Headers: h.listed, Defines: defines}, nil
}

func relative(root, path string) string {
	name, _ := filepath.Rel(root, path) // both are absolute
	return name
}

func (h headers) areIn(root string) bool {
	for path := range h.near {
		if !filepath.IsLocal(relative(root, path)) {
			return false
		}
	}
	return true
}

// follow adds the headers that some code includes. Beside adds one that lies by the code's own file.
func (h headers) follow(code string, beside func(name string) bool) {
	tokens := cxx.Split(code)
	for i, t := range tokens {
		if tokens.Text(i-2) != "#" || tokens.Text(i-1) != "include" {
			continue
		}
		rest := code[t.Start+1:]
		name := rest[:max(strings.IndexAny(rest, "\">\n"), 0)]
		if t.Text[0] == '"' && beside(name) || t.Text[0] != '"' && t.Text[0] != '<' {
			continue
		}
		// The runtime has its own headers of HIP and rocSHMEM, even if a folder has the real ones.
		if !strings.HasPrefix(name, "hip/") && !strings.HasPrefix(name, "rocshmem/") {
			h.addListed(name)
		}
	}
}

func (h headers) addNear(path string) bool {
	if _, known := h.near[path]; known {
		return true
	}
	text, err := os.ReadFile(path)
	if err == nil {
		h.near[path] = string(text)
		h.follow(string(text), func(name string) bool { return h.addNear(filepath.Join(filepath.Dir(path), name)) })
	}
	return err == nil
}

func (h headers) addListed(name string) bool {
	if _, known := h.listed[name]; known || !filepath.IsLocal(name) {
		return known
	}
	for _, folder := range h.folders {
		if text, err := os.ReadFile(filepath.Join(folder, name)); err == nil {
			h.listed[name] = string(text)
			h.follow(string(text), func(other string) bool { return h.addListed(filepath.Join(filepath.Dir(name), other)) })
			return true
		}
	}
	return false
}
