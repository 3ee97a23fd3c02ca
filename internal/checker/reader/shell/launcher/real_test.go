//go:build linux && !race

// The real tools take a while, and the race detector has nothing to find in them.

package launcher_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var record = flag.Bool("record", false, "write the answers of the real tools into the tables")

// runAll runs the job.sh of each folder, a few at a time. An exit code of 255 would stop
// xargs, and one mpirun would remove the temporary folder that another is making. Standard
// input never ends, since Hydra dies if it passes the end on to a host that has finished.
const runAll = `printf '%s\n' */ | xargs -P 6 -I{} sh -c 'cd {} && mkfifo stdin && OMPI_MCA_orte_tmpdir_base=$PWD timeout -k 1 90 bash job.sh >log 2>&1 <>stdin || :'`

func TestRealSlurm(t *testing.T) {
	const drain = `; while [ -n "$(squeue -h)" ]; do sleep 0.2; done`
	inSandbox(t, "slurm", "slurm.sh", runAll+drain, "slurmctld", "mpirun.openmpi", "mpiexec.hydra")
}

func TestRealOpenMPI(t *testing.T) { inSandbox(t, "openmpi", "ssh.sh", runAll, "mpirun.openmpi") }
func TestRealHydra(t *testing.T)   { inSandbox(t, "hydra", "ssh.sh", runAll, "mpiexec.hydra") }
func TestRealPdsh(t *testing.T)    { inSandbox(t, "pdsh", "ssh.sh", runAll, "pdsh") }

func TestRealLmod(t *testing.T) {
	testkit.Program(t, "/usr/share/lmod/lmod/libexec/lmod")
	compare(t, "lmod", func(dir string) { run(t, dir, "env", "-i", "PATH=/usr/bin:/bin", "HOME="+dir, "bash", "-c", runAll) })
}

// TestRealDocker has docker's own command talk to a stand-in for the engine, which
// writes down the variables of the container that it is asked for, and refuses it.
func TestRealDocker(t *testing.T) {
	docker := os.Getenv("ROCSHMEM_TEST_DOCKER")
	if docker == "" {
		testkit.Missing(t, "needs ROCSHMEM_TEST_DOCKER, the path of docker's command; no engine is needed")
	}
	compare(t, "docker", func(dir string) {
		folders, err := filepath.Glob(filepath.Join(dir, "*"))
		require.NoError(t, err)
		for _, folder := range folders {
			engine := &httptest.Server{Config: &http.Server{Handler: standInEngine(t, folder)}}
			engine.Listener, err = net.Listen("unix", filepath.Join(folder, "socket"))
			require.NoError(t, err)
			engine.Start()
			run(t, folder, "env", "-i", "PATH="+filepath.Dir(docker)+":/usr/bin:/bin", "HOME="+folder, "DOCKER_HOST=unix://"+folder+"/socket", "bash", "job.sh")
			engine.Close()
		}
	})
}

func standInEngine(t *testing.T, dir string) http.HandlerFunc {
	t.Helper()
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Api-Version", "1.47")
			w.Header().Set("Ostype", "linux")
			fmt.Fprint(w, "{}")
			return
		}
		var request struct{ Env, Cmd []string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		assert.Equal(t, []string{"./app"}, request.Cmd)
		assert.NoError(t, os.WriteFile(filepath.Join(dir, "call.1"), []byte(strings.Join(request.Env, "\x00")), 0o644))
		http.Error(w, "a stand-in", http.StatusInternalServerError)
	}
}

func inSandbox(t *testing.T, tool, sandbox, script string, programs ...string) {
	t.Helper()
	if os.Getenv("ROCSHMEM_TEST_SANDBOXES") == "" {
		testkit.Missing(t, "needs ROCSHMEM_TEST_SANDBOXES=1, since it runs %s in test/%s, as root", programs[0], sandbox)
	}
	sandbox, err := filepath.Abs("../../../../../test/" + sandbox)
	require.NoError(t, err)
	argv := []string{"env", "-i", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "NODES=3", "timeout", "-k", "1", "400", sandbox, "bash", "-c", script}
	for _, program := range programs {
		if _, err := os.Stat("/usr/sbin/" + program); err != nil {
			testkit.Program(t, program)
		}
	}
	if os.Geteuid() != 0 {
		argv = append([]string{"sudo", "-n"}, argv...)
	}
	compare(t, tool, func(dir string) { run(t, dir, argv...) })
}

// run only logs a failure, which shows as a script that never reached ./app.
func run(t *testing.T, dir string, argv ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 420*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	if out, err := cmd.CombinedOutput(); err != nil && !strings.Contains(string(out), "a stand-in") {
		t.Logf("%v: %s", err, out)
	}
}

// compare gives each row of a table a folder, has them run, and holds both the table
// and our prediction against what ./app got.
func compare(t *testing.T, tool string, runFolders func(dir string)) {
	t.Helper()
	t.Parallel()
	dir, rows := t.TempDir(), table(t, tool)
	for i, r := range rows {
		setUp(t, filepath.Join(dir, strconv.Itoa(i)), r.script)
	}
	runFolders(dir)
	var recorded strings.Builder
	unresolved := 0
	for i, r := range rows {
		folder := filepath.Join(dir, strconv.Itoa(i))
		answer := observed(t, folder)
		log, _ := os.ReadFile(filepath.Join(folder, "log")) // it only explains a failure
		if assert.NotEmpty(t, answer, "%s never reached ./app: %s", r.script, log) {
			hold(t, r, answer)
		}
		if !*record {
			assert.Equal(t, r.answer, answer, "%s: %s", r.script, log)
		}
		recorded.WriteString(r.script + "\t" + answer)
		if r.unresolved {
			recorded.WriteString("\tunresolved")
			unresolved++
		}
		recorded.WriteString("\n")
	}
	t.Logf("%d inputs, %d of them unresolved", len(rows), unresolved)
	if *record {
		require.NoError(t, os.WriteFile(filepath.Join("testdata", tool+".tsv"), []byte(recorded.String()), 0o644))
	}
}

func observed(t *testing.T, dir string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "call.*"))
	require.NoError(t, err)
	var calls []fact.Launch
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		calls = append(calls, shelltest.Environ(strings.Split(string(data), "\x00")))
	}
	return describe(calls...)
}
