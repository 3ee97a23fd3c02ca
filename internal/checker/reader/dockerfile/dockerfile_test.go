package dockerfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var outcomes = []facttest.Case{
	{"empty", "# ENV CAR_FUEL=1", "job"},
	{"pairs", `FROM a
ARG TANK=9
env CAR_NAME="a, b"'$c'\ d \
# CAR_DOORS=2

    CAR_FUEL=${TANK} CAR_BUILD=x`, "job FUEL=9@6 NAME=a, b$c d@3"},
	{"an escaped backslash at the end", "FROM a\nENV CAR_NAME=a\\\\\nENV CAR_FUEL=1", `job FUEL=1@3 NAME=a\@2`},
	{"an escaped brace", "FROM a\nENV CAR_NAME=${U:-a\\}b}", "job NAME=a}b@2"},
	{"old form", "FROM a\nENV CAR_NAME  a b # c", "job NAME=a b # c@2"},
	{"empty values", "FROM a\nENV CAR_NAME= CAR_FUEL=\"\"", "job FUEL=@2 NAME=@2"},
	{"earlier values", "FROM a\nENV A=1\nENV A=2 CAR_FUEL=$A", "job FUEL=1@3"},
	{"operators", "FROM a\nARG A=1 B\nENV CAR_FUEL=${B:-4}${A:+5}${B:+6} CAR_DOORS=$B CAR_NAME=${A%1}", "job DOORS=?@3 FUEL=45@3 NAME=?@3"},
	{"global ARG", "ARG A=1 B=2\nFROM a\nARG A\nENV CAR_FUEL=$A CAR_DOORS=$B", "job DOORS=?@4 FUEL=1@4"},
	{"ARG after ENV", "FROM a\nENV A=1\nARG A=2\nENV CAR_FUEL=$A", "job FUEL=2@4; builder dependent FUEL@4"},
	{"ENV after ARG", "FROM a\nARG A=2\nENV A=1\nENV CAR_FUEL=$A", "job FUEL=1@4"},
	{"bare ARG after ENV", "FROM a\nENV A=1\nARG A\nENV CAR_FUEL=$A", "job FUEL=1@4"},
	{"global ARG after a base's ENV", "ARG A=2\nFROM a AS b\nENV A=1\nFROM b\nARG A\nENV CAR_FUEL=$A",
		"helper; job FUEL=2@6; builder dependent FUEL@6"},
	{"ARG does not change the image", "FROM a\nENV CAR_FUEL=1\nARG CAR_FUEL=2", "job FUEL=1@2"},
	{"ARG after ENV in a base", "FROM a AS b\nENV A=1\nARG A=2\nFROM b\nENV CAR_FUEL=$A", "helper; job FUEL=1@5"},
	{"an open quote", "FROM a\nENV CAR_NAME=\"b", "job NAME=?@2; broken value @2"},
	{"ARG alone", "FROM a\nARG CAR_FUEL=1", "job; build arg FUEL@2"},
	{"stages", "FROM a AS Base\nENV CAR_FUEL=1\nFROM a\nENV CAR_DOORS=2\nFROM --platform=x base",
		"helper FUEL=1@2; helper DOORS=2@4; job FUEL=1@2; build stage DOORS@4"},
	{"a stage with a command", "FROM a\nENV CAR_FUEL=1\nCMD [\"/app\"]\nFROM a", "helper FUEL=1@2; job"},
	{"here-document", "FROM a\nCOPY <<-'END' x\nENV CAR_FUEL=1\n\tEND\nENV CAR_DOORS=2", "job DOORS=2@5"},
	{"profile", "FROM a\nRUN true && \\\n echo 'export CAR_FUEL=1' >> .bashrc", "job"},
	{"ONBUILD", "FROM a\nONBUILD ENV CAR_FUEL=1", "job"},
	{"replaced CMD", "FROM a\nCMD CAR_FUEL=1 ./app\nCMD []", "job"},
	{"unknown base", "FROM a AS b\nFROM $BASE", "helper; job open; unknown base @2"},
	{"a name from an ARG", "FROM a\nARG P=CAR\nENV ${P}_FUEL=1 \"CAR_DOORS\"=2", "job DOORS=2@3 FUEL=1@3"},
	{"computed name", "FROM a\nENV $N=1", "job open; computed name @2"},

	{"shell form", "FROM a\nENV H=2\nCMD cd x && \\\n CAR_FUEL=$H ./app", "job FUEL=2@4"},
	{"exec form", "FROM a\nENTRYPOINT [\"env\"]\nCMD [\"A=1, \\\"\", \\\n \"CAR_FUEL=1\", \"./app\", \"\"]", "job FUEL=1@4"},
	{"JSON's escapes", "FROM a\n" + `CMD ["sh", "-c", "true \u0026\u0026 CAR_FUEL=1 ./app"]`, "job FUEL=1@2"},
	{"an escape that JSON lacks", "FROM a\n" + `CMD ["env", "CAR_FUEL=1", "./app", "\d"]`, "job"},
	{"a comment that is no directive", "FROM a\n# escape=`\nENV CAR_FUEL=1", "job FUEL=1@3"},
	{"a CMD that is ignored", "FROM a\nENTRYPOINT ./app\nCMD CAR_FUEL=1 ./app", "job"},
	{"RUN export", "FROM a\nRUN export CAR_FUEL=1", "job; build step FUEL@2"},
	{"in a here-document", "FROM a\nRUN <<END\ntrue\nexport CAR_FUEL=1\nEND", "job; build step FUEL@4"},
	{"for the step's own program", "FROM a\nRUN CAR_FUEL=1 ./test", "job"},
}

func TestOutcomes(t *testing.T) { facttest.Run(t, Read, "Dockerfile", facttest.Outcome, outcomes) }

var places = []facttest.Case{
	{"replaced ENV", "ENV CAR_FUEL=1 \\\n# CAR_FUEL\n A=1\nENV CAR_FUEL 2", "straight FUEL=1@1; straight FUEL=2@4; assigns unclaimed assigns"},
	{"ARG to ENV", "ARG CAR_FUEL=1\nENV CAR_FUEL=\"$CAR_FUEL\"", "straight FUEL=1@2; passes assigns passes"},
	{"ARG to more", "ARG CAR_FUEL=1\nENV CAR_FUEL=${CAR_FUEL}0", "straight FUEL=10@2; passes assigns reads"},
	{"ARG to another", "ARG CAR_FUEL=1\nENV A=$CAR_FUEL", "straight FUEL=1@1; assigns reads"},
	{"the build's own ARG", "ARG CAR_ARCH=x\nRUN make ${CAR_ARCH}", "reads reads"},
	{"RUN", "RUN CAR_FUEL=1 ./test\nLABEL a=CAR_FUEL", "straight FUEL=1@1; assigns reads"},
	{"ONBUILD", "ONBUILD ENV CAR_FUEL=1", "unclaimed"},
}

func TestPlaces(t *testing.T) { facttest.Run(t, Read, "Dockerfile", facttest.Places, places) }

func FuzzRead(f *testing.F) { facttest.Fuzz(f, Read, "Dockerfile", outcomes, places) }

func TestRefusals(t *testing.T) {
	long := "ENV A=" + strings.Repeat("x", 1<<19) + "\n"
	for _, c := range [][2]string{
		{"ENV A", "needs NAME=value"},
		{"ENV A=1 B", "needs NAME=value"},
		{"# escape=`\nFROM a", "escape"},
		{"# syntax=x\n# escape=`\nFROM a", "escape"},
		{"RUN <<END\nx", "not closed"},
		{"ENV A=x\n" + strings.Repeat("ENV A=$A$A\n", 60), "expand"},
		{long + strings.Repeat("ENV B=$A\n", 200), "variables expand"},
		{"ENV A=" + strings.Repeat("${A:-", 1000), "levels"},
	} {
		_, err := facttest.Read(t, Read, textfile.File{Name: "f", Text: c[0]})
		require.ErrorContains(t, err, c[1])
	}
}
