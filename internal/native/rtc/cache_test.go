//go:build linux

package rtc

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDiskCache(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	folder, ok := cacheFolder()
	require.True(t, ok)
	path := filepath.Join(folder, "key")
	builds := func() (built bool) {
		image, err := fromDisk(t.Context(), "key", func() ([]byte, error) { built = true; return []byte("image"), nil })
		require.NoError(t, err)
		require.Equal(t, "image", string(image))
		return built
	}
	assert.True(t, builds())
	assert.False(t, builds())
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.Truncate(path, info.Size()-1))
	assert.True(t, builds(), "corrupt")
	assert.False(t, builds(), "repaired")

	require.NoError(t, os.Chmod(folder, 0o777))
	assert.True(t, builds(), "open to other users")
	t.Setenv("XDG_CACHE_HOME", path)
	assert.True(t, builds(), "unwritable")
}

func TestConcurrentCallersBuildOnce(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Cleanup(func() { delete(builds.byKey, "shared") })
	_, err := cached(t.Context(), "shared", func(context.Context) ([]byte, error) { return nil, errors.New("not remembered") })
	require.Error(t, err)

	var count atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			_, err := cached(t.Context(), "shared", func(context.Context) ([]byte, error) { count.Add(1); return []byte("image"), nil })
			assert.NoError(t, err)
		})
	}
	group.Wait()
	assert.Equal(t, int32(1), count.Load())
}

// Two opens of a file lock each other out as two processes do.
func TestAProcessWaitsForAnothersBuild(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var group sync.WaitGroup
	var count atomic.Int32
	compile := func() ([]byte, error) {
		count.Add(1)
		time.Sleep(50 * time.Millisecond)
		return []byte("image"), t.Context().Err()
	}
	for range 4 {
		group.Go(func() {
			image, err := fromDisk(t.Context(), "key", compile)
			assert.NoError(t, err)
			assert.Equal(t, "image", string(image))
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, count.Load())
	folder, _ := cacheFolder()
	assert.NoFileExists(t, filepath.Join(folder, "key.lock"))
}

func TestABuildLastsWhileAnyoneWaits(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Cleanup(func() { delete(builds.byKey, "slow") })
	finish := make(chan struct{})
	compile := func(ctx context.Context) ([]byte, error) {
		<-finish
		return []byte("image"), ctx.Err()
	}
	patient := join("slow", compile)
	hasty, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := cached(hasty, "slow", compile)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	close(finish)
	<-patient.done
	assert.NoError(t, patient.err)
	patient.leave("slow")
}

func TestKeyCoversEverything(t *testing.T) {
	keys := map[string]bool{unit{}.key("another version"): true}
	units := []unit{
		{}, {name: "a"}, {code: "a"}, {instance: "a"}, {options: []string{"a"}},
		{headers: map[string]string{"a": ""}}, {headers: map[string]string{"a": "a"}},
	}
	for _, u := range units {
		keys[u.key("")] = true
	}
	assert.Len(t, keys, len(units)+1)
}
