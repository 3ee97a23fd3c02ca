package manifest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/jobtest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestCommands(t *testing.T) {
	for _, c := range [][2]string{
		{"containers:\n- env: [{name: ROCSHMEM_BACKEND, value: ro}]\n  command: [sleep, infinity]", "launch BACKEND=ro@2"},
		{"containers:\n- env: [{name: H, value: 8GB}]\n  command: [mpirun, -x, ROCSHMEM_HEAP_SIZE=$(H), app]", "launch HEAP_SIZE=8GB@3"},
		{"containers:\n- command: [bash, -c]\n  args:\n  - |\n    cd $(DIR)\n    export ROCSHMEM_HEAP_SIZE=8GB\n    ./app", "launch HEAP_SIZE=8GB@6"},
		{"initContainers: [{command: [env, ROCSHMEM_HEAP_SIZE=1, ./app]}]", "minor HEAP_SIZE=1@1"},
		{"services:\n  a:\n    environment: [H=2]\n    command: sh -c 'ROCSHMEM_HEAP_SIZE=$$H ./app $OUTSIDE'", "launch HEAP_SIZE=2@4"},
		{"services:\n  a:\n    environment: [H=2]\n    command: sh -c 'ROCSHMEM_HEAP_SIZE=$H ./app'", "launch HEAP_SIZE=?@4"},
	} {
		j, err := Read(textfile.File{Name: "f", Text: c[0]})
		require.NoError(t, err)
		assert.Contains(t, jobtest.Summary(j), c[1])
	}
}
