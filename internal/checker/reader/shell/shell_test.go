package shell_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func long(script string) string {
	return regexp.MustCompile(`\bR_`).ReplaceAllString(shelltest.Long(script), "CAR_")
}

func read(t *testing.T, script string, others ...string) *fact.Recorder {
	t.Helper()
	tree := fstest.MapFS{}
	for pair := range slices.Chunk(others, 2) {
		tree[pair[0]] = &fstest.MapFile{Data: []byte(long(pair[1]))}
	}
	f, err := shelltest.Read(long(script), tree)
	require.NoError(t, err, script)
	return f
}

// summary has the values of the main launch, and then the troubles.
func summary(f *fact.Recorder) string {
	return strings.TrimSpace(shelltest.Values(f.Main()) + " " + strings.Join(shelltest.Troubles(f), " "))
}

func expect(t *testing.T, cases map[string]string) {
	t.Helper()
	for script, want := range cases {
		assert.Equal(t, want, summary(read(t, script)), script)
	}
}

func TestJoins(t *testing.T) {
	expect(t, map[string]string{
		"export HEAP=$1":       "HEAP=?",
		"export HEAP=${1:-8G}": "HEAP=?8G",
		"export HEAP=$SIZE R_A=$((N * 2)) R_B=`id` R_C=~/x R_D=${RANDOM:-1}":         "HEAP=? R_A=? R_B=? R_C=? R_D=?1",
		"if foo; then export HEAP=1; fi":                                             "HEAP=?1",
		"if foo; then export HEAP=1; else export HEAP=1; fi":                         "HEAP=1",
		"export HEAP=1; [ -f x ] && HEAP=2":                                          "HEAP=?1|2",
		"export HEAP=1; if foo; then HEAP=2; exit 1; fi; ./app":                      "HEAP=1",
		"M=${M:-a}; case $M in a) export HEAP=1;; b) export HEAP=2;; esac":           "HEAP=1",
		"if foo; then n=4 u=G; else n=4096 u=; fi; export HEAP=$n$u":                 "HEAP=?4096|4G",
		"case $1 in a) n=4 u=G;; b) n=8 u=G;; *) n=4096 u=;; esac; export HEAP=$n$u": "HEAP=?4096|4G|8G",
		"foo && a=1 || a=2; bar && b=1 || b=2; export HEAP=$((a - b))":               "HEAP=?-1|0|1",
		"f() { foo && return; export HEAP=2; }; export HEAP=1; f":                    "HEAP=?1|2",
		"n=(a b); export NICS=${n[$SLURM_LOCALID]}":                                  "NICS=?a|b",
		"printf -v HEAP %s0 1; export HEAP":                                          "HEAP=10",
		"seq 2 | xargs -I{} env HEAP={} ./app":                                       "HEAP=?",
		"ssh n bash -s <<E\nHEAP=1 ./app\nE":                                         "HEAP=1",
		"export HEAP=1; read -r HEAP":                                                "HEAP=?",
		"foo && export HEAP=1 && ./app":                                              "HEAP=1",
		"cd /scratch || export HEAP=1; ./app":                                        "HEAP=?1",
		`cd "$(dirname "$0")" && export HEAP=1; ./app`:                               "HEAP=1",
		"export HEAP=1\ncat >later.sh <<E\nexport HEAP=2\nE\n./app":                  "HEAP=1",
	})
}

func TestLoops(t *testing.T) {
	expect(t, map[string]string{
		"export HEAP=1; while foo; do HEAP=$((HEAP * 2)); done":                            "HEAP=?1|2|4",
		"while foo; do export HEAP=1; ./app; HEAP=2; done":                                 "HEAP=1",
		`while getopts s: o; do case $o in s) n=$OPTARG;; esac; done; export HEAP=${n:-7}`: "HEAP=?7",
	})
	for script, checkable := range map[string]bool{
		"while foo; do bar && export HEAP=1; done":                         true,
		"export HEAP=1; while foo; do HEAP=$((HEAP * 2)); done":            false,
		"a=1 b=1 c=1; while foo; do a=$b; b=$c; c=2; done; export HEAP=$a": false,
	} {
		assert.Equal(t, checkable, read(t, script).Main().Env[0].Value.Checkable(), script)
	}
}

func TestEveryPlaceIsAnAssignmentWithItsPath(t *testing.T) {
	paths := map[fact.Path]string{fact.Straight: "straight", fact.Indirect: "indirect", fact.Transient: "transient"}
	for script, want := range map[string]string{
		"unused() { export HEAP=8GB; }":                                   "HEAP=8GB straight",
		"if false; then export HEAP=8GB; fi":                              "HEAP=8GB straight",
		"./app; exit; export HEAP=8GB":                                    "HEAP=8GB straight",
		"export HEAP=${SIZE:-8GB}":                                        "HEAP=8GB straight",
		"export HEAP=1; export HEAP=${HEAP:-8GB}":                         "HEAP=1 straight, HEAP=8GB straight",
		"HEAP=1; mpirun -x HEAP=$HEAP ./app":                              "HEAP=1 straight",
		"size=8GB; export HEAP=$size":                                     "HEAP=8GB indirect",
		`size=1; [ "${BIG:-0}" = 1 ] && size=8GB; export HEAP=$size`:      "HEAP=?1|8GB indirect",
		`opts="-x HEAP=8GB"; mpirun $opts ./app`:                          "HEAP=8GB indirect",
		"$MPIRUN -x HEAP=8GB ./app":                                       "HEAP=8GB indirect",
		"HEAP=8; export HEAP=$((HEAP << 1)); ./app":                       "HEAP=8 transient, HEAP=16 straight",
		`ok() { [ $1 = 1 ]; }; n=8GB; ok $n || exit; export HEAP=$n`:      "HEAP=? indirect",
		`log() { echo "$*" >&2; }; log HEAP=8GB`:                          "",
		"HEAP=8GB; foo && HEAP=1; echo $HEAP; srun ./app":                 "HEAP=8GB straight, HEAP=1 straight",
		`die() { exit 1; }; n=1; true || { n=8GB; die; }; export HEAP=$n`: "HEAP=1 indirect",
		"R_OPTS=-v; ./app $R_OPTS":                                        "",
		"echo HEAP=8GB; env | grep HEAP # HEAP=1":                         "",
	} {
		var all []string
		for _, a := range read(t, script).Assignments {
			all = append(all, shelltest.Variable(a.Variable)+" "+paths[a.Path])
		}
		assert.Equal(t, want, strings.Join(all, ", "), script)
	}
}

func TestClaims(t *testing.T) {
	const unclaimed, comment, passes, assigns, reads = fact.Unclaimed, fact.Comment, fact.PassesOn, fact.Assigns, fact.Reads
	for script, want := range map[string][]fact.Claim{
		"export HEAP=${HEAP:-1} # HEAP":                          {assigns, passes, comment},
		`docker run -e HEAP -e NICS="$NICS" img; unset HEAP`:     {passes, assigns, passes, passes},
		`echo "HEAP=$HEAP"`:                                      {reads, passes},
		"./app --size $HEAP; ((HEAP > 1)); [[ $1 = HEAP ]]":      {reads, reads, reads},
		"export HEAP=${HEAP}G":                                   {assigns, reads},
		"tool --set HEAP=1; cat >job <<E\nHEAP=1\nE":             {unclaimed, unclaimed},
		`c=HEAP=1; echo "$c"; docker exec -lc "export $c; ./a"`:  {unclaimed},
		`echo "HEAP=${HEAP:-8GB}" >>$GITHUB_ENV`:                 {unclaimed, passes},
		`echo "HEAP=${HEAP:-8GB} NICS=${NICS:-unset}" | tee log`: {unclaimed, passes, reads, passes},
		`c='HEAP=1 ./app'; echo "$c"; tool "$c"`:                 {unclaimed},
	} {
		assert.Equal(t, want, read(t, script).Files[0].Claims, script)
	}
}

func TestWhatIsNotFollowedIsHandedOnExpanded(t *testing.T) {
	for _, line := range []string{
		"tool --set HEAP=$n", "python3 - <<E\nHEAP=$n\nE", "cat >job <<E\nHEAP=$n\nE", "echo HEAP=$n | qsub", "{ printf 'HEAP=%s' $n; } >$F",
		`HEAP=$n; echo "HEAP=${HEAP:-unset}" >>log`,
	} {
		escaped := read(t, "n=8GB\n"+line).Escaped
		require.Len(t, escaped, 1, line)
		assert.Contains(t, escaped[0].String(), long("HEAP=8GB"))
	}
	expect(t, map[string]string{"source no-such.sh\n. $HOME/x\neval \"$(foo)\"\nexport $(cat x)": "gap@1 gap@2 gap@3 gap@4"})
}

func TestMistakesOfTheShell(t *testing.T) {
	const lost = "lost:HEAP@1"
	expect(t, map[string]string{
		"HEAP=1\nsrun ./app":                                 lost,
		"#!/bin/sh\nHEAP=1":                                  "lost:HEAP@2",
		"HEAP=1; mpirun -x HEAP ./app":                       lost,
		"srun ./app\nexport HEAP=1":                          "lost:HEAP@2",
		"f() { export HEAP=1; }; f | tee x.log; srun ./app":  lost,
		"HEAP=1 cd . && srun ./app":                          lost,
		"set HEAP=1; srun ./app":                             lost,
		"export HEAP=1; ssh n uptime; srun ./app":            "HEAP=1",
		"export HEAP=1; env -u HEAP srun ./app":              "",
		"module load x # old \\\nexport HEAP=1\n./app":       "HEAP=1",
		"#BSUB -env 'all,HEAP=1'\n./app":                     "HEAP=1",
		"# caf\xe9\nsetenv HEAP 1\n./app":                    "HEAP=1",
		"export HEAP=1; exec -c ./app":                       lost,
		"#PBS -l nodes=2 -v A=b,HEAP=1\nmpiexec ./app":       "HEAP=1",
		"export HEAP = 1":                                    "[spaced assignment]HEAP@1",
		"HEAP = 1":                                           "[spaced assignment]HEAP@1",
		"export CAR FUEL=1":                                  "[split name]CAR@1",
		"CAR FUEL=1 ./app":                                   "[split name]CAR@1",
		"mpirun -np 2 \\\n # -x A \\\n -x HEAP=1 ./app":      "[broken line]HEAP@3",
		"readonly HEAP=1; export HEAP; export HEAP=2; ./app": "HEAP=1 [read-only]HEAP@1",
		"srun HEAP=1 ./app":                                  "[taken for program]HEAP@1",
		"n=8G; export HEAP=$((n * 2))":                       "HEAP=? [failed arithmetic]HEAP@1",
		"n=2\r\nexport HEAP=$((n * 2)) NICS=a\r\n./app\r\n":  "HEAP=4 NICS=a\r [CRLF]@1",
	})
}

func TestALossIsSureOnlyIfItIs(t *testing.T) {
	const perhaps = "perhaps:HEAP@1"
	expect(t, map[string]string{
		`case $1 in a) export HEAP=1; o="-e HEAP";; b) x=1;; esac; docker run $o img ./app`:                            "HEAP=?1",
		`on=0; if foo; then on=1; export HEAP=1; fi; if [ $on = 1 ]; then docker run -e HEAP i; else docker run i; fi`: "",
		`export HEAP=1; o=; foo && o="-e HEAP"; docker run $o img ./app`:                                               "HEAP=?1 " + perhaps,
		`HEAP=1; for n in HEAP NICS; do [ -n "${!n:-}" ] && a+=(-x "$n=${!n}"); done; mpirun -H a,b "${a[@]}" ./app`:   "HEAP=1",
		`HEAP=1; for n in $(names); do a+=(-x "$n=${!n}"); done; mpirun -H a,b "${a[@]}" ./app`:                        perhaps + " gap@1",
		`HEAP=1; mpirun $(flags "$HEAP") ./app`:                                                                        perhaps,
		`HEAP=1; echo $HEAP; mpirun -np $(nproc) ./app`:                                                                "lost:HEAP@1",
		"export HEAP=1; ssh n 'a && export HEAP=1" + strings.Repeat(" && b", 20) + " && srun ./app'":                   "HEAP=1",
		"export HEAP=1; ssh n 'a && export HEAP=1; srun ./app'":                                                        "HEAP=?1 " + perhaps,
		"export HEAP=1; ssh n <<E\n$(export -p)\n./app\nE":                                                             "HEAP=?1 " + perhaps,
		"export HEAP=1; docker run -i --gpus all img bash <<E\n$(export -p)\n./app\nE":                                 "HEAP=?1 " + perhaps,
		"export HEAP=1; (export -p; echo ./app) | ssh n bash":                                                          perhaps + " gap@1",
		`export HEAP=1; export -p >e.sh; ssh n ". $PWD/e.sh; ./app"`:                                                   perhaps + " gap@1",
		`export HEAP=1; date >e.sh; . ./e.sh; ssh n ./app`:                                                             "lost:HEAP@1 gap@1",
		`HEAP=1; echo "HEAP=$HEAP" | tee log; srun ./app`:                                                              "lost:HEAP@1",
		`HEAP=1; echo "HEAP=$HEAP" >>log; ./app`:                                                                       perhaps,
		`HEAP=1; srun enroot start --env HEAP=$HEAP img`:                                                               perhaps,
		`HEAP=1; echo HEAP=$HEAP >>e; docker run --env-file e img`:                                                     perhaps + " gap@1",
		`export HEAP=1; ssh n "cd /w; $(printf '%q ' env HEAP=$HEAP ./app)"`:                                           perhaps,
		`HEAP=1; qsub -v HEAP=$HEAP job`:                                                                               "HEAP=1 gap@1",
		`HEAP=1; submit -v HEAP=$HEAP job`:                                                                             "",
		`export HEAP=1; find . -exec mpirun -H a,b ./app {} +`:                                                         "lost:HEAP@1",
		`export HEAP=1; /usr/bin/time --verbose mpirun -H a,b ./app`:                                                   "lost:HEAP@1",
		"export HEAP=1; sudo bench":                                                                                    "HEAP=1 " + perhaps,
		"export HEAP=1; sudo tune; bench":                                                                              "HEAP=1",
		"HEAP=1; echo $HEAP; bench":                                                                                    perhaps,
		`HEAP=1; source $SITE; srun ./app`:                                                                             perhaps + " gap@1",
		`mapfile -t all < <(export HEAP=1; compgen -e); docker exec "${all[@]/#/--env=}" c ./app`:                      perhaps,
	})
}

func TestSbatchDirectives(t *testing.T) {
	expect(t, map[string]string{
		"#SBATCH -N 2 --export=ALL,HEAP=1 # why\nsrun ./app":                       "HEAP=1",
		"#SBATCH --export ALL,NICS=a,b\nsrun ./app":                                "NICS=a [cut at comma]NICS@1",
		"#SBATCH --export ALL,NICS=0,1\nsrun ./app":                                "NICS=0 [cut at comma]NICS@1",
		"#SBATCH --export=ALL,HEAP=1\n./app":                                       "HEAP=1",
		"#SBATCH --export=NONE\nexport HEAP=1\nsrun ./app":                         "lost:HEAP@2",
		"#SBATCH --export=NONE\nexport HEAP=1\nsrun --export=ALL ./app":            "HEAP=1",
		"#SBATCH --export=NONE\nunset SLURM_EXPORT_ENV\nexport HEAP=1\nsrun ./app": "HEAP=1",
		"#SBATCH -N 2\nexport HEAP=1\nmpirun --hostfile h ./app":                   "HEAP=1",
		"date\n#SBATCH --export=ALL,HEAP=1\nsrun ./app":                            "[late directive]HEAP@2",
	})
}

func TestValuesKeepTheirSpans(t *testing.T) {
	f := read(t, "opts=\"-np 2\n  -x R_A=11\"\nflags=(\n -x R_B=22\n)\nmpirun $opts \"${flags[@]}\" \\\n -x R_C=33 bash -c \"\n cd $PWD\n R_D='44' \\\n R_E=55 ./app\"")
	lines := map[string]int{}
	for _, v := range f.Main().Env {
		at, text := v.Value.Texts[0].At(), f.Files[0].Text
		lines[shelltest.Variable(v)] = v.At.Line
		assert.Equal(t, v.Name, text[v.At.Start:v.At.End])
		assert.Equal(t, v.Value.Texts[0].String(), text[at.Start:at.End])
		assert.False(t, v.Value.Texts[0][0].Has(value.Borrowed), v.Name)
	}
	assert.Equal(t, map[string]int{"R_A=11": 2, "R_B=22": 4, "R_C=33": 7, "R_D=44": 9, "R_E=55": 10}, lines)
	assert.True(t, read(t, "token=x; export HEAP=$token").Main().Env[0].Value.Texts[0][0].Has(value.Borrowed))
}

func TestFollowsFiles(t *testing.T) {
	others := []string{
		"conf/a.sh", "export HEAP=$1\n. \"$(dirname \"${BASH_SOURCE[0]}\")/b.sh\"\nreturn\n", "conf/b.sh", "\nexport NICS=b\nsource conf/a.sh",
		"job.env", "HEAP=2\n", "run.env", "# c\nNICS=\"a\"\r\nHEAP\n",
	}
	for script, want := range map[string]string{
		"source conf/a.sh 7":                                                 "HEAP=7 NICS=b",
		"HEAP=1 docker run --env-file run.env img":                           `HEAP=1 NICS="a"`,
		"apptainer run --env-file conf/b.sh img":                             "NICS=?b gap@3",
		"pushd conf; pushd /; popd; . ./b.sh; popd":                          "NICS=?b gap@3",
		`. "$(git rev-parse --show-toplevel)/job.env"; export HEAP`:          "HEAP=2",
		`top=$(cd "${0%/*}" && pwd); set -a; . "$(realpath "$top")/job.env"`: "HEAP=2",
		"export $(cat job.env); ./app":                                       "HEAP=2",
		"source $SITE/init/bash; source $SITE/init/tuning.sh":                "gap@1",
		"echo HEAP=2 >run.env; docker run --env-file run.env img":            "HEAP=2",
		"source /dev/zero\nsource conf":                                      "gap@1 gap@2",
		`export HEAP=1; srun bash -c "$prog --bind=$top/pin.sh"`:             "HEAP=1",
	} {
		assert.Equal(t, want, summary(read(t, script, others...)), script)
	}
}

func TestEmbeddedCodeAndCommands(t *testing.T) {
	word := func(s string) value.Text { return value.Computed(long(s), value.Span{File: "f", Line: 1}) }
	env := []fact.Variable{{Name: "SIZE", Value: value.Of(word("2"))}, {Name: long("NICS"), Value: value.Of(word("a"))}}
	r := toy.Recorder(nil)
	container := fact.Launch{Program: "container w", Role: fact.Job}
	require.NoError(t, shell.Embedded(r, word("export HEAP=$SIZE\r\nsrun ./app\r\n"), env))
	require.NoError(t, shell.Command(r, []value.Text{word("sh"), word("-c"), word("HEAP=$SIZE ./app")}, env, container))
	require.NoError(t, shell.Command(r, []value.Text{word("sleep"), word("1")}, env, container))
	var got []string
	for _, l := range r.Launches {
		got = append(got, l.Label()+" "+shelltest.Values(l))
	}
	assert.Equal(t, []string{"srun ./app HEAP=2 NICS=a", "container w: ./app HEAP=2 NICS=a", "container w NICS=a"}, got)
}

func TestRunsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	f := read(t, "export HEAP=$(touch a) NICS=`touch b`\necho x >c 2>>d\ntouch e\ncat <(touch f) <<E\n$(touch g)\nE\n"+
		"eval 'touch h'\nbash -c 'touch i'\n: ${x:=$(touch j)} $((y[$(touch k)]))\nexec >l\nsource <(touch m)\ntrap 'touch n' EXIT")
	assert.Equal(t, "HEAP=? NICS=?", shelltest.Values(f.Main()))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	for i := range 40 {
		fmt.Fprintf(&doubling, "f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	for script, want := range map[string]string{
		strings.Repeat("$(", 1<<20):                                  "levels",
		strings.Repeat("{ ", 600) + ":" + strings.Repeat("; }", 600): "levels",
		`a='eval "$a"'; eval "$a"`:                                   "levels",
		"a=a; export HEAP=$((a))":                                    "levels",
		"if then":                                                    "syntax",
		"f0() { ./app; }\n" + doubling.String() + "f40":              "steps",
	} {
		f, err := shelltest.Read(long("export NICS=a\n"+script), nil)
		assert.ErrorContains(t, err, want, "%.40s", script)
		assert.Empty(t, f.Assignments, "nothing is recorded")
	}
	expect(t, map[string]string{ // these are answered, not refused
		`while foo; do eval "$(bar)"; eval 'f() { :; }'; done`:                                    "gap@1",
		"while :; do :; done; :(){ :|:& };:; echo {1..99999999}{1..99999999}":                     "",
		strings.Repeat("for i in {1..20}; do ", 6) + "HEAP=1 ./app" + strings.Repeat("; done", 6): "HEAP=1",
	})
}

func TestGrowthIsLinear(t *testing.T) {
	steps := func(line string, n int) int {
		script, tree := "export HEAP=1\n", fstest.MapFS{}
		for i := range n {
			script += strings.ReplaceAll(line, "#", strconv.Itoa(i)) + "\n"
		}
		for i := range n / 10 {
			tree[fmt.Sprint(i, ".sh")] = &fstest.MapFile{Data: fmt.Appendf(nil, "v%d=1\n[ -f %d.sh ] && . %[2]d.sh", i, i+1)}
		}
		r := toy.Recorder(textfile.NewTree(tree))
		require.NoError(t, shell.Read(r, r.Add(textfile.File{Name: "job.sh", Text: long(script + ". 0.sh; srun ./app $o")})), line)
		return r.Steps
	}
	for _, line := range []string{`[ -n "$X#" ] && o="$o -x A#=1"`, `if foo; then o+=(-x "A#=$A"); fi`, "v#=#"} {
		assert.Less(t, steps(line, 1000), 3*steps(line, 500), line)
	}
}

func TestFilesPastALimitAreGaps(t *testing.T) {
	var chain []string
	for i := range 1000 {
		chain = append(chain, fmt.Sprint(i, ".sh"), fmt.Sprintf("source %d.sh", i+1))
	}
	for script, want := range map[string]value.Cause{"source 0.sh": value.TooDeep, strings.Repeat("bash long.sh\n", 200): value.TooCostly} {
		f := read(t, script+"\nHEAP=1 srun ./app", append(chain, "long.sh", strings.Repeat("n=1\n", 1000))...)
		require.Len(t, f.Gaps, 1)
		assert.Equal(t, want, f.Gaps[0].Why.Cause)
		assert.Equal(t, "HEAP=1", shelltest.Values(f.Main()))
	}
}

func TestASkippedFunctionKeepsItsLocals(t *testing.T) {
	script := "f() { local n=$1; m=$n; }; n=1; " + strings.Repeat("f x; ", 2000) + "export HEAP=$n NICS=$m"
	assert.Equal(t, "HEAP=1 NICS=?", summary(read(t, script)))
}

func TestAFunctionThatKeepsItsOutputIsNeverSkipped(t *testing.T) {
	for _, sink := range []string{"| tee -a job", ">>job"} {
		script := `add() { echo "$1" ` + sink + "; }; " + strings.Repeat("add x; ", 2000) + "add HEAP=8GB"
		assert.Len(t, read(t, script).Escaped, 1, sink)
	}
}

func TestANegativeLengthCountsFromTheEnd(t *testing.T) {
	expect(t, map[string]string{
		"s=12,; export HEAP=${s::-1} R_A=${s:1:-1}": "HEAP=12 R_A=2",
		"s=12; export HEAP=${s:1:-2}":               "HEAP=?",
		`a=(1 2); export HEAP="${a[*]::-1}"`:        "HEAP=?",
	})
}

func TestRareFormsAreUnresolved(t *testing.T) {
	expect(t, map[string]string{
		"export HEAP=$((36#z)) R_A=$((9223372036854775808))": "HEAP=? R_A=?",
		`a=(1x 2x); export HEAP="${a[*]%x}"`:                 "HEAP=?",
		"a=1; [[ -v a ]] && export HEAP=1":                   "HEAP=1",
	})
}

func TestEveryValueOfALongCaseIsChecked(t *testing.T) {
	script := "case $1 in\n"
	for i := range 100 {
		script += fmt.Sprintf("%d) export HEAP=%[1]d;;\n", i)
	}
	f := read(t, script+"esac\n./app")
	assert.Len(t, f.Assignments, 100)
	assert.Empty(t, f.Losses)
}

func FuzzRead(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/bash.txtar")
	require.NoError(f, err)
	for _, file := range archive.Files {
		f.Add(long(string(file.Data)))
	}
	for _, script := range []string{
		"#!/bin/bash\n#SBATCH --export=A,NICS=a,b\nsudo -E docker run -e HEAP --name c i srun mpirun -x A : -genv a b apptainer exec --env a=b,c=d i ssh h env -S 'a b'",
		"export HEAP=1; ml car; salloc -N2 srun --export='A,\"B\"' : --task-prolog=bin/a.sh deepspeed -H h kubectl exec p -- pdsh -w a ./app",
		"cd bin; . ./a.sh; module use .; ml m; cat a.sh | sbatch; ray job submit --runtime-env-json '{\"env_vars\": {\"HEAP\": \"1\"}}' -- a",
	} {
		f.Add(long(script))
	}
	tree := fstest.MapFS{"bin/a.sh": {Data: []byte(long("echo export HEAP=$1"))}, "bin/m.lua": {Data: []byte(long(`setenv("HEAP", "1")`))}}
	f.Fuzz(func(t *testing.T, script string) {
		if strings.Contains(script, value.Hole) {
			return // binary files never get here
		}
		facts, err := shelltest.Read(script, tree)
		if err != nil {
			require.ErrorAs(t, err, new(*fact.Error))
			return
		}
		require.NotEmpty(t, facts.Launches)
		for _, a := range facts.Assignments {
			for _, p := range slices.Concat(a.Value.Texts...) {
				if p.Has(value.Verbatim) && p.At.File == "job.sh" {
					require.Equal(t, script[p.At.Start:p.At.End], p.S)
				}
			}
		}
	})
}
