package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const dumpForm = "ranks"

func addForm(cmd *cobra.Command) *choice {
	return addChoice(cmd, "form", "", "read FILE as", append(slices.Clip(reader.Forms), dumpForm)...)
}

func stdinOnce(_ *cobra.Command, args []string) error {
	if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
		return errors.New("standard input can be read only once")
	}
	return nil
}

// input is a dump of ranks, or else a job file.
type input struct {
	name string
	dump *ranks.Dump
	file job.Job
}

// readInput streams a dump, which may be far larger than any other file.
func readInput(path, form string) (input, error) {
	in, f := input{name: "<stdin>"}, os.Stdin
	if path != "-" {
		var err error
		if f, err = os.Open(path); err != nil {
			return in, err
		}
		defer f.Close()
		in.name = filepath.ToSlash(path)
	}
	text := textfile.Decode(f)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return in, fmt.Errorf("%s: %w", in.name, cmp.Or(errors.Unwrap(err), err))
	}
	if len(head) == 0 && path == "-" { // the command before the pipe has failed
		return in, errors.New("standard input is empty")
	}
	if form == dumpForm || form == "" && reader.ByName(path) == "" && ranks.Recognize(head) {
		in.dump, err = ranks.Read(in.name, text)
		return in, err
	}
	file, err := text.File(in.name)
	if err != nil {
		return in, err
	}
	file.Tree = textfile.NewTree(textfile.OS{})
	in.file, err = reader.Read(file, form)
	return in, err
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
	if err == nil && in.dump != nil {
		return in.dump.Job(), nil
	}
	return in.file, err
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
	launch, err := p.launch(j)
	if err != nil {
		return j, err
	}
	if *p.which == "" && hasChoice(j) {
		complain(fmt.Sprintf("note: this is %s at %v; --launch picks another: %s", launch.Label, launch.Pos, listLaunches(j)))
	}
	j = j.Only(launch)
	j.Launches[0].Respelled = false
	return j, nil
}

func hasChoice(j job.Job) bool {
	main := j.Main()
	return slices.ContainsFunc(j.Launches, func(l job.Launch) bool { return !l.Minor && !l.SameSettings(main) })
}

func (p picker) launch(j job.Job) (job.Launch, error) {
	if *p.which == "" {
		return j.Main(), nil
	}
	if n, err := strconv.Atoi(*p.which); err == nil {
		if n >= 1 && n <= len(j.Launches) {
			return j.Launches[n-1], nil
		}
	} else {
		for _, matches := range []func(string, string) bool{hasWord, strings.Contains} {
			for _, launch := range slices.Backward(j.Launches) {
				if matches(launch.Label, *p.which) {
					return launch, nil
				}
			}
		}
	}
	return job.Launch{}, fmt.Errorf("there is no launch %q; choose from: %s", *p.which, listLaunches(j))
}

func hasWord(label, word string) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(label, ":", " ")), word)
}

func listLaunches(j job.Job) string {
	const most = 10
	var all []string
	for i, launch := range j.Launches[:min(len(j.Launches), most)] {
		all = append(all, fmt.Sprintf("%d (%s, line %d)", i+1, launch.Label, launch.Pos.Line))
	}
	if len(j.Launches) > most {
		all = append(all, fmt.Sprintf("and on to %d", len(j.Launches)))
	}
	return strings.Join(all, ", ")
}
