package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// printDiff writes what "patch -p1" and "git apply" take.
func printDiff(changes []check.Change) error {
	var b strings.Builder
	for _, c := range changes {
		name := filepath.Clean(c.File)
		if here, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
			if inside, err := filepath.Rel(here, name); err == nil {
				name = inside
			}
		}
		b.WriteString(udiff.Unified(label("a/"+name), label("b/"+name), string(c.Old), string(c.New)))
	}
	if !output.StyleFor(os.Stdout).Excerpts {
		return write(b.String())
	}
	var shown strings.Builder
	for line := range strings.Lines(b.String()) {
		shown.WriteString(quote.Terminal(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
	return write(shown.String())
}

// label writes a file's name as git does.
func label(name string) string {
	if name = filepath.ToSlash(name); quote.Printable(name) && !strings.ContainsAny(name, `"\`) {
		return name
	}
	quoted := `"`
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted += fmt.Sprintf(`\%03o`, c)
		} else {
			quoted += string(c)
		}
	}
	return quoted + `"`
}

// save writes each file that it can, and reports whether that was all.
func save(changes []check.Change) bool {
	all := true
	for _, c := range changes {
		if err := replace(c); err != nil {
			complain(fmt.Sprintf("%s is not fixed: %v", c.File, err))
			all = false
		} else {
			complain("fixed " + c.File)
		}
	}
	return all
}

// explainUnfixed names the files that still have edits when no change is left to make.
func explainUnfixed(left []check.Finding) {
	said := map[string]bool{}
	for _, f := range left {
		if len(f.Edits) > 0 && !said[f.File] {
			said[f.File] = true
			complain(f.File + " is not fixed: a job reads it, but it is not among the paths that you gave")
		}
	}
}

func replace(c check.Change) error {
	name, err := filepath.EvalSymlinks(filepath.FromSlash(c.File)) // so that a link stays one
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	now, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Old) {
		return errors.New("it has changed since it was read")
	}
	if err := atomic.WriteFile(name, bytes.NewReader(c.New)); err != nil {
		return err
	}
	keepOwner(name, info)
	return os.Chmod(name, info.Mode()) // a change of owner clears the set-id bits
}
