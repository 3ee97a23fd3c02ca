package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// unsaved is an editor's text, which takes the place of a file. It is its own [fs.FileInfo].
type unsaved struct{ path, text string }

// withUnsaved returns this machine's files, with standard input in the place of one.
func withUnsaved(name string) (files, error) {
	text, err := io.ReadAll(io.LimitReader(os.Stdin, textfile.MaxSize+1))
	if len(text) > textfile.MaxSize {
		err = fmt.Errorf("--stdin-filename takes at most %d MiB", textfile.MaxSize>>20)
	}
	return files{unsaved: unsaved{textfile.OS{}.Abs(name), string(text)}}, err
}

func (f files) isUnsaved(name string) bool {
	return f.unsaved.path != "" && f.Abs(name) == f.unsaved.path
}

func (f files) Stat(name string) (fs.FileInfo, error) {
	if f.isUnsaved(name) {
		return f.unsaved, nil
	}
	return f.OS.Stat(name)
}

func (u unsaved) Name() string     { return path.Base(u.path) }
func (u unsaved) Size() int64      { return int64(len(u.text)) }
func (unsaved) Mode() fs.FileMode  { return 0o444 }
func (unsaved) ModTime() time.Time { return time.Time{} }
func (unsaved) IsDir() bool        { return false }
func (unsaved) Sys() any           { return nil }

type openUnsaved struct {
	info unsaved
	io.Reader
}

func (f openUnsaved) Stat() (fs.FileInfo, error) { return f.info, nil }
func (openUnsaved) Close() error                 { return nil }
