package shell_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	shell "github.com/rocshmem-go/rocshmem/internal/checker/reader/oldshell"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In these tests R_ stands for ROCSHMEM_, and HEAP and NICS for two settings.
var (
	long  = strings.NewReplacer("R_", "ROCSHMEM_", "HEAP", "ROCSHMEM_HEAP_SIZE", "NICS", "ROCSHMEM_HCA_LIST").Replace
	short = strings.NewReplacer("ROCSHMEM_HEAP_SIZE", "HEAP", "ROCSHMEM_HCA_LIST", "NICS", "ROCSHMEM_", "R_").Replace
)

func read(t *testing.T, script string) job.Job {
	t.Helper()
	j, err := shell.Read(textfile.File{Name: "job.sh", Text: long(script), Tree: textfile.NewTree(textfile.OS{})})
	require.NoError(t, err)
	return j
}

func describe(v job.Var) string {
	if v.Unresolved == "" {
		return short(v.Name) + "=" + v.Text
	}
	var maybe []string
	for _, m := range v.Maybe {
		maybe = append(maybe, m.Text)
	}
	slices.Sort(maybe)
	return short(v.Name) + "=?" + strings.Join(slices.Compact(maybe), "|")
}

func values(launch job.Launch) string {
	var all []string
	for _, v := range launch.Vars {
		all = append(all, describe(v))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// summary has the main launch, then what is aside, then the findings.
func summary(j job.Job) string {
	parts := []string{values(j.Main())}
	for _, v := range j.Aside {
		parts = append(parts, "aside:"+describe(v))
	}
	for _, v := range j.Handed {
		parts = append(parts, "handed:"+describe(v))
	}
	for _, f := range j.Findings {
		parts = append(parts, fmt.Sprintf("%s:%s@%d", f.Code, short(f.Name), f.Line))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func expect(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		assert.Equal(t, c[1], summary(read(t, c[0])), c[0])
	}
}

func TestUnresolved(t *testing.T) {
	expect(t, [][2]string{
		{"export HEAP=$1", "HEAP=?"},
		{"export HEAP=${1:-8G}", "HEAP=?8G"},
		{"export HEAP=$SIZE R_A=$((N * 2)) R_B=`id` R_C=~/x R_D=${RANDOM:-1}", "HEAP=? R_A=? R_B=? R_C=? R_D=?1"},
		{"if foo; then export HEAP=1; fi", "HEAP=?1"},
		{"if foo; then export HEAP=1; else export HEAP=1; fi", "HEAP=1"},
		{"export HEAP=1; [ -f x ] && HEAP=2", "HEAP=?1|2"},
		{"export HEAP=1; if foo; then HEAP=2; exit 1; fi; ./app", "HEAP=1 aside:HEAP=2"},
		{"M=${M:-a}; case $M in a) export HEAP=1;; b) export HEAP=2;; esac", "HEAP=1 aside:HEAP=2"},
		{"if foo; then n=4 u=G; else n=4096 u=; fi; export HEAP=$n$u", "HEAP=?4096|4G"},
		{"foo && a=1 || a=2; bar && b=1 || b=2; export HEAP=$((a - b))", "HEAP=?-1|0|1"},
		{"f() { foo && return; export HEAP=2; }; export HEAP=1; f", "HEAP=?1|2"},
		{"export HEAP=1; while foo; do HEAP=$((HEAP * 2)); done", "HEAP=?1|2"},
		{"a=1 b=1 c=1; while foo; do a=$b; b=$c; c=2; done; export HEAP=$a", "HEAP=?1"},
		{"while foo; do export HEAP=1; ./app; HEAP=2; done", "HEAP=1"},
		{"n=(a b); export NICS=${n[$SLURM_LOCALID]}", "NICS=?a|b"},
		{"export HEAP=1; read -r HEAP", "HEAP=? aside:HEAP=1"},
		{"foo && export HEAP=1 && ./app", "HEAP=1"},
		{`while getopts s: o; do case $o in s) n=$OPTARG;; esac; done; export HEAP=${n:-7}`, "HEAP=?7"},
	})
}

func TestNothingGoesUnread(t *testing.T) {
	expect(t, [][2]string{
		{"unused() { export HEAP=8GB; }", "aside:HEAP=8GB"},
		{"if false; then export HEAP=8GB; fi", "aside:HEAP=8GB"},
		{"mylauncher --set HEAP=8GB ./app", "handed:HEAP=8GB"},
		{"$MPIRUN -x HEAP=8GB ./app", "HEAP=?8GB"},
		{"python3 - <<E\nimport os\nos.environ['HEAP'] = '8GB'\nE", "handed:HEAP=8GB"},
		{"cat >job2.sh <<E\nexport HEAP=8GB\nE", "handed:HEAP=8GB"},
		{"cat <<E | qsub\nexport HEAP=8GB\nE", "handed:HEAP=8GB"},
		{"{ echo 'export HEAP=8GB'; } >$F", "handed:HEAP=8GB"},
		{"source no-such.sh\n. $HOME/x\neval \"$(foo)\"\nexport $(cat x)", "unresolved:@1 unresolved:@2 unresolved:@3 unresolved:@4"},
		{"echo HEAP=8GB; env | grep HEAP # HEAP=1\ncat <<E\nHEAP=1\nE", ""},
	})
}

func TestMistakesOfTheShell(t *testing.T) {
	expect(t, [][2]string{
		{"HEAP=1\nsrun ./app", "aside:HEAP=1 not-forwarded:HEAP@1"},
		{"#!/bin/sh\nHEAP=1", "aside:HEAP=1 not-forwarded:HEAP@2"},
		{"HEAP=1; mpirun -x HEAP ./app", "aside:HEAP=1 not-forwarded:HEAP@1"},
		{"HEAP=1; mpirun -x HEAP=$HEAP ./app", "HEAP=1"},
		{"R_OPTS=-v; ./app $R_OPTS", ""},
		{"srun ./app\nexport HEAP=1", "aside:HEAP=1 not-forwarded:HEAP@2"},
		{"export HEAP = 1", "invalid:HEAP@1"},
		{"mpirun -np 2 \\\n # -x A \\\n -x HEAP=1 ./app", "invalid:HEAP@3"},
		{"module load x # old \\\nexport HEAP=1\n./app", "HEAP=1"},
		{"f() { export HEAP=1; }; f | tee x.log; srun ./app", "aside:HEAP=1 not-forwarded:HEAP@1"},
		{"HEAP=1 cd . && srun ./app", "aside:HEAP=1 not-forwarded:HEAP@1"},
		{"readonly HEAP=1; export HEAP; export HEAP=2; ./app", "HEAP=1 aside:HEAP=2 no-effect:HEAP@1"},
		{"export HEAP=1; ssh n uptime; srun ./app", "HEAP=1 aside:HEAP=1"},
		{"export HEAP=1; env -u HEAP srun ./app", "aside:HEAP=1"},
		{"#PBS -l nodes=2 -v A=b,HEAP=1\nmpiexec ./app", "HEAP=1"},
		{"HEAP = 1", "invalid:HEAP@1"},
		{"srun HEAP=1 ./app", "invalid:HEAP@1"},
		{"n=8G; export HEAP=$((n * 2))", "HEAP=? invalid:HEAP@1"},
		{"n=2\r\nexport HEAP=$((n * 2)) NICS=a\r\n./app\r\n", "HEAP=4 NICS=a\r suspicious:@1"},
	})
}

func TestLaunchers(t *testing.T) {
	const lost = "aside:HEAP=1 not-forwarded:HEAP@1"
	for line, want := range map[string]string{
		"mpirun -np 2 --map-by ppr:1:node --mca pml ucx -x NICS=a ./app -x HEAP=2": "HEAP=1 NICS=a handed:HEAP=2",
		"mpirun -H a,b ./app":                                               lost,
		"$MPI/bin/mpirun --hostfile h ./app":                                lost,
		"mpirun -H localhost:4 ./app":                                       "HEAP=1",
		"mpirun -H a,b -x HEAP ./app":                                       "HEAP=1",
		"mpirun -H a,b --mca mca_base_env_list 'HEAP;NICS=a' ./x":           "HEAP=1 NICS=a",
		"mpirun -H a,b $MPI_ARGS ./app":                                     "HEAP=?1",
		"mpiexec -hosts a,b -genv NICS a,b ./app":                           "HEAP=1 NICS=a,b",
		"mpiexec -hosts a -genvnone ./app":                                  lost,
		"srun -N2 -n 4 --mpi pmix --export=ALL,NICS=a ./app":                "HEAP=1 NICS=a",
		"srun --export NONE ./app":                                          lost,
		"srun --export=HEAP,NICS=a,b ./app":                                 "HEAP=1 NICS=a suspicious:NICS@2",
		`srun --export=ALL,NICS=\"a,b\" ./app`:                              `HEAP=1 NICS="a,b" suspicious:NICS@2`,
		"srun --export=ALL,HEAP=2 ./app":                                    "HEAP=1 aside:HEAP=2 no-effect:HEAP@2",
		"sbatch --wrap 'NICS=a srun ./app'":                                 "HEAP=1 NICS=a",
		"docker run --rm -v /a:/b --device /dev/kfd img":                    lost,
		"docker run -ite HEAP --env NICS=a img ./app":                       "HEAP=1 NICS=a",
		"sudo docker run -e HEAP img":                                       lost,
		"sudo -E podman run -e HEAP \"$IMAGE\" ./app":                       "HEAP=1",
		"docker run --entrypoint bash img -c \"HEAP=$HEAP ./x\"":            "HEAP=1",
		"docker run -d --name c -e HEAP img sleep inf; docker exec c ./app": "HEAP=1",
		"srun apptainer exec --rocm -B /a img.sif ./app":                    "HEAP=1",
		"apptainer exec -e img.sif ./app":                                   lost,
		"singularity run --cleanenv --env HEAP=2,NICS=a img.sif":            "HEAP=2 NICS=a aside:HEAP=1",
		"APPTAINERENV_HEAP=2 apptainer exec -C img.sif ./app":               "HEAP=2 aside:HEAP=2 aside:HEAP=1",
		"NICS=a torchrun --nproc_per_node 8 train.py":                       "HEAP=1 NICS=a",
		"numactl -N 0 env NICS=a ./app":                                     "HEAP=1 NICS=a",
		"ssh -p 22 node ./app":                                              lost,
		"ssh node \"cd /x && HEAP=$HEAP ./app\"":                            "HEAP=1",
		"NICS=a srun ./app\npython3 plot.py\nrm -f core":                    "HEAP=1 NICS=a",
	} {
		assert.Equal(t, want, summary(read(t, "export HEAP=1\n"+line)), line)
	}
}

func TestSbatchDirectives(t *testing.T) {
	expect(t, [][2]string{
		{"#SBATCH -N 2 --export=ALL,HEAP=1 # why\nsrun ./app", "HEAP=1"},
		{"#SBATCH --export ALL,NICS=a,b\nsrun ./app", "NICS=a suspicious:NICS@1"},
		{"#SBATCH --export=NONE\nexport HEAP=1\nsrun ./app", "aside:HEAP=1 not-forwarded:HEAP@2"},
		{"#SBATCH --export=NONE\nexport HEAP=1\nsrun --export=ALL ./app", "HEAP=1"},
		{"#SBATCH --export=NONE\nunset SLURM_EXPORT_ENV\nexport HEAP=1\nsrun ./app", "HEAP=1"},
		{"#SBATCH -N 2\nexport HEAP=1\nmpirun --hostfile h ./app", "HEAP=1"},
		{"date\n#SBATCH --export=ALL,HEAP=1\nsrun ./app", "no-effect:HEAP@2"},
	})
}

func TestValuesKeepTheirLines(t *testing.T) {
	j := read(t, "opts=\"-np 2\n  -x R_A=1\"\nflags=(\n -x R_B=1\n)\nmpirun $opts \"${flags[@]}\" \\\n -x R_C=1 bash -c \"\n cd $PWD\n R_D=1 \\\n R_E=1 ./app\"")
	lines := map[string]int{}
	for _, v := range j.Main().Vars {
		lines[short(v.Name)] = v.Pos.Line
	}
	assert.Equal(t, map[string]int{"R_A": 2, "R_B": 4, "R_C": 7, "R_D": 9, "R_E": 10}, lines)
}

func TestFollowsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("conf", 0o755))
	for name, text := range map[string]string{
		"conf/a.sh": "export HEAP=$1\n. \"$(dirname \"${BASH_SOURCE[0]}\")/b.sh\"\nreturn\n", "conf/b.sh": "\nexport NICS=b\nsource conf/a.sh", "run.env": "# c\nNICS=\"a\"\r\nHEAP\n",
	} {
		require.NoError(t, os.WriteFile(name, []byte(long(text)), 0o644))
	}
	j := read(t, "source conf/a.sh 7")
	assert.Equal(t, "HEAP=7 NICS=b", summary(j))
	assert.Equal(t, "conf/b.sh:2", j.Main().Vars[1].Pos.String())
	expect(t, [][2]string{
		{"HEAP=1 docker run --env-file run.env img", `HEAP=1 NICS="a"`},
		{"apptainer run --env-file conf/b.sh img", "HEAP=? NICS=b"},
		{"source /dev/zero; source conf", "unresolved:@1 unresolved:@1"},
	})
}

func TestRunsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	j := read(t, "export HEAP=$(touch a) NICS=`touch b`\necho x >c 2>>d\ntouch e\ncat <(touch f) <<E\n$(touch g)\nE\n"+
		"eval 'touch h'\nbash -c 'touch i'\n: ${x:=$(touch j)} $((y[$(touch k)]))\nexec >l\nsource <(touch m)\ntrap 'touch n' EXIT")
	assert.Equal(t, "HEAP=? NICS=?", values(j.Main()))
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestLimits(t *testing.T) {
	for script, want := range map[string]string{
		strings.Repeat("$(", 1<<20):                                  "nested deeper",
		strings.Repeat("{ ", 600) + ":" + strings.Repeat("; }", 600): "nested deeper",
		`a='eval "$a"'; eval "$a"`:                                   "nested deeper",
		"a=a; export HEAP=$((a))":                                    "nested deeper",
		"if then":                                                    "job.sh:1:",
		"f0() { ./app; }\n" + doubling(40) + "f40":                   "more steps",
	} {
		_, err := shell.Read(textfile.File{Name: "job.sh", Text: long(script)})
		assert.ErrorContains(t, err, want, "%.40s", script)
	}
	// These are answered, not refused.
	expect(t, [][2]string{
		{"while :; do :; done; :(){ :|:& };:; echo {1..99999999}{1..99999999}", ""},
		{strings.Repeat("for i in {1..20}; do ", 6) + "HEAP=1 ./app" + strings.Repeat("; done", 6), "HEAP=1"},
	})
}

func doubling(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "f%d() { f%d; f%[2]d; }\n", i+1, i)
	}
	return b.String()
}

func TestEveryValueOfALongCaseIsChecked(t *testing.T) {
	script := "case $1 in\n"
	for i := range 100 {
		script += fmt.Sprintf("%d) export HEAP=%[1]d;;\n", i)
	}
	j := read(t, script+"esac\n./app")
	assert.Len(t, j.Aside, 100-len(j.Main().Vars[0].Maybe))
}

func FuzzRead(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/bash.txtar")
	require.NoError(f, err)
	for _, file := range archive.Files {
		f.Add(long(string(file.Data)))
	}
	f.Add(long("#SBATCH --export=A,NICS=a,b\nsudo -E docker run -e HEAP --name c i srun mpirun -x A : -genv a b apptainer exec --env a=b,c=d i ssh h env -S 'a b'"))
	f.Add(long("export HEAP=1; ml rocshmem; salloc -N2 srun --export='A,\"B\"' : --task-prolog=x deepspeed -H h kubectl exec p -- pdsh -w a ray job submit --runtime-env-json {} -- a"))
	f.Fuzz(func(t *testing.T, script string) {
		if strings.Contains(script, "\x00") || strings.Contains(script, "/") {
			return // binary files never get here, and a path could be any file
		}
		j, err := shell.Read(textfile.File{Name: "job.sh", Text: script})
		if err != nil {
			return
		}
		require.NotEmpty(t, j.Launches)
		for _, v := range j.Main().Vars {
			require.NotContains(t, v.Text, "\x00")
		}
	})
}
