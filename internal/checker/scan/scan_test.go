package scan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// table holds texts by the name of their file.
type table map[string][]string

func (all table) each(try func(file, text string)) {
	for file, texts := range all {
		for _, text := range texts {
			try(file, text)
			try(file, strings.ReplaceAll(text+"\n", "\n", "\r\n"))
		}
	}
}

func mentions(file, text string) []scan.Mention {
	return scan.New(toy.Catalog{}).Text(value.Whole(file, text), language.Of(file, text))
}

// verdicts has each value with ? for its holes and ~ if it is doubtful, and ! for each bare name.
func verdicts(file, text string) string {
	var all []string
	for _, m := range mentions(file, text) {
		shown := strings.ReplaceAll(m.Value.String(), value.Hole, "?")
		switch {
		case m.Role == scan.Bare:
			all = append(all, "!")
		case m.Role == scan.Named:
			all = append(all, "named")
		case m.Path == fact.Doubtful:
			all = append(all, "~"+shown)
		case m.Role == scan.Sets:
			all = append(all, shown)
		}
	}
	return strings.Join(all, " ")
}

func cell(kind, source string) string {
	return `{"cells": [{"cell_type": "` + kind + `", "outputs": [{"text": ["CAR_FUEL=1"]}], "source": [` + source + `]}]}`
}

// literals all give the value 8G.
var literals = table{
	"x": {
		"CAR_FUEL=8G",
		"export CAR_FUEL='8G' # c",
		`CAR_FUEL="8G" ./app`,
		"(CAR_FUEL=8G)",
		"CAR_FUEL=8G;",
		`docker run -eCAR_FUEL=8G \`,
		`-e "CAR_FUEL=8G"`,
		`"-x CAR_FUEL=\"8G\""`,
		"--export=ALL,CAR_FUEL=8G,A=1",
		"--export=CAR_FUEL=8G,ALL",
		"#SBATCH --export=CAR_FUEL=8G",
		"CAR_FUEL=${CAR_FUEL:-8G}",
		`CAR_FUEL="${H:-"8G"}"`,
		"CAR_FUEL=${A:-${B:-8G}}",
		`: "${CAR_FUEL:=8G}"`,
		"CAR_FUEL=$${CAR_FUEL:-8G}",
		`-e CAR_FUEL=\${CAR_FUEL:-8G}`,
		"APPTAINERENV_CAR_FUEL=8G",
		"setenv CAR_FUEL 8G",
		`setenv CAR_FUEL "8G"`,
		"ENV CAR_FUEL 8G",
		"set -gx CAR_FUEL 8G",
		"mpiexec -genv CAR_FUEL 8G ./app",
		"set env(CAR_FUEL) 8G",
		"CAR_FUEL ?= 8G",
		"export CAR_FUEL := 8G # c",
		"CAR_FUEL:=8G",
		"echo CAR_FUEL=8G >> $GITHUB_ENV",
		"echo 'export CAR_FUEL=8G' | ssh h",
		"echo hi; CAR_FUEL=8G ./app",
		`echo "a" && CAR_FUEL=8G ./app`,
		`echo "export CAR_FUEL=${CAR_FUEL:-8G}" > f`,
		"a=$(echo CAR_FUEL=8G)",
		"./bench --mode print -x CAR_FUEL=8G",
		"set ::env(CAR_FUEL) 8G",
		"#PJM -x CAR_FUEL=8G",
	},
	"x.service": {
		`Environment="A=1" "CAR_FUEL=8G"`,
	},
	"x.toml": {
		`CAR_FUEL = "8G"`,
		"env = { CAR_FUEL = '8G', A = 1 }",
	},
	"x.yaml": {
		"CAR_FUEL: 8G",
		`  'CAR_FUEL': "8G" # c`,
		"{CAR_FUEL: 8G, A: 1}",
		"- CAR_FUEL=8G",
		"[CAR_FUEL=8G, A=1]",
		"CAR_FUEL: &a 8G",
		"CAR_FUEL: !!str 8G",
		"CAR_FUEL:\n  value: 8G",
		"- name: CAR_FUEL\n  # c\n  value: '8G'",
		"- {name: CAR_FUEL, value: 8G}",
		"CAR_FUEL: ${H:-8G}",
		"run: it's CAR_FUEL=8G",
		"CAR_FUEL: ${oc.env:CAR_FUEL,8G}",
		`CAR_FUEL: {{ .Values.h | default "8G" | quote }}`,
		`CAR_FUEL: "{{ h | default('8G') }}"`,
		"CAR_FUEL: ${{ inputs.h || '8G' }}",
		"- key: CAR_FUEL\n  value: 8G",
		"- value: 8G\n  name: CAR_FUEL\n- value: 1",
		"[{value: 8G, name: CAR_FUEL}, {value: 1}]",
	},
	"x.json": {
		`{"CAR_FUEL":"8G"}`,
		"{\n \"Value\": \"8G\",\n \"Name\": \"CAR_FUEL\"\n}",
		"\"name\": \"CAR_FUEL\",\n\"value\": \"8G\"",
		`"#!/bin/sh\nCAR_FUEL=8G\n"`,
		`"{\"CAR_FUEL\": \"8G\"}"`,
		`"http://a" "CAR_FUEL=8G"`,
	},
	"x.xml": {
		`<env name="CAR_FUEL" value="8G"/>`,
	},
	"x.lua": {
		`setenv("CAR_FUEL", "8G")`,
		"pushenv(\n 'CAR_FUEL',\n '8G'\n)",
	},
	"x.py": {
		`os.environ["CAR_FUEL"] = "8G"`,
		`dict(CAR_FUEL="8G")`,
		`[("CAR_FUEL", "8G")]`,
		"'''\nexport CAR_FUEL=8G\n'''",
		"'''\nCAR_FUEL=8G ./app\n'''",
		`f"{a} CAR_FUEL=8G {b}"`,
		"f('''\nsrun --export=ALL,CAR_FUEL=8G,A=1\n''')",
		`print("CAR_FUEL=8G", file=f)`,
		"print('CAR_FUEL=8G',\n file=f)",
		`populate_env("CAR_FUEL", "8G")`,
		`job.set_default("CAR_FUEL", "8G")`,
		`print(run("CAR_FUEL=8G ./app"))`,
		`print(1); os.system("CAR_FUEL=8G ./app")`,
	},
	"x.go": {
		"s := `\nCAR_FUEL: 8G`",
		`os.Setenv("CAR_FUEL", "8G")`,
		`"CAR_FUEL=8G"`,
	},
	"x.cpp": {
		`setenv("CAR_FUEL", "8G", 1);`,
		`std::cout << "x"; system("CAR_FUEL=8G ./app");`,
	},
	"x.js": {
		"process.env.CAR_FUEL = '8G';",
		`setModelEnv("CAR_FUEL", "8G")`,
		`populateEnv("CAR_FUEL", "8G")`,
	},
	"x.pl": {
		`$ENV{CAR_FUEL} = "8G";`,
	},
	"x.cmake": {
		"set(ENV{CAR_FUEL} 8G)",
		"p(ENVIRONMENT CAR_FUEL=8G)",
	},
	"x.ps1": {
		`$env:CAR_FUEL = "8G"`,
	},
	"x.rb": {
		`"CAR_FUEL" => "8G"`,
		`ENV["CAR_FUEL"] ||= "8G"`,
		"raise 'x' if y\nsystem 'CAR_FUEL=8G ./app'",
		`f.puts "CAR_FUEL=8G"`,
	},
	"x.tf": {
		"name = \"CAR_FUEL\"\nvalue = \"8G\"",
	},
	"x.md": {
		"text\n```sh\nCAR_FUEL=8G\n```",
		"1. step\n   ~~~sh\n   CAR_FUEL=8G\n   ~~~",
		"> ```\n> CAR_FUEL=8G",
		"text\n\n    export CAR_FUEL=8G",
		"<pre>\nCAR_FUEL=8G\n</pre>",
		"```console\n$ CAR_FUEL=8G ./app\nok\n```",
	},
	"x.rst": {
		".. code-block:: sh\n\n   export CAR_FUEL=8G",
		".. code-block:: sh\n\n  CAR_FUEL=8G docker build .",
	},
	"x.jl": {
		`println(io, "CAR_FUEL=8G")`,
	},
	"x.mk": {
		"CAR_FUEL = $(or $(CAR_FUEL),8G)",
	},
	"x.ini": {
		"CAR_FUEL={env:CAR_FUEL:8G}",
	},
	"x.adoc": {
		"[source,bash]\n----\nCAR_FUEL=8G ./app\n----",
	},
	"x.ipynb": {
		cell("code", `"%env CAR_FUEL=8G\n"`),
		cell("code", `"os.environ[\"CAR_FUEL\"] = \"8G\"\n"`),
		cell("code", `"a = 1\n", "!CAR_FUEL=8G ./app"`),
		cell("code", `"%%bash\n", "export CAR_FUEL=8G"`),
	},
}

// silent texts set nothing, as their syntax shows.
var silent = table{
	"x": {
		"# CAR_FUEL=8G",
		"a # CAR_FUEL=8G",
		"##SBATCH --export=CAR_FUEL=8G",
		"a `# CAR_FUEL=8G` b",
		"$CAR_FUEL ${CAR_FUEL} ${CAR_FUEL:-1} $(CAR_FUEL) ${#CAR_FUEL}",
		"unset A CAR_FUEL",
		"-x CAR_FUEL",
		"export CAR_FUEL",
		"-e CAR_FUEL=$CAR_FUEL",
		`-e CAR_FUEL="${CAR_FUEL}"`,
		"--export=ALL,CAR_FUEL",
		"env | grep CAR_FUEL",
		"[[ $a == 1 && CAR_FUEL == 2 ]]",
		"cmake -DCAR_FUEL=1",
		"PassEnvironment=CAR_FUEL",
	},
	"x.yaml": {
		"CAR_FUEL: ${{ env.CAR_FUEL }}",
		"{{/*\nCAR_FUEL: 8G\n*/}}",
		"car_fuel: 8G",
		"kubectl.kubernetes.io/last-applied-configuration: |\n  {\"CAR_FUEL\":\"8G\"}",
	},
	"x.ini": {
		"; CAR_FUEL=8G",
	},
	"x.lua": {
		"-- setenv('CAR_FUEL', '8G')",
		"help([[\nCAR_FUEL=8G\n]])",
		"--[[\nCAR_FUEL=8G\n]]",
	},
	"x.cpp": {
		"// CAR_FUEL=8G",
		"/* a\nCAR_FUEL=8G */",
		"const int CAR_FUEL = 1 << 30;",
		"f(CAR_CMP_EQ, CAR_TEAM_WORLD);",
		`getenv("CAR_FUEL")`,
		`cerr << "CAR_FUEL: unset";`,
		"fprintf(stderr, \"raise CAR_FUEL, \"\n  \"or set CAR_FUEL=8G\");",
		"std::cerr << a\n  << \"set CAR_FUEL\";",
		`use("CAR_FUEL");`,
	},
	"x.py": {
		"CAR_FUEL = 4",
		"CAR_CMP_EQ = 0",
		`os.environ.get("CAR_FUEL", "8G")`,
		`x = os.environ["CAR_FUEL"]`,
		`monkeypatch.delenv("CAR_FUEL", raising=False)`,
		`if "CAR_FUEL" in os.environ:`,
		`print("CAR_FUEL=8G")`,
		`f"CAR_FUEL={os.environ['CAR_FUEL']}"`,
		"def f():\n  \"\"\"Reads CAR_FUEL.\"\"\"",
		"raise ValueError(\n  f\"bad CAR_FUEL: {a}\"\n)",
	},
	"x.cmake": {
		"if($ENV{CAR_FUEL})",
		"set(CAR_BACKEND gda)",
	},
	"x.md": {
		"Never CAR_FUEL=8G.\n\n| CAR_FUEL | 8G |\n`CAR_FUEL=8G`",
		"```\n```\nCAR_FUEL=8G",
		"```\nlog:3: error: CAR_FUEL: 4 GiB on rank 0",
		"<!--\n\n    CAR_FUEL=8G\n-->",
		"- a\n\n    Set `CAR_FUEL=8G` here.",
		"```\nCAR_FUEL=<size>\nCAR_BACKEND=[ipc|ro]\nCAR_FUEL (default: 1)",
	},
	"x.json": {
		`  "kubectl.kubernetes.io/last-applied-configuration": "{\"CAR_FUEL\":\"8G\"}"`,
		`"# CAR_FUEL=8G\n"`,
	},
	"x.rst": {
		"Title\n~~~~~\nCAR_FUEL=8G",
	},
	"x.patch": {
		"-export CAR_FUEL=8G",
	},
	"x.mk": {
		"CAR_ARCH = gfx942",
	},
	"x.log": {
		"raise CAR_FUEL and try again",
	},
	"x.ipynb": {cell("markdown", `"CAR_FUEL=8G"`)},
}

func TestLiterals(t *testing.T) {
	literals.each(func(file, text string) {
		assert.Equal(t, "8G", verdicts(file, text), "%s: %s", file, text)
		assert.True(t, scan.New(toy.Catalog{}).Holds(text), text)
	})
}

func TestWhatSetsNothing(t *testing.T) {
	silent.each(func(file, text string) { assert.Empty(t, verdicts(file, text), "%s: %s", file, text) })
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"x", "CAR_NAME=a,b,X=1 CAR_FUEL=1,024", "a,b 1,024"},
		{"x", "CAR_FUEL=$((8 << 30))", "?"},
		{"x", `CAR_FUEL=""`, ""},
		{"x", "CAR_FUEL=$H", "?"},
		{"x", "CAR_FUEL=${N}G", "?G"},
		{"x", `CAR_FUEL="$N"G`, "?"},
		{"x", "CAR_FUEL=${N:-8}G", "?G"},
		{"x", "CAR_FUEL=<bytes>", "?"},
		{"x", "CAR_FUEL=@FUEL@", "?"},
		{"x", "CAR_FUEL=", "?"},
		{"x", "CAR_FUEL+=1", "?"},
		{"x", "CAR_FUEL=`a`", "?"},
		{"x", "CAR_FUEL=$((CAR_FUEL * 2))", "?"},
		{"x.yaml", "CAR_NAME: a, b", "a, b"},
		{"x.yaml", "CAR_FUEL: 8 GB", "8 GB"},
		{"x.yaml", "CAR_FUEL: {{ .Values.h }}", "?"},
		{"x.yaml", "CAR_FUEL: '{{ h }}Gi'", "?Gi"},
		{"x.yaml", "CAR_FUEL: *a", "?"},
		{"x.yaml", "CAR_FUEL:", "?"},
		{"x.yaml", "- name: CAR_FUEL\n- value: 1", "?"},
		{"x.yaml", "- name: CAR_FUEL\n  valueFrom: x", "?"},
		{"x.yaml", `a: CAR_FUEL=8G"B"`, "?"},
		{"x.yaml", "CAR_FUEL: 4*1024", "4*1024"},
		{"x.py", `"CAR_FUEL=" + n`, "?"},
		{"x.py", `"CAR_FUEL=%d" % n`, "?"},
		{"x.py", `{"CAR_FUEL": n}`, "?"},
		{"x.py", `dict(a, CAR_FUEL=n)`, "?"},
		{"x.py", `{"CAR_FUEL": "8" + u}`, "?"},
		{"x.py", `{"CAR_FUEL": 8 * 1024}`, "?"},
		{"x.py", `{"CAR_FUEL": 8}`, "8"},
		{"x.nomad", "env {\n  CAR_FUEL = var.tank\n}", "?"},
		{"x.js", "const CAR_FUEL = 1; f({CAR_FUEL: tank})", "?"},
		{"x.rs", "fn f<'a>() {} // CAR_FUEL=8G", ""},
		{"x.rst", ".. note::\n\n   Never use CAR_FUEL=8G here", ""},
		{"x.toml", "CAR_FUEL = 1_024", "?"},
		{"x.mk", "export CAR_WINGS=1", "1"},
		{"x", "CAR_BUILD=1 SCAR_TISSUE=2", ""},

		// No word gives silence.
		{"x", "tool --env CAR_FUEL 8G", "!"},
		{"x.yaml", "- value: 8G\n- name: CAR_FUEL\n- value: 1", "?"},
		{"x.yaml", "CAR_FUEL:\n  8G", "?"},
		{"x.yaml", `- "CAR_FUEL"`, "named"},
		{"x", `echo "no CAR_FUEL here"`, "named"},
		{"x.md", "```sh\nexport CAR_FUEL=LITRES\n```", "~LITRES"},
		{"x.py", `{"CAR_FUEL": "int", "CAR_TURBO": "flag", "CAR_NAME": "any"}`, "~int ~flag any"},
		{"x.py", `env = {"A": "1", "CAR_TURBO": "fast"}`, "fast"},
		{"x.yaml", "CAR_TURBO: fast", "fast"},
		{"x.yaml", "CAR_FUEL: FULL", "FULL"},
		{"x.sh", "cat <<E\n  CAR_FUEL: LITRES\nE", "~LITRES"},
		{"x.rb", "f(\n  a=1, CAR_FUEL=size\n)", "?"},
		{"x.lua", `names = {"CAR_FUEL"}`, "!"},
		{"x.jl", `withenv("CAR_FUEL" => "8G")`, "8G"},
		{"x.md", "```yaml\nCAR_FUEL: LITRES\n```", "~LITRES"},
		{"x.yaml", "CAR_FUEL: 1#2", "1#2"},
		{"x.mk", "CAR_FUEL := 1m\\\n30s", "?"},
		{"x.py", `cmd = "CAR_TURBO=fast ./app"`, "fast"},
		{"x.log", "CAR_TURBO=unset", "~unset"},
		{"x.csv", "CAR_FUEL,8G", "!"},
		{"x", "put CAR_FUEL 8G", "!"},
		{"x.go", `const k = "CAR_FUEL"`, "!"},
		{"x.yml", "- do: mytool set env var CAR_FUEL to 8G", "!"},
		{"x.c", `system("mytool set CAR_FUEL to 8G")`, "!"},
		{"x.c", `WARN("CAR_FUEL is low")`, "named"},
		{"x.txt", "We raised CAR_FUEL today.", "named"},
		{"x.go", `getOrSetEnv("CAR_FUEL", "8G")`, "~8G"},
		{"x.js", `replace("CAR_FUEL", "8G")`, "~8G"},
		{"x.py", `{"CAR_FUEL": "TRUCK_FUEL"}`, "~TRUCK_FUEL"},
		{"x.yaml", "CAR_FUEL: the size of the tank", "~the size of the tank"},
		{"x", "echo CAR_FUEL=8G", "~8G"},
		{"x", `log "CAR_FUEL=${CAR_FUEL:-auto}"`, "~auto"},
		{"x", "sed -i 's/^CAR_FUEL=8G/' f", "~8G"},
		{"x", "MY_CAR_FUEL=8G", "~8G"},
	} {
		assert.Equal(t, c.want, verdicts(c.file, c.text), c.text)
	}
}

func TestOnlyAStatementOfItsOwnIsStraight(t *testing.T) {
	try := func(want bool) func(file, text string) {
		return func(file, text string) {
			found := mentions(file, text)
			require.NotEmpty(t, found, text)
			assert.Equal(t, want, found[len(found)-1].Path == fact.Straight, text)
		}
	}
	table{
		"Makefile":  {"export CAR_FUEL ?= 8G", "CAR_FUEL := 8G", "run: export CAR_FUEL = 8G"},
		"a.service": {`Environment="A=1" "CAR_FUEL=8G"`},
		"a.lua":     {`setenv("CAR_FUEL", "8G") -- full`},
		"a.tcl":     {"setenv CAR_FUEL 8G"},
		"a.c":       {"int main() {\n  setenv(\"CAR_FUEL\", \"8G\", 1);\n}"},
		"a.ipynb":   {cell("code", `"os.environ['CAR_FUEL'] = '8G'"`)},
	}.each(try(true))
	table{
		"Makefile": {"PAIR = CAR_FUEL=8G", "PAIR = \\\n  CAR_FUEL=8G"},
		"a.toml":   {`CAR_FUEL = "8G"`},
		"a.lua":    {`x = setenv("CAR_FUEL", "8G")`, `my_setenv("CAR_FUEL", "8G")`},
		"a.go":     {"s := `\nexport CAR_FUEL=8G\n`"},
		"a.py":     {"f(\n os.environ.setdefault('CAR_FUEL', '8G')\n)", "a = \\\n os.environ['CAR_FUEL'] = '8G'"},
	}.each(try(false))
}

func TestASlipInThePrefixIsFound(t *testing.T) {
	s := scan.New(rocshmem.Catalog{})
	for _, name := range []string{
		"ROCHSMEM_HEAP_SIZE", "ROSCHMEM_HEAP_SIZE", "ROCSHEM_HEAP_SIZE", "ROC_SHMEM_HEAP_SIZE", "OCSHMEM_HEAP_SIZE",
		"rocshmem_heap_size", "RO_NET_CPU_QUEUE",
	} {
		found := s.Text(value.Whole("", "export "+name+"=1"), language.Named("a.sh"))
		require.Len(t, found, 1, name)
		assert.Equal(t, name, found[0].Name)
	}
	assert.False(t, s.Holds("PROCESS_GROUP NVSHMEM_DEBUG=1 rocshmem_putmem(a) -DROCSHMEM_HEAP_SIZE"))
	assert.True(t, s.Holds("env | grep ROCSHMEM"))
}

func TestOneHop(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"Makefile", "TANK ?= 8G\nexport CAR_FUEL = $(TANK)", "8G"},
		{"Makefile", "TANK = 1\nTANK = 2\nMY_TANK = 3\nexport CAR_FUEL = ${TANK}G", "1G 2G"},
		{"Makefile", "A = 1\nTANK = $(A)\nexport CAR_FUEL = $(TANK)", "?"},
		{"Makefile", "TANK = 8G\nexport CAR_FUEL = $(call litres,$(TANK))", "?"},
		{"a.yml", "big-tank: [1, '2G']\nCAR_FUEL: ${{ matrix.big-tank }}", "1 2G"},
		{"a.yml", "tank:\n  - 1\n  - 2G\nCAR_FUEL: ${{ matrix.tank }}", "1 2G"},
		{"a.yml", "tank:\n  description: How much\n  default: 8G\nCAR_FUEL: ${{ inputs.tank }}", "8G"},
		{"a.yml", "tank: ''\nCAR_FUEL: ${{ inputs.tank }}", "?"},
		{"a.yml", "size: 8G\nCAR_FUEL: {{ .Values.tank.size }}", "?"},
	} {
		m := mentions(c.file, c.text)[0]
		hop := scan.NewHop(textfile.File{Name: c.file, Text: c.text}, language.Named(c.file))
		var got []string
		for _, text := range hop.Follow(fact.Variable{Name: m.Name, At: m.At, Value: value.Of(m.Value)}, "").Texts {
			got = append(got, strings.ReplaceAll(text.String(), value.Hole, "?"))
			assert.Equal(t, text.Known(), text[0].Has(value.Borrowed), c.text)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), c.text)
	}
}

func FuzzScan(f *testing.F) {
	for _, all := range []table{literals, silent} {
		all.each(func(file, text string) { f.Add(file, text) })
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		if strings.Contains(text, value.Hole) {
			t.Skip("a binary file is not scanned")
		}
		hop := scan.NewHop(textfile.File{Name: file, Text: text}, language.Named(file))
		for _, m := range mentions(file, text) {
			require.Equal(t, strings.Count(text[:m.At.Start], "\n")+1, m.At.Line)
			for _, alternative := range hop.Follow(fact.Variable{Name: m.Name, At: m.At, Value: value.Of(m.Value)}, "").Texts {
				for _, p := range alternative {
					if p.Has(value.Verbatim) {
						require.Equal(t, p.S, text[p.At.Start:p.At.End])
					}
				}
			}
		}
	})
}
