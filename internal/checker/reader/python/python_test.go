package python

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// source writes out FUEL, which stands for os.environ["CAR_FUEL"].
var source = strings.NewReplacer("CAR_FUEL", "CAR_FUEL", "FUEL", `os.environ["CAR_FUEL"]`).Replace

func cases(pairs ...[2]string) []facttest.Case {
	var all []facttest.Case
	for _, pair := range pairs {
		all = append(all, facttest.Case{"", source(pair[0]), pair[1]})
	}
	return all
}

func read(t *testing.T, text string) *fact.Facts {
	t.Helper()
	facts, err := facttest.Read(t, Read, textfile.File{Name: "a.py", Text: source(text)})
	require.NoError(t, err, text)
	return facts
}

// resolved has programs, with the value that their children get.
var resolved = cases([][2]string{
	{`FUEL = "8G"  # FUEL = "1"`, "8G"},
	{`FUEL = str(3 * 1024**3)`, "3221225472"},
	{`FUEL = str(1 << 2 ** 2 ** 3 // 16 - 7 - 2)`, "128"},
	{`FUEL = str(int(1.5 * 0x400) + 1_0 // (1 - 4))`, "1532"},
	{`FUEL = str(8 / 2) + str(4e9)`, "4.04000000000.0"},
	{`x = '\'"'; FUEL = r"t" f'' """'G"""`, `t'G`},
	{"FUEL = \\\n  ('1'\n  # c\n  '2')", "12"},
	{"N: int = 4 * 2\nFUEL = f'{N}G'", "8G"},
	{"K = 'CAR_'; V = 'g'\nos.environ[K + 'FU' 'EL'] = V", "g"},
	{`FUEL = os.environ.get("X", "4")`, "4"},
	{`FUEL = os.getenv("X") or "5"`, "5"},
	{`os.environ.update({"A": "1"}, CAR_FUEL="2")`, "2"},
	{"d = dict(CAR_FUEL='3')\nprint(d, len(d), d.items())\nos.environ.update(d)", "3"},
	{"from os import (environ as e, sep)\ne['CAR_FUEL'] = '6'", "6"},
	{"import sys, os as x\nx.putenv('CAR_FUEL', '7')", "7"},
	{"N = '1'\ndef f(N):\n\tN = '2'\nFUEL = N", "1"},
	{"if __name__ == '__main__':\n  FUEL = '9'", "9"},
	{"if os.sep:\n  pass\nFUEL = '9'", "9"},
	{"e = os.environ\ne['CAR_FUEL'] = ''", ""},
}...)

func TestResolved(t *testing.T) {
	facttest.Run(t, Read, "a.py", func(facts *fact.Facts) []string {
		require.Len(t, facts.Launches, 1)
		if text, ok := facts.Launches[0].Env[0].Value.Resolved(); ok {
			return []string{text.String()}
		}
		return facttest.Outcome(facts)
	}, resolved)
}

func TestAgreesWithPython(t *testing.T) {
	const driver = `import os, sys
for text in sys.argv[1:]:
    exec(text, {"os": os, "__name__": "__main__", "print": lambda *a: None})
    os.system("printenv CAR_FUEL")
    os.environ.pop("CAR_FUEL", None)
    os.unsetenv("CAR_FUEL")`
	args, want := []string{"-c", driver}, ""
	for _, c := range resolved {
		args, want = append(args, c[1]), want+c[2]+"\n"
	}
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "python3"), args...).CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Equal(t, want, string(out))
}

const (
	run    = "subprocess.run(['srun', './app'])\n"
	copied = "env = os.environ.copy()\nenv['CAR_FUEL'] = '1'\n"
)

var outcomes = cases([][2]string{
	{"", "end"},
	{"class A(str): pass\nself.a: str = ''\nFUEL = str(1)", "job FUEL=1@3"},
	{"FUEL = str(2**64)", "job FUEL=?@1"},
	{"N = 4\nN *= 2\nFUEL = str(N)", "job FUEL=?@3"},
	{"N = '1'\nx = [N for N in 'ab']\nFUEL = N", "job FUEL=?@3"},
	{"FUEL = '1'; os.environ.setdefault('CAR_FUEL', '2')", "job FUEL=1|2|-@1"},
	{"FUEL = f'{os.environ[\"RANK\"]:#x}'", "job FUEL=?@1"},
	{`FUEL = f'{3:>10}G'`, "job FUEL=?G@1"},
	{"FUEL = str(1 if c else 2)", "job FUEL=1|2@1"},
	{"FUEL = '1' if c else '2'", "job FUEL=1|2@1"},
	{"FUEL = '1'\nif c:\n  FUEL = '2'\nelse: FUEL = '3'", "job FUEL=1|2|3|-@4"},
	{"n = 1\ntry:\n  n = 2\nfinally: pass\nFUEL = f'{n}G'", "job FUEL=?G@5"},
	{"for n in [1, 2]:\n  FUEL = str(n)", "job FUEL=1|2|-@2"},
	{"for n in [1, 2]:\n  n *= 2\n  FUEL = str(n)", "job FUEL=?|-@3"},
	{"def f(n='1'):\n  FUEL = n\nFUEL = '2'", "job FUEL=2|?|-@2"},
	{"def f():\n  global n\n  n = '1'\nn = '2'\nFUEL = n", "job FUEL=?@5"},
	{"n = 1\nwhile c:\n  FUEL = str(n)\n  n *= 2", "job FUEL=?|-@3"},
	{"N = 4\ndef f():\n  FUEL = str(N)", "job FUEL=4|-@3"},
	{"c and os.putenv('CAR_FUEL', '1')", "job FUEL=1|-@1"},
	{"FUEL = '1'\ndel FUEL", "job FUEL=1|-@1"},
	{"FUEL = '1'\nif c: os.environ.pop('CAR_FUEL')", "job FUEL=1|-@1"},
	{"FUEL = '1'\nos.environ[k] = v", "job open FUEL=1|-@1"},
	{"FUEL = '1'\nos.environ[f'OTHER_{k}'] = v", "job FUEL=1@1"},
	{"old = os.getenv('CAR_FUEL')\nFUEL = old", "job FUEL=?@2"},
	{`FUEL = "\x38"`, "job FUEL=?@1"},
	{`FUEL = os.getenv("X", f()) or "5"`, "job FUEL=?@1"},
	{"from os import environ\nenviron = dict(environ)\nenviron['CAR_FUEL'] = '1'", "end"},
	{"FUEL = '1'\nsubprocess.run(('docker', 'run', 'image'))", "job FUEL=1@1; container FUEL@1"},
	{"FUEL = None", "job FUEL=?@1"},
	{"FUEL = 4", "job FUEL=4@1; not string FUEL@1"},
	{"os.environ.update({\n'CAR_TURBO': True})", "job TURBO=True@2; not string TURBO@2"},
	{"os.environ['CAR_DORS'] = f()", "job DORS=?@1"},
	{"FUEL = '1'\nsubprocess.run(c, env=dict(os.environ, CAR_FUEL='2'))", "job FUEL=1@1; job FUEL=2@2"},
	{"e = {**os.environ, 'CAR_FUEL': '1'}\nrun(env=e)\ne['CAR_FUEL'] = '2'\nrun(env=e)", "job FUEL=1@1; job FUEL=2@3"},
	{"for k, v in {'CAR_FUEL': '1'}.items():\n  os.environ.setdefault(k, v)", "end open"},
	{"os.environ[f'CAR_{k}'] = '1'", "end open; computed name @1"},
	{"from dotenv import load_dotenv\nload_dotenv()", "end open; named file @2"},
	{"def f(): FUEL = '1'\nf()\nrun(env=os.environ.copy())", "job FUEL=1|-@1; job FUEL=1|-@1"},

	{"os.system('export CAR_FUEL=1')", "end; own shell FUEL@1"},
	{"os.system('export CAR_FUEL=1; ./app')", "job FUEL=1@1"},
	{"FUEL = '1'\nsubprocess.run(['docker', 'run', 'image'])", "job FUEL=1@1; container FUEL@1"},
	{"FUEL = '1'\nsubprocess.run(['docker', 'run', '-e', 'CAR_FUEL', 'image'])", "job FUEL=1@1"},
	{"FUEL = '1'\nc = ['docker', 'run', 'image']\nsubprocess.run(c)", "job FUEL=1@1; container FUEL@1"},
	{"FUEL = '1'\nc = ['docker', 'run', 'image']\nc.insert(2, options)\nsubprocess.run(c)", "job FUEL=1@1"},
	{"FUEL = '1'\nsubprocess.run(['ssh', host, './clean'])", "job FUEL=1@1"},
	{copied + run, "end; unpassed copy FUEL@2"},
	{copied + "train()", "end; unpassed copy FUEL@2"},
	{copied + "subprocess.run(c, env=env)", "job FUEL=1@2"},
	{copied + "launch(env)", "end"},
	{run + "FUEL = '1'", "job FUEL=1|-@2; after the start FUEL@2"},
	{run + "FUEL = '1'\n" + run, "job FUEL=1@2"},
	{"os.system('hostname')\nFUEL = '1'", "job FUEL=1@2"},
	{"def go():\n  " + run + "FUEL = '1'\ngo()", "job FUEL=1@3"},
	{"for i in x:\n  " + run + "  FUEL = '1'", "job FUEL=1|-@3"},
}...)

func TestOutcomes(t *testing.T) { facttest.Run(t, Read, "a.py", facttest.Outcome, outcomes) }

var places = cases([][2]string{
	{"FUEL = '1' # CAR_FUEL", "straight FUEL=1@1; assigns unclaimed"},
	{"os.environ.setdefault('CAR_FUEL', '1')", "straight FUEL=1@1; assigns"},
	{"os.putenv('CAR_FUEL', '1')", "straight FUEL=1@1; assigns"},
	{"os.environ.update({'CAR_FUEL': '1'}, CAR_DOORS='2')", "straight FUEL=1@1; straight DOORS=2@1; assigns assigns"},
	{"n = FUEL = '1'", "indirect FUEL=1@1; assigns"},
	{"n = os.environ.setdefault('CAR_FUEL', '1')", "indirect FUEL=1@1; assigns"},
	{"f(os.environ.setdefault('CAR_FUEL', '1'))", "indirect FUEL=1@1; assigns"},
	{"os.environ.setdefault('CAR_FUEL', '1').strip()", "indirect FUEL=1@1; assigns"},
	{"n = '1'\nFUEL = n", "indirect FUEL=1@2; assigns"},
	{"d = {'CAR_FUEL': '1'}\nos.environ.update(d)", "indirect FUEL=1@1; assigns"},
	{"for k, v in {'CAR_FUEL': '1'}.items():\n  os.environ[k] = v", "unseen FUEL=1@1; assigns"},
	{"d = {'CAR_FUEL': '1'}\nfor k, v in sorted(d.items()):\n  os.environ[k] = v", "unseen FUEL=1@1; assigns"},
	{"d = {'CAR_FUEL': '1'}\nfor k, v in d.items():\n  cmd += ['-x', f'{k}={v}']", "unseen FUEL=1@1; assigns"},
	{"d = {'CAR_FUEL': '1'}\nfor k, v in d.items():\n  cmd += ['-x', f'{k}={size(v)}']", "doubtful FUEL=1@1; assigns"},
	{"d = {'CAR_FUEL': '1'}\nos.environ.update({k: str(v) for k, v in d.items()})", "unseen FUEL=1@1; assigns"},
	{"os.environ.update(d := {'CAR_FUEL': '1'})", "unclaimed"},
	{"CAR_FUEL = '1'\nFUEL = CAR_FUEL", "indirect FUEL=1@2; reads assigns unclaimed"},
	{"self.env['CAR_FUEL'] = '1'", "unseen FUEL=1@1; assigns"},
	{"init(runtime_env={'env_vars': {'CAR_FUEL': str(1 << 3)}})", "unseen FUEL=8@1; assigns"},
	{"init(runtime_env={'env_vars': {'CAR_FUEL': '8'}})", "unclaimed"},
	{"populate_env('CAR_FUEL', '8')", "unclaimed"},
	{"K = 'CAR_FUEL'\nos.environ[K] = os.getenv(K, '1')", "indirect FUEL=1@2; reads"},
	{"K = 'CAR_FUEL'\nos.getenv(K)\nexecute(f'{K}={n} app')", "unclaimed"},
	{"del FUEL; os.environ.pop('CAR_FUEL', None); n = os.environ.pop('CAR_FUEL')", "unclaimed unclaimed unclaimed"},
	{"def f():\n  '''Run as\n  CAR_FUEL=x app'''", "comment"},
	{"p = argparse.ArgumentParser()\np.add_argument('-s', help='as CAR_FUEL=x')", "reads"},
	{"if 'CAR_FUEL' in env: raise Oops(f'CAR_FUEL=x is {x}')", "reads unclaimed"},
	{"if k in ('CAR_FUEL', 'A') or k in [run('CAR_FUEL=1 app')]: pass", "reads unclaimed"},
	{"log = logging.getLogger()\nlog.info('CAR_FUEL=1'); execute('CAR_FUEL=x app')", "reads unclaimed"},
	{"logging.getLogger().info('CAR_FUEL=x'); print('CAR_FUEL=%s' % x)", "reads reads"},
	{"for k in ('CAR_FUEL', 'A'):\n  os.environ[k] = 'x'", "unclaimed"},
	{"print('export CAR_FUEL=1', file=script)", "unclaimed"},
	{"print({'CAR_FUEL': 'x'}); logging.info(('CAR_FUEL=x'))", "reads reads"},
	{"logging.info(f'{os.getenv(\"CAR_FUEL\")}')", "reads"},
	{"print(execute('CAR_FUEL=1 app'))", "unclaimed"},
	{"n = 8\nos.system(f'CAR_FUEL={n}G ./app')", "indirect FUEL=8G@2; assigns"},
	{"CAR_FUEL = '8G'\nconfigure(CAR_FUEL)", "doubtful FUEL=8G@1; assigns unclaimed"},
	{"assert execute('CAR_FUEL=1 app') == 0, 'CAR_FUEL=1'", "unclaimed reads"},
}...)

func TestPlaces(t *testing.T) { facttest.Run(t, Read, "a.py", facttest.Places, places) }

// Each program may end with another value than the one that it stores first.
func TestChangedDicts(t *testing.T) {
	for _, change := range []string{
		"f(c)", "f(x=c)", "f([c])", "self.tune(c)", "self.c = c", "c.popitem()", "u = c.update", "c[k] = '2'",
		"c.update(other)", "[c][0][k] = '2'", "(c if x else {})[k] = '2'", "f({'env': c})",
		"def g(): return c", "a, *b = c, 1, 2", "for d in (c, {}): d[k] = '2'", "t = T(c)\nc['CAR_FUEL'] = '1'\nt.run()",
		"def g(): c['CAR_FUEL'] = '2'\nc['CAR_FUEL'] = '1'", "def g(): c[k] = '2'\nc['CAR_FUEL'] = '1'",
	} {
		launches := read(t, "c = {'CAR_FUEL': '1'}\n"+change+"\nos.environ.update(c)").Launches
		require.Len(t, launches, 1, change)
		assert.False(t, launches[0].Env[0].Value.Checkable(), change)
	}
}

func TestRefusals(t *testing.T) {
	doubling := "a0 = 'x'\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d = a%d + a%d\n", i+1, i, i)
	}
	for text, want := range map[string]string{
		doubling:                                "64 MiB",
		"x = 2" + strings.Repeat("**2", 99_999): "64 MiB",
		"\nx = 'a\n":                            "a string is never closed",
		"f(\n\n":                                "a bracket is never closed",
		strings.Repeat("(", 999):                "nesting",
	} {
		_, err := facttest.Read(t, Read, textfile.File{Name: "a.py", Text: text})
		require.ErrorContains(t, err, want)
	}
}

func TestLongPrograms(t *testing.T) {
	facts := read(t, strings.Repeat("if c:\n  FUEL = f()\nx = f(1)\n", 5000)+"FUEL = '2'")
	assert.Equal(t, []string{"job FUEL=2@15001"}, facttest.Outcome(facts))
}

func FuzzRead(f *testing.F) { facttest.Fuzz(f, Read, "a.py", resolved, outcomes, places) }
