package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// canary stands for a secret. Output is searched for its middle, in any case.
const canary = "hf_Zq7canaryXw9"

// In the tables, <N> is a setting's name, <V> its value, <Q> that value in JSON's quotes,
// and <S> the secret.
var (
	faultySettings = [][2]string{
		{"ROCSHMEM_HEAP_SIZE", "8GB"}, {"ROCSHMEM_HEAP_SIZE", "8"}, {"ROCSHMEM_BACKEND", "gdaa"},
		{"ROCSHMEM_MAX_NUM_TEAMS", "-1"}, {"ROCSHMEM_DISABLE_MIXED_IPC", "true"}, {"ROCSHMEM_DEBUG_LEVEL", "info:al"},
		{"ROCSHMEM_BOOTSTRAP_TIMEOUT", "5m"}, {"ROCSHMEM_HCA_LIST", "mlx5_0:1"}, {"ROCSHMEM_SYNCLOG_EVENTS", "putt"},
		{"ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", "eth*"}, {"ROCSHMEM_HEAPSIZE", "8GB"}, {"ROCSHMEM_HCALIST", "mlx5_0"},
		{"ROCSHMEM_RO_DISABLE_IPC", "yes"}, {"ROC_SHMEM_HEAP_SIZE", "1024"},
	}
	runOns = []string{
		",HF_TOKEN=<S>", " TOKEN=<S>", ";--token <S>", " --token=<S>", " -p <S>", "\n<S>", " # <S>", "; login <S>",
		" https://me:<S>@host/x", ",me:<S>@host", " && TOKEN=<S>", `, "token": "<S>"`,
	}
	// carriers give a setting a value that may run on.
	carriers = [][2]string{
		{"job.sh", "export <N>='<V>'\nsrun ./app\n"},
		{"job.sh", "docker run -e <N>='<V>' image ./app\n"},
		{"job.sh", "export <N>='<V>'\nssh node ./app\n"},
		{"job.sh", "for v in '<V>' 1; do <N>=$v srun ./app; done\n"},
		{"job.sh", "srun env <N>='<V>' ./a : env <N>=1 ./b\n"},
		{"job.sh", "export <N>=\"<V>\nsrun ./app\n"},
		{"job.sh", "export ROCSHMEM_DISABLE_IPC=0 ROCSHMEM_USE_IB_HCA=a <N>='<V>'\nrocshmem-env exec -- ./app\n"},
		{"Dockerfile", "FROM x\nENV <N>=<Q>\n"},
		{"Dockerfile", "FROM x\nENV <N> <V>\n"},
		{"compose.yaml", "services:\n  a:\n    environment:\n      <N>: <Q>\n"},
		{"pod.yaml", pod + "    - name: <N>\n      value: <Q>\n"},
		{"run.py", "import os\nos.environ['<N>'] = <Q>\n"},
		{".env", "<N>=<Q>\n"},
		{".env", "<N>=<V>\n"},
		{"Makefile", "export <N> = <V>\nrun:\n\t./app\n"},
		{".github/workflows/ci.yml", "jobs:\n  a:\n    env:\n      <N>: <Q>\n"},
		{"env.txt", "HOME=/h\nPATH=/bin\n<N>=<V>\nUSER=me\n"},
		{"environ", "HOME=/h\x00<N>=<V>\x00"},
		{"ranks.txt", "0: HOME=/h\n0: <N>=<V>\n1: HOME=/h\n1: <N>=1\n1: <N>=<V>x\n"},
		{"job.log", "starting\n+ export <N>='<V>'\n"},
		{"README.md", "```sh\nexport <N>='<V>'\n```\n"},
	}
	// neighbours have the secret beside a setting.
	neighbours = [][2]string{
		{"job.sh", "T=<S> <N>=<V> U=<S> srun ./app --token <S> # <S>\n"},
		{"job.sh", "export <N>=<V> <S>\nsrun ./app\n"},
		{"job.sh", "export <N>=<V>\neval \"$(vault read -token=<S>)\"\nsource <(T=<S> get <S> | cat)\nsrun ./app\n"},
		{"job.sh", "export <N>=$(get <S>)\nsrun ./app\n"},
		{"job.sh", "export <N>=`get <S>`G\nsrun ./app\n"},
		{"job.sh", "export <N>=${X/<S>/1}${Y[<S>/2]}\nsrun ./app\n"},
		{"job.sh", "T=<S>\nexport ROCSHMEM_HEAP_SIZE=$T ROCSHMEM_BACKEND=ro$T ROCSHMEM_SYNCLOG_EVENTS=$T\nssh n ./app\n"},
		{"job.sh", "T=<S>\nexport ROCSHMEM_BOOTSTRAP_HOSTID=$T ROCSHMEM_HCA_LIST=$T ROCSHMEM_USE_IB_HCA=$T\nsrun -N2 ./app\n"},
		{"job.sh", "T=<S>\nexport ROCSHMEM_BOOTSTRAP_HOSTI=$T ROCSHMEM_ALLOWED_IBV_DEVICES=$T ROCSHMEM_SYNCLOG_FILE=$T\n./app\n"},
		{"job.sh", "T=<S>1\nexport ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=$T ROCSHMEM_DEBUG_LEVEL=$T\nsrun ./app\n"},
		{"job.sh", "T=<S>\nexport ROCSHMEM_HCA_LIST=a\nexport ROCSHMEM_HCA_LIST=a:1,$T\nsrun ./app\n"},
		{"job.sh", "export <N>=<V>\nsrun --site-token <S> app\nmpirun -token <S> app\n"},
		{"job.sh", "T=1<S>\nexport <N>=$((T * 2))\nsrun ./app\n"},
		{"job.sh", "export <N>=$(( $(get <S>) / 0 ))\nsrun ./app\n"},
		{"job.sh", "export <N>=<V>\necho $((1 <S>))\n"},
		{"job.sh", "export <N>=<V>\n<S>(x\n"},
		{"job.sh", "export <N>=<V>\ncat <<<S>\n"},
		{"job.sh", "export <N>=<V>\nsource https://me:<S>@host/env.sh\n'login <S>' x\nsrun 'app --token <S>'\n"},
		{"job.sh", "docker run x\n  --token=<S> -e <N>=<V> image\n  -p<S> <N>=<V>\n"},
		{"job.sh", "docker run -e '<N> <V> --token <S>' -e '<N>:<V>,T=<S>' image ./app\n"},
		{"job.sh", "export '<N> <S>=1'\nsrun ./app\n"},
		{"job.sh", "export <N>=<V>\nsrun --export=NONE T=<S> ./app\nsrun --site-token=<S> ./app\n"},
		{"job.sh", "srun --export=ALL,<N>=<V>,<S> ./app\n"},
		{"job.sh", "#!/bin/sh\n#SBATCH --export=<N>=<V>,T=<S> --comment=<S>\nsrun ./app\n"},
		{"job.sh", "ssh node bash -c 'T=<S>' <N>=<V> ./app\n"},
		{"job.sh", "echo 'T <S> <N>=<V>' >e\ndocker run --env-file e --env-file https://me:<S>@h/e image\n"},
		{"job.sh", "export ROCSHMEM_API_TOKEN=<S>\nsrun ./app\n"},
		{"Dockerfile", "FROM me:<S>@host/x\nENV T=<S> <N>=<V> U=<S>\nRUN login <S>\nCMD [\"app\", \"<S>\"]\n"},
		{"Dockerfile", "FROM x\nENV <N>=<V> <S>\n"},
		{"Dockerfile", "FROM x\nARG T=<S>\nENV ROCSHMEM_HEAP_SIZE=$T\nENV U=<S>\nENV ROCSHMEM_BACKEND=$U\n"},
		{"compose.yaml", "include: ['https://me:<S>@h/x.git']\nservices:\n  a:\n    env_file: https://me:<S>@h/e\n" +
			"    environment: [T=<S>, '<N>=<V>', U=<S>]\n    command: app <S>\n"},
		{"compose.yaml", "services:\n  a:\n    environment:\n      <N>: '<V>'\n      T: *<S>\n"},
		{"pod.yaml", pod + "    - {name: T, value: <S>}\n    - {name: ROCSHMEM_HEAP_SIZE, value: $(T)}\n"},
		{"pod.yaml", pod + "    - name: <N> # <S>\n      # <S>\n      value: '<V>' # <S>\n"},
		{"pod.yaml", pod + "    - name: <N>\n      value: $(get <S>)\n"},
		{"run.py", "import os, subprocess\nsubprocess.run(['app', '<S>'], env={'T': '<S>', '<N>': '<V>', 'U': '<S>'})\n"},
		{"run.py", "import os\nT = '<S>'\nos.environ['ROCSHMEM_HEAP_SIZE'] = T\nos.environ['<N>'] = get('<S>')\n"},
		{".env", "T=<S>\nROCSHMEM_BACKEND=${T}\n<N>='<V>' <S>\n"},
		{"Makefile", "export <N> := $(shell get <S>)\nrun:\n\tT=<S> <N>=<V> ./app <S>\n"},
		{".github/workflows/ci.yml", "jobs:\n  a:\n    env: {T: <S>, <N>: '<V>'}\n    steps:\n    - run: <N>=<V> app <S>\n"},
		{"env.txt", "HOME=/h\nT=<S>\n<N>=<V>\n<S>\nPATH=/bin\n"},
		{"ranks.txt", "0: T=<S>\n0: <N>=<V>\n0: <S>\n0: ROCSHMEM_KEY=<S>\n1: T=1\n1: <N>=1 T=<S>\n1: ROCSHMEM_KEY=1\n"},
		{"job.log", "+ T=<S> <N>=<V> ./app --token <S>\n"},
		{"run.json", `{"token": "<S>", "env": {"<N>": "<V>", "T": "<S>"}}`},
	}
)

const pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: a\n    env:\n"

func fill(template string, setting [2]string, runOn string) string {
	value := setting[1] + strings.ReplaceAll(runOn, "<S>", canary)
	quoted, _ := json.Marshal(value) // cannot fail for a string
	return strings.NewReplacer("<N>", setting[0], "<V>", value, "<Q>", string(quoted), "<S>", canary).Replace(template)
}

// assertHidden runs commands, and returns all that they print.
func (term terminal) assertHidden(t *testing.T, input string, commands ...string) (all string) {
	t.Helper()
	for _, command := range commands {
		_, stdout, stderr := term.run(t, "", strings.Fields(command)...)
		all += stdout + stderr
		// What export prints when it succeeds is the environment itself.
		assertNoCanary(t, exported.ReplaceAllString(stdout, "")+stderr, command, input)
	}
	return all
}

var exported = regexp.MustCompile(`(?ms)^export ROCSHMEM_(HCA_LIST|USE_IB_HCA|BOOTSTRAP_(SOCKET_IFNAME|HOSTID)|ALLOWED_IBV_DEVICES|SYNCLOG_FILE)=('.*?'|.*?)$`)

func assertNoCanary(t *testing.T, printed, command, input string) {
	t.Helper()
	for line := range strings.Lines(printed) {
		if strings.Contains(strings.ToLower(line), "canary") {
			t.Errorf("%s shows the secret of %q:\n%s", command, input, line)
			return
		}
	}
}

var fileCommands = []string{
	"check @", "check --format sarif @", "check --format github --rocm 7.1 @", "show @", "show --launch 99 @",
	"export @", "exec --file @ -- ./absent", "diff --strict --format json @ other.env", "diff --rocm 6.4 --rocm 7.2 @",
}

func (term terminal) assertHiddenInFile(t *testing.T, name, text string, commands ...string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	defer os.Remove(name)
	printed := term.assertHidden(t, text, "check --format json "+name)
	assert.Contains(t, printed, `"version": 1`)
	for _, command := range commands {
		term.assertHidden(t, text, strings.ReplaceAll(command, "@", name))
	}

	in, err := audit.Read(name, strings.NewReader(text), textfile.NewTree(os.DirFS(".")), "", rocshmem.Catalog{})
	require.NoError(t, err)
	assertNoCanary(t, output.Style{Excerpts: true}.Findings(in.Findings(rocshmem.Options{})), "a terminal", text)
}

func TestNoOutputShowsASecret(t *testing.T) {
	t.Chdir(t.TempDir())
	term := newTerminal(t)
	t.Setenv("ROCM_PATH", ".")
	require.NoError(t, os.WriteFile("other.env", []byte("ROCSHMEM_MAX_NUM_CONTEXTS=3\n"), 0o644))
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range carriers {
		for _, runOn := range runOns {
			setting := faultySettings[random.IntN(len(faultySettings))]
			term.assertHiddenInFile(t, file[0], fill(file[1], setting, runOn), fileCommands[random.IntN(len(fileCommands))])
		}
	}
	for _, file := range neighbours {
		term.assertHiddenInFile(t, file[0], fill(file[1], faultySettings[0], ""), fileCommands...)
		for _, i := range random.Perm(len(faultySettings))[:4] {
			term.assertHiddenInFile(t, file[0], fill(file[1], faultySettings[i], ""))
		}
	}
	for _, setting := range faultySettings {
		t.Run("environment", func(t *testing.T) {
			t.Setenv("HF_TOKEN", canary)
			for _, i := range random.Perm(len(runOns))[:4] {
				runOn := runOns[i]
				t.Setenv(setting[0], fill("<V>", setting, runOn))
				printed := term.assertHidden(t, fill("<N>=<V>", setting, runOn),
					"check", "show", "show --format json", "export", "exec -- ./absent "+canary, "explain "+setting[0])
				assert.Contains(t, printed, setting[0])
			}
		})
	}
}

func TestValuesThatDifferOnlyInWhatIsHiddenDoNotAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	term := newTerminal(t)
	for _, name := range []string{"a.env", "b.env"} {
		text := "ROCSHMEM_GDA_NET_FORCE_MERGE='a T=" + canary + name + "'\n"
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	assert.Contains(t, term.assertHidden(t, "", "diff a.env b.env"), "2 files disagree")
	assert.Contains(t, term.assertHidden(t, "", "diff a.env a.env"), "2 files agree")
}
