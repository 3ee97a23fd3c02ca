package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/checker/place"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/testing/jobtest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var cases = [][3]string{
	{"empty", "# ROCSHMEM_HEAP_SIZE: 1", ""},
	{"pod", `spec:
  initContainers:
  - env: [&heap {name: ROCSHMEM_HEAP_SIZE, value: "1"}]
  containers:
  - env:
    - {<<: *heap, value: "2"}
    - {name: NIC, value: net0}
    - {name: ROCSHMEM_HCA_LIST, value: "$(NIC),$$(NIC),$(LATER)"}
    - {name: LATER, value: x}
    - {name: ROCSHMEM_BACKEND, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
    - {name: ROCSHMEM_GDA_PROVIDER, value: $(ROCSHMEM_BACKEND)}`,
		"minor HEAP_SIZE=1@3; launch HEAP_SIZE=2@6 HCA_LIST=net0,$(NIC),$(LATER)@8 BACKEND=?@10 GDA_PROVIDER=?@11; suspicious HCA_LIST@8"},
	{"custom resource in a list", `kind: List
items:
- kind: MPIJob
  spec: {mpiReplicaSpecs: {Worker: {template: {spec: {containers: [{envFrom: [{prefix: ROCSHMEM_, configMapRef: {name: c}}]}]}}}}}
- {kind: ConfigMap, metadata: {name: c}, data: {HEAP_SIZE: 8GB}}`, "launch HEAP_SIZE=8GB@5"},
	{"stores", `containers:
- envFrom: [{secretRef: {name: s}}, {configMapRef: {name: elsewhere}}]
  env:
  - {name: ROCSHMEM_HEAP_SIZE, valueFrom: {configMapKeyRef: {name: c, key: heap}}}
  - {name: ROCSHMEM_HCA_LIST, valueFrom: {configMapKeyRef: {name: c, key: none, optional: true}}}
  - {name: ROCSHMEM_GDA_PROVIDER, value: $(PASSWORD)}
---
{kind: ConfigMap, metadata: {name: c}, data: {heap: 1G, ROCSHMEM_DEBUG_LEVEL: info}}
---
{kind: Secret, metadata: {name: s}, stringData: {PASSWORD: hunter2, ROCSHMEM_BACKEND: gda}}`,
		"launch open BACKEND=?@10 HEAP_SIZE=1G@8 GDA_PROVIDER=?@6; aside DEBUG_LEVEL=info@8; unresolved @2; not-forwarded HCA_LIST@5; unresolved DEBUG_LEVEL@8"},
	{"other namespace", `{metadata: {namespace: a}, containers: [{envFrom: [{configMapRef: {name: c}}]}]}
---
{kind: ConfigMap, metadata: {name: c, namespace: b}, data: {ROCSHMEM_BACKEND: ro}}`, "launch open; aside BACKEND=ro@3; unresolved @1; unresolved BACKEND@3"},
	{"ConfigMap alone", `kind: ConfigMap
data:
  ROCSHMEM_BACKEND: ro
  run.sh: |
    # ROCSHMEM_HCA_LIST=a
    export ROCSHMEM_HEAP_SIZE=8GB`, "launch BACKEND=ro@3"},
	{"not strings", `containers:
- env:
  - {name: ROCSHMEM_HEAP_SIZE, value: 64}
  - {name: ROCSHMEM_GDA_ENABLE_DMABUF, value: on}`, "launch HEAP_SIZE=64@3 GDA_ENABLE_DMABUF=on@4; invalid HEAP_SIZE@3; invalid GDA_ENABLE_DMABUF@4"},
	{"templates", `containers: [{env: [{name: ROCSHMEM_HEAP_SIZE, value: "{{ .Values.heap }}"}, {name: ROCSHMEM_BACKEND, value: "${B}"}]}]`,
		"launch HEAP_SIZE=?@1 BACKEND=?@1"},
	{"other YAML", "jobs:\n  test:\n    env:\n      ROCSHMEM_HEAP_SIZE: 8GB\n    run: cmake -DROCSHMEM_X=1 $ROCSHMEM_BACKEND", ""},
	{"broken YAML with no container", "a: b\nc: d: e", ""},
	{"compose map", `x-a: &a {ROCSHMEM_HEAP_SIZE: "1", ROCSHMEM_BACKEND: gda}
services:
  a:
    environment:
      <<: *a
      ROCSHMEM_HEAP_SIZE: ${H:-${G-4}}
      ROCSHMEM_HCA_LIST:
      ROCSHMEM_GDA_PROVIDER: $P`, "launch HEAP_SIZE=4@6 HCA_LIST=?@7 GDA_PROVIDER=?@8 BACKEND=gda@1; aside HEAP_SIZE=1@1"},
	{"compose list and extends", `services:
  b: {extends: a, environment: [ROCSHMEM_HCA_LIST=$$a]}
  a: {environment: [ROCSHMEM_HCA_LIST=b, ROCSHMEM_BACKEND]}`, "launch HCA_LIST=$a@2 BACKEND=?@3; launch HCA_LIST=b@3 BACKEND=?@3"},
	{"compose retyping", `services: {a: {environment: {ROCSHMEM_MAX_NUM_CONTEXTS: 064, ROCSHMEM_HEAP_SIZE: 1e9, ROCSHMEM_GDA_ENABLE_DMABUF: True}}}`,
		"launch MAX_NUM_CONTEXTS=52@1 HEAP_SIZE=1e+09@1 GDA_ENABLE_DMABUF=true@1; suspicious MAX_NUM_CONTEXTS@1; suspicious HEAP_SIZE@1"},
	{"compose files that are missing", "include: [x.yaml]\nservices:\n  a:\n    env_file: x.env\n    extends: {file: x.yaml, service: b}",
		"launch open; unresolved @1; unresolved @4; unresolved @5"},
	{"entrypoint's options", `containers: [{args: [--env, ROCSHMEM_HEAP_SIZE=1]}]`, "launch"},
}

func TestRead(t *testing.T) { jobtest.Run(t, Read, cases) }

func FuzzRead(f *testing.F) { jobtest.Fuzz(f, Read, cases) }

func TestComposeReadsOtherFiles(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "base"), 0o700))
	for name, text := range map[string]string{
		".env":         "HEAP=8GB\nROCSHMEM_DEBUG_LEVEL=info",
		"base/a.env":   "ROCSHMEM_BACKEND=ro\nROCSHMEM_HEAP_SIZE=1",
		"base/b.yaml":  "services: {b: {env_file: [{path: a.env}]}}",
		"compose.yaml": "services:\n  a:\n    extends: {file: base/b.yaml, service: b}\n    environment: ['ROCSHMEM_HEAP_SIZE=${HEAP:-1}']",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	f, err := textfile.NewTree(textfile.OS{}).Open(filepath.Join(dir, "compose.yaml"))
	require.NoError(t, err)
	j, err := Read(f)
	require.NoError(t, err)
	assert.Equal(t, []string{"launch BACKEND=ro@1 HEAP_SIZE=8GB@4", "aside HEAP_SIZE=1@2", "aside DEBUG_LEVEL=info@2", "not-forwarded DEBUG_LEVEL@2"}, jobtest.Summary(j))
}

func TestQuotesAreAdded(t *testing.T) {
	for _, c := range [][2]string{
		{"containers:\n- env:\n  - name: ROCSHMEM_HEAP_SIZE\n    value: 64\n", `"64"`},
		{"kind: ConfigMap\ndata:\n  ROCSHMEM_GDA_ENABLE_DMABUF: true\n", `"true"`},
		{`{"containers": [{"env": [{"name": "ROCSHMEM_HEAP_SIZE", "value": 64}]}]}`, `"64"`},
	} {
		f := textfile.File{Name: "f.yaml", Text: c[0]}
		j, err := Read(f)
		require.NoError(t, err)
		j.Files = []job.File{{File: f, Mentions: mention.Scan(f.Name, f.Text)}}
		facts := legacy.Facts(j)
		j.Findings = facts.Old
		place.Findings(j.Findings, facts.Files, rocshmem.Catalog{})
		require.Len(t, j.Findings, 1, c[0])
		require.Len(t, j.Findings[0].Edits, 1, c[0])
		assert.Equal(t, c[1], j.Findings[0].Edits[0].Text)
	}
}

func TestOtherFilesAreNotQuoted(t *testing.T) {
	for _, secret := range []string{"machine a password hunter2", "hunter2='", "a: *hunter2", "hunter2=${A"} {
		dir := t.TempDir()
		for name, text := range map[string]string{"netrc": secret, ".env": secret, "c.yaml": "services: {a: {env_file: netrc, extends: {file: netrc, service: b}}}"} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		f, err := textfile.NewTree(textfile.OS{}).Open(filepath.Join(dir, "c.yaml"))
		require.NoError(t, err)
		j, err := Read(f)
		require.NoError(t, err)
		assert.True(t, j.Main().Open)
		assert.NotContains(t, fmt.Sprintf("%#v", j.Findings), "hunter2")
	}
}

func TestRefusals(t *testing.T) {
	bomb, doubling := "a0: &a0 [x, x]\n", "containers:\n- env:\n  - {name: A, value: x}\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
		doubling += "  - {name: A, value: $(A)$(A)}\n"
	}
	for _, c := range [][2]string{
		{bomb, "aliases expand"},
		{doubling, "a value expands"},
		{"a: &a [*a]", "its own anchor"},
		{strings.Repeat("[", 500) + strings.Repeat("]", 500), "nested deeper"},
		{strings.Repeat("[", 100_000), "max depth"},
		{"a: b\nc: d: e", "f:2: not valid YAML"},
		{"a: b\n{{- if .Values.x }}\nc: d", "f:2: this is a template"},
		{"value: {{ .Values.x }}", "f:1: this is a template"},
		{"services: {a: {extends: a}}", "circular"},
		{"services: {a: {environment: {A: '${B'}}}", "not closed"},
	} {
		_, err := Read(textfile.File{Name: "f", Text: c[0] + "\ncontainers:"})
		require.ErrorContains(t, err, c[1])
		assert.Regexp(t, `^f:\d+: `, err.Error())
	}
}
