package rewrite

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
)

// write changes the file in place, which keeps its owner, ACL, streams and links. That
// disturbs no reader, since the file opens only if no other program has it open.
func write(name string, before, after []byte) error {
	path, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return err
	}
	const shareNothing = 0
	handle, err := windows.CreateFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, shareNothing, nil,
		windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return err
	}
	f := os.NewFile(uintptr(handle), name)
	defer f.Close()
	if err := holds(f, before); err != nil {
		return err
	}
	if err := overwrite(f, after); err != nil {
		if undo := overwrite(f, before); undo != nil {
			return errors.Join(err, fmt.Errorf("its old content could not be put back: %w", undo))
		}
		return err
	}
	return nil
}

func overwrite(f *os.File, content []byte) error {
	if _, err := f.WriteAt(content, 0); err != nil {
		return err
	}
	if err := f.Truncate(int64(len(content))); err != nil {
		return err
	}
	return f.Sync()
}
