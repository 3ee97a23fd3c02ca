package check_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
)

func TestAUseOfAValueFromOutsideHoldsEveryFixBack(t *testing.T) {
	const use = "\nsrun --mem=$¤ ./app"
	givers := [][2]string{
		{"conf/big.env", "BAD"}, {"compose.yaml", "services:\n  w:\n    build: .\n    environment:\n      ¤: 8G"},
		{"run.sh", "docker run -e ¤=8G img"}, {"pod.yaml", "containers:\n- env:\n  - name: ¤\n    value: 8G"},
	}
	for _, script := range []string{
		use, `source "conf/$1.env"` + use, `[ "$¤" = 8G ] && X=--big`, "export ¤=${¤:-GOOD}" + use, "¤=GOOD ./first" + use, use + "\nexport ¤=GOOD",
		"if [ -f x ]; then\nexport ¤=GOOD\nfi" + use, "[ -f x ] &&\nexport ¤=GOOD" + use, "export ¤=GOOD\n. \"$1\"" + use, ". \"$1\"\nexport ¤=GOOD\nload" + use,
		"export ¤=GOOD\nexport $(cat $1)" + use, "export ¤=GOOD\nmodule load site" + use, "export ¤=$(cat $1)" + use, "export ¤" + use,
		"export ¤=GOOD\ncat >entry.sh <<'E'" + use + "\nE",
		"GB=$(echo $¤ | tr -d G)", "M=`echo $¤`", `echo "$¤" | grep -q G`, `echo "#SBATCH --mem=$¤" >>job`, "echo done >out_$¤.log",
		"srun --mem=${¤:?} ./app", "srun --mem=${¤:=GOOD} ./app", "srun --mem=$(printenv ¤) ./app",
	} {
		for _, giver := range givers {
			result, _ := run(t, tree(giver[0], giver[1], "z.sh", script), check.Options{}, ".")
			assert.Empty(t, result.Changes(), "%s with %s", giver[0], script)
			require.NotEmpty(t, result.Findings)
			assert.Regexp(t, `; z.sh:\d may use this value too`, result.Findings[0].Message, script)
		}
	}
}

func TestOtherUsesHoldNoFixBack(t *testing.T) {
	for _, other := range [][2]string{
		{"z.sh", "module load rocm\nexport ¤=GOOD\nsrun --mem=$¤ ./app"}, {"z.sh", "¤=$((8<<30))\nexport ¤\nif true; then ./app >\"out_${¤}.log\"; fi"},
		{"z.sh", "BAD\nsrun --mem=$¤ ./app"}, {"z.sh", `echo "heap: $¤"; docker run -e ¤=$¤ img`}, {"z.sh", "./app --teams $ROCSHMEM_MAX_NUM_TEAMS"},
		{"z.sh", "echo $¤ >&2\necho $¤ | tee $LOG\necho $¤ >>run.log\necho $¤ || true\necho ¤=$¤ >>job.env"}, {"z.sh", "\t: \"${¤:?}\" ${¤:=GOOD}"},
		{"z.md", "```sh\nsrun --mem=$¤ ./app\n```"}, {"z.log", "+ srun --mem=$¤ ./app"},
	} {
		result, _ := run(t, tree("job.sh", "BAD\nsrun ./app", other[0], other[1]), check.Options{}, ".")
		if assert.Len(t, result.Changes(), 1, other) {
			assert.Equal(t, "job.sh", result.Changes()[0].File)
		}
	}
}

func TestAFixThatIsHeldBackSaysWhy(t *testing.T) {
	const document, python = "```sh\nBAD # WRONG\n```", `monkeypatch.setenv("¤", "8GB")`
	for _, c := range [][3]string{
		{"a.sh", "BAD\nsrun ./app > \"out_${¤}.log\"", "a.sh:2 may use this value too"},
		{"a.sh", "export ¤=${HEAP:=8G}", "may serve more than the setting"},
		{"a.yaml", `run: 'yq "{¤: 8G}"'`, "change it by hand"},
		{"README.md", document, "only if you name the file"},
		{"test_job.py", python, "a test may"}, {"job_test.go", `t.Setenv("¤", "8GB")`, "a test may"},
		{"tests/a/job.py", python, "a test may"}, {"a/unit_tests/job.py", python, "a test may"}, {"testdata/a.env", "BAD", "a test may"}, {"a.bats", "BAD", "a test may"},
	} {
		result, _ := run(t, tree(c[0], c[1]), check.Options{}, ".")
		assert.Empty(t, result.Changes(), c)
		require.NotEmpty(t, result.Findings, c)
		assert.Contains(t, result.Findings[0].Message, c[2])
	}

	files := tree("README.md", document, "latest/contest.py", python, "tests/clone/.git/HEAD", "", "tests/clone/job.py", python,
		"test_job.py", python, "rccl-tests/test.sbatch", "BAD")
	for name, fixes := range map[string]int{"README.md": 1, "latest": 1, "tests/clone": 1, "test_job.py": 1, "rccl-tests": 1} {
		result, _ := run(t, files, check.Options{}, name)
		assert.Len(t, result.Changes(), fixes, name)
	}
	result, _ := run(t, files, check.Options{ForceExclude: true}, "README.md")
	assert.Empty(t, result.Changes(), "pre-commit names every file")
}
