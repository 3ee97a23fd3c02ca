package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func addForm(cmd *cobra.Command) *choice {
	return addChoice(cmd, "form", "", "read FILE as", append(slices.Clip(reader.Forms), reader.DumpForm)...)
}

func stdinOnce(_ *cobra.Command, args []string) error {
	if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
		return errors.New("standard input can be read only once")
	}
	return nil
}

// open returns a FILE and the name that findings give it.
func open(path string) (io.ReadCloser, string, error) {
	if path != "-" {
		f, err := os.Open(path)
		return f, filepath.ToSlash(path), err
	}
	stdin := bufio.NewReader(os.Stdin)
	if _, err := stdin.Peek(1); errors.Is(err, io.EOF) { // the command before the pipe has failed
		return nil, "", errors.New("standard input is empty")
	}
	return io.NopCloser(stdin), "<stdin>", nil
}

func readInput(path, form string) (reader.Input, error) {
	r, name, err := open(path)
	if err != nil {
		return reader.Input{}, err
	}
	defer r.Close()
	return reader.Open(name, r, textfile.NewTree(textfile.OS{}), form)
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
	j.Launches[0].Respelled, j.Aside = false, nil
	return j, nil
}
