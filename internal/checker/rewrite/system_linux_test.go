package rewrite

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

const (
	accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"
	someone, someoneElse  = 4242, 4343
)

// acl is user::rw-, user:someone:rw-, group::r--, mask::rw-, other::---, as Linux stores it.
// Its mode is 0660, so to lose it lets the group write.
func acl() []byte {
	const nobody = 0xffffffff
	data := binary.LittleEndian.AppendUint32(nil, 2)
	for _, e := range []struct {
		tag, rights uint16
		id          uint32
	}{{0x01, 6, nobody}, {0x02, 6, someone}, {0x04, 4, nobody}, {0x10, 6, nobody}, {0x20, 0, nobody}} {
		data, _ = binary.Append(data, binary.LittleEndian, e)
	}
	return data
}

func setAttribute(t *testing.T, name, attribute string, value []byte) {
	t.Helper()
	err := unix.Setxattr(name, attribute, value, 0)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EPERM) {
		testkit.Missing(t, "needs to set %s: %v", attribute, err)
	}
	require.NoError(t, err)
}

func attribute(name, attribute string) ([]byte, error) {
	buf := make([]byte, 1024)
	n, err := unix.Getxattr(name, attribute, buf)
	return buf[:max(n, 0)], err
}

func stat(t *testing.T, name string) (s unix.Stat_t) {
	t.Helper()
	require.NoError(t, unix.Stat(name, &s))
	return s
}

// needRoot skips even in CI, which may run as any user.
func needRoot(t *testing.T) {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("needs root, to make files of other users")
	}
}

// fixAsSomeone is fix without root's rights. The file and its folder must be fresh from newFile.
func fixAsSomeone(t *testing.T, name string) error {
	t.Helper()
	require.NoError(t, os.Chmod(filepath.Dir(filepath.Dir(name)), 0o755))
	require.NoError(t, syscall.Setresuid(someone, someone, 0))
	defer func() { require.NoError(t, syscall.Setresuid(0, 0, 0)) }()
	return fix(name)
}

func TestTheModeIsKept(t *testing.T) {
	for _, mode := range []uint32{0o600, 0o640, 0o666, 0o755, 0o2775, 0o4750} {
		name := newFile(t)
		require.NoError(t, unix.Chmod(name, mode))
		require.NoError(t, fix(name))
		assert.Equal(t, mode, stat(t, name).Mode&0o7777)
	}
}

func TestTheACLAndAttributesAreKept(t *testing.T) {
	name := newFile(t)
	want := map[string][]byte{accessACL: acl(), "user.origin": []byte("a\x00b"), "user.empty": {}}
	for key, value := range want {
		setAttribute(t, name, key, value)
	}
	require.NoError(t, fix(name))
	assertHolds(t, name, after)
	for key, value := range want {
		got, err := attribute(name, key)
		assert.NoError(t, err, key)
		assert.Equal(t, value, got, key)
	}
	assert.EqualValues(t, 0o660, stat(t, name).Mode&0o7777)
}

func TestTheFoldersDefaultACLIsNotGained(t *testing.T) {
	name := newFile(t)
	mode := stat(t, name).Mode
	setAttribute(t, filepath.Dir(name), defaultACL, acl())
	require.NoError(t, fix(name))
	assertHolds(t, name, after)
	_, err := attribute(name, accessACL)
	assert.ErrorIs(t, err, unix.ENODATA)
	assert.Equal(t, mode, stat(t, name).Mode)
}

func TestTheOwnerAndGroupAreKept(t *testing.T) {
	needRoot(t)
	name := newFile(t)
	require.NoError(t, os.Chown(name, someone, someoneElse))
	require.NoError(t, unix.Chmod(name, 0o6755))
	require.NoError(t, fix(name))
	got := stat(t, name)
	assert.Equal(t, []uint32{someone, someoneElse, 0o6755}, []uint32{got.Uid, got.Gid, got.Mode & 0o7777})
}

func TestWhatAUserCannotKeepIsLeftAlone(t *testing.T) {
	needRoot(t)
	for _, c := range []struct {
		name, reason, attribute string
		owner, group            int
		mode, folder            os.FileMode
	}{
		{"another's file", "it is read-only", "", someoneElse, 0, 0o644, 0o777},
		{"a shared file", "owner and group (4343:0) cannot be kept", "", someoneElse, 0, 0o666, 0o777},
		{"a foreign group", "owner and group (4242:4343) cannot be kept", "", someone, someoneElse, 0o644, 0o777},
		{"a closed folder", "its folder takes no new file", "", someone, 0, 0o644, 0o755},
		{"root's label", `"security.label" cannot be kept`, "security.label", someone, 0, 0o644, 0o777},
	} {
		t.Run(c.name, func(t *testing.T) {
			name := newFile(t)
			require.NoError(t, os.Chown(name, c.owner, c.group))
			require.NoError(t, os.Chmod(name, c.mode))
			require.NoError(t, os.Chmod(filepath.Dir(name), c.folder))
			if c.attribute != "" {
				setAttribute(t, name, c.attribute, []byte("x"))
			}
			assert.ErrorContains(t, fixAsSomeone(t, name), c.reason)
			assertHolds(t, name, before)
		})
	}
}

func TestAFileThatIsBeingWrittenIsKept(t *testing.T) {
	name := newFile(t)
	var fs unix.Statfs_t
	require.NoError(t, unix.Statfs(name, &fs))
	if !isLocal(fs) {
		testkit.Missing(t, "needs a temporary folder on a local file system")
	}
	writer, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer writer.Close()
	assert.ErrorContains(t, fix(name), "open for writing")
	_, err = writer.WriteString("more\n")
	require.NoError(t, err)
	assertHolds(t, name, before+"more\n")
}

func TestAFailedWriteLeavesNoCopy(t *testing.T) {
	name := newFile(t)
	var limit unix.Rlimit
	require.NoError(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	const room = 1 << 24 // more than the test's own log needs
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: limit.Max}))
	err := File(name, []byte(before), make([]byte, room+1))
	require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &limit))
	assert.ErrorIs(t, err, unix.EFBIG)
	assertHolds(t, name, before)
}
