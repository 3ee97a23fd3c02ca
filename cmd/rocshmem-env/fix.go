package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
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
		name := path.Clean(c.File)
		labels := []string{path.Join("a", name), path.Join("b", name)}
		if !quote.Printable(name) { // as git writes it
			labels = []string{fmt.Sprintf("%q", labels[0]), fmt.Sprintf("%q", labels[1])}
		}
		b.WriteString(udiff.Unified(labels[0], labels[1], string(c.Old), string(c.New)))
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

func replace(c check.Change) error {
	name, err := filepath.EvalSymlinks(filepath.FromSlash(c.File)) // so that a link stays one
	if err != nil {
		return err
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	now, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, c.Old) {
		return errors.New("it has changed since it was read")
	}
	return atomic.WriteFile(name, bytes.NewReader(c.New))
}
