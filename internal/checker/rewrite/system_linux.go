package rewrite

import (
	"errors"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// separateACL is empty, since the ACL is among the extended attributes.
func separateACL(*os.File) (string, error) { return "", nil }

// hasWriter reports whether a process is known to have f open for writing: Linux then
// refuses a read lease. Network file systems refuse one for other reasons too, so only
// local ones are asked.
func hasWriter(f *os.File) bool {
	var fs unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &fs) != nil || !isLocal(fs) {
		return false
	}
	for range 5 { // whoever has just saved the file may be about to close it
		if _, err := unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK); !errors.Is(err, unix.EAGAIN) {
			_, _ = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // or closing f ends it
			return false
		}
		time.Sleep(20 * time.Millisecond)
	}
	return true
}

func isLocal(fs unix.Statfs_t) bool {
	return slices.Contains([]uint32{
		unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC,
	}, uint32(fs.Type))
}
