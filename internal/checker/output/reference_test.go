package output

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

const marker = "<!-- Generated below this line by: go test ./internal/checker/output -update -->\n"

func TestPagesAreCurrent(t *testing.T) {
	for path, generated := range map[string]string{"../../../docs/variables.md": reference(), "../../../docs/releases.md": releasesPage()} {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		head, _, found := strings.Cut(string(page), marker)
		require.True(t, found)
		if want := head + marker + generated; *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		} else {
			assert.Equal(t, want, string(page), "run: go test ./internal/checker/output -update")
		}
	}
}

func reference() string {
	var b strings.Builder
	for _, c := range config.Registry().Categories() {
		b.WriteString(layout.MarkdownCategory(c.Name))
		for _, v := range c.Vars {
			b.WriteString(layout.MarkdownVariable(v.Name, v.Description, referenceFacts(v)))
		}
	}
	b.WriteString("\n## Former names\n\n| name | now | note |\n|---|---|---|\n")
	for _, n := range config.Names() {
		if (n.Kind == config.NameAlias || n.Kind == config.NameFormer) && !isOnlyInCXX(n.Name) {
			fmt.Fprintf(&b, "| %s | %s | %s |\n", n.Name, n.Current, strings.Replace(n.Note, n.Name+" is ", "It is ", 1))
		}
	}
	b.WriteString("\n## Names that only some C++ releases read\n\nPackage `config` has none of these.\n\n| name | read by | how |\n|---|---|---|\n")
	for _, name := range release.Recorded() {
		if isOnlyInCXX(name) {
			for _, f := range briefHistory(name, "") {
				fmt.Fprintf(&b, "| %s | %s | %s |\n", name, f.Label, f.Text)
			}
		}
	}
	return b.String()
}

func isOnlyInCXX(name string) bool {
	v, _ := rocshmem.Declared(name)
	return v.Category == rocshmem.OwnCategory && release.Current(name) == name
}

// referenceFacts puts the short facts of explain on one line. Other names have a table of their own.
func referenceFacts(v envvar.Var) []layout.Fact {
	all := []layout.Fact{{Label: v.Type}}
	var short []string
	for _, f := range facts(v) {
		switch {
		case f.Text == "", f.Label == "type", f.Label == "also read as", f.Label == "former names":
		case f.Label == "default":
			short = append(short, "default "+f.Text)
		case f.Label == "ranks":
			short = append(short, f.Text)
		case f.Label == "acted on by":
			if f.Text != readers["both"] {
				short = append(short, strings.Replace(f.Text, "only", "only for", 1))
			}
		default:
			all = append(all, f)
		}
	}
	all[0].Text = strings.Join(short, "; ")
	return append(all, briefHistory(v.Name, display(v, v.Default))...)
}

// briefHistory leaves out what the top of the page says once: a default that is the usual one, and "inferred".
func briefHistory(name, usualDefault string) []layout.Fact {
	all := history(name)
	for i, f := range all {
		text := strings.Replace(f.Text, "The default is "+usualDefault+". ", "", 1)
		if known, _, found := strings.Cut(text, "; inferred for "); found {
			text = known + ".)"
		}
		all[i].Text = strings.TrimSpace(strings.TrimSuffix(text, "(Evidence: inferred.)"))
	}
	return all
}

func releasesPage() string {
	var b strings.Builder
	b.WriteString("\n| `--rocm` | library | names read | from its source | from its manual | inferred | that it reads no others |\n|---|---|---|---|---|---|---|\n")
	for _, r := range release.All() {
		var count [release.Source + 1]int
		for _, name := range release.Recorded() {
			if row := r.Row(name); row != nil {
				count[row.Firmness(r)]++
			}
		}
		source, manual, inferred := count[release.Source], count[release.Manual], count[release.Inferred]
		fmt.Fprintf(&b, "| `%s` | %s | %d | %d | %d | %d | %s |\n", r, r.Library(), source+manual+inferred, source, manual, inferred, r.Firmness())
	}
	return b.String()
}

func TestTableAndExplanationsFitEightyColumns(t *testing.T) {
	settings := rocshmem.Settings(audit.Environ([]string{
		"ROCSHMEM_HEAP_SIZE=12345678901234", "ROCSHMEM_HCA_LIST=mlx5_0, mlx5_1, mlx5_2, mlx5_3, mlx5_4, mlx5_5, mlx5_6, mlx5_7",
		"ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK=maybe", "ROCSHMEM_RO_DISABLE_IPC=on",
	}, rocshmem.Catalog{}).Main(), rocshmem.Options{})
	text := Style{}.Table(settings)
	for _, s := range settings {
		assert.Contains(t, text, " "+s.Name+" ")
		text += Style{}.ExplainSetting(s)
	}
	for _, r := range release.All() {
		settings := rocshmem.Settings(fact.Launch{}, rocshmem.Options{Choice: release.Name(r)})
		for _, s := range settings {
			if len(s.Default) < 60 { // a single long word may run over
				text += Style{}.Table([]rocshmem.Setting{s}) + Style{}.ExplainSetting(s)
			}
		}
	}
	assert.NotContains(t, text, `\x00`, "release.Unknown is shown as a value")
	for line := range strings.SplitSeq(text, "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 80, line)
	}
	assert.NotContains(t, text, "\x1b")
	assert.Contains(t, Style{Colour: true}.Table(settings), "\x1b[")
}
