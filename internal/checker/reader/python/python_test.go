package python

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In these tables ¤ stands for ROCSHMEM_HEAP_SIZE, and § for os.environ["¤"].
func source(text string) string {
	return strings.NewReplacer("¤", "ROCSHMEM_HEAP_SIZE", "§", `os.environ["ROCSHMEM_HEAP_SIZE"]`).Replace(text)
}

// resolved maps a program to the value that its children get.
var resolved = map[string]string{
	`§ = "8G"  # § = "1"`:                                              "8G",
	`§ = str(3 * 1024**3)`:                                             "3221225472",
	`§ = str(1 << 30 | 2 ** 2 ** 3 - -7 // 2)`:                         "1073742084",
	`§ = str(int(1.5 * 0x400) + 1_0 % 3)`:                              "1537",
	`§ = str(8 / 2) + str(4e9) + str(1e16)`:                            "4.04000000000.01e+16",
	`§ = str(2**64)`:                                                   "18446744073709551616",
	`§ = r"\t" '\x41\'' """G"""`:                                       `\tA'G`,
	"§ = \\\n  ('1'\n  # c\n  '2')":                                    "12",
	"N: int = 4\nN *= 2\n§ = f'{N}G{{}}'":                              "8G{}",
	"K, V = 'ROCSHMEM_', 'G'.lower()\nos.environ[K + 'HEAP_SIZE'] = V": "g",
	`§ = os.environ.get("X", "4")`:                                     "4",
	`§ = os.getenv("X") or "5"`:                                        "5",
	`§ = "1"; os.environ.setdefault("¤", "2")`:                         "1",
	`os.environ.update({"A": "1"}, ¤="2")`:                             "2",
	"d = dict(¤='3')\nos.environ.update(d)":                            "3",
	"c = {'n': 3}\nos.environ |= {'¤': str(c['n'])}":                   "3",
	"from os import (environ as e, sep)\ne['¤'] = '6'":                 "6",
	"import sys, os as x\nx.putenv('¤', '7')":                          "7",
	"N = '1'\ndef f(N):\n\tN = '2'\n§ = N":                             "1",
	"if __name__ == '__main__':\n  § = '9'":                            "9",
	"if os.sep:\n  pass\n§ = '9'":                                      "9",
}

func read(t *testing.T, text string) job.Job {
	t.Helper()
	j, err := Read(textfile.File{Name: "a.py", Text: source(text)})
	require.NoError(t, err, text)
	return j
}

func TestResolved(t *testing.T) {
	for text, want := range resolved {
		j := read(t, text)
		assert.Empty(t, j.Findings, text)
		if assert.Len(t, j.Main().Vars, 1, text) {
			assert.Empty(t, j.Main().Vars[0].Unresolved, text)
			assert.Equal(t, want, j.Main().Vars[0].Text, text)
		}
	}
}

func TestAgreesWithPython(t *testing.T) {
	const driver = `import os, sys
for text in sys.argv[1:]:
    exec(text, {"os": os, "__name__": "__main__"})
    os.system("printenv ¤")
    os.environ.pop("¤", None)
    os.unsetenv("¤")`
	args, want := []string{"-c", source(driver)}, ""
	for text, value := range resolved {
		args, want = append(args, source(text)), want+value+"\n"
	}
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "python3"), args...).CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Equal(t, want, string(out))
}

// A wanted text has each launch in brackets, then what is aside, then findings.
var cases = []struct{ text, want string }{
	{"", "[]"},
	{"'''Set ¤=1.'''\nprint('¤=', §, f'{os.getenv(\"¤\")}')\nif '¤' in os.environ: raise ValueError('¤')", "[]"},
	{"for k in ('¤', 'A'):\n  print(k, os.environ.get(k))", "[]"},
	{"§ = f'{os.environ[\"RANK\"]:#x}'", "[1:¤?]"},
	{`§ = f'{3:{"}"}>10}'`, "[1:¤?]"},
	{"§ = '1' if c else '2'", "[1:¤? 1 2]"},
	{"§ = '1'\nif c:\n  § = '2'\nelse: § = '3'", "[4:¤? 1 2 3]"},
	{"n = 1\ntry:\n  n = 2\nexcept E: pass\n§ = f'{n}G'", "[5:¤? 2G 1G]"},
	{"for n in [1, 2]:\n  § = str(n)", "[2:¤? 1 2]"},
	{"def f(n='1'):\n  § = n\n§ = '2'", "[3:¤? 1 2] 2:¤? 1"},
	{"def f():\n  global n\n  n = '1'\nn = '2'\n§ = n", "[5:¤? 2]"},
	{"c and os.putenv('¤', '1')", "[1:¤? 1]"},
	{"§ = '1'\ndel §", "[] 1:¤=1"},
	{"§ = '1'\nif c: os.environ.pop('¤')", "[1:¤? 1]"},
	{"§ = 4", "[1:¤? 4] 1:invalid:¤"},
	{"os.environ.update({\n'¤': True})", "[2:¤?] 2:invalid:¤"},
	{"os.environ['ROCSHMEM_HEAPSIZE'] = f()", "[1:ROCSHMEM_HEAPSIZE?]"},
	{"env = os.environ.copy()\nenv['¤'] = '1'", "[] [2:¤=1]"},
	{"§ = '1'\nsubprocess.run(c, env=dict(os.environ, ¤='2'))", "[1:¤=1] [2:¤=2]"},
	{"e = {**os.environ, '¤': '1'}\nrun(env=e)\ne['¤'] = '2'\nrun(env=e)", "[] [1:¤=1] [3:¤=2]"},
	{"self.env['¤'] = '1'", "[] 1:¤=1"},
	{"for k, v in {'¤': '1'}.items():\n  os.environ[k] = v", "[1:¤?] 1:¤=1"},
	{"os.environ[f'ROCSHMEM_{k}'] = '1'", "[] 1:unresolved:"},
	{"from dotenv import load_dotenv\nload_dotenv()", "[] 2:unresolved:"},
}

// Each program may end with another value than the one that it stores first.
func TestChangedDicts(t *testing.T) {
	for _, change := range []string{
		"f(c)", "f(x=c)", "f([c])", "self.tune(c)", "self.c = c", "c.popitem()", "u = c.update", "c[k] = '2'", "c.update(other)", "c.pop(k)",
		"[c][0][k] = '2'", "(c if x else {})[k] = '2'", "f({'env': c})", "def g(): return c", "a, *b = c, 1, 2",
		"for d in (c, {}): d[k] = '2'", "t = T(c)\nc['¤'] = '1'\nt.run()", "def g(): c['¤'] = '2'\nc['¤'] = '1'", "def g(): c[k] = '2'\nc['¤'] = '1'",
	} {
		v, ok := read(t, "c = {'¤': '1'}\n"+change+"\nos.environ.update(c)").Main().Get(source("¤"))
		assert.True(t, ok && v.Unresolved != "", change)
	}
	v, _ := read(t, "c = {'¤': '1'}\nprint(c, len(c), json.dumps(c), c.items())\nos.environ.update(c)").Main().Get(source("¤"))
	assert.Equal(t, "1", v.Text)
}

func TestOnlyUnknownValuesDrawANote(t *testing.T) {
	for text, checked := range map[string]bool{
		"def f():\n  § = '1'":                          true,
		"N = 4\ndef f():\n  § = f'{N}G' if c else '1'": true,
		"old = os.getenv('¤')\n§ = old":                true,
		"§ = '1'\nos.environ[k] = v":                   true,
		"def f(n='1'):\n  § = n":                       false,
		"n = '1'\ndef f():\n  § = n\nn = '2'":          false,
		"n = 1\nwhile c:\n  § = str(n)\n  n *= 2":      false,
		"a = ['1']\na.append(x)\nfor n in a: § = n":    false,
		"§ = os.getenv('OTHER')":                       false,
	} {
		v, _ := read(t, text).Main().Get(source("¤"))
		assert.NotEmpty(t, v.Unresolved, text)
		assert.Equal(t, checked, v.Checked, text)
	}
}

func TestClaims(t *testing.T) {
	for text, claimed := range map[string]bool{
		"def f():\n  '''Run as\n  ¤=8GB app'''":            true,
		"p.add_argument('-s', help='as ¤=8GB')":            true,
		"raise Oops(f'¤=8GB is {x}')":                      true,
		"K = '¤'\nos.getenv(K)":                            true,
		"FORWARD = ['¤', 'LD_PRELOAD']":                    true,
		"K = '¤'\nos.getenv(K)\nos.system(f'{K}={n} app')": false,
		"log.info('¤=1'); os.system('¤=8GB app')":          false,
		"print('export ¤=1', file=script)":                 false,
	} {
		assert.Equal(t, claimed, len(read(t, text).Claims) > 0, text)
	}
}

func describe(vars []job.Var) []string {
	var words []string
	for _, v := range vars {
		word := fmt.Sprintf("%d:%s=%s", v.Pos.Line, v.Name, v.Text)
		if v.Unresolved != "" {
			word = fmt.Sprintf("%d:%s?", v.Pos.Line, v.Name)
		}
		words = append(words, word)
		for _, maybe := range v.Maybe {
			words = append(words, maybe.Text)
		}
	}
	return words
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		j := read(t, c.text)
		var got []string
		for _, launch := range j.Launches {
			got = append(got, fmt.Sprint(describe(launch.Vars)))
		}
		got = append(got, describe(j.Aside)...)
		for _, f := range j.Findings {
			got = append(got, fmt.Sprintf("%d:%s:%s", f.Line, f.Code, f.Name))
		}
		assert.Equal(t, source(c.want), strings.Join(got, " "), c.text)
		assert.Equal(t, j, read(t, strings.ReplaceAll(c.text+"\n", "\n", "\r\n")), c.text)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"\nx = 'a\n":                   `^a\.py:2: a string is never closed`,
		"f(\n\n":                       `^a\.py:1: a bracket is never closed`,
		"\n\x00":                       `^a\.py:2: .* NUL`,
		strings.Repeat("(", 999):       `^a\.py:1: .* deeper`,
		strings.Repeat("-", 999) + "1": `^a\.py:1: .* deeper`,
		"a = 'x'\n" + strings.Repeat("a += a\n", 99): `^a\.py:\d+: .* limit`,
	} {
		_, err := Read(textfile.File{Name: "a.py", Text: text})
		require.Error(t, err)
		assert.Regexp(t, want, err.Error())
	}
}

func TestLongProgram(t *testing.T) {
	j := read(t, strings.Repeat("if c:\n  § = '1'\nx = f(1)\n§ = '2'\n", 5000))
	assert.Equal(t, "2", j.Main().Vars[0].Text)
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(source(c.text))
	}
	for text := range resolved {
		f.Add(source(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		j, err := Read(textfile.File{Name: "a.py", Text: text})
		if err != nil {
			require.Regexp(t, `^a\.py:[1-9]\d*: `, err.Error())
			return
		}
		for _, v := range append(j.Aside, j.Main().Vars...) {
			assert.True(t, job.Relevant(v.Name))
			assert.Positive(t, v.Pos.Line)
		}
		for _, found := range j.Findings {
			assert.Positive(t, found.Line)
		}
	})
}
