package check_test

import (
	"encoding/binary"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var (
	// spellings are a name, a text that is misread, and the canonical one.
	spellings = [][3]string{
		{"ROCSHMEM_HEAP_SIZE", "8G", "8589934592"}, {"ROCSHMEM_HEAP_SIZE", "512MiB", "536870912"}, {"ROCSHMEM_BOOTSTRAP_TIMEOUT", "2m", "120"},
		{"ROCSHMEM_DISABLE_MIXED_IPC", "on", "1"}, {"ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY", "inet", "AF_INET"},
	}
	scripts = []string{
		"export NAME=VALUE\nprintenv NAME", "NAME='VALUE' printenv NAME # é VALUE", `export A=😀 NAME="${X:-VALUE}"; printenv NAME`, ": ${NAME:=VALUE}\nexport NAME\nprintenv NAME",
		`bash -c "export NAME=\"VALUE\"; printenv NAME"`, "env A=1 \\\n\tNAME=VALUE printenv NAME", "bash <<E\nexport NAME=VALUE\nprintenv NAME\nE",
		"f() { export NAME=VALUE; }\necho 'not NAME=VALUE' >&2\nf; printenv NAME", `vars=(A=1 "NAME=VALUE"); env "${vars[@]}" printenv NAME`,
	}
	manifests = []string{
		"containers:\n- image: é\n  env:\n  - name: NAME\n    value: VALUE", "containers:\n- env: [{name: NAME, value: 'VALUE'}] # VALUE",
		`{"containers": [{"env": [{"name": "NAME", "value": "VALUE"}]}]}`, "containers:\n- env:\n  - value: VALUE\n    name: NAME",
	}
	encodings = map[string]func(string) []byte{
		"plain":  func(s string) []byte { return []byte(s) },
		"marked": func(s string) []byte { return []byte("\ufeff" + s) },
		"CRLF":   func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r\n")) },
		"CR":     func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r")) },
		"UTF-16": func(s string) []byte {
			data, _ := binary.Append(nil, binary.BigEndian, utf16.Encode([]rune("\ufeff"+s))) // a slice of integers has a size
			return data
		},
	}
)

// fixed returns a file after its fix, and the edits that were named.
func fixed(t *testing.T, name string, data []byte) ([]byte, []check.Edit) {
	t.Helper()
	result, _ := run(t, fstest.MapFS{name: {Data: data}}, check.Options{UnsafeFixes: true}, name)
	var edits []check.Edit
	for _, f := range result.Findings {
		edits = append(edits, f.Edits...)
	}
	for _, c := range result.Changes() {
		require.Equal(t, data, c.Old)
		return c.New, edits
	}
	return data, edits
}

func TestAFixGivesTheCanonicalValueAndChangesNothingElse(t *testing.T) {
	bash := testkit.Program(t, "bash")
	testkit.Property(t, func(r *rapid.T) {
		spelling := rapid.SampledFrom(spellings).Draw(r, "spelling")
		name, forms := "job.sh", scripts
		if rapid.Bool().Draw(r, "YAML") {
			name, forms = "pod.yaml", manifests
		}
		padding := "# " + rapid.StringMatching(`[a-zé😀 ]{0,9}`).Draw(r, "comment") + "\n"
		text := padding + strings.NewReplacer("NAME", spelling[0], "VALUE", spelling[1]).Replace(rapid.SampledFrom(forms).Draw(r, "form")) + "\n"

		plain, edits := fixed(t, name, []byte(text))
		require.NotEmpty(r, edits, text)
		before, after := text[:edits[0].Start], text[edits[0].End:]
		require.Equal(r, spelling[1], text[edits[0].Start:edits[0].End])
		require.Contains(r, []string{before + spelling[2] + after, before + `"` + spelling[2] + `"` + after}, string(plain))
		if name == "job.sh" {
			out, err := exec.CommandContext(t.Context(), bash, "-c", string(plain)).Output()
			require.NoError(r, err)
			require.Equal(r, spelling[2]+"\n", string(out))
		} else {
			var pod struct {
				Containers []struct{ Env []map[string]any }
			}
			require.NoError(r, yaml.Unmarshal(plain, &pod))
			require.Equal(r, spelling[2], pod.Containers[0].Env[0]["value"], "it must be a string")
		}
		for encoding, save := range encodings {
			once, _ := fixed(t, name, save(text))
			require.Equal(r, save(string(plain)), once, "%s as %s", text, encoding)
			_, more := fixed(t, name, once)
			require.Empty(r, more)
		}
	})
}

func TestNothingIsFixedByAGuess(t *testing.T) {
	for _, text := range []string{
		"GB=8\nexport ¤=${GB}G", "H=8G\nexport ¤=$H", "export ROCSHMEM_HEAPSIZE=8G", "export ¤=8", "export ROCSHMEM_BACKEND=gdaa", "export ROCSHMEM_SQ_SIZE=64",
		"export ROCSHMEM_WAIT_TIMEOUT=9", "sed -i s/¤=8G/¤=4G/ job", "./submit _env_¤=8G",
	} {
		result, found := run(t, tree("job.sh", text), check.Options{}, "job.sh")
		assert.NotEmpty(t, found, text)
		assert.Empty(t, result.Changes(), text)
	}
	files := tree("job.sh", "source env.sh", "env.sh", "BAD")
	result, _ := run(t, files, check.Options{}, "job.sh")
	assert.Empty(t, result.Changes(), "a file that was not asked for")
	result, _ = run(t, files, check.Options{}, ".")
	assert.Len(t, result.Changes(), 1)
}

const pod = "containers:\n- env:\n  - name: ¤\n    value: "

func TestNothingIsFixedWhoseSpellingMattersElsewhere(t *testing.T) {
	for _, files := range [][]string{
		{"a.sh", "BAD\nsrun --mem=$¤ ./app"}, {"a.sh", "BAD\necho ${¤%G}"}, {"a.sh", "BAD\n[ \"$¤\" = 8G ] && big=1"}, {"a.sh", "export ¤=${HEAP:=8G}"},
		{"a.sh", "BAD", "b.sh", "source a.sh\nsrun --mem=${¤} ./app"}, {"b.sh", "BAD", "a.sh", "source b.sh\nsrun --mem=${¤} ./app"},
		{"Makefile", "¤ ?= 8G\nBYTES := $(subst G,000000000,$(¤))"}, {"Dockerfile", "FROM a\nENV ¤=8G\nENV OTHER=$¤"},
		{"a.py", `os.environ["A"] = os.environ["¤"] = "8G"`}, {"a.py", `os.environ["¤"] = "8G"; n = int(os.getenv("¤")[:-1])`},
		{"a.py", `¤ = "8G"`}, {"a.py", `s.replace("¤=8G", "")`},
		{"a.yaml", pod + "&m 8Gi\n  resources: {limits: {memory: *m}}"},
		{"a.py", `w = """` + "\n¤: 8G" + `"""`}, {"a.sh", "cat <<E\nE\nkubectl patch -p \"\n" + pod + "8G\n\""},
		{"env.sh", "BAD", "job.sh", ". ./env.sh; GB=${¤%G}; export ¤=$((GB<<30)); srun ./app"},
		{"a.tpl", `¤: {{ .Values.heap | default "8G" }}`}, {"a.yaml", `run: 'yq "{¤: 8G}"'`},
		{"a.py", `f.write("export ROCSHMEM_BOOTSTRAP_TIMEOUT=1m" "30s\n")`},
		{"slurm-1.out", "+ BAD"}, {"a.patch", "@@ -1 +1 @@\n BAD"}, {"a.toml", "ROCSHMEM_UNIQUEID_WITH_MPI = true"},
	} {
		result, found := run(t, tree(files...), check.Options{}, ".")
		assert.Contains(t, found, "misread", files)
		assert.Empty(t, result.Changes(), files)
	}
}

func TestAnUnsafeFixFitsItsPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"a.sh", "BAD\necho \"heap: $¤\"\n[ -n \"$¤\" ] && docker run -e ¤=\"${¤:?}\" -e ¤=$¤ -e ¤ image", "=GOOD\n"},
		{"a.cfg", "[env]\n¤: 8G", ": GOOD"}, {"a.tpl", `¤: {{ .Values.heap | default "8G" | quote }}`, `"GOOD"`},
		{"a.sh", "export ¤=${¤:-8G}", ":-GOOD}"}, {"a.sh", "kubectl apply -f - <<'E'\n" + pod + "8G\nE", `value: "GOOD"`},
		{"a.py", `os.environ["¤"] = "8G"` + "\n" + `print(os.environ["¤"])`, `= "GOOD"`}, {"a.toml", "¤ = '''8G'''", "'''GOOD'''"},
	} {
		result, _ := run(t, tree(c[0], c[1]), check.Options{UnsafeFixes: true}, ".")
		if assert.Len(t, result.Changes(), 1, c[1]) {
			assert.Contains(t, string(result.Changes()[0].New), long(c[2]))
		}
	}
}

func TestAFixIsInTheFilesLanguage(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "import os\n" + `os.environ["¤"] = "8G"`, `os.environ["¤"] = "GOOD"`},
		{"a.py", `import os; os.environ["ROCSHMEM_WAIT_TIMEOUT"] = "9"`, "remove ROCSHMEM_WAIT_TIMEOUT"},
		{"a.sh", "export ROCSHMEM_HEAPSIZE=$1", "rename it to ¤"},
		{"a.py", "import os\nH = '8G'\nenv = dict(os.environ, ¤=H)", "write GOOD in place of 8G"},
		{"Makefile", "export ROCSHMEM_TURBO=1", "remove ROCSHMEM_TURBO"},
		{"a.sh", "export ROCSHMEM_SQ_SIZE=64", "add export ROCSHMEM_GDA_SQ_SIZE=64"},
		{"a.py", `import os; os.environ["ROCSHMEM_HEAPSIZE"] = str(8 << 30)`, "rename it to ¤, with the value GOOD"},
		{"a.lua", `setenv("¤", "8G")`, `setenv("¤", "GOOD")`},
		{"a.yaml", "env:\n  ¤: 8G", `¤: "GOOD"`},
		{"a.yaml", "- name: ROCSHMEM_HEAPSIZE\n  value: '8G'", "rename it to ¤, with the value GOOD"},
		{"Dockerfile", "FROM a\nENV ¤ 8G", "ENV ¤ GOOD"},
		{"Makefile", "export ¤ ?= 8G", "¤ ?= GOOD"},
	} {
		result, _ := run(t, tree(c[0], c[1]), check.Options{}, c[0])
		require.NotEmpty(t, result.Findings, c[1])
		assert.Equal(t, long(c[2]), result.Findings[0].Fix)
	}
}

func TestNoUnitIsGuessedForAComputedNumber(t *testing.T) {
	for _, c := range [][3]string{
		{"a.sh", "export ¤=$((2^32))", ""},
		{"a.sh", "export ¤=$((4*8))", ""},
		{"a.sh", "N=$((4*8))\nexport ¤=$N", ""},
		{"a.sh", "export ROCSHMEM_HEAPSIZE=$((4*8))", ""},
		{"a.py", `import os; os.environ["¤"] = str(4*8)`, ""},
		{"a.sh", "export ¤=8", "¤=GOOD"},
	} {
		result, _ := run(t, tree(c[0], c[1]), check.Options{}, c[0])
		require.NotEmpty(t, result.Findings, c[1])
		assert.Equal(t, long(c[2]), result.Findings[0].Fix, c[1])
	}
}

func TestOnlyTheSpacesAroundANameAreToGo(t *testing.T) {
	for name, text := range map[string]string{
		"compose.yaml": "services:\n  w:\n    image: a\n    environment:\n      - ROCSHMEM_BACKEND = gda", "a.sh": `docker run -e "ROCSHMEM_BACKEND = gda" img`,
	} {
		result, _ := run(t, tree(name, text), check.Options{}, name)
		require.NotEmpty(t, result.Findings, text)
		assert.Equal(t, "ROCSHMEM_BACKEND=gda", result.Findings[0].Fix, text)
	}
}
