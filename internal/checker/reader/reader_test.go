package reader

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestDetect(t *testing.T) {
	for _, c := range [][3]string{
		{"run", "#!/usr/bin/env python3\n", "python"},
		{"build-dockerfile.sh", "A=1\n", "shell"},
		{"gpu.Dockerfile", "", "dockerfile"},
		{".env.local", "export A = 1\nB=two words\n", "dotenv"},
		{"site.env", "export A=$((1 << 30))\n", "shell"},
		{"site.env", "if true; then\nA=1\nfi\n", "shell"},
		{"x", "# c\nA = 1\nB=\"a b\"\nC=a, b\n", "dotenv"},
		{"x", "A=1 ./app\n", "shell"},
		{"x", "A=1\nsrun ./app\n", "shell"},
		{"x", "export A=1\n", "shell"},
		{"x", "# c\nARG V=1\nFROM a\n", "dockerfile"},
		{"x", "from os import environ\n", "python"},
		{"x", "---\nkind: Pod\n", "yaml"},
		{"x", "{\n  \"kind\": \"Pod\"\n}\n", "yaml"},
		{"Makefile", "export A=1\n", "text"},
		{"Dockerfile.md", "", "text"},
		{"x", "export A := 1\n", "text"},
		{"x", "[env]\nA = 1\n", "text"},
		{"x", "#%Module\nsetenv A 1\n", "text"},
		{"x", "#!/usr/bin/perl\n", "text"},
		{"notes", "Run it twice.\n", "text"},
		{"x", "A=1\x00B=2\x00", "captured"},
		{"x", "declare -x A=\"1\"\n", "captured"},
	} {
		assert.Equal(t, c[2], detect(textfile.File{Name: c[0], Text: c[1]}), c)
	}
}

func TestBinaryIsRefused(t *testing.T) {
	_, err := Read(textfile.File{Name: "app", Text: "\x7fELF\x02\x01\x00\x00ROCSHMEM_HEAP_SIZE=1\x00"}, "")
	assert.ErrorContains(t, err, "app: is a binary file")
}

func TestOddFilesDoNotPassAsClean(t *testing.T) {
	f, err := textfile.Decode(strings.NewReader("# old line ends\rROCSHMEM_HEAP_SIZE=8GB\r")).File("job.env")
	require.NoError(t, err)
	j, err := Read(f, "")
	require.NoError(t, err)
	assert.Equal(t, "8GB", j.Main().Vars[0].Text)

	j, err = Read(textfile.File{Name: "env.txt"}, "")
	require.NoError(t, err)
	assert.Len(t, j.Findings, 1)
}
