package python

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// programs returns those of a file, each of which follows a line "# == name".
func programs(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.Split(string(data), "# == ")[1:]
}

// draws reports whether facts would draw an error or a warning about a setting that takes a number.
func draws(facts *fact.Facts) bool {
	good := regexp.MustCompile(`^[0-9\x00]+$`)
	for _, a := range facts.Assignments {
		for _, text := range a.Value.Texts {
			if a.Path != fact.Guarded && a.Path != fact.Doubtful && !good.MatchString(text.String()) {
				return true
			}
		}
	}
	return len(facts.Flaws) > 0
}

func TestCorrectProgramsDrawNothing(t *testing.T) {
	for _, program := range programs(t, "correct.txt") {
		assert.False(t, draws(read(t, "#"+program)), program)
	}
}

func TestWrongProgramsAreCaught(t *testing.T) {
	for _, program := range programs(t, "wrong.txt") {
		assert.True(t, draws(read(t, "#"+program)), program)
	}
}

// Python itself says which programs are correct: those that end with a number in CAR_FUEL, or nothing.
func TestPythonAgreesOnWhichAreCorrect(t *testing.T) {
	const driver = `import contextlib, io, logging, os, subprocess, sys, types
logging.disable()
for text in sys.argv[1:]:
    seen = []
    subprocess.run = lambda command, env=os.environ, **options: seen.append(env.get("CAR_FUEL", "0"))
    sys.argv = ["a.py"]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec("#" + text, {"os": os, "subprocess": subprocess, "sys": sys, "__name__": "__main__"})
    except TypeError:
        seen.append(None)
    seen.append(os.environ.pop("CAR_FUEL", "0"))
    print(all(isinstance(v, str) and v.isdigit() for v in seen))`
	for name, want := range map[string]string{"correct.txt": "True", "wrong.txt": "False"} {
		all, args := programs(t, name), []string{"-c", driver}
		for _, program := range all {
			args = append(args, source(program))
		}
		cmd := exec.CommandContext(t.Context(), testkit.Program(t, "python3"), args...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		verdicts := strings.Fields(string(out))
		require.Len(t, verdicts, len(all))
		for i, program := range all {
			assert.Equal(t, want, verdicts[i], program)
		}
	}
}
