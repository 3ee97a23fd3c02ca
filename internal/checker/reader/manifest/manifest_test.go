package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

const pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: a\n"

var outcomes = []facttest.Case{
	{"empty", "# CAR_FUEL: 1", ""},
	{"no setting", pod, "job"},
	{"pod", `spec:
  initContainers:
  - env: [&fuel {name: CAR_FUEL, value: "1"}]
  containers:
  - env:
    - {<<: *fuel, value: "2"}
    - {name: NIC, value: net0}
    - {name: CAR_NAME, value: "$(NIC),$$(NIC),$(LATER)"}
    - {name: LATER, value: x}
    - {name: CAR_DOORS, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
    - {name: CAR_TURBO, value: $(CAR_DOORS)}`,
		"helper FUEL=1@3; job DOORS=?@10 FUEL=2@3 NAME=net0,$(NIC),?@8 TURBO=?@11"},
	{"custom resource in a list", `kind: List
items:
- kind: Race
  spec: {a: {template: {spec: {containers: [{envFrom: [{prefix: CAR_, configMapRef: {name: c}}]}]}}}}
- {kind: ConfigMap, metadata: {name: c}, data: {FUEL: 8GB}}`, "job FUEL=8GB@5"},
	{"stores", `containers:
- envFrom: [{secretRef: {name: s}}, {configMapRef: {name: elsewhere}}]
  env:
  - {name: CAR_FUEL, valueFrom: {configMapKeyRef: {name: c, key: fuel}}}
  - {name: CAR_NAME, valueFrom: {configMapKeyRef: {name: c, key: none, optional: true}}}
  - {name: CAR_TURBO, value: $(PASSWORD)}
---
{kind: ConfigMap, metadata: {name: c}, data: {fuel: 1G, CAR_NAME: a}}
---
{kind: Secret, metadata: {name: s}, stringData: {PASSWORD: hunter2, CAR_DOORS: two}}`,
		"job open DOORS=?@10 FUEL=1G@8 NAME=?@5 TURBO=?@6; unused store NAME@8; absent store @2"},
	{"a key that is missing", `containers: [{env: [{name: CAR_FUEL, valueFrom: {configMapKeyRef: {name: c, key: k}}}]}]
---
{kind: ConfigMap, metadata: {name: c}}`, "job FUEL=?@1; lacking key FUEL@1"},
	{"a prefix", `containers: [{envFrom: [{prefix: X_, configMapRef: {name: c}}]}]
---
{kind: ConfigMap, metadata: {name: c}, data: {CAR_NAME: a}}`, "job; unused store NAME@3"},
	{"other namespace", `{metadata: {namespace: a}, containers: [{envFrom: [{configMapRef: {name: c}}]}]}
---
{kind: ConfigMap, metadata: {name: c, namespace: b}, data: {CAR_NAME: a}}`, "job open; unused store NAME@3; absent store @1"},
	{"kubectl's namespace", `{containers: [{envFrom: [{configMapRef: {name: c}}]}]}
---
{kind: ConfigMap, metadata: {name: c, namespace: b}, data: {CAR_NAME: a}}`, "job NAME=a@3"},
	{"one of two namespaces", `{containers: [{envFrom: [{configMapRef: {name: c}}]}]}
---
{kind: ConfigMap, metadata: {name: c, namespace: a}}
---
{kind: ConfigMap, metadata: {name: c, namespace: b}, data: {CAR_NAME: a}}`, "job open; unused store NAME@5; absent store @1"},
	{"a custom resource", "kind: Run\nspec: {worker: {image: i, env: [{name: CAR_NAME, value: a}]}}", "job NAME=a@2"},
	{"ConfigMap alone", "kind: ConfigMap\ndata:\n  CAR_NAME: a\n  run.sh: |\n    export CAR_FUEL=8GB", "program NAME=a@3"},
	{"not strings", "containers:\n- env:\n  - {name: CAR_FUEL, value: 64}\n  - {name: CAR_TURBO, value: on}",
		"job FUEL=64@3 TURBO=on@4; unquoted FUEL@3; unquoted TURBO@4"},
	{"templates", `containers: [{env: [{name: CAR_FUEL, value: "{{ .Values.a }}G"}, {name: CAR_NAME, value: "${B}"}]}]`,
		"job FUEL=?G@1 NAME=?@1"},
	{"env of a pod", pod + "  env:\n  - {name: CAR_FUEL, value: '1'}", "job; no container FUEL@7"},
	{"env of a CronJob's pod", "apiVersion: batch/v1\nkind: CronJob\nspec: {jobTemplate: {spec: {template: {spec: {\n" +
		"  containers: [{image: a}], env: [{name: CAR_FUEL, value: '1'}]}}}}}", "job; no container FUEL@4"},
	{"a value and a source", "containers: [{env: [{name: CAR_FUEL, value: '1', valueFrom: {secretKeyRef: {name: s, key: k}}}]}]",
		"job FUEL=1@1; value and source FUEL@1"},
	{"an empty value and a source", "containers: [{env: [{name: CAR_FUEL, value: '', valueFrom: {secretKeyRef: {name: s, key: k}}}]}]",
		"job FUEL=?@1"},
	{"scalars of each style", "containers:\n- env:\n  - name: CAR_NAME\n    value: !!str &a\n      \"é\\x41\"\n" +
		"  - {name: CAR_FUEL, value: 'a''b'}\n  - name: CAR_DOORS\n    value: >- # c\n      a\n      b",
		"job DOORS=a b@7 FUEL=a'b@6 NAME=éA@3"},
	{"other YAML", "env:\n  CAR_FUEL: 8GB\nrun: cmake $CAR_DOORS", ""},
	{"broken YAML with no container", "a: b\nc: d: e", ""},

	{"compose map", `x-a: &a {CAR_FUEL: "1", CAR_DOORS: "2"}
services:
  a:
    environment:
      <<: *a
      CAR_FUEL: ${H:-${G-4}}
      CAR_NAME:
      CAR_TURBO: $P`, "job DOORS=2@1 FUEL=4@6 NAME=?@7 TURBO=?@8"},
	{"compose retyping", `services: {a: {environment: {CAR_DOORS: 064, CAR_FUEL: 1e9, CAR_TURBO: True}}}`,
		"job DOORS=52@1 FUEL=1e+09@1 TURBO=true@1; retyped DOORS@1; retyped FUEL@1"},
	{"compose files that are missing", "include: [x.yaml]\nservices:\n  a:\n    env_file: x.env\n    extends: {file: x, service: b}",
		"job open; included @1; extended @5; named file @4"},
	{"an open reference", "services: {a: {environment: {CAR_FUEL: '${B'}}}", "job FUEL=?@1; broken value @1"},
	{"a computed name", "services: {a: {environment: ['${N}=1']}}", "job open; computed name @1"},

	{"no launcher", "containers:\n- env: [{name: CAR_NAME, value: a}]\n  command: [sleep, infinity]", "job NAME=a@2"},
	{"a launcher", "containers:\n- env: [{name: H, value: 8GB}]\n  command: [mpirun, -x, CAR_FUEL=$(H), app]", "job FUEL=8GB@3"},
	{"a script", "containers:\n- command: [bash, -c]\n  args:\n  - |\n    cd $(DIR)\n    export CAR_FUEL=8GB\n    ./app", "job FUEL=8GB@6"},
	{"an init container", "initContainers: [{command: [env, CAR_FUEL=1, ./app]}]", "helper FUEL=1@1"},
	{"the container's variable", "services:\n  a:\n    environment: [H=2]\n    command: sh -c 'CAR_FUEL=$$H ./app $RESULTS'", "job FUEL=2@4"},
	{"Compose's variable", "services:\n  a:\n    environment: [H=2]\n    command: sh -c 'CAR_FUEL=$H ./app'", "job FUEL=?@4"},
	{"entrypoint's options", `containers: [{args: [--env, CAR_FUEL=1]}]`, "job"},
}

func TestOutcomes(t *testing.T) { facttest.Run(t, Read, "f.yaml", facttest.Outcome, outcomes) }

const steps = "jobs:\n  a:\n    steps:\n"

var workflows = []facttest.Case{
	{"each level", "env: {CAR_FUEL: 1, CAR_DOORS: 1, CAR_NAME: a}\njobs:\n  a:\n    env: {CAR_FUEL: 2, CAR_DOORS: 2}\n" +
		"    steps:\n    - {run: ./app, env: {CAR_FUEL: 3}}\n    - run: ./app",
		"program DOORS=2@4 FUEL=3@6 NAME=a@1; program DOORS=2@4 FUEL=2@4 NAME=a@1"},
	{"a default that env replaces", "env: {H: 8GB}\n" + steps + "    - run: CAR_FUEL=${H:-1} ./app", "program FUEL=8GB@5"},
	{"an expression", steps + "    - run: CAR_FUEL=${{ matrix.a }}G ./app ${{ x || 'a b' }}", "program FUEL=?G@4"},
	{"a shell of its own", steps + "    - run: export CAR_FUEL=1\n    - run: ./app", "helper FUEL=1@4; workflow step FUEL@4"},
	{"handed on", steps + "    - run: export CAR_FUEL=1; env >>$GITHUB_ENV", "helper FUEL=1@4"},
	{"a container", "env: {CAR_FUEL: 1}\n" + steps + "    - run: docker run i ./app", "job; container FUEL@1"},
	{"one that another step has started", "env: {CAR_FUEL: 1}\n" + steps +
		"    - run: docker run -dit --name c -e CAR_FUEL i ./app\n    - run: docker exec c ./app", "program FUEL=1@1; job"},
	{"a step that is no bash", steps + "    - run: if (CAR_FUEL) {}\n    - run: CAR_FUEL=1 ./app", "program FUEL=1@5; whole command @4"},
	{"another language", steps + "    - {shell: python, run: CAR_FUEL=1}", ""},
	{"an action", steps + "    - {uses: a/b@v1, env: {CAR_FUEL: 1}}", "helper FUEL=1@4"},
	{"a composite action", "runs:\n  steps:\n  - {shell: bash, run: CAR_FUEL=1 ./app}", "program FUEL=1@3"},
}

func TestGitHub(t *testing.T) { facttest.Run(t, Read, "ci.yml", facttest.Outcome, workflows) }

func TestGitLab(t *testing.T) {
	facttest.Run(t, Read, ".gitlab-ci.yml", facttest.Outcome, []facttest.Case{
		{"variables", "variables: {H: 8, CAR_NAME: a}\na:\n  variables: {CAR_FUEL: $H}\n  script: ./app", "program FUEL=?@3 NAME=a@1"},
		{"one shell", "a:\n  before_script: [export CAR_FUEL=1]\n  script: [[./app]]", "program FUEL=1@2"},
		{"a container", "variables: {CAR_FUEL: 1}\na: {script: [docker run i ./app]}", "job; container FUEL@1"},
		{"extends", ".a: {variables: {CAR_FUEL: 1, CAR_DOORS: 1}, script: ./app}\n.b: {extends: .c, variables: {CAR_FUEL: 2}}\n" +
			".c: {variables: {CAR_FUEL: 3, CAR_NAME: c}}\nd: {extends: [.a, .b]}", "program DOORS=1@1 FUEL=2@2 NAME=c@3"},
		{"a default", "default: {before_script: export CAR_FUEL=1}\na: {script: ./app}", "program FUEL=1@1"},
		{"an included script", "a: {extends: .b, before_script: export CAR_FUEL=1}", ""},
		{"a reference", "a: {script: [export CAR_FUEL=1, !reference [.b, script]]}", "program FUEL=1@1"},
		{"a reference to what a job sets", "variables: {H: 1, CAR_FUEL: $H}\na: {variables: {H: 2}, script: ./app}", "program FUEL=?@1"},
		{"for another job", "variables: {CAR_FUEL: 1}\na: {script: [docker run i ./app]}\nb: {script: ./app}", "job; program FUEL=1@1"},
	})
}

var places = []facttest.Case{
	{"env", "containers: [{env: [{name: CAR_FUEL, value: '1'}]}]", "straight FUEL=1@1; assigns"},
	{"an anchored value", "containers: [{env: [{name: CAR_FUEL, value: &a '1'}]}]", "indirect FUEL=1@1; assigns"},
	{"an alias", "a: &a '1'\ncontainers: [{env: [{name: CAR_FUEL, value: *a}]}]", "indirect FUEL=1@2; assigns"},
	{"a reference", "containers: [{env: [{name: A, value: $(CAR_FUEL)}], args: [$(CAR_FUEL)]}]", "reads reads"},
	{"a key of its own name", "containers: [{env: [{name: CAR_FUEL, valueFrom: {configMapKeyRef: {name: c, key: CAR_FUEL}}}]}]\n" +
		"---\n{kind: ConfigMap, metadata: {name: c}, data: {CAR_FUEL: '1'}}", "straight FUEL=1@3; passes passes assigns"},
	{"a key under another name", "containers: [{env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: CAR_FUEL}}}]}]\n" +
		"---\n{kind: ConfigMap, metadata: {name: c}, data: {CAR_FUEL: '1'}}", "straight FUEL=1@3; reads reads"},
	{"an anchored mapping", "x-a: &a {CAR_FUEL: '${CAR_FUEL:-1}'}\nservices: {a: {environment: *a}}", "straight FUEL=1@1; assigns passes"},
	{"which is also a label", "x-a: &a {CAR_FUEL: '1'}\nservices: {a: {environment: *a, labels: *a}}", "indirect FUEL=1@1; assigns"},
	{"or merged into one", "x-a: &a {CAR_FUEL: '1'}\nservices: {a: {environment: *a, labels: {<<: *a}}}", "indirect FUEL=1@1; assigns"},
	{"or taken from one", "services: {a: {labels: &a [CAR_FUEL=1], environment: *a}}", "indirect FUEL=1@1; assigns"},
	{"an anchored service", "x-a: &a {environment: {CAR_FUEL: '1'}}\nservices: {a: {<<: *a}}", "straight FUEL=1@1; assigns"},
	{"a part of a value", "services: {a: {environment: ['CAR_FUEL=${CAR_FUEL:-1}0']}}", "straight FUEL=10@1; assigns reads"},
	{"a build's", "services: {a: {build: {args: {CAR_FUEL: '1'}}}}", "indirect FUEL=1@1; assigns"},
	{"a workflow's", "jobs: {a: {steps: [uses: a], env: {CAR_FUEL: 1, A: '${{ env.CAR_FUEL }}'}}}", "straight FUEL=1@1; assigns reads"},
}

func TestPlaces(t *testing.T) { facttest.Run(t, Read, "f.yaml", facttest.Places, places) }

func FuzzRead(f *testing.F) { facttest.Fuzz(f, Read, "f.yaml", outcomes, workflows, places) }

func FuzzGitLab(f *testing.F) { facttest.Fuzz(f, Read, ".gitlab-ci.yml", outcomes) }

func TestTheProjectsVariables(t *testing.T) {
	facts := readProject(t, writeProject(t, a+"    environment: ['CAR_FUEL=${TANK:-1}']\n== .env\nTANK=8GB\nCAR_NAME=a"))
	assert.Equal(t, []string{"job FUEL=8GB@4", "project file NAME@2"}, facttest.Outcome(facts))
	assert.True(t, facts.Launches[0].Env[0].Value.Texts[0][0].Has(value.Borrowed))
}

func TestOtherFilesAreNotQuoted(t *testing.T) {
	for _, secret := range []string{"machine a password hunter2", "hunter2='", "a: *hunter2", "hunter2=${A"} {
		const project = "services: {a: {env_file: netrc, extends: {file: netrc, service: b}}}"
		facts := readProject(t, writeProject(t, project+"\n== netrc\n"+secret+"\n== .env\n"+secret))
		assert.NotZero(t, facts.Launches[0].Open)
		assert.NotContains(t, fmt.Sprint(facts.Gaps, facts.Flaws, facts.Launches), "hunter2")
	}
}

func TestRefusals(t *testing.T) {
	bomb, doubling := "a0: &a0 [x, x]\n", "containers:\n- env:\n  - {name: A, value: x}\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
		doubling += "  - {name: A, value: $(A)$(A)}\n"
	}
	for _, c := range [][2]string{
		{bomb, "64 MiB"},
		{doubling, "expand"},
		{"a: &a [*a]", "its own anchor"},
		{strings.Repeat("[", 100_000), "max depth"},
		{"a: b\nc: d: e", "not valid YAML"},
		{"a: b\n{{- if .Values.x }}\nc: d", "unrendered"},
		{"value: {{ .Values.x }}", "unrendered"},
		{"services: {a: {extends: a}}", "circular"},
		{"a: {extends: a}", "64 MiB"},
	} {
		_, err := facttest.Read(t, Read, textfile.File{Name: "gitlab", Text: c[0] + "\ncontainers:"})
		require.ErrorContains(t, err, c[1])
	}
}
