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

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func addForm(cmd *cobra.Command) *choice {
	return addChoice(cmd, "form", "", "read FILE as", reader.AllForms...)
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
type files struct{ textfile.OS }

func (f files) Open(name string) (fs.File, error) {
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

func readInput(path, form string) (reader.Input, error) {
	name := filepath.ToSlash(path)
	if path == "-" {
		name = stdinName
	}
	f, err := files{}.Open(name)
	if err != nil {
		return reader.Input{}, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return reader.Input{}, fmt.Errorf("%s: is a directory, which only 'rocshmem-env check' takes", path)
	}
	return reader.Open(name, f, textfile.NewTree(files{}), form)
}

// picker holds the flags that say how to read a FILE, and which launch is meant.
type picker struct {
	form  *choice
	which *string
}

func addPicker(cmd *cobra.Command) picker {
	return picker{addForm(cmd), cmd.Flags().String("launch", "", "the launch or container whose settings count: its `NUMBER`, or a part of its name")}
}

// read returns the job of args[0], or of the environment if there is none.
func (p picker) read(args []string) (job.Job, error) {
	if len(args) == 0 {
		return job.FromEnviron(os.Environ()), nil
	}
	in, err := readInput(args[0], p.form.value)
	return in.Job(), err
}

// one is read, for commands that are about a single launch. It says which that
// is, if there is a choice that matters.
func (p picker) one(args []string) (job.Job, error) {
	j, err := p.read(args)
	if err != nil {
		return j, err
	}
	if j.Lost != nil {
		return j, j.Lost
	}
	launch, err := j.Pick(*p.which)
	if err != nil {
		return j, err
	}
	if *p.which == "" && j.HasChoice() {
		complain(fmt.Sprintf("note: this is %s at %v; --launch picks another: %s", launch.Label, launch.Pos, j.Choices()))
	}
	j = j.Only(launch)
	j.Aside = nil
	return j, nil
}
