//go:build linux

package rtc

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"
)

func (u unit) key(version string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q %q %q", runtime.GOARCH, version, u.name, u.code, u.instance, u.options)
	for _, name := range u.headerNames() {
		fmt.Fprintf(hash, " %q %q", name, u.headers[name])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// A build is shared by all who ask for its key, and is cancelled when the last of
// them stops waiting.
type build struct {
	done    chan struct{}
	image   []byte
	err     error
	waiters int
	cancel  context.CancelFunc
}

var builds = struct {
	sync.Mutex
	byKey map[string]*build
}{byKey: map[string]*build{}}

// cached returns what compile would, from memory or the disk if it can. A failure
// is not remembered, since its cause may be a full disk.
func cached(ctx context.Context, key string, compile func(context.Context) ([]byte, error)) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	b := join(key, compile)
	defer b.leave(key)
	select {
	case <-b.done:
		return b.image, b.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func join(key string, compile func(context.Context) ([]byte, error)) *build {
	builds.Lock()
	defer builds.Unlock()
	b := builds.byKey[key]
	if b == nil {
		ctx, cancel := context.WithCancel(context.Background())
		b = &build{done: make(chan struct{}), cancel: cancel}
		builds.byKey[key] = b
		go func() {
			defer close(b.done)
			b.image, b.err = fromDisk(ctx, key, func() ([]byte, error) { return compile(ctx) })
		}()
	}
	b.waiters++
	return b
}

func (b *build) leave(key string) {
	builds.Lock()
	b.waiters--
	last := b.waiters == 0
	if last && !b.succeeded() {
		delete(builds.byKey, key)
	}
	builds.Unlock()
	if last {
		b.cancel()
		// The process may exit next, so give a compiler's process time to be killed.
		select {
		case <-b.done:
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (b *build) succeeded() bool {
	select {
	case <-b.done:
		return b.err == nil
	default:
		return false
	}
}

// fromDisk keeps each image in a file, after its checksum.
func fromDisk(ctx context.Context, key string, compile func() ([]byte, error)) ([]byte, error) {
	folder, ok := cacheFolder()
	if !ok {
		return compile()
	}
	path := filepath.Join(folder, key)
	if image, ok := load(path); ok {
		return image, nil
	}
	defer claim(ctx, path+".lock")()
	if image, ok := load(path); ok {
		return image, nil
	}
	image, err := compile()
	if err == nil {
		sum := sha256.Sum256(image)
		store(path, append(sum[:], image...))
	}
	return image, err
}

func load(path string) (image []byte, ok bool) {
	data, err := os.ReadFile(path)
	if err != nil || len(data) <= sha256.Size {
		return nil, false
	}
	sum := sha256.Sum256(data[sha256.Size:])
	return data[sha256.Size:], bytes.HasPrefix(data, sum[:])
}

// claimPatience bounds the wait for another process's build, since that one may be stopped.
const claimPatience = 30 * time.Second

// claim spares the processes of a job from all building the same program. The first
// takes a lock, which release gives up. The others wait until it has, but take none,
// so that they do not fail one after another if the program is wrong.
func claim(ctx context.Context, path string) (release func()) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return func() {}
	}
	taken := func(how int) bool {
		return errors.Is(syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	}
	if !taken(syscall.LOCK_EX) {
		return func() { os.Remove(path); file.Close() }
	}
	defer file.Close()
	for start := time.Now(); taken(syscall.LOCK_SH) && ctx.Err() == nil && time.Since(start) < claimPatience; {
		time.Sleep(10 * time.Millisecond)
	}
	return func() {}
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
