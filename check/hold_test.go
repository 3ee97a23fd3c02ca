package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func TestAnyOtherUseHoldsEveryFixBack(t *testing.T) {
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
		`echo "heap: $¤"`, `[ -n "$¤" ]`, "(( ¤ > 3 ))", "cat <<E\n# $¤\nE", `echo "# $¤"`, "env | grep ROCSHMEM_", "echo ${!ROCSHMEM_@}",
		"v=ROCSHMEM_${1}_SIZE", "unset ¤; grep HEAP site.env", "env grep -e ¤ site.env", "OTHER=${¤:-1}", "export ¤=${¤%G}", "echo $APPTAINERENV_¤",
	} {
		for _, giver := range givers {
			result, _ := run(t, tree(giver[0], giver[1], "z.sh", script), check.Options{}, ".")
			assert.Empty(t, result.Changes(), "%s with %s", giver[0], script)
			require.NotEmpty(t, result.Findings)
			assert.Regexp(t, `; z.sh:\d may use this value too`, result.Findings[0].Message, script)
			result, _ = run(t, tree(giver[0], giver[1], "z.sh", script), check.Options{UnsafeFixes: true}, ".")
			assert.NotEmpty(t, result.Changes(), "%s with %s", giver[0], script)
		}
	}
}

func TestOtherUsesHoldNoFixBack(t *testing.T) {
	for _, other := range [][2]string{
		{"z.sh", "¤=$((8<<30))\nexport ¤ # or $¤\nunset ¤"}, {"z.sh", `docker run -e ¤="$¤" -e ¤ --env=¤=${¤:?} img`},
		{"z.sh", "./app --teams $ROCSHMEM_MAX_NUM_TEAMS"}, {"z.sh", "\t: \"${¤:?}\" ${¤:=GOOD}"}, {"z.sh", "mpirun -x ¤ ./app; srun --export=ALL,¤ ./app"},
		{"z.sh", "HEAP=1 HEAP_SIZE=2; echo $HEAP SIZE; export ¤=GOOD"}, {"Dockerfile", "FROM a\nARG ¤\nENV ¤=$¤"},
		{"z.py", "# ¤ is in bytes\nHEAP = 8\nos.environ['¤'] = str(HEAP << 30)"}, {"z/compose.yaml", "services:\n  w:\n    environment: [¤]"},
		{"log.txt", "INFO ¤=8G"}, {"z.sh", `echo "Starting a ROCSHMEM job"`}, {"CMakeLists.txt", "find_package(ROCSHMEM REQUIRED)"},
		{"z.md", "```sh\nsrun --mem=$¤ ./app\n```"}, {"z.log", "+ srun --mem=$¤ ./app"},
	} {
		result, _ := run(t, tree("job.sh", "BAD\nsrun ./app", other[0], other[1]), check.Options{}, ".")
		if assert.Len(t, result.Changes(), 1, other) {
			assert.Equal(t, "job.sh", result.Changes()[0].File)
		}
	}
}

func TestAFixThatIsHeldBackSaysWhy(t *testing.T) {
	const document, python = "```sh\nBAD # WRONG\n```", `import os; os.environ["¤"] = "8GB"`
	for _, c := range [][3]string{
		{"a.sh", "BAD\nsrun ./app > \"out_${¤}.log\"", "a.sh:2 may use this value too"},
		{"a.sh", "export ¤=${HEAP:=8G}", "may serve more than the setting"},
		{"a.yaml", `run: 'yq "{¤: 8G}"'`, "change it by hand"},
		{"README.md", document, "only if you name the file"},
		{"test_job.py", python, "a test may"}, {"job_test.go", `t.Setenv("¤", "8GB")`, "a test may"},
		{"tests/a/job.py", python, "a test may"}, {"a/unit_tests/job.py", python, "a test may"}, {"testdata/a.env", "BAD", "a test may"}, {"a.bats", "#!/usr/bin/env bats\nBAD", "a test may"},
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

func TestPlainFilesAreFixedWithNoFlag(t *testing.T) {
	plain := [][2]string{
		{"a.sh", "BAD\nsrun ./app"}, {"b.sh", "¤='8G' srun ./app"}, {"c.sh", "¤=8G\nexport ¤"}, {"d.sh", `export "¤=8G"`},
		{"e.sh", `export ¤="${¤:-8G}"`}, {"f.sh", "export ¤=${HEAP_SIZE:-8G}"}, {"g.sh", `: "${¤:=8G}"; export ¤`},
		{"h.sh", "time mpirun -np 2 \\\n  -x ¤=8G ./app"}, {"i.sh", "mpiexec -genv ¤ 8G ./app"}, {"j.sh", `sudo docker run -e "¤=8G" img`},
		{"k.sh", "srun --export=ALL,¤=8G,A=1 ./app"}, {"l.sh", "srun env -u A ¤=8G ./app"}, {"m.sh", "f() {\n  BAD\n}\nf; ./app"},
		{"n.sh", "BAD\r\n./app\r\n"}, {"run", "#!/bin/sh\nBAD"}, {"a.job", "#SBATCH --export=ALL,¤=8G\nsrun ./app"},
		{".env", "¤ = 8G"}, {"site.env", `export ¤="8G"`}, {"a.service", "[Service]\nEnvironment=\"¤=8G\""},
		{"Dockerfile", "FROM a\nENV A=1 \\\n  # the heap\n  ¤=8G"}, {"a.Dockerfile", "FROM a\nENV ¤ 8G"},
		{"Dockerfile.b", "FROM a\nCMD ¤=8G ./app"},
		{"pod.yaml", pod + "8G"}, {"pod.json", `{"containers": [{"env": [{"name": "¤", "value": "8G"}]}]}`},
		{"map.yaml", "kind: ConfigMap\ndata:\n  ¤: 8G"}, {"args.yaml", "containers:\n- command: [bash, -c]\n  args:\n  - |\n    BAD\n    ./app"},
		{"compose.yaml", "x-env: &env\n  ¤: ${¤:-8G}\nservices:\n  w:\n    environment:\n      <<: *env"},
		{"b/compose.yml", "services:\n  w:\n    environment:\n    - ¤=8G"},
		{".github/workflows/a.yml", "jobs:\n  a:\n    steps: [run: ./app]\n    env:\n      ¤: 8G"},
		{"Makefile", "export ¤ ?= 8G"}, {"a.mk", "run:\n\t@¤=8G ./app $(ARGS)"},
		{"a.py", "import os\nif True:\n    os.environ['¤'] = '8G'  # heap"}, {"b.py", `import os; os.environ.setdefault("¤", "8G")`},
		{"c.py", "import os\nos.environ.update({\n    'A': '1',\n    '¤': '8G',\n})"},
		{"a.lua", `setenv("¤", "8G")`}, {"1.0", "#%Module\nsetenv ¤ 8G"},
	}
	var all []string
	for _, f := range plain {
		result, _ := run(t, tree(f[0], f[1]), check.Options{}, ".")
		if assert.Len(t, result.Changes(), 1, "%s: %v", f[1], result.Findings) {
			assert.NotContains(t, string(result.Changes()[0].New), "8G")
		}
		all = append(all, f[0], f[1])
	}
	result, _ := run(t, tree(all...), check.Options{}, ".")
	assert.Len(t, result.Changes(), len(plain), "none holds another back: %v", result.Findings[0])
}

func TestALiteralThatMayServeElsewhereNeedsTheFlag(t *testing.T) {
	for _, f := range [][2]string{
		{"a.sh", "f ¤=8G"}, {"a.sh", "v=(¤=8G); env ${v[@]} ./app"}, {"a.sh", "mpirun ./app -x ¤=8G"}, {"a.sh", "cat >x <<E\nBAD\nE"},
		{"a.py", `e = {"¤": "8G"}`}, {"a.py", `n = os.environ.setdefault("¤", "8G")`}, {"a.py", "f(\n  os.environ.setdefault('¤', '8G')\n)"},
		{"a.py", "f('''\nos.environ['¤'] = '8G'\n''')"}, {"Makefile", "define X\n¤=8G\nendef"},
	} {
		result, _ := run(t, tree(f[0], f[1]), check.Options{}, ".")
		assert.Empty(t, result.Changes(), f[1])
		result, _ = run(t, tree(f[0], f[1]), check.Options{UnsafeFixes: true}, ".")
		assert.Len(t, result.Changes(), 1, f[1])
	}
}

func TestARecordIsNeverEdited(t *testing.T) {
	for _, f := range [][2]string{
		{"log.txt", "BAD"}, {"log.txt", "#!/bin/bash\nBAD"}, {"stdout", "BAD"}, {"job.sh.o12", "#!/bin/bash\nBAD"}, {"Makefile.log", "BAD"},
		{"train.log.1", "BAD"}, {"run.json", `{"env": {"¤": "8G"}}`}, {"notes", "BAD"}, {"a.csv", "1,¤=8G"},
		{"run-1/config.yaml", "env:\n  ¤: 8G"}, {"run-1/values.yaml", "env:\n- name: ¤\n  value: 8G"},
		{"run-1/job.yaml", "image: a\nenv:\n- {name: ¤, value: 8G}"},
		{"saved.env", "PATH=/bin\nHOME=/h\nPWD=/h\nSHLVL=1\n¤=8G\n_=/usr/bin/env\n"},
		{"saved.sh", "declare -x HOME=\"/h\"\ndeclare -x ¤=\"8G\"\n"},
	} {
		result, found := run(t, tree(f[0], f[1]), check.Options{UnsafeFixes: true}, f[0])
		assert.Contains(t, found, "misread", f)
		assert.Empty(t, result.Changes(), f)
	}
}

func TestALinkLendsNoKindToItsFile(t *testing.T) {
	for target, edits := range map[string]int{"a.log": 0, "stdout": 0, "README.md": 0, "testdata/a.sh": 0, "real.sh": 1} {
		t.Chdir(t.TempDir())
		require.NoError(t, os.CopyFS(".", tree(target, "BAD\nhello")))
		if err := os.Symlink(target, "link.sh"); err != nil {
			testkit.Missing(t, "no link can be made here: %v", err)
		}
		result, found := run(t, textfile.OS{}, check.Options{UnsafeFixes: true}, "link.sh")
		assert.Contains(t, found, "misread", target)
		assert.Len(t, result.Changes(), edits, target)
	}
}

func TestOnlyAChartsOwnYAMLIsEdited(t *testing.T) {
	for name, edits := range map[string]int{
		"values.yaml": 1, "ci/big-values.yaml": 1, "templates/a.yaml": 1, "last-run.yaml": 0, "runs/7/values.yaml": 0,
	} {
		files := tree("chart/Chart.yaml", "name: c", "chart/"+name, "env:\n  ¤: 8G")
		result, _ := run(t, files, check.Options{UnsafeFixes: true}, ".")
		assert.Len(t, result.Changes(), edits, name)
	}
}

func TestOnlyTheCodeOfANotebookIsEdited(t *testing.T) {
	const cells = `{"cells":[{"cell_type":"code","outputs":[{"text":["¤=8G\n"]}],"source":["%%env ¤=%s\n"]},` +
		`{"cell_type":"markdown","source":["¤=8G"]}]}`
	for _, unsafe := range []bool{false, true} {
		files := tree("n.ipynb", fmt.Sprintf(cells, "8G"))
		result, _ := run(t, files, check.Options{UnsafeFixes: unsafe}, ".")
		assert.Empty(t, result.Changes())
		result, _ = run(t, files, check.Options{UnsafeFixes: unsafe}, "n.ipynb")
		require.Len(t, result.Changes(), 1)
		assert.Equal(t, long(fmt.Sprintf(cells, "GOOD")), strings.TrimSpace(string(result.Changes()[0].New)))
	}
}

func TestAllEditsOfAFileAreMadeInOnePass(t *testing.T) {
	for _, separator := range []string{"\n", "; "} {
		result, _ := run(t, tree("a.sh", strings.Repeat("¤=8G ./app"+separator, 2500)), check.Options{}, ".")
		require.Len(t, result.Changes(), 1)
		assert.Equal(t, 2500, strings.Count(string(result.Changes()[0].New), long("GOOD")))
		assert.LessOrEqual(t, len(result.Findings), 1001)
	}
}
