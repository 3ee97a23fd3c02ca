package dockerfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/jobtest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var cases = [][3]string{
	{"empty", "# ENV ROCSHMEM_HEAP_SIZE=1", "launch"},
	{"pairs", `FROM a
ARG HEAP=9
env ROCSHMEM_HCA_LIST="a, b"'$c'\ d \
# ROCSHMEM_BACKEND=ro

    ROCSHMEM_HEAP_SIZE=${HEAP} ROCSHMEM_HOME=x`, "launch HCA_LIST=a, b$c d@3 HEAP_SIZE=9@6"},
	{"old form", "FROM a\nENV ROCSHMEM_HCA_LIST  a b # c", "launch HCA_LIST=a b # c@2"},
	{"earlier values", "FROM a\nENV A=1\nENV A=2 ROCSHMEM_HEAP_SIZE=$A", "launch HEAP_SIZE=1@3"},
	{"operators", "FROM a\nARG A=1 B\nENV ROCSHMEM_HEAP_SIZE=${B:-4}${A:+5}${B:+6} ROCSHMEM_BACKEND=$B ROCSHMEM_HCA_LIST=${A%1}",
		"launch HEAP_SIZE=45@3 BACKEND=?@3 HCA_LIST=?@3"},
	{"global ARG", "ARG A=1 B=2\nFROM a\nARG A\nENV ROCSHMEM_HEAP_SIZE=$A ROCSHMEM_BACKEND=$B", "launch HEAP_SIZE=1@4 BACKEND=?@4"},
	{"ARG after ENV", "FROM a\nENV A=1\nARG A=2\nENV ROCSHMEM_HEAP_SIZE=$A", "launch HEAP_SIZE=2@4; suspicious HEAP_SIZE@4"},
	{"ENV after ARG", "FROM a\nARG A=2\nENV A=1\nENV ROCSHMEM_HEAP_SIZE=$A", "launch HEAP_SIZE=1@4"},
	{"bare ARG after ENV", "FROM a\nENV A=1\nARG A\nENV ROCSHMEM_HEAP_SIZE=$A", "launch HEAP_SIZE=1@4"},
	{"global ARG after a base's ENV", "ARG A=2\nFROM a AS b\nENV A=1\nFROM b\nARG A\nENV ROCSHMEM_HEAP_SIZE=$A", "minor; launch HEAP_SIZE=2@6; suspicious HEAP_SIZE@6"},
	{"ARG does not change the image", "FROM a\nENV ROCSHMEM_HEAP_SIZE=1\nARG ROCSHMEM_HEAP_SIZE=2", "launch HEAP_SIZE=1@2; aside HEAP_SIZE=2@3"},
	{"ARG after ENV in a base", "FROM a AS b\nENV A=1\nARG A=2\nFROM b\nENV ROCSHMEM_HEAP_SIZE=$A", "minor; launch HEAP_SIZE=1@5"},
	{"the builder's own", "FROM a\nARG TARGETARCH\nENV ROCSHMEM_HCA_LIST=${TARGETARCH:-a} ROCSHMEM_BACKEND=${PATH:-a} ROCSHMEM_HEAP_SIZE=$$",
		"launch HCA_LIST=?@3 BACKEND=?@3 HEAP_SIZE=?@3"},
	{"ARG alone", "FROM a\nARG ROCSHMEM_HEAP_SIZE=1", "launch; aside HEAP_SIZE=1@2; not-forwarded HEAP_SIZE@2"},
	{"ARG to ENV", "FROM a\nARG ROCSHMEM_HEAP_SIZE=1\nENV ROCSHMEM_HEAP_SIZE=$ROCSHMEM_HEAP_SIZE", "launch HEAP_SIZE=1@3"},
	{"the build's own ARG", "FROM a\nARG ROCSHMEM_GPU_ARCH=x\nRUN cmake -DROCSHMEM_ARCH=${ROCSHMEM_GPU_ARCH}", "launch"},
	{"escape", "# syntax=x\n# escape=`\nFROM a\nENV A=1 `\n ROCSHMEM_HCA_LIST=a\\b", `launch HCA_LIST=a\b@5`},
	{"stages", "FROM a AS Base\nENV ROCSHMEM_HEAP_SIZE=1\nFROM a\nENV ROCSHMEM_BACKEND=ro\nFROM --platform=x base",
		"minor HEAP_SIZE=1@2; minor BACKEND=ro@4; launch HEAP_SIZE=1@2; unresolved BACKEND@4"},
	{"here-document", "FROM a\nCOPY <<-'END' x\nENV ROCSHMEM_HEAP_SIZE=1\n\tEND\nENV ROCSHMEM_BACKEND=ro", "launch BACKEND=ro@5"},
	{"profile", "FROM a\nRUN true && \\\n echo 'export ROCSHMEM_HEAP_SIZE=1' >> .bashrc", "launch"},
	{"ONBUILD", "FROM a\nONBUILD ENV ROCSHMEM_HEAP_SIZE=1", "launch; aside HEAP_SIZE=1@2"},
	{"replaced ENV", "FROM a\nENV ROCSHMEM_HEAP_SIZE=1\nENV ROCSHMEM_HEAP_SIZE=2", "launch HEAP_SIZE=2@3; aside HEAP_SIZE=1@2"},
	{"replaced CMD", "FROM a\nCMD ROCSHMEM_HEAP_SIZE=1 ./app\nCMD []", "launch; aside HEAP_SIZE=1@2"},
	{"unknown base", "FROM a AS b\nFROM $BASE", "minor; launch open; unresolved @2"},
}

func TestRead(t *testing.T) { jobtest.Run(t, Read, cases) }

func FuzzRead(f *testing.F) { jobtest.Fuzz(f, Read, cases) }

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{"FROM", "names no image"},
		{"ENV A", "needs NAME=value"},
		{"ENV A=\"b", "not closed"},
		{"RUN <<END\nx", "not closed"},
		{"ENV A=x\n" + strings.Repeat("ENV A=$A$A\n", 60), "a value expands"},
		{"ENV A=x\n" + strings.Repeat("ENV A=$A$A\n", 19) + strings.Repeat("ENV B=$A\n", 200), "variables expand"},
		{"ENV A=" + strings.Repeat("${A:-", 1000), "nested deeper"},
	} {
		_, err := Read(textfile.File{Name: "f", Text: c[0]})
		require.ErrorContains(t, err, c[1])
		assert.Regexp(t, `^f:\d+: `, err.Error())
	}
}
