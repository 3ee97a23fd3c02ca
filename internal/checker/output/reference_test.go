package output

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/variables.md")

func TestReferenceIsCurrent(t *testing.T) {
	const path, marker = "../../../docs/variables.md", "<!-- Generated below this line by: go test ./internal/checker/output -update -->\n"
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	head, _, found := strings.Cut(string(page), marker)
	require.True(t, found)
	want := head + marker + reference()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		return
	}
	assert.Equal(t, want, string(page), "run: go test ./internal/checker/output -update")
}

func reference() string {
	var b strings.Builder
	b.WriteString("\n" + config.Registry().Markdown(func(v envvar.Var) (all []envvar.Fact) {
		for _, f := range facts(v) {
			all = append(all, envvar.Fact{Label: f.label, Text: f.text})
		}
		return all
	}))
	b.WriteString("\n## Former names\n\n| name | now | note |\n|---|---|---|\n")
	for _, n := range config.Names() {
		if n.Kind == config.NameAlias || n.Kind == config.NameFormer {
			fmt.Fprintf(&b, "| %s | %s | %s |\n", n.Name, n.Current, n.Note)
		}
	}
	return b.String()
}

func TestTableAndExplanationsFitEightyColumns(t *testing.T) {
	_, settings := rules.Settings(job.FromEnviron([]string{
		"ROCSHMEM_HEAP_SIZE=12345678901234", "ROCSHMEM_HCA_LIST=mlx5_0, mlx5_1, mlx5_2, mlx5_3, mlx5_4, mlx5_5, mlx5_6, mlx5_7",
		"ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK=maybe", "ROCSHMEM_RO_DISABLE_IPC=on",
	}).Launches[0], rules.Options{})
	text := Style{}.Table(settings)
	for _, s := range settings {
		assert.Contains(t, text, " "+s.Name+" ")
		text += Style{}.ExplainSetting(s)
	}
	for line := range strings.SplitSeq(text, "\n") {
		assert.LessOrEqual(t, width(line), 80, line)
	}
	assert.NotContains(t, text, "\x1b")
	assert.Contains(t, Style{Colour: true}.Table(settings), "\x1b[")
}
