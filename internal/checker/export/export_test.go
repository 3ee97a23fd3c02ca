package export_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/checker/export"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"'", `"`, `\`, "$(echo x)", "`id`", "\n", "\r", "\x1b[2J", "%s", "-", "~", "*", "#", ": ", "\u2028", "\u0085", "no", "1e3", "^a,b",
	})), 0, 4).Draw(t, "pieces")
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(pieces, ""), "\x00", ""))
})

func TestValuesSurviveAShell(t *testing.T) {
	sh := testkit.Program(t, "sh")
	testkit.Property(t, func(t *rapid.T) {
		value := awkward.Draw(t, "value")
		var script, want string
		for _, format := range []string{"sh", "env", "mpirun", "docker"} {
			text, err := export.Text(format, []string{"V=" + value})
			if format == "env" && (!quote.Printable(value) || err != nil && strings.Contains(value, "`")) {
				require.ErrorContains(t, err, "a .env file cannot hold")
				continue
			}
			require.NoError(t, err)
			require.True(t, quote.Printable(strings.TrimSuffix(text, "\n")), "%q", text)
			if format == "sh" || format == "env" {
				script += "unset V\n" + text + `printf '[V=%s]' "$V"` + "\n"
			} else {
				script += "set -- " + text + `printf '[%s]' "$2"` + "\n"
			}
			want += "[V=" + value + "]"
		}
		out, err := exec.CommandContext(t.Context(), sh, "-c", script).Output()
		require.NoError(t, err)
		require.Equal(t, want, string(out))
	})
}

func TestValuesSurviveADotenvFile(t *testing.T) {
	values := rapid.StringOfN(rapid.RuneFrom([]rune(`'"\$#{}() =an0é`)), 0, 8, -1)
	testkit.Property(t, func(t *rapid.T) {
		pairs := []string{"CAR_A=" + values.Draw(t, "a"), "CAR_B=" + values.Draw(t, "b")}
		text, err := export.Text("env", pairs)
		require.NoError(t, err)
		facts, err := facttest.Read(t, dotenv.Read, textfile.File{Name: ".env", Text: text})
		require.NoError(t, err)
		require.Empty(t, facts.Gaps, text)
		var got []string
		for _, v := range facts.Launches[0].Env {
			got = append(got, v.Name+"="+v.Value.Texts[0].String())
		}
		require.Equal(t, pairs, got, text)
	})
}

func TestValuesSurviveYAML(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		value := awkward.Draw(t, "value")
		text, err := export.Text("k8s", []string{"V=" + value})
		require.NoError(t, err)
		var got map[string][]map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text), &got))
		require.Equal(t, []map[string]any{{"name": "V", "value": value}}, got["env"])
	})
	_, err := export.Text("k8s", []string{"V=\xff"})
	assert.ErrorContains(t, err, "not UTF-8")
}
