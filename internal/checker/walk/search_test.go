package walk_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestSearch(t *testing.T) {
	const piece = 256 << 10
	utf16 := func(text string) string { return "\xff\xfe" + string(textfile.File{Mark: "\xff\xfe"}.Encode(text)) }
	scanner := scan.New(toy.Catalog{})
	for _, c := range []struct {
		name, text string
		want       walk.Searched
	}{
		{"a.c", "int CARRY_FLAG, CAR_BUILD;", walk.Searched{}},
		{"a.env", "CAR_FUEL=1", walk.Searched{Mentions: true}},
		{"a.sh", "# rocshmem-env: allow unknown", walk.Searched{Mentions: true}},
		{"across", strings.Repeat(" ", piece-4) + "CAR_FUEL=1", walk.Searched{Mentions: true}},
		{"exact", strings.Repeat(" ", piece), walk.Searched{}},
		{"wide", utf16(strings.Repeat(" ", piece) + "CAR_FUEL=1"), walk.Searched{Mentions: true}},
		{"payload.sh", "CAR_FUEL=1\n\x00", walk.Searched{Mentions: true}},
		{"app", "\x7fELF\x00CAR_FUEL", walk.Searched{Binary: true}},
		{"jobs/a.sh", ". setup\nbash $HERE/b.sh", walk.Searched{Names: []string{"jobs/setup", "jobs/b.sh"}}},
		{"wide.sh", utf16("source a.env"), walk.Searched{Names: []string{"a.env"}}},
		{"compose.yaml", "env_file: a.env", walk.Searched{Names: []string{".env", "a.env"}}},
	} {
		found, err := walk.Search(scanner, fstest.MapFS{c.name: {Data: []byte(c.text)}}, c.name)
		require.NoError(t, err)
		c.want.Name = c.name
		assert.Equal(t, c.want, found, c.name)
	}
}
