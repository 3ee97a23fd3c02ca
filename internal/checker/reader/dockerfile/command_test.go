package dockerfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/jobtest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestCommands(t *testing.T) {
	for _, c := range [][2]string{
		{"ENV ROCSHMEM_BACKEND=ro\nCMD [\"serve\"]", "launch BACKEND=ro@2"},
		{"ENV H=2\nCMD cd x && \\\n ROCSHMEM_HEAP_SIZE=$H ./app", "launch HEAP_SIZE=2@4"},
		{"ENTRYPOINT [\"env\"]\nCMD [\"A=1\", \\\n \"ROCSHMEM_HEAP_SIZE=1\", \"./app\"]", "launch HEAP_SIZE=1@4"},
		{"ENTRYPOINT ./app\nCMD ROCSHMEM_HEAP_SIZE=1 ./app", "aside HEAP_SIZE=1@3"},
		{"RUN export ROCSHMEM_HEAP_SIZE=1", "not-forwarded HEAP_SIZE@2"},
		{"RUN <<END\ntrue\nexport ROCSHMEM_HEAP_SIZE=1\nEND", "not-forwarded HEAP_SIZE@4"},
		{"RUN ROCSHMEM_HEAP_SIZE=8GB ./test", "aside HEAP_SIZE=8GB@2"},
	} {
		j, err := Read(textfile.File{Name: "f", Text: "FROM a\n" + c[0]})
		require.NoError(t, err)
		assert.Contains(t, jobtest.Summary(j), c[1])
	}
}
