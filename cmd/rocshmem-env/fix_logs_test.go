package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkIn runs check in a folder, and returns all that it printed. Findings are no failure.
func (term terminal) checkIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	t.Chdir(dir)
	exit, stdout, stderr := term.run(t, "", append([]string{"check"}, args...)...)
	require.Contains(t, []int{0, 1}, exit, stderr)
	return stdout + stderr
}

func writeIn(t *testing.T, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
}

func readIn(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(text)
}

// records gives what jobs write about themselves, by the names that people give it.
func records() map[string]string {
	logs := []string{
		"log.txt", "log", "out", "stdout", "stderr", "stdout.txt", "output.txt", "nohup.out", "slurm-4242.out",
		"slurm-4242.err", "job.o4242", "job.e4242", "job.sh.o4242", "job.sh.log", "train.log", "train.log.1",
		"train.log.2026-01-01", "TRAIN.LOG", "logs/rank0", "logs/rank.0.txt", "run_0.stdout", "typescript",
		"screenlog.0", "lsf.4242", "console", "Dockerfile.log", "Makefile.out", "wandb/run-1/files/output.log",
	}
	environments := []string{
		"env.txt", "env.log", "env.out", "env.4242", "environ", "printenv.txt", "env_dump", "saved/env", "env-rank0.txt",
		"slurm-4242.env", "env_dump.sh",
	}
	all := map[string]string{
		"runs.jsonl":          `{"run":1,"env":{"ROCSHMEM_HEAP_SIZE":"8G"},"status":"crashed"}` + "\n",
		"events.ndjson":       `{"name":"ROCSHMEM_HEAP_SIZE","value":"8G"}` + "\n",
		"results.json":        `{"env": {"ROCSHMEM_HEAP_SIZE": "8G"}, "seconds": 12.5}` + "\n",
		"wandb-metadata.json": `{"args": ["ROCSHMEM_HEAP_SIZE=8G"], "host": "node1"}` + "\n",
		"results.csv":         "run,setting,seconds\n1,ROCSHMEM_HEAP_SIZE=8G,12.5\n",
		"results.tsv":         "run\tsetting\n1\tROCSHMEM_HEAP_SIZE=8G\n",
		"results.yaml":        "- run: 1\n  ROCSHMEM_HEAP_SIZE: 8G\n  seconds: 12.5\n",
		".bash_history":       "export ROCSHMEM_HEAP_SIZE=8G\nsrun ./app\n",
	}
	for folder, text := range map[string]string{
		"stamped/": "2026-01-01 10:00:00,123 INFO env ROCSHMEM_HEAP_SIZE=8G\n",
		"traced/":  "+ export ROCSHMEM_HEAP_SIZE=8G\n+ srun ./app\n",
		"echoed/":  "export ROCSHMEM_HEAP_SIZE=8G\nsrun ./app\n", // by set -v
		"printed/": "ROCSHMEM_HEAP_SIZE=8G\n",
	} {
		for _, name := range logs {
			all[folder+name] = text
		}
	}
	for _, name := range environments {
		all["printed/"+name] = "PATH=/usr/bin\nSLURM_JOB_ID=4242\nROCSHMEM_HEAP_SIZE=8G\n_=/usr/bin/env\n"
		all["declared/"+name] = "declare -x PATH=\"/usr/bin\"\ndeclare -x ROCSHMEM_HEAP_SIZE=\"8G\"\n"
	}
	return all
}

// A job keeps its log open, or opens it for each line. Only the first can be seen from
// outside, so a log must be spared for what it is.
func TestALogKeepsAllItsLines(t *testing.T) {
	all, term := records(), newTerminal(t)
	names := slices.Sorted(maps.Keys(all))
	for _, flags := range []string{"--fix", "--fix --unsafe-fixes"} {
		for how, paths := range map[string][]string{"found": {"."}, "named": append([]string{"job.sh"}, names...)} {
			t.Run(flags+" "+how, func(t *testing.T) {
				for _, open := range []bool{false, true} {
					dir := t.TempDir()
					writeIn(t, dir, "job.sh", "export ROCSHMEM_HEAP_SIZE=8G\nsrun ./app\n")
					var finish []func()
					for _, name := range names {
						finish = append(finish, startLog(t, dir, name, all[name], open))
					}
					said := term.checkIn(t, dir, append(strings.Fields(flags), paths...)...)
					for _, f := range finish {
						f()
					}
					assert.Contains(t, readIn(t, dir, "job.sh"), "=8589934592\n", "the job beside the logs is fixed")
					assert.Equal(t, 1, strings.Count(said, "rocshmem-env: fixed "))
				}
			})
		}
	}
}

// startLog writes the start of a log. Finish writes one more line, and checks that it is
// still the same file, with all its lines.
func startLog(t *testing.T, dir, name, start string, keepOpen bool) (finish func()) {
	t.Helper()
	writeIn(t, dir, name, start)
	path := filepath.Join(dir, name)
	open := func() *os.File {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		require.NoError(t, err)
		t.Cleanup(func() { f.Close() })
		return f
	}
	log := open()
	was, err := log.Stat()
	require.NoError(t, err)
	if !keepOpen {
		require.NoError(t, log.Close())
	}
	return func() {
		if !keepOpen {
			log = open()
		}
		_, err := log.WriteString("done\n")
		require.NoError(t, err)
		require.NoError(t, log.Close())
		is, err := os.Stat(path)
		require.NoError(t, err)
		assert.True(t, os.SameFile(was, is), "%s is replaced", name)
		assert.Equal(t, start+"done\n", readIn(t, dir, name), name)
	}
}
