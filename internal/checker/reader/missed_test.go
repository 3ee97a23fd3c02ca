package reader_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAGoodValueThatMissesTheJobIsNotClear(t *testing.T) {
	for script, want := range map[string]string{
		"mpirun -np 16 -H n1:8,n2:8 ./app -x ¤=GOOD":       "? unresolved@1",
		"srun ./app --export=ALL,¤=GOOD":                   "? unresolved@1",
		"srun ./app ¤=GOOD":                                "? unresolved@1",
		"docker run --device /dev/kfd img ./app -e ¤=GOOD": "? unresolved@1",
		"mpirun -x ¤=GOOD ./a\nmpirun ./b -x ¤=GOOD":       "? unresolved@2",
		"exprot ¤=GOOD\nsrun ./app":                        "? unresolved@1",
		"set ¤=GOOD\nsrun ./app":                           "- not-forwarded@1",
		"export ¤=4294967296\nsrun ./app -x ¤=GOOD":        "4294967296 unresolved@2",
		"set ¤=GOOD\nenv \"$@\" ./app":                     "GOOD",
		"export ¤=GOOD\nsrun ./app --tag ¤=GOOD":           "GOOD",
		"echo try ¤=GOOD\nsrun ./app":                      "-",
	} {
		assert.Equal(t, want, verdict(t, "job.sh", script), script)
	}
	assert.Equal(t, "? unresolved@1", verdict(t, "job.sh", "sbatch real.sh --export=ALL,¤=GOOD", "real.sh", "#!/bin/sh\nsrun ./app"))
	assert.Equal(t, "?", verdict(t, "recipe.yaml", "env:\n  ¤: GOOD"), "a file with no launches has none to miss")
}

func TestAWordAfterAnExportedValue(t *testing.T) {
	for line, want := range map[string]string{
		"export ROCSHMEM_HCA_LIST=mlx5_0 mlx5_1":          "- suspicious@1",
		"export ROCSHMEM_HCA_LIST=mlx5_0, mlx5_1":         "- suspicious@1",
		"export ROCSHMEM_HCA_LIST=mlx5_0, mlx5_1, mlx5_2": "- suspicious@1",
		"export ROCSHMEM_HCA_LIST=mlx5_0 \"mlx5_1:1\"":    "- suspicious@1",
		"export A=1 ROCSHMEM_HCA_LIST=mlx5_0, NIC1":       "- suspicious@1",
		"export ¤=GOOD LD_LIBRARY_PATH":                   "GOOD unresolved@1",
		"export ¤=GOOD http_proxy":                        "GOOD unresolved@1",
		"n=1; export ¤=GOOD n":                            "GOOD",
		"export ¤=GOOD GB":                                "GOOD unresolved@1",
		"export ¤=GOOD A=1 other":                         "GOOD",
		"export ¤=GOOD $EMPTY":                            "? unresolved@1",
	} {
		assert.Equal(t, want, verdict(t, "job.sh", line+"\nsrun ./app"), line)
	}
}

func TestPythonThatMissesTheJob(t *testing.T) {
	const (
		run    = "subprocess.run(['srun', './app'])\n"
		set    = "os.environ['¤'] = 'GOOD'\n"
		copied = "env = os.environ.copy()\nenv['¤'] = 'GOOD'\n"
	)
	for program, want := range map[string]string{
		"os.system('export ¤=GOOD')\nos.system('srun ./app')": "- not-forwarded@1",
		"os.system('export ¤=GOOD; srun ./app')":              "GOOD",

		copied + run:                          "? unresolved@2",
		copied + "subprocess.run(c, env=env)": "GOOD",
		copied + "train()":                    "? unresolved@2",
		copied + "launch(env)":                "?",

		run + set:                            "? unresolved@2",
		set + run:                            "GOOD",
		run + set + run:                      "GOOD",
		"os.system('hostname')\n" + set:      "GOOD",
		"def go():\n  " + run + set + "go()": "GOOD",
	} {
		assert.Equal(t, want, verdict(t, "job.py", program), program)
	}
	assert.NotContains(t, verdict(t, "job.py", "for i in x:\n  "+run+"  "+set), "unresolved")
}

func TestManifestsAndImagesThatMissTheJob(t *testing.T) {
	const (
		spec  = "spec:\n  containers:\n  - image: a\n"
		pod   = "apiVersion: v1\nkind: Pod\n" + spec
		env   = "  env:\n  - {name: ¤, value: 'GOOD'}"
		store = "kind: ConfigMap\nmetadata: {name: m}\ndata: {¤: 'GOOD'}\n"
		build = "FROM a AS build\nENV ¤=GOOD\n"
	)
	for _, c := range []struct{ name, text, want string }{
		{"pod.yaml", pod + env, "- not-forwarded@7"},
		{"pod.yaml", "kind: Custom\n" + spec + env, "? unresolved@6"},
		{"pod.yaml", store + "---\n" + pod, "- unresolved@3"},
		{"pod.yaml", store + "---\n" + pod + "    envFrom: [{configMapRef: {name: m}}]", "GOOD"},
		{"pod.yaml", store, "GOOD"},
		{"compose.yaml", "services:\n  a:\n    enviroment: {¤: 'GOOD'}", "? unresolved@3"},
		{"compose.yaml", "services:\n  a:\n    image: a\nenvironment: [¤=GOOD]", "? unresolved@4"},
		{"compose.yaml", "x-env: &e {¤: 'GOOD'}\nservices:\n  a:\n    environment: *e", "GOOD"},
		{"compose.yaml", "x-env: &e {¤: '4294967296'}\nservices:\n  a:\n    environment: {<<: *e, ¤: 'GOOD'}", "GOOD"},
		{"compose.yaml", "x-a: &a {environment: {¤: 'GOOD'}}\nservices:\n  a: {<<: *a, environment: {A: b}}", "? unresolved@1"},
		{"compose.yaml", "x-a: &a {environment: {¤: '4294967296'}}\nservices:\n  a: {<<: *a, environment: {¤: 'GOOD'}}", "GOOD"},
		{"compose.yaml", "services:\n  a:\n    build: {args: {¤: 'GOOD'}}", "-"},
		{"Dockerfile", build + "FROM a", "- unresolved@2"},
		{"Dockerfile", build + "FROM build", "GOOD"},
		{"Dockerfile", build + "FROM a\nENV ¤=GOOD", "GOOD"},
		{"Dockerfile", build + "CMD [\"/app\"]\nFROM a", "-"},
	} {
		assert.Equal(t, c.want, verdict(t, c.name, c.text), c.text)
	}
}
