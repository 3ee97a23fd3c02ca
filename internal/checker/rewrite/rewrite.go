// Package rewrite changes the content of a user's file and nothing else about it, or
// leaves the file alone and says why.
package rewrite

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

var errChanged = errors.New("it has changed since it was read")

// File gives a file the content after, provided that it still holds before. A symbolic
// link is followed, and stays a link. The file keeps its owner, group, mode, ACL and
// extended attributes. An error is worded to follow "NAME is not fixed: ".
//
// The caller holds off signals meanwhile, or a temporary copy may stay behind.
func File(name string, before, after []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode()&0o200 == 0: // the system would let root write all the same
		return errors.New("it is read-only")
	}
	return write(name, before, after)
}

// holds reads f to its end, and fails unless it finds want.
func holds(f *os.File, want []byte) error {
	got, err := io.ReadAll(f)
	if err == nil && !bytes.Equal(got, want) {
		return errChanged
	}
	return err
}
