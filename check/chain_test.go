package check_test

import (
	"fmt"
	"io/fs"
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
	for _, link := range []string{"export ROCSHMEM_MAX_NUM_TEAMS=8", "true"} {
		opened := func(length int) int64 {
			files := []string{"0.sh", "BAD\n./app"}
			for i := range length {
				files = append(files, fmt.Sprint(i+1, ".sh"), fmt.Sprintf("%s\nsource ./%d.sh", link, i))
			}
			fsys := counted{tree(files...), new(atomic.Int64)}
			result, found := run(t, fsys, check.Options{}, ".")
			assert.Contains(t, found, "misread")
			assert.Len(t, result.Changes(), 1)
			return fsys.opened.Load()
		}
		assert.Less(t, opened(120), 3*opened(60), link)
	}
}
