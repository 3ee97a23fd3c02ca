package check_test

import (
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/check"
)

// counted counts how often its files are opened.
type counted struct {
	fs.FS
	opened *atomic.Int64
}

func (c counted) Open(name string) (fs.File, error) {
	c.opened.Add(1)
	return c.FS.Open(name)
}

func TestAChainOfSourcedFilesIsReadInLinearTime(t *testing.T) {
	const sets = "export ROCSHMEM_MAX_NUM_TEAMS=8"
	for _, c := range []struct{ link, end string }{{sets, ""}, {"true", ""}, {sets, "echo see %d.sh\n"}} {
		opened := func(length int) int64 {
			files := []string{"0.sh", strings.ReplaceAll(c.end, "%d", fmt.Sprint(length)) + "BAD\n./app"}
			for i := range length {
				files = append(files, fmt.Sprint(i+1, ".sh"), fmt.Sprintf("%s\nsource ./%d.sh", c.link, i))
			}
			fsys := counted{tree(files...), new(atomic.Int64)}
			result, found := run(t, fsys, check.Options{}, ".")
			assert.Contains(t, found, "misread")
			assert.Len(t, result.Changes(), 1)
			return fsys.opened.Load()
		}
		assert.Less(t, opened(200), 3*opened(100), c)
	}
}

func TestEachFileOfAShortChainIsAJobToo(t *testing.T) {
	files := []string{"0.sh", "¤=GOOD\nsrun ./app"}
	for i := range 20 {
		files = append(files, fmt.Sprint(i+1, ".sh"), fmt.Sprintf("set -a\nsource ./%d.sh", i))
	}
	_, found := run(t, tree(files...), check.Options{}, "20.sh")
	assert.Empty(t, found)
	_, found = run(t, tree(files...), check.Options{}, ".")
	assert.Equal(t, "not-forwarded@0.sh:1", found)
}
