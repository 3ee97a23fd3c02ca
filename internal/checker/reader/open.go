package reader

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// DumpForm is the form of a dump of ranks, which only Open reads.
const DumpForm = "ranks"

// Input is a dump of ranks, or else a job file.
type Input struct {
	Name string
	Dump *ranks.Dump
	File job.Job
}

// Job returns what the input says, whichever it is.
func (in Input) Job() job.Job {
	if in.Dump != nil {
		return in.Dump.Job()
	}
	return in.File
}

// Open is Read for a stream, whose other files are in tree. It does not hold a dump
// in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, form string) (Input, error) {
	in, text := Input{Name: name}, textfile.Decode(r)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return in, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	if form == DumpForm || form == "" && ByName(name) == "" && ranks.Recognize(head) {
		in.Dump, err = ranks.Read(name, text)
		return in, err
	}
	file, err := text.File(name)
	if err != nil {
		return in, err
	}
	file.Tree = tree
	in.File, err = Read(file, form)
	return in, err
}
