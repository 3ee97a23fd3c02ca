package dotenv

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var outcomes = []facttest.Case{
	{"empty", "", "program"},
	{"forms", "# CAR_E=1\n\n export CAR_A = 1 # one\nCAR_B=a#b\nCAR_C= # none\nCAR_D: 4", "program A=1@3 B=a#b@4 C=@5 D=4@6"},
	{"bare names", "CAR_A=1\nCAR_A=2\nexport CAR_A\nCAR_B", "program A=2@2 B=?@4"},
	{"double quotes", `CAR_A="a\t\"b\" # \$c" # d`, "program A=a\t\"b\" # $c@1"},
	{"single quotes", `CAR_A='$B\n\'c'`, `program A=$B\n'c@1`},
	{"several lines", "CAR_A=\"x\nB=1\"\nCAR_C=2", "program A=x\nB=1@1 C=2@3"},
	{"references", "A=4\nCAR_B=${A}G$A$$", "program B=4G4$@2"},
	{"operators", "E=\nCAR_A=${X:-${Y-4}}\nCAR_B=${E-1}${E:-2}${E+3}${E:+4}${X+5}", "program A=4@2 B=23@3"},
	{"unknown", "A=$X\nCAR_B=${A:-1}\nCAR_C=${X:?}\nCAR_D=${X%a}\nCAR_E=${X", "program B=?@2 C=?@3 D=?@4 E=?@5; broken value @5"},
	{"an open quote", "CAR_A=\"x\nCAR_B=2", "program A=?@1 B=2@2; broken value @1"},
	{"for a shell", "CAR_A=$(nproc)\nCAR_B=`nproc`\nCAR_C=$((1<<30))\nCAR_D='1'2", "program A=?@1 B=?@2 C=?@3 D=?@4"},
	{"other lines", "source other.env\nsetenv CAR_A 1", "program open; unknown line @1"},
	{"a shell's quotes", `CAR_A='a'\''b'` + "\n" + `CAR_B='a\'` + "\nCAR_C='c'",
		`program A=a'b@1 B=a\@2 C=c@3; shell quotes @1; shell quotes @2`},
	{"two on a line", "CAR_A=1 CAR_B=2", "program A=1 CAR_B=2@1"},
}

func TestOutcomes(t *testing.T) { facttest.Run(t, Read, ".env", facttest.Outcome, outcomes) }

func TestPlaces(t *testing.T) {
	facttest.Run(t, Read, ".env", facttest.Places, []facttest.Case{
		{"comments", "# CAR_A\nCAR_A=1 # CAR_A\nCAR_A='2' # CAR_A", "straight A=1@2; straight A=2@3; unclaimed assigns unclaimed assigns unclaimed"},
		{"its own default", "CAR_A=${CAR_A:-1}\nexport CAR_A", "straight A=1@1; assigns passes passes"},
		{"a default that is not needed", "A=1\nCAR_FUEL=${A:-2}", "straight FUEL=2@2; straight FUEL=1@2; assigns"},
		{"reads", "A=$CAR_A\nB=$(echo $CAR_A)", "reads reads"},
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{"A=x\n" + strings.Repeat("A=$A$A\n", 99), "expand"},
		{"A=" + strings.Repeat("${X:-", 999) + strings.Repeat("}", 999), "levels"},
	} {
		_, err := facttest.Read(t, Read, textfile.File{Name: ".env", Text: c[0]})
		require.ErrorContains(t, err, c[1])
	}
}

func FuzzRead(f *testing.F) { facttest.Fuzz(f, Read, ".env", outcomes) }
