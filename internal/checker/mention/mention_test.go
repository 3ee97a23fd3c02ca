package mention

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tables ¤ stands for ROCSHMEM_HEAP_SIZE, and § for ROCSHMEM_HCA_LIST.
var long = strings.NewReplacer("¤", "ROCSHMEM_HEAP_SIZE", "§", "ROCSHMEM_HCA_LIST").Replace

// verdicts has each literal, ? for a computed value with its tail, and ! for a bare name.
func verdicts(file, text string) string {
	var all []string
	for _, m := range Scan(file, long(text)) {
		switch {
		case m.Printed:
		case m.Role == Literal:
			all = append(all, m.Value)
		case m.Role == Computed:
			all = append(all, "?"+m.Value)
		case m.Role == Bare:
			all = append(all, "!")
		}
	}
	return strings.Join(all, " ")
}

// literals all give 8G. Each starts with the name of its file.
var literals = []string{
	"x ¤=8G", "x export ¤='8G' # c", `x ¤="8G" ./app`, "x (¤=8G)", "x ¤=8G;", "x docker run -e¤=8G \\", `x -e "¤=8G"`, `x "-x ¤=\"8G\""`,
	"x --export=ALL,¤=8G,A=1", "x --export=¤=8G,ALL", "x #SBATCH --export=¤=8G", "x ¤=${¤:-8G}", `x ¤="${H:-"8G"}"`, "x ¤=${A:-${B:-8G}}",
	`x : "${¤:=8G}"`, "x ¤=$${¤:-8G}", `x -e ¤=\${¤:-8G}`, "x APPTAINERENV_¤=8G", "x setenv ¤ 8G", `x setenv ¤ "8G"`, "x ENV ¤ 8G", "x set -gx ¤ 8G",
	"x mpiexec -genv ¤ 8G ./app", "x set env(¤) 8G", "x.service Environment=\"A=1\" \"¤=8G\"", "x ¤ ?= 8G", "x export ¤ := 8G # c", "x ¤:=8G",
	"x.toml ¤ = \"8G\"", "x.toml env = { ¤ = '8G', A = 1 }", "x.yaml ¤: 8G", "x.yaml   '¤': \"8G\" # c", "x.yaml {¤: 8G, A: 1}", "x.yaml - ¤=8G",
	"x.yaml [¤=8G, A=1]", "x.yaml ¤: &a 8G", "x.yaml ¤: !!str 8G", "x.yaml ¤:\n  value: 8G", "x.yaml - name: ¤\n  # c\n  value: '8G'",
	"x.yaml - value: 8G\n  name: ¤", "x.yaml - {name: ¤, value: 8G}", "x.yaml ¤: ${H:-8G}", "x.yaml run: it's ¤=8G",
	`x.json {"¤":"8G"}`, `x.json "name": "¤",` + "\n" + `"value": "8G"`, `x.json "#!/bin/sh\n¤=8G\n"`, `x.json "{\"¤\": \"8G\"}"`, `x.json "http://a" "¤=8G"`,
	`x.xml <env name="¤" value="8G"/>`, `x.lua setenv("¤", "8G")`, "x.lua pushenv(\n '¤',\n '8G'\n)", `x.py os.environ["¤"] = "8G"`, `x.py dict(¤="8G")`,
	`x.py [("¤", "8G")]`, "x.py '''\nexport ¤=8G\n'''", "x.py '''\n¤=8G ./app\n'''", `x.py f"{a} ¤=8G {b}"`,
	"x.py f('''\nsrun --export=ALL,¤=8G,A=1\n''')", "x.go s := `\n¤: 8G`", `x.go os.Setenv("¤", "8G")`, `x.go "¤=8G"`,
	`x.cpp setenv("¤", "8G", 1);`, `x.js process.env.¤ = '8G';`, `x.pl $ENV{¤} = "8G";`, `x.cmake set(ENV{¤} 8G)`, `x.ps1 $env:¤ = "8G"`, `x.rb "¤" => "8G"`,
	"x.tf name = \"¤\"\nvalue = \"8G\"", "x.md text\n```sh\n¤=8G\n```", "x.md 1. step\n   ~~~sh\n   ¤=8G\n   ~~~", "x.md > ```\n> ¤=8G", "x.md text\n\n    export ¤=8G",
	"x.rst .. code-block:: sh\n\n   export ¤=8G", "x.md <pre>\n¤=8G\n</pre>", "x.ipynb \"cell_type\": \"code\",\n\"source\": [\n\"%env ¤=8G\\n\"",
	`x.ipynb "os.environ[\"¤\"] = \"8G\"\n",`, "x echo ¤=8G >> $GITHUB_ENV", "x echo 'export ¤=8G' | ssh h", "x {\necho ¤=8G\necho b\n} > f",
	"x echo hi; ¤=8G ./app", `x echo "a" && ¤=8G ./app`, `x echo "export ¤=${¤:-8G}" > f`, `x.py print("¤=8G", file=f)`, "x a=$(echo ¤=8G)",
	"x.py print('¤=8G',\n file=f)", `x.rb f.puts "¤=8G"`, `x.jl println(io, "¤=8G")`, "x ./bench --mode print -x ¤=8G", `x.js setModelEnv("¤", "8G")`,
	"x.yml {\n  echo ¤=8G\n  cat a\n} >> f", "x.yml if a; then\n  echo ¤=8G\nfi >> f", "x.mk ¤ = $(or $(¤),8G)", "x.yaml ¤: ${oc.env:¤,8G}", "x.ini ¤={env:¤:8G}",
	`x.yaml ¤: {{ .Values.h | default "8G" | quote }}`, `x.yaml ¤: "{{ h | default('8G') }}"`, "x.yaml ¤: ${{ inputs.h || '8G' }}", "x tool --env ¤ 8G", "x set ::env(¤) 8G",
	"x.cmake p(ENVIRONMENT ¤=8G)", "x.rst .. code-block:: sh\n\n  ¤=8G docker build .", "x #PJM -x ¤=8G", "x.yaml ¤:\n  8G", `x.json {"value":"8G","name":"¤"}`,
	"x.yaml - key: ¤\n  value: 8G", "x sed -i s/¤=.*/¤=8G/ f",
}

func TestLiterals(t *testing.T) {
	for _, c := range literals {
		file, text, _ := strings.Cut(c, " ")
		for _, text := range []string{text, strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
			assert.Equal(t, "8G", verdicts(file, text), c)
		}
	}
}

func TestTheSieveHoldsEveryLiteral(t *testing.T) {
	var sieve Sieve
	for _, c := range append(literals, "ROCHSMEM_HEAP_SIZE=1", "rocshmem_heap_size=1", "RO_NET_CPU_QUEUE=1", "# rocshmem-env: allow") {
		assert.True(t, sieve.Holds([]byte(long(c))), c)
	}
	assert.False(t, sieve.Holds([]byte("PROCESS_GROUP NVSHMEM_DEBUG=1 rocshmem_putmem(a) -DROCSHMEM_HEAP_SIZE")))
}

func TestWhatIsNoSetting(t *testing.T) {
	for _, c := range []string{
		"x # ¤=8G", "x a # ¤=8G", "x ##SBATCH --export=¤=8G", "x a `# ¤=8G` b", "x $¤ ${¤} ${¤:-1} $(¤) ${#¤}", "x unset A ¤", "x -x ¤", "x export ¤", "x -e ¤=$¤",
		`x -e ¤="${¤}"`, "x --export=ALL,¤", "x env | grep ¤", "x echo ¤=8G", `x echo "use ¤=8G | more" >&2`, `x echo "¤=${¤:-unset}" | tee log`,
		`x echo "¤: ${¤:-auto}" >> log`, "x ¤=${¤:-<unset>}", "x [[ $a == 1 && ¤ == 2 ]]", "x cmake -D¤=1", "x.yaml help: Raise ¤ if the job fails",
		"x.yaml ¤: the size of the heap", "x.yaml ¤: ${{ env.¤ }}", "x.yaml {{/*\n¤: 8G\n*/}}", "x.yaml rocshmem_heap_size: 8G", "x.ini ; ¤=8G", "x.lua -- setenv('¤', '8G')",
		"x.lua --[[\n¤=8G\n]]", "x.cpp // ¤=8G", "x.cpp /* a\n¤=8G */", "x.cpp const int ¤ = 1 << 30;", "x.cpp f(ROCSHMEM_CMP_EQ, ROCSHMEM_TEAM_WORLD);", `x.cpp getenv("¤")`,
		"x.py ¤ = 4", "x.py ROCSHMEM_CMP_EQ = 0", `x.py os.environ.get("¤", "8G")`, `x.py x = os.environ["¤"]`, `x.py if "¤" in os.environ:`, `x.py print("¤=8G")`,
		`x.py f"¤={os.environ['¤']}"`, "x.cmake if($ENV{¤})", "x.cmake set(ROCSHMEM_BACKEND gda)", "x.md Never ¤=8G.\n\n| ¤ | 8G |\n`¤=8G`", "x.md ```\n```\n¤=8G",
		"x.md ```\nlog:3: error: ¤: 4 GiB on rank 0", "x.yaml k/last-applied-configuration: |\n  {\"¤\":\"8G\"}", `x.json {"k/last-applied-configuration":"{\"¤\":\"8G\"}"}`,
		"x.md <!--\n\n    ¤=8G\n-->", "x.md - a\n\n    Set `¤=8G` here.", "x.rst Title\n~~~~~\n¤=8G", `x.json "# ¤=8G\n"`, "x.ipynb \"cell_type\": \"markdown\",\n\"¤=8G\"",
		"x.mk ! grep -r '¤=8G' .", "x.patch -export ¤=8G", `x echo "¤: $((¤ >> 30)) GB" | tee log`, `x log "¤=${¤:-auto}"`, `x.cpp cerr << "¤: unset";`,
		"x.md ```\n¤=<size>\n¤=N\nROCSHMEM_BACKEND=[ipc|ro]\n¤ (default: 1)", "x.mk ROCSHMEM_ARCH = gfx942", "x PassEnvironment=¤", "x.yaml ¤: 1GB by default",
		"x.ipynb \"outputs\": [\n\"¤=8G\"", "x ROCSHMEM_HOME=/opt NVSHMEM_SYMMETRIC_SIZE=1G PROCESS_ID=1 ROCM_PATH=x",
	} {
		file, text, _ := strings.Cut(c, " ")
		assert.Empty(t, verdicts(file, text), c)
	}
}

func TestValues(t *testing.T) {
	for c, want := range map[string]string{
		"x §=a,b,X=1 ¤=1,024": "a,b 1,024", "x.yaml §: a, b": "a, b", "x ¤=$((8 << 30))": "8589934592", `x ¤=""`: "", "x.yaml ¤: 8 GB": "8 GB",
		"x ¤=$H": "?", "x ¤=${N}G": "?G", `x ¤="$N"G`: "?G", "x ¤=${N:-8}G": "?G", "x ¤=<bytes>": "?", "x ¤=": "?", "x ¤+=1": "?", "x ¤=`a`": "?", "x ¤=$((¤ * 2))": "?",
		"x.yaml ¤: {{ .Values.h }}": "?", "x.yaml ¤: '{{ h }}Gi'": "?Gi", "x.yaml ¤: *a": "?", "x.yaml ¤:": "?", "x.yaml - name: ¤\n- value: 1": "?", "x.yaml - name: ¤\n  valueFrom: x": "?",
		`x.py "¤=" + n`: "?", `x.py "¤=%d" % n`: "?", `x.py {"¤": n}`: "?", `x.py {"¤": "8" + u}`: "?", `x.py {"¤": 8 * 1024}`: "?", `x.py {"¤": 8}`: "8",
		"x.toml ¤ = 1_024": "1024", `x.yaml a: ¤=8G"B"`: "?", "x.yaml ¤: 4*1024": "4*1024", "x.mk export ROCSHMEM_UNIQUE_ID_WITH_MPI=1": "1",
		"x.csv ¤,8G": "!", "x put ¤ 8G": "!", `x.go const k = "¤"`: "!",
		"x ROCSHMEM_HEAPSIZE=1 ROCSHEM_HEAP_SIZE=2 ROC_SHMEM_HEAP_SIZE=3 export rocshmem_heap_size=4": "1 2 3 4",
	} {
		file, text, _ := strings.Cut(c, " ")
		assert.Equal(t, want, verdicts(file, text), c)
	}
}

func TestSpans(t *testing.T) {
	text := long("a\n- name: ¤\n  value: \"8G\"\nx os.environ['¤'] = '4G' # c")
	found := Scan("", text)
	require.Len(t, found, 2)
	cut := func(s Span) string { return text[s.Start:s.End] }
	assert.Equal(t, []int{2, 3}, []int{found[0].Line, found[0].ValueLine})
	assert.Equal(t, `value: "8G"`, cut(found[0].Statement))
	assert.Equal(t, long(`os.environ['¤'] = '4G'`), cut(found[1].Statement))
	assert.Equal(t, "4G", cut(found[1].ValueSpan))
}

func FuzzScan(f *testing.F) {
	for _, c := range literals {
		file, text, _ := strings.Cut(c, " ")
		f.Add(file, long(text))
	}
	f.Add("a.yaml", "ROCSHMEM_HEAP_SIZE: \u00a08G\nROCSHMEM_HEAP_SIZE:\v8G # note\n")
	f.Fuzz(func(t *testing.T, file, text string) {
		for _, m := range Scan(file, text) {
			require.Equal(t, m.Name, text[m.Start:m.End])
			require.Equal(t, strings.Count(text[:m.Start], "\n")+1, m.Line)
			require.LessOrEqual(t, len(text[m.Statement.Start:m.Statement.End]), len(text))
			if m.ValueSpan != (Span{}) {
				require.Equal(t, m.Value, text[m.ValueSpan.Start:m.ValueSpan.End])
			}
		}
	})
}
