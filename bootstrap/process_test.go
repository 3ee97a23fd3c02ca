//go:build linux

package bootstrap_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/mpitest"
)

// TestMain plays TEST_ROLE, if a test started this process as one.
func TestMain(m *testing.M) {
	role := os.Getenv("TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	cfg, err := config.Load()
	if err == nil {
		err = play(context.Background(), cfg, role)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func play(ctx context.Context, cfg config.Config, role string) error {
	switch role {
	case "launched":
		return report(ctx)(bootstrap.Launched(ctx, cfg))
	case "join":
		rank, _ := strconv.Atoi(os.Getenv("OMPI_COMM_WORLD_RANK") + os.Getenv("PMI_RANK"))
		size, _ := strconv.Atoi(os.Getenv("TEST_SIZE"))
		return report(ctx)(bootstrap.Join(ctx, cfg, bootstrap.ID{}, rank, size))
	}
	// The other roles print the job's id, which they make unless given one.
	var id bootstrap.ID
	var err error
	if given := os.Getenv("TEST_ID"); given != "" {
		err = id.UnmarshalText([]byte(given))
	} else {
		id, err = bootstrap.NewID(cfg)
	}
	if err != nil {
		return err
	}
	word, _ := id.MarshalText()
	fmt.Printf("%s\n", word)
	if role != "serve" {
		g, err := bootstrap.Join(ctx, cfg, id, 2, 3)
		if err != nil {
			return err
		}
		if role == "leave" {
			return errors.Join(barrier(ctx, g), g.Close())
		}
	}
	_, err = io.Copy(io.Discard, os.Stdin) // until it is killed
	return err
}

// report prints what a PE learns of its job, and leaves.
func report(ctx context.Context) func(*bootstrap.Group, error) error {
	return func(g *bootstrap.Group, err error) error {
		if err != nil {
			return err
		}
		all, err := g.Allgather(ctx, "ranks", []byte(strconv.Itoa(g.Rank())))
		fmt.Printf("PE %d got %s\n", g.Rank(), all)
		return errors.Join(err, g.Close())
	}
}

// start runs a role in another process, and returns the id that it prints.
func start(t *testing.T, role, givenID string) (*exec.Cmd, bootstrap.ID) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "TEST_ROLE="+role, "TEST_ID="+givenID,
		"ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==lo", "ROCSHMEM_BOOTSTRAP_TIMEOUT=60")
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(out).ReadBytes('\n')
	require.NoError(t, err)
	var id bootstrap.ID
	require.NoError(t, id.UnmarshalText(line), "%s", line)
	return cmd, id
}

func TestAKilledProcessEndsItsPeersWaits(t *testing.T) {
	for _, tt := range []struct {
		name, role, id string
		size           int
		want           string
	}{
		{"a PE", "stay", text(t, newID(t)), 3, "PE 2 died"},
		{"the PE with the server", "stay", "", 3, "PE 2 died"},
		{"a server that is no PE", "serve", "", 2, "the bootstrap server went away"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			cmd, id := start(t, tt.role, tt.id)
			groups, errs := joinAll(t, id, tt.size, loopback(), loopback())
			require.NoError(t, errors.Join(errs...))
			require.NoError(t, cmd.Process.Kill())
			assert.ErrorContains(t, barrier(t.Context(), groups[0]), tt.want)
			<-groups[1].Failed()
			assert.ErrorContains(t, groups[1].Err(), tt.want)
		})
	}
}

func TestThePEWithTheServerMayLeaveFirst(t *testing.T) {
	cmd, id := start(t, "leave", "")
	groups, errs := joinAll(t, id, 3, loopback(), loopback())
	require.NoError(t, errors.Join(errs...))
	assert.NotEqual(t, groups[0].Process(0), groups[0].Process(2))
	require.NoError(t, errors.Join(together(2, func(rank int) error { return barrier(t.Context(), groups[rank]) })...))
	require.NoError(t, cmd.Wait())
	assert.EqualError(t, barrier(t.Context(), groups[0]), "barrier: PE 2 already left the job")
	assert.NoError(t, groups[0].Err())
}

func TestUnderMPI(t *testing.T) {
	const (
		viaMPI = "ROCSHMEM_UNIQUEID_WITH_MPI=1"
		rank   = "$OMPI_COMM_WORLD_RANK$PMI_RANK"
	)
	for _, flavor := range []string{"openmpi", "mpich"} {
		for _, tt := range []struct {
			name, setup, want string
			ok                bool
		}{
			{"launched", "", "PE 1 got [0 1]", true},
			{"one host needs no interface", "unset ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME", "PE 1 got [0 1]", true},
			{"join", "export TEST_ROLE=join TEST_SIZE=2 " + viaMPI, "PE 1 got [0 1]", true},
			{"join without MPI", "export TEST_ROLE=join TEST_SIZE=2", "the id has no address", false},
			{"join with another size", "export TEST_ROLE=join TEST_SIZE=3 " + viaMPI, " of 3, but libmpi", false},
			{"disagreement", "export ROCSHMEM_MAX_NUM_TEAMS=1" + rank, "ROCSHMEM_MAX_NUM_TEAMS: 10 on PE 0; 11 on PE 1", false},
			{"no such interface", "export ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==nonesuch", "PE 0 failed: bootstrap: no network interface", false},
			{
				"a rank never starts MPI", "export ROCSHMEM_BOOTSTRAP_TIMEOUT=1; [ " + rank + " = 0 ] || exec sleep 60",
				"raise ROCSHMEM_BOOTSTRAP_TIMEOUT", false,
			},
		} {
			t.Run(flavor+"/"+tt.name, func(t *testing.T) {
				cmd := mpitest.Command(t, flavor, 2, "sh", "-c", tt.setup+"\nexec \"$0\"", os.Args[0])
				cmd.Env = append(cmd.Env, "TEST_ROLE=launched", "ROCSHMEM_BOOTSTRAP_TIMEOUT=60")
				out, err := cmd.CombinedOutput()
				assert.Equal(t, tt.ok, err == nil, "%v: %s", err, out)
				assert.Contains(t, string(out), tt.want)
			})
		}
	}
}

func TestALauncherThatMPIDoesNotKnow(t *testing.T) {
	cmd := mpitest.Command(t, "mpich", 1, "env",
		"OMPI_COMM_WORLD_RANK=0", "OMPI_COMM_WORLD_SIZE=4", "LD_PRELOAD=libmpich.so.12", os.Args[0])
	cmd.Env = append(cmd.Env, "TEST_ROLE=launched", "ROCSHMEM_BOOTSTRAP_TIMEOUT=60")
	out, err := cmd.CombinedOutput()
	assert.Error(t, err)
	assert.Regexp(t, `says this is rank 0 of 4, but libmpi.*MPICH.* says rank 0 of 1`, string(out))
}

func TestAJobOfOne(t *testing.T) {
	for env, want := range map[string]bool{
		"":                              false,
		"SLURM_PROCID=0 SLURM_NTASKS=8": false,
		"SLURM_PROCID=0 SLURM_STEP_ID=4294967290":               false,
		"SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1": true,
		"OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1":         true,
		"PMI_RANK=0 PMI_SIZE=1":                                 true,
	} {
		t.Run(env, func(t *testing.T) {
			for pair := range strings.FieldsSeq(env) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			assert.Equal(t, want, bootstrap.UnderLauncher())
			g, err := bootstrap.Launched(t.Context(), loopback())
			require.NoError(t, err)
			assert.Equal(t, 1, g.Size())
			maps, _ := os.ReadFile("/proc/self/maps")
			assert.NotContains(t, string(maps), "libmpi")
		})
	}
}
