package launcher_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
)

// expect runs each script after "export HEAP=1", and compares the main launch and the findings.
func expect(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		f := read(t, "export HEAP=1\n"+c[0])
		got := describe(f.Main())
		for _, trouble := range shelltest.Troubles(f) {
			got += " " + trouble[:strings.IndexByte(trouble, '@')]
		}
		assert.Equal(t, c[1], got, c[0])
	}
}

const lost = "- lost:HEAP"

func TestWhatEachPassesOn(t *testing.T) {
	expect(t, [][2]string{
		{"mpirun -np 2 --map-by ppr:1:node --mca pml ucx -x NICS=a ./app -x HEAP=2", "HEAP=1 NICS=a"},
		{"$MPI/bin/mpirun --hostfile h ./app", lost},
		{"mpirun -H a,b $MPI_ARGS ./app", "HEAP=? perhaps:HEAP"},
		{"mpiexec -hosts a,b -genv NICS a,b ./app", "HEAP=1 NICS=a,b"},
		{`srun --export=ALL,NICS=\"a,b\" ./app`, `HEAP=1 NICS="a,b" [kept quotes]NICS`},
		{"docker run --rm -v /a:/b --device /dev/kfd img", lost},
		{"sudo docker run -e HEAP img", lost},
		{`sudo -E podman run -e HEAP "$IMAGE" ./app`, "HEAP=1"},
		{`docker run --entrypoint bash img -c "HEAP=$HEAP ./x"`, "HEAP=1"},
		{"docker run -d --name c -e HEAP img sleep inf; docker exec c ./app", "HEAP=1"},
		{"srun apptainer exec --rocm -B /a img.sif ./app", "HEAP=1"},
		{"apptainer exec -e img.sif ./app", lost},
		{"singularity run --cleanenv --env HEAP=2,NICS=a img.sif", "HEAP=2 NICS=a"},
		{"echo 'export HEAP=\"2\" # b' >e; apptainer exec --env-file e img.sif ./app", "HEAP=2"},
		{"echo 'HEAP=$((1+1))' >e; apptainer exec --env-file e img.sif ./app", "HEAP=? gap"},
		{"APPTAINERENV_HEAP=2 apptainer exec -C img.sif ./app", "HEAP=2"},
		{"NICS=a torchrun --nproc_per_node 8 train.py", "HEAP=1 NICS=a"},
		{"env - NICS=a ./app", "NICS=a lost:HEAP"},
		{"env -S 'NICS=a ./app'", "HEAP=1 NICS=a"},
		{"numactl -N 0 env NICS=a ./app", "HEAP=1 NICS=a"},
		{"ssh -p 22 node ./app", lost},
		{"echo ./app | qsub -l nodes=2", lost},
		{"echo ./app | qsub -pe mpi 8 -V", "HEAP=1"},
		{"echo ./app >job; qsub -v HEAP,NICS=a job", "HEAP=1 NICS=a"},
		{`printf '#PBS -V\n./app\n' >job; qsub job`, "HEAP=1"},
		{`printf '#$ -cwd\n./app\n' >job; qsub job`, lost},
		{`printf 'set -e\n#$ -V\n./app\n' >job; qsub -S /bin/bash job`, "HEAP=1"},
		{"qsub absent.pbs", "HEAP=? perhaps:HEAP gap"},
		{`ssh node "cd /x && HEAP=$HEAP ./app"`, "HEAP=1"},
		{"NICS=a srun ./app; python3 plot.py; rm -f core", "HEAP=1 NICS=a"},
	})
}

func TestAnUnknownOptionDoesNotSwallowTheCommand(t *testing.T) {
	const command = " bash -c 'NICS=a ./app'"
	var cases [][2]string
	for _, launcher := range []string{"srun", "salloc", "mpirun", "mpiexec.hydra", "torchrun", "deepspeed"} {
		for _, options := range []string{"--new", "--new 4", "--new x", "--new=x", "--new /a/b", "--new x --newer", "--new --newer a,b"} {
			cases = append(cases, [2]string{launcher + " " + options + command, "HEAP=1 NICS=a"})
		}
	}
	for _, launcher := range []string{"docker run -e HEAP", "apptainer exec"} {
		for _, options := range []string{"--new", "--new 4", "--new x", "--new x --rm"} {
			cases = append(cases, [2]string{launcher + " " + options + " img" + command, "HEAP=1 NICS=a"})
		}
	}
	expect(t, append(cases, [][2]string{
		{"srun --new x --export=NONE ./app", lost},
		{"srun --new /a/b --export=NONE ./app", lost},
		{"srun --new ./app --export=NONE", "HEAP=1"},
		{"docker run --new x -e HEAP img", "HEAP=1"},
	}...))
}

func TestAnArgumentIsNeverShownAsTheProgram(t *testing.T) {
	for _, script := range []string{
		"srun --site-token x app", "srun --site-token x", "mpirun --key x -n 2 app",
		"srun --new app x", "mpirun --new app x", "srun $APP x", "docker run --new image app x", "salloc --new app x",
	} {
		assert.NotEqual(t, "x", read(t, script).Main().Program, script)
	}
}

func TestAShellsNameInAListStartsNothing(t *testing.T) {
	expect(t, [][2]string{
		{"$SUDO apt-get install g++ dash python3; ./app", "HEAP=1"},
		{"provision bash make; ./app", "HEAP=1"},
		{"profile bash -c 'NICS=a ./app'", "HEAP=1 NICS=a"},
	})
}

func TestAJobBehindSSHIsNoHousekeeping(t *testing.T) {
	const told = "HEAP=1 lost:HEAP"
	expect(t, [][2]string{
		{"ssh n1 ./cleanup; srun ./app", "HEAP=1"},
		{"srun sudo ./tune; srun ./app", "HEAP=1"},
		{"ssh n1 python setup.py; srun python train.py", "HEAP=1"},
		{"ssh n1 python3 -u /w/train.py; srun python train.py", told},
		{"pdsh -w n1 'torchrun train.py'; srun ./plot", told},
		{"kubectl exec p -- python -m torch.distributed.run train.py; srun ./plot", told},
		{"pssh -h hosts mpirun ./app; srun ./plot", told},
		{"sudo docker run -e HEAP img ./app; srun ./plot", told},
		{"rocshmem-env check; ssh n1 ./app", lost},
		{"ray start --head; ssh n2 ray start --address h; ray job submit -- python t.py", "HEAP=1 perhaps:HEAP"},
	})
}

func TestSignsOfWhatIsPassedOn(t *testing.T) {
	expect(t, [][2]string{
		{"module load cray-mpich; mpirun -hostfile remote.hosts ./app", "HEAP=1"},
		{"PATH=/opt/mpich/bin:$PATH mpirun -hostfile remote.hosts ./app", "HEAP=1"},
		{"module load cray-mpich; module purge; mpirun -hostfile remote.hosts ./app", lost},
		{"/home/shimpi/bin/mpirun -hostfile remote.hosts ./app", lost},
		{"APPTAINER_CLEANENV=1 apptainer exec i.sif ./app", lost},
		{"deepspeed --hostfile /dev/null t.py", "HEAP=1"},
		{"docker compose run app ./app", "HEAP=? perhaps:HEAP"},
		{"docker-compose run app ./app", "HEAP=? perhaps:HEAP"},
	})
}

func TestSlurmsTraps(t *testing.T) {
	expect(t, [][2]string{
		{"srun --export=ALL,HEAP=2 ./app", "HEAP=1 [beside ALL]HEAP"},
		{"srun --export=ALL,HEAP=$HEAP ./app", "HEAP=1"},
		{"sbatch --export=HEAP=2,ALL --wrap ./app", "HEAP=1 [beside ALL]HEAP"},
		{"sbatch --export=ALL,HEAP=2 --wrap 'srun ./app'", "HEAP=2"},
		{"sbatch --export=HEAP=2 --wrap 'export HEAP=3; srun ./app'", "HEAP=2 [inherited value]HEAP"},
		{"srun --export=HEAP,NONE,NICS=a ./app", "HEAP=1 [after NONE]NICS"},
		{"srun --export=ALL,NICS=a --export=ALL ./app", "HEAP=1 [replaced list]NICS"},
		{"srun '--export=ALL, NICS=a' ./app", "HEAP=1 [spaced item]NICS"},
		{"sbatch --export=ALL,HEAP=3 all.sbatch", "HEAP=3"},
		{`printf '#!/bin/sh\n#SBATCH --export=NONE\nsrun ./app\n' | sbatch`, lost},
		{"{ echo '#!/bin/sh'; echo 'NICS=a srun ./app'; } | sbatch", "HEAP=1 NICS=a"},
		{"srun --export=$LIST ./app", "HEAP=? perhaps:HEAP gap"},
		{"foo && export SLURM_EXPORT_ENV=NONE; srun ./app", "HEAP=? perhaps:HEAP"},
		{"unset HEAP; foo && export HEAP=1; srun --export=ALL,HEAP=2 ./app", "HEAP=? [beside ALL]HEAP"},
		{"srun --task-prolog=/no/such ./app", "HEAP=? gap"},
		{"srun --task-prolog=/no/such env HEAP=2 ./app", "HEAP=2 gap"},
		{"srun --container-image i --container-env HEAP --no-container-mount-home ./app", "HEAP=1"},
		{"srun --container-env=HEAP,CAR_DORS ./app", "HEAP=1 [passed slip]R_DORS"},
		{"cat >x <<E\n#SBATCH --export=ALL,HEAP=1\nE\nsrun ./app", "HEAP=1"},
	})
}

func TestAScriptThatTheScriptWrites(t *testing.T) {
	const write = " <<E\n#!/bin/sh\n#SBATCH --export=NONE\nsrun ./app\nE\n"
	expect(t, [][2]string{
		{"cat >j.sh" + write + "sbatch j.sh", lost},
		{"a=$(mktemp)\nb=$(mktemp)\ncat >$a" + write + "cat >$b <<E\n#!/bin/sh\nsrun ./app\nE\nsbatch $a", lost},
		// What it holds is not known once something else has written to it.
		{"cat >j.sh" + write + "sed -i s/NONE/ALL/ j.sh; sbatch j.sh", "HEAP=1 gap"},
		{"f=j.sh; cat >$f" + write + "(date >>$f); sbatch $f", "HEAP=1 gap"},
		{"foo && cat >j.sh" + write + "sbatch j.sh", "HEAP=1 gap"},
	})
}

func TestRemoteCommands(t *testing.T) {
	expect(t, [][2]string{
		{"kubectl -n ns exec -it pod -c main -- ./app", lost},
		{`kubectl exec pod -- env HEAP="$HEAP" ./app`, "HEAP=1"},
		{`kubectl exec "$POD" -- bash -c "NICS=a HEAP=$HEAP ./app"`, "HEAP=1 NICS=a"},
		{"kubectl run p --image i --env HEAP=$HEAP -- ./app", "HEAP=1"},
		{"kubectl get pods; ./app", "HEAP=1"},
		{"kubectl cp app pod:; kubectl exec pod -- ./app", lost},
		{"kubectl exec pod -- ./prepare; srun ./app", "HEAP=1"},
		{"pdsh -w n[1-4] ./app", lost},
		{"clush -bw n[1-4] ./app", lost},
		{"clush -R exec -w n1 NICS=a ./app", "HEAP=1 NICS=a"},
		{"ssh -o SendEnv=HEAP n ./app", "HEAP=? perhaps:HEAP"},
		{"ray job submit --address http://head:8265 -- python x.py", lost},
		{`ray job submit --runtime-env-json '{"env_vars": {"HEAP": "2", "NICS": "a,b"}}' -- python x.py`, "HEAP=2 NICS=a,b"},
		{`ray job submit --runtime-env-json "{\"env_vars\": {\"HEAP\": \"$HEAP\", \"NICS\": \"$1\"}}" -- python x.py`, "HEAP=1 NICS=?"},
		{`ray job submit --runtime-env-json "$JSON" -- python x.py`, "HEAP=? perhaps:HEAP gap"},
		{"ray start --head; ray job submit -- python x.py", "HEAP=1"},
		{"deepspeed --num_gpus 8 x.py", "HEAP=1"},
		{"deepspeed --hostfile remote.hosts x.py", lost},
		{"deepspeed -H $HOSTS --master_port 1 x.py --deepspeed", lost},
		{"deepspeed --hostfile local.hosts x.py", "HEAP=1"},
		{"deepspeed --hostfile remote.hosts --num_nodes 1 x.py", "HEAP=1"},
		{"deepspeed --hostfile remote.hosts --no_ssh x.py", "HEAP=1"},
		{"DS_ENV_FILE=b.env deepspeed --hostfile remote.hosts x.py", "HEAP=2"},
		{"env >.deepspeed_env; deepspeed --hostfile remote.hosts x.py", "HEAP=? perhaps:HEAP gap"},
		{"podman run -e 'R_*' img", "HEAP=1"},
		{"hostname >remote.hosts; mpirun --hostfile remote.hosts ./app", "HEAP=1"},
		{"sinfo >local.hosts; mpirun --hostfile local.hosts ./app", lost},
	})
}

func TestWhichMPI(t *testing.T) {
	const assumed, known = fact.AssumedOpenMPI, fact.OpenMPI
	for script, want := range map[string]fact.BarrierKind{
		"mpirun --host a,b ./app":                           assumed,
		"mpiexec --hostfile h ./app":                        assumed,
		"mpirun -H a,b ./app":                               known,
		"mpirun --host a,b --mca pml ucx ./app":             known,
		"/opt/openmpi/bin/mpirun --host a,b ./app":          known,
		"module load openmpi/4.1; mpirun --host a,b ./app":  known,
		"module load cray-mpich; mpiexec --host a,b ./app":  "",
		"/opt/mpich/bin/mpiexec --hostfile h ./app":         "",
		"mpiexec --hostfile h -ppn 8 ./app":                 "",
		"mpirun -hosts a,b -genvnone ./app":                 fact.Hydra,
		"salloc -N2 docker run -e HEAP i mpirun -H a ./app": known,
	} {
		var got fact.BarrierKind
		for _, loss := range read(t, "export HEAP=1\n"+script).Losses {
			got = loss.Barrier.Kind
		}
		assert.Equal(t, want, got, script)
	}
}

func TestModulesThatAreNotRead(t *testing.T) {
	expect(t, [][2]string{
		{"module load rocm/6.4 PrgEnv-amd hdf5; ./app", "HEAP=1"},
		{"module load rocm/$VERSION; module purge; ./app", "HEAP=1"},
		{"module load Car/3.0; ./app", "HEAP=?"},
		{"ml sports-car; export HEAP=2; ./app", "HEAP=2"},
		{"module load $MODULES; ./app", "HEAP=?"},
		{"size=2; module load $MODULES; export HEAP=$size; ./app", "HEAP=2"},
		{"module use ~/modules; module load tuning; ./app", "HEAP=?"},
		{"module use /sw/modules; module load rocm gcc/12 openmpi; ./app", "HEAP=1"},
		{"module restore mine; ./app", "HEAP=?"},
	})
	// Only the catalog's own module leaves a hole, which draws a note.
	assert.Equal(t, value.OwnModule, read(t, "export HEAP=1; module load car; ./app").Main().Env[0].Value.Reason().Cause)
	assert.True(t, read(t, "export HEAP=1; module load $MODULES; ./app").Main().Env[0].Value.Checkable())
}

// Each file is loaded after "export HEAP=1".
func TestModuleFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"m.lua", `setenv("HEAP", "2") -- setenv("HEAP", "3")`, "HEAP=2"},
		{"m.lua", "--[[\nsetenv('HEAP', '2')\n]] whatis('if it does')\n  setenv('NICS', '')\r\n", "HEAP=1 NICS="},
		{"m.lua", "if x then setenv('HEAP', '2') end\nsetenv('NICS', 'a')", "HEAP=? NICS=a"},
		{"m.lua", "for i = 1, 2 do\nsetenv('HEAP', '2')\nend", "HEAP=?"},
		{"m.lua", "local _ = x and setenv('HEAP', '2')", "HEAP=?"},
		{"m.lua", "setenv('HEAP', size)", "HEAP=?"},
		{"m.lua", "setenv('HEAP', '2' .. unit)", "HEAP=?"},
		{"m.lua", "pushenv('HEAP', '2')", "HEAP=?"},
		{"m.lua", "load('m')\nunsetenv('HEAP')", "-"},
		{"m", "#%Module\nif {$x} {setenv HEAP 2}\nsetenv NICS {a b} ;# why", "HEAP=? NICS=a b"},
		{"m", "#%Module\n# setenv HEAP 2\nsetenv NICS a,b", "HEAP=1 NICS=a,b"},
		{"m", "#%Module\nsetenv HEAP $size", "HEAP=?"},
		{"m", "#%Module\nmodule load car", "HEAP=?"},
	} {
		tree := fstest.MapFS{"mods/" + c[0]: {Data: []byte(shelltest.Long(c[1]))}}
		f, err := shelltest.Read(long("export HEAP=1; module use mods; module load m; ./app"), tree)
		require.NoError(t, err)
		assert.Equal(t, c[2], describe(f.Main()), c[1])
	}
}

func TestManyHosts(t *testing.T) {
	for script, want := range map[string]bool{
		"srun -N2 ./app":                                      true,
		"srun --nodes=2-4 ./app":                              true,
		"srun -w n[1-2] ./app":                                true,
		"srun --nodes=1-4 ./app":                              false,
		"srun -N $N ./app":                                    false,
		"srun -n 16 ./app":                                    false,
		"#SBATCH -N 2\nsrun ./app":                            true,
		"#SBATCH -N 2\nsrun docker run img ./app":             true,
		"#SBATCH -N 2\nsrun -N $SLURM_NNODES ./app":           true,
		"#SBATCH -N 2\nsrun -N1 ./app":                        false,
		"#SBATCH -N 2\nsrun -n1 ./app":                        false,
		"#SBATCH -N 2\n./app":                                 false,
		"#SBATCH -N 2\nsrun torchrun --standalone x":          false,
		"#SBATCH -N 2\nmpirun ./app":                          true,
		"#SBATCH -N 2\nmpirun -n 8 ./app":                     false,
		"#SBATCH -N 2\nmpirun -n 16 -npernode 8 ./app":        true,
		"sbatch -N2 --export=NONE --wrap 'srun ./app'":        true,
		"#SBATCH -N 2\nmpirun -n $SLURM_NTASKS ./app":         true,
		"#SBATCH -N 2 -n 16\nmpirun -n 16 ./app":              true,
		"#SBATCH -N 2 -n 16\nmpirun -n 8 ./app":               false,
		"#SBATCH -N 2 --ntasks-per-node 8\nmpirun -n 9 ./app": true,
		"#SBATCH -N 2 --ntasks-per-node 8\nmpirun -n 8 ./app": false,
		"#SBATCH -N 2\nsrun accelerate launch t.py":           true,
		"python -m torch.distributed.run --nnodes 2 t.py":     true,
		"srun -N1 ./a : -N1 ./b":                              true,
		"salloc -N2 srun ./app":                               true,
		"mpirun -H a,b ./app":                                 true,
		"mpirun -H a,a ./app":                                 false,
		"mpirun -H a:8,b:8 -n 8 ./app":                        false,
		"mpirun -H a:8,b:8 -n 16 ./app":                       true,
		"mpirun --hostfile remote.hosts ./app":                true,
		"mpirun --hostfile missing ./app":                     false,
		"mpiexec -hosts a,b -n 2 ./app":                       true,
		"torchrun --nnodes 2 x.py":                            true,
		"deepspeed --hostfile remote.hosts x.py":              true,
	} {
		assert.Equal(t, want, read(t, script).Main().ManyHosts, script)
	}
}

func TestPartsOfOneJob(t *testing.T) {
	for script, want := range map[string][]int{
		"srun ./a; mpirun ./b":                         nil,
		"srun -n1 ./a : -n1 ./a":                       {2},
		"srun -n1 : -n2 ./a":                           {2},
		"mpirun ./a : ./b : ./c":                       {3},
		"mpirun bash -c './prepare; ./a' : ./b":        {2},
		"for i in 1 2; do mpiexec -l ./a : ./b; done":  {2, 2},
		"srun --multi-prog multi.conf":                 {2},
		"mpirun --app app.conf":                        {2},
		"export HEAP=1; mpirun -H localhost,b ./a":     {2},
		"mpirun -H localhost,b -x HEAP=1 ./a":          nil,
		"salloc -N1 : -N1 mpirun -n 1 ./a : -n 1 ./b ": {2},
	} {
		var jobs, sizes []int
		parts := map[string]bool{}
		for _, l := range slices.DeleteFunc(read(t, script).Launches, func(l fact.Launch) bool { return l.Job == 0 }) {
			if !slices.Contains(jobs, l.Job) {
				jobs, sizes = append(jobs, l.Job), append(sizes, 0)
			}
			sizes[len(sizes)-1]++
			require.False(t, parts[fmt.Sprint(l.Job, l.Part)], "%s: two parts are called %s", script, l.Part)
			parts[fmt.Sprint(l.Job, l.Part)] = true
		}
		assert.Equal(t, want, sizes, script)
	}
}

// A command that is cut short anywhere is still read.
func TestUnfinishedCommands(t *testing.T) {
	for _, script := range []string{
		"srun -N 2 --export ALL,HEAP=1 --task-prolog prolog.sh --multi-prog multi.conf : -n 1 x",
		"sbatch --export NONE : --wrap x", "salloc -N 1 : x", "mpirun --mca a b -H a,:, --app app.conf --tune tune.conf : x",
		"mpiexec -genv a b -f remote.hydra -envlist , x", "docker compose run --name a --env-file a.env -e b img x",
		"apptainer instance start --env a=b,c=d img x", "kubectl -n a exec -c b pod -- x", "ray job submit --runtime-env-json [ -- x",
		"deepspeed -H a.env -i a@b x", "pdsh -w a x", "ssh -o a b x", "sudo -u a b=c x", "env -u a -S b x", "accelerate launch x",
		"module swap a b", "module use -a modules", "ml - -a two/",
	} {
		words := strings.Fields(script)
		for n := range words {
			assert.NotEmpty(t, read(t, strings.Join(words[:n+1], " ")).Launches)
		}
	}
}
