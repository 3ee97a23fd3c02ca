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
		want       walk.File
	}{
		{"a.c", "int CARRY_FLAG, CAR_BUILD;", walk.File{}},
		{"a.env", "CAR_FUEL=1", walk.File{Mentions: true}},
		{"a.sh", "# rocshmem-env: allow unknown", walk.File{Mentions: true}},
		{"across", strings.Repeat(" ", piece-4) + "CAR_FUEL=1", walk.File{Mentions: true}},
		{"exact", strings.Repeat(" ", piece), walk.File{}},
		{"wide", utf16(strings.Repeat(" ", piece) + "CAR_FUEL=1"), walk.File{Mentions: true}},
		{"payload.sh", "CAR_FUEL=1\n\x00", walk.File{Mentions: true}},
		{"app", "\x7fELF\x00CAR_FUEL", walk.File{Binary: true}},
		{"jobs/a.sh", ". setup\nbash $HERE/b.sh", walk.File{Names: []string{"jobs/setup", "jobs/b.sh"}}},
		{"wide.sh", utf16("source a.env"), walk.File{Names: []string{"a.env"}}},
		{"compose.yaml", "env_file: a.env", walk.File{Names: []string{".env", "a.env"}}},
	} {
		found := walk.File{Name: c.name, Scanner: scanner}
		require.NoError(t, found.Search(fstest.MapFS{c.name: {Data: []byte(c.text)}}))
		c.want.Name, c.want.Scanner = c.name, scanner
		assert.Equal(t, c.want, found, c.name)
	}
}
