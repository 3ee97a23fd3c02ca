package manifest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestAWarningIsGivenWhereRealHelmChangesTheNumber(t *testing.T) {
	program := testkit.Program(t, "helm")
	const name, pod = "ROCSHMEM_HEAP_SIZE", "kind: Pod\nspec:\n  containers:\n  - name: w\n    env:\n"
	forKey := func(action string) [2]string {
		return [2]string{"job:\n  heap: ", "    - name: " + name + "\n      value: " + action}
	}
	for _, chart := range [][2]string{
		{"env:\n  " + name + ": ", "{{- range $k, $v := .Values.env }}\n    - name: {{ $k }}\n      value: {{ $v | quote }}\n{{- end }}"},
		forKey(`{{ .Values.job.heap | quote }}`),
		forKey(`"{{ .Values.job.heap }}"`),
		forKey(`{{ .Values.job.heap | default "4294967296" | quote }}`),
		forKey(`{{ .Values.job.heap | int64 | quote }}`),
	} {
		for _, number := range []string{"999999", "1000000", "8589934592", `"8589934592"`} {
			dir := t.TempDir()
			require.NoError(t, os.Mkdir(filepath.Join(dir, "templates"), 0o755))
			for file, text := range map[string]string{
				"Chart.yaml": "apiVersion: v2\nname: c\nversion: 0.1.0", "values.yaml": chart[0] + number, "templates/pod.yaml": pod + chart[1],
			} {
				require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(text+"\n"), 0o644))
			}
			cmd := exec.CommandContext(t.Context(), program, "template", dir)
			cmd.Env = []string{"HOME=" + dir}
			rendered, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", rendered)
			result, err := check.Paths(t.Context(), os.DirFS(dir), []string{"."}, check.Options{})
			require.NoError(t, err)
			warned := slices.ContainsFunc(result.Findings, func(f check.Finding) bool { return strings.Contains(f.Message, "Helm takes") })
			assert.Equal(t, !strings.Contains(string(rendered), strings.Trim(number, `"`)), warned, "%s with %s", chart[1], number)
		}
	}
}
