package reader_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In these tests ¤ stands for ROCSHMEM_HEAP_SIZE, and GOOD for a value that draws nothing.
var long = strings.NewReplacer("¤", "ROCSHMEM_HEAP_SIZE", "GOOD", "8589934592").Replace

// readFiles reads the first of some pairs of a name and a text.
func readFiles(t require.TestingT, files ...string) audit.Source {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(files, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(long(pair[1]))}
	}
	in, err := audit.Read(files[0], strings.NewReader(long(files[1])), textfile.NewTree(fsys), "", rocshmem.Catalog{})
	require.NoError(t, err)
	return in
}

// verdict has the heap's size in the main launch, and then each finding.
func verdict(t *testing.T, files ...string) string {
	t.Helper()
	in := readFiles(t, files...)
	heap, set := in.WithDoubts(in.Main()).Get(long("¤"))
	text, resolved := heap.Value.Resolved()
	parts := []string{strings.ReplaceAll(text.String(), long("GOOD"), "GOOD")}
	if !set {
		parts[0] = "-"
	} else if !resolved {
		parts[0] = "?"
	}
	for _, f := range in.Findings(rocshmem.Options{}) {
		parts = append(parts, fmt.Sprintf("%s@%s", f.Code, strings.TrimPrefix(f.Pos.String(), files[0]+":")))
	}
	return strings.Join(parts, " ")
}

func TestTheJobIsFollowed(t *testing.T) {
	others := []string{".git/HEAD", "", "conf/env.sh", "export ¤=GOOD", "jobs/rank.sh", "#!/bin/sh\nexport ¤=$1\nexec ./app", "env.sh", "export ¤=8GB"}
	for _, line := range []string{
		"source conf/env.sh", "cd conf && . ./env.sh", "pushd conf; source env.sh; popd", `source "$(dirname "$0")/../conf/env.sh"`, `. "${0%/*}/../conf/env.sh"`,
		`top=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd); source "$top/conf/env.sh"`, "source $(git rev-parse --show-toplevel)/conf/env.sh",
		`cd "${SLURM_SUBMIT_DIR:-$PWD}"; [ -f conf/env.sh ] && source conf/env.sh`, `source "$(dirname "$(dirname "$(readlink -f "$0")")")"/conf/env.sh`,
		"./rank.sh GOOD", "bash -e rank.sh GOOD", "srun -n 2 numactl -l ./rank.sh GOOD", "mpirun -n 2 $PWD/rank.sh GOOD", "sbatch rank.sh GOOD",
	} {
		assert.Equal(t, "GOOD", verdict(t, append([]string{"jobs/job.sh", line}, others...)...), line)
	}
	for _, line := range []string{"bash <env.sh", "cat env.sh | bash", "ssh h bash -s <env.sh", "qsub env.sh", "sbatch <env.sh"} {
		assert.Contains(t, verdict(t, append([]string{"job.sh", line}, others...)...), "misread@env.sh:1", line)
	}
	assert.Equal(t, "? unresolved@1", verdict(t, append([]string{"job.sh", "cp x conf/env.sh; . conf/env.sh"}, others...)...))
	assert.Equal(t, "GOOD unresolved@1", verdict(t, append([]string{"job.sh", "cd $WORK; source env.sh; export ¤=GOOD"}, others...)...))
	assert.Equal(t, "8GB misread@jobs/rank.sh:2", verdict(t, append([]string{"jobs/job.sh", "srun bash rank.sh 8GB"}, others...)...))
}

func TestAMatrixIsCheckedButNotKnown(t *testing.T) {
	const workflow = "jobs:\n a:\n  strategy:\n   matrix:\n    heap: [%s]\n  steps:\n  - run: ¤=${{ matrix.heap }} ./app"
	assert.Equal(t, "?", verdict(t, "ci.yml", fmt.Sprintf(workflow, "GOOD")))
	assert.Equal(t, "? misread@7", verdict(t, "ci.yml", fmt.Sprintf(workflow, "GOOD, 8GB")))
}

func TestAValueThatGoesOnUnseenDrawsNoNote(t *testing.T) {
	assert.Equal(t, "?", verdict(t, "ci.yml", "jobs:\n a:\n  steps:\n  - run: echo ¤=GOOD >>$GITHUB_ENV"))
	assert.Equal(t, "?", verdict(t, "a.py",
		"d = {'¤': 'GOOD'}\nenv = os.environ.copy()\nfor k, v in d.items(): env[k] = v\nsubprocess.run(c, env=env)"))
}

func TestNothingOfAnotherFileIsQuoted(t *testing.T) {
	const netrc = "machine a login b password (hunter2\nhunter2 'hunter2"
	for name, text := range map[string]string{
		"a.sh": "source netrc", "b.sh": "docker run --env-file netrc img", "c.sh": "bash netrc", "compose.yaml": "services: {a: {env_file: netrc}}",
	} {
		j := readFiles(t, name, text, "netrc", netrc)
		assert.NotContains(t, fmt.Sprint(j.Findings(rocshmem.Options{}), j.Launches, j.Followed()), "hunter2", name)
	}
}

func TestACommandOfAnotherFileIsNotQuoted(t *testing.T) {
	j := readFiles(t, "a.sh", ". ./b.sh; export ¤=$X", "b.sh", "X=$(curl -u me:hunter2 x)")
	assert.NotContains(t, fmt.Sprint(j.Findings(rocshmem.Options{})), "hunter2")
	assert.False(t, j.Main().Env[0].Value.Checkable())
}

func TestLongScriptsAreFollowed(t *testing.T) {
	var library, doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&library, "f%d() { local x; for x in a b c; do [ -f $x ] && n=$((n + 1)); echo $x; done; }\n", i)
		fmt.Fprintf(&doubling, "f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	for _, script := range []string{
		strings.Repeat("for i in {1..20}; do ", 12) + "./app $i; ./app" + strings.Repeat("; done", 12),
		strings.Repeat("while foo; do n=$((n + 1)); ", 12) + "./app" + strings.Repeat("; done", 12),
		library.String() + doubling.String() + "f40",
		strings.Repeat("a+=(--option)\ns+=x\n", 20_000),
		strings.Repeat("\n", 300_000) + "export ¤=GOOD",
		"a=x" + strings.Repeat("; a=$a$a", 40),
		"a=(x)" + strings.Repeat(`; a=("${a[@]}" "${a[@]}")`, 40),
	} {
		assert.Equal(t, "GOOD", verdict(t, "job.sh", "export ¤=GOOD\n"+script+"\nsrun ./app"), "%.80s", script)
	}
}

// hosts are files of every form, in which § is a statement of one kind. Each kind's
// statements have VALUE for their literal.
var (
	hosts = []struct{ name, text, kind string }{
		{"job.sh", "#!/bin/bash\n#SBATCH -N 2\nFILL\n§\nsrun ./app\n", "shell"}, {"job.sh", "if false; then\n§\nfi\nFILL\n", "shell"},
		{"job.sh", "never() {\nFILL\n§\n}\n", "shell"}, {"job.sh", "./app\nexit\n§\n", "shell"}, {"job.sh", "if then\nFILL\n§\n", "shell"},
		{"job.sh", "cat >\"$OUTDIR/log.sh\" <<'E'\nFILL\n§\nE\n", "shell"}, {"job.sh", "ssh h bash <<'E'\n§\nE\n", "shell"}, {"job.sh", "while foo; do\n§\ndone | tee log\n", "shell"},
		{"guide.md", "# Use\n\nIt's so.\n\n```sh\nFILL\n§\n```\n", "shell"}, {"Makefile", "all:\n\t§\n", "shell"},
		{"ci.yml", "jobs:\n  a:\n    steps:\n    - run: |\n        §\n", "shell"}, {"pod.yaml", "containers:\n- command: [bash, -c]\n  args:\n  - |\n    §\n", "shell"},
		{"run.py", "import os\nos.system('''\nFILL\n§\n''')\n", "shell"}, {"Dockerfile", "FROM a\nRUN <<E\n§\nE\n", "shell"}, {"Jenkinsfile", "sh '''\n§\n'''\n", "shell"},
		{"r.yaml", "a:\n  b:\n    §\n", "yaml"}, {"chart.yaml", "{{- if .A }}\nenv:\n    §\n{{- end }}\n", "yaml"},
		{"compose.yaml", "services:\n  a:\n   environment:\n    §\n", "yaml"}, {"pod.yaml", "containers:\n- image: a\n  env:\n    §\n", "yaml"},
		{"a.py", "import os\n§\n", "python"}, {"a.py", "def f():\n    §\n", "python"}, {"a.py", "def broken(:\n§\n", "python"}, {"guide.md", "```python\n§\n```", "python"},
		{"a.json", "{\n§\n}", "json"}, {"a.json", "{\"a\": [{§}],}", "json"}, {"a.toml", "[env]\n§\n", "pair"}, {".env", "A=1\n§\n", "pair"}, {"a.mk", "§\n", "pair"},
		{"a.lua", "help([[x]])\n§\n", "call"}, {"a.cpp", "int main() {\n§;\n}", "call"}, {"Dockerfile", "FROM a\n§\nFROM b\n", "image"}, {"a.service", "[Service]\n§\n", "unit"},
	}
	statements = map[string][]string{
		"shell": {
			"export ¤=VALUE", `¤="VALUE" ./app`, "¤=VALUE", "export ¤=${¤:-VALUE}", ": ${¤:=VALUE}", "mpirun -x ¤=VALUE ./app", "docker run $A -e \"¤=VALUE\" img",
			"srun --export=ALL,¤=VALUE,A=1 ./app", "opts+=(--env ¤=VALUE)", "tool --set=¤=VALUE", "echo export ¤=VALUE >>rc", "env ¤=VALUE true", "local ¤=VALUE",
			"bash -c 'export ¤=VALUE; ./app'", "export ¤=VALUE; export ¤=GOOD; ./app", "alias go='¤=VALUE ./app'",
		},
		"yaml":   {"¤: VALUE", `"¤": "VALUE" # c`, "- ¤=VALUE", "- {name: ¤, value: VALUE}", "- name: ¤\n      value: 'VALUE'", "¤: ${H:-VALUE}"},
		"python": {`os.environ["¤"] = "VALUE"`, `os.environ.setdefault('¤', 'VALUE')`, `env = {"¤": "VALUE"}`, `run(env=dict(¤="VALUE"))`, `self.cmd += " -x ¤=VALUE"`, `os.putenv("¤", "VALUE")`},
		"json":   {`"¤": "VALUE"`, `"env": ["¤=VALUE"]`, `"name": "¤", "value": "VALUE"`, `"run": "cd a\nexport ¤=\"VALUE\"\n"`},
		"pair":   {`¤ = "VALUE"`, "¤=VALUE", "export ¤=VALUE"},
		"call":   {`setenv("¤", "VALUE")`, `system("¤=VALUE ./app")`},
		"image":  {"ENV ¤=VALUE", "ENV ¤ VALUE", "ARG ¤=VALUE", `CMD ["env", "¤=VALUE", "./app"]`, "ONBUILD ENV ¤=VALUE"},
		"unit":   {`Environment="¤=VALUE"`, "ExecStart=/bin/env ¤=VALUE /app"},
	}
	fillers = []string{"", "# it's a comment", "x=1", `echo "¤=$¤"`, "echo 'a # b'", "cd /tmp"}
)

func TestABadLiteralIsNeverPassedInSilence(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		for _, host := range hosts {
			bad := rapid.SampledFrom([]string{"8GB", "4G", "512M", "1e9", "big"}).Draw(t, "value")
			text := strings.NewReplacer(
				"§", strings.ReplaceAll(rapid.SampledFrom(statements[host.kind]).Draw(t, "statement"), "VALUE", bad),
				"FILL", rapid.SampledFrom(fillers).Draw(t, "filler"),
			).Replace(host.text)
			if rapid.Bool().Draw(t, "CRLF") {
				text = strings.ReplaceAll(text, "\n", "\r\n")
			}
			found := readFiles(t, host.name, text).Findings(rocshmem.Options{})
			require.True(t, slices.ContainsFunc(found, func(f finding.Finding) bool {
				return (f.Severity == finding.Error || bad == "big") && f.Name == long("¤")
			}), "%s:\n%s\n%v", host.name, text, found)
		}
	})
}
