package walk_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestSearch(t *testing.T) {
	const piece = 256 << 10
	utf16 := func(text string) string { return "\xff\xfe" + string(textfile.File{Mark: "\xff\xfe"}.Encode(text)) }
	searcher := walk.NewSearcher(toy.Catalog{})
	for _, c := range []struct {
		name, text string
		want       walk.Found
	}{
		{"a.c", "int CARRY_FLAG, CAR_BUILD;", walk.Found{}},
		{"a.env", "CAR_FUEL=1", walk.Found{Mentions: true}},
		{"a.sh", "# rocshmem-env: allow unknown", walk.Found{Mentions: true}},
		{"across", strings.Repeat(" ", piece-4) + "CAR_FUEL=1", walk.Found{Mentions: true}},
		{"exact", strings.Repeat(" ", piece), walk.Found{}},
		{"wide", utf16(strings.Repeat(" ", piece) + "CAR_FUEL=1"), walk.Found{Mentions: true}},
		{"payload.sh", "CAR_FUEL=1\n\x00", walk.Found{Mentions: true}},
		{"app", "\x7fELF\x00CAR_FUEL", walk.Found{Binary: true}},
		{"jobs/a.sh", ". setup\nbash $HERE/b.sh", walk.Found{Names: []string{"jobs/setup", "jobs/b.sh"}}},
		{"wide.sh", utf16("source a.env"), walk.Found{Names: []string{"a.env"}}},
		{"compose.yaml", "env_file: a.env", walk.Found{Names: []string{".env", "a.env"}}},
	} {
		found, err := searcher.Search(fstest.MapFS{c.name: {Data: []byte(c.text)}}, c.name)
		require.NoError(t, err)
		assert.Equal(t, c.want, found, c.name)
	}
}
