//go:build linux

package rtc

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
)

func (u unit) key(version string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q %q", runtime.GOARCH, version, u.name, u.code, u.options)
	for _, name := range u.headerNames() {
		fmt.Fprintf(hash, " %q %q", name, u.headers[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// builds holds a func() ([]byte, error) for each key, which builds at most once.
var builds sync.Map

// cached returns what build would, from memory or the disk if it can. A failure
// is not remembered, since its cause may be a full disk.
func cached(key string, build func() ([]byte, error)) ([]byte, error) {
	once, _ := builds.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) { return fromDisk(key, build) }))
	image, err := once.(func() ([]byte, error))()
	if err != nil {
		builds.Delete(key)
	}
	return image, err
}

// fromDisk keeps each image in a file, after its checksum.
func fromDisk(key string, build func() ([]byte, error)) ([]byte, error) {
	folder, ok := cacheFolder()
	if !ok {
		return build()
	}
	path := filepath.Join(folder, key)
	if data, err := os.ReadFile(path); err == nil && len(data) > sha256.Size {
		if sum := sha256.Sum256(data[sha256.Size:]); bytes.HasPrefix(data, sum[:]) {
			return data[sha256.Size:], nil
		}
	}
	image, err := build()
	if err == nil {
		sum := sha256.Sum256(image)
		store(path, append(sum[:], image...))
	}
	return image, err
}

// cacheFolder refuses a folder that another user could put code in.
func cacheFolder() (string, bool) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", false
	}
	folder := filepath.Join(root, "rocshmem-go", "kernels")
	var stat syscall.Stat_t
	if os.MkdirAll(folder, 0o700) != nil || syscall.Stat(folder, &stat) != nil {
		return "", false
	}
	return folder, int(stat.Uid) == os.Geteuid() && stat.Mode&0o022 == 0
}

// store writes a whole file or none.
func store(path string, data []byte) {
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return
	}
	_, err = file.Write(data)
	if file.Close() != nil || err != nil || os.Rename(file.Name(), path) != nil {
		os.Remove(file.Name())
	}
}
