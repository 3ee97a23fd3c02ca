package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func addForm(cmd *cobra.Command) *choice {
	return addChoice(cmd, "form", "", "read FILE as", language.Forms()...)
}

func stdinOnce(_ *cobra.Command, args []string) error {
	if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
		return errors.New("standard input can be read only once")
	}
	return nil
}

// stdinName is what findings call a FILE of -.
const stdinName = "<stdin>"

// files is this machine's files, and standard input.
type files struct {
	textfile.OS
	unsaved unsaved
}

func (f files) Open(name string) (fs.File, error) {
	if f.isUnsaved(name) {
		return openUnsaved{f.unsaved, strings.NewReader(f.unsaved.text)}, nil
	}
	if name != stdinName {
		return f.OS.Open(name)
	}
	in := stdin{os.Stdin, bufio.NewReader(os.Stdin)}
	if _, err := in.text.Peek(1); errors.Is(err, io.EOF) { // the command before the pipe has failed
		return nil, errors.New("standard input is empty")
	}
	return in, nil
}

type stdin struct {
	fs.File
	text *bufio.Reader
}

func (in stdin) Read(p []byte) (int, error) { return in.text.Read(p) }
func (stdin) Close() error                  { return nil }

func readInput(path, form string, c catalog.Catalog) (audit.Source, error) {
	name := filepath.ToSlash(path)
	if path == "-" {
		name = stdinName
	}
	f, err := files{}.Open(name)
	if err != nil {
		return audit.Source{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return audit.Source{}, fmt.Errorf("%s: is a directory; name a file, or run 'rocshmem-env check' on it", path)
	}
	return audit.Read(name, f, textfile.NewTree(files{}), form, c)
}

// picker holds the flags that say how to read a FILE, and which launch is meant.
type picker struct {
	form  *choice
	which *string
}

func addPicker(cmd *cobra.Command) picker {
	return picker{addForm(cmd), cmd.Flags().String("launch", "", "the launch or container whose settings count: its `NUMBER`, or a part of its name")}
}

// one returns args[0], or the environment if there is none, for commands that are about a single
// launch. It says which that is, if there is a choice that matters.
func (p picker) one(args []string) (audit.Source, error) { return p.oneBy(rocshmem.Catalog{}, args) }

func (p picker) oneBy(c catalog.Catalog, args []string) (audit.Source, error) {
	in := audit.Environ(os.Environ(), c)
	if len(args) > 0 {
		var err error
		if in, err = readInput(args[0], p.form.value, c); err != nil {
			return in, err
		}
	}
	if err := in.Followed(); err != nil {
		return in, err
	}
	launch, err := in.Pick(*p.which)
	if err != nil {
		return in, err
	}
	if *p.which == "" && in.HasChoice() {
		complain(fmt.Sprintf("note: this is %s at %v; --launch picks another: %s", launch.Label(), finding.PosOf(launch.At), in.Choices()))
	}
	return in.Single(launch), nil
}

func environment() audit.Source { return audit.Environ(os.Environ(), rocshmem.Catalog{}) }
