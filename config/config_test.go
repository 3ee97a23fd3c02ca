package config_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"testing"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func pairs(p ...string) envvar.Source { return envvar.Pairs("test", p) }

func load(t *testing.T, p ...string) config.Config {
	t.Helper()
	cfg, err := config.Load(pairs(p...))
	require.NoError(t, err)
	return cfg
}

func TestRegistryMatchesTheTableOfVariables(t *testing.T) {
	for _, v := range config.Registry().Settings(config.Default()) { // a new variable needs no row
		assert.Contains(t, []string{"same", "any"}, v.Tag.Get("pes"), v.Name)
		assert.Contains(t, []string{"both", "cxx", "go"}, v.Tag.Get("readBy"), v.Name)
		assert.NotEmpty(t, v.Description, v.Name)
	}
	for _, row := range testkit.Table(t, "testdata/variables.tsv") {
		v, ok := config.Registry().Lookup(row["name"])
		require.True(t, ok, row["name"])
		want, err := v.Canonical(row["default"])
		require.NoError(t, err)
		assert.Equal(t,
			[]string{row["name"], row["also_read_as"], row["category"], row["type"], want, row["read_by"]},
			[]string{v.Name, strings.Join(v.Also, " "), v.Category, v.Type, v.Default, v.Tag.Get("readBy")})
		assert.Equal(t, map[string]string{"yes": "same", "no": "any"}[row["same_on_all_pes"]], v.Tag.Get("pes"), v.Name)
		if strings.Contains(row["allowed"], " to ") || strings.HasPrefix(row["allowed"], "at least") {
			assert.Equal(t, strings.NewReplacer("2^31-1", "2147483647", "2^32-1", "4294967295").Replace(row["allowed"]), v.Allowed, v.Name)
		}
	}
}

func TestLoad(t *testing.T) {
	want := config.Default()
	want.HeapSize, want.Backend, want.Bootstrap.Timeout = 8<<30, config.BackendGDA, 120
	want.DebugLevel, want.GDA.SQSize, want.DisableMixedIPC = "INFO:nocolor", 4096, true
	assert.Equal(t, want, load(t, "ROCSHMEM_HEAP_SIZE=8GB", "ROCSHMEM_BACKEND=GDA", "ROCSHMEM_BOOTSTRAP_TIMEOUT=2m",
		"ROCSHMEM_DEBUG=info:NOCOLOR", "ROCSHMEM_SQ_SIZE=4096", "ROCSHMEM_RO_DISABLE_IPC=on", "RO_NET_CPU_QUEUE=1"))
}

func TestTeamsNeverNarrow(t *testing.T) {
	assert.EqualValues(t, 1<<31-1, load(t, "ROCSHMEM_MAX_NUM_TEAMS=2147483647").MaxNumTeams)
	for _, raw := range []string{"2147483648", "4294967336"} {
		_, err := config.Load(pairs("ROCSHMEM_MAX_NUM_TEAMS=" + raw))
		require.ErrorIs(t, err, envvar.ErrRange)
	}
	cfg := config.Default()
	cfg.MaxNumTeams = 1 << 31
	require.ErrorIs(t, cfg.Validate(), envvar.ErrRange)
}

func TestErrorsNameTheCall(t *testing.T) {
	t.Setenv("ROCSHMEM_MAX_NUM_CONTEXTS", "-1")
	here := func() int { _, _, line, _ := runtime.Caller(1); return line }
	for name, call := range map[string]func() (int, error){
		"Load":       func() (int, error) { _, err := config.Load(); return here(), err },
		"Registry":   func() (int, error) { _, err := config.Registry().Load(); return here(), err },
		"EnvOptions": func() (int, error) { _, err := config.EnvOptions(); return here(), err },
		"Validate":   func() (int, error) { return here(), config.Config{}.Validate() },
		"Environ":    func() (int, error) { _, err := config.Config{}.Environ(nil); return here(), err },
	} {
		line, err := call()
		require.Error(t, err, name)
		assert.Regexp(t, fmt.Sprintf(`^config_test\.go:%d: ROCSHMEM_`, line), err.Error(), name)
	}
	_, err := config.Load()
	e, _ := errors.AsType[*envvar.Error](err)
	assert.EqualError(t, err, fmt.Sprintf(`config_test.go:%d: ROCSHMEM_MAX_NUM_CONTEXTS="-1": must not be negative`, e.Line))
}

func TestEnviron(t *testing.T) {
	base := []string{"HOME=/h", "ROCSHMEM_HEAP_SIZE=1G", "ROCSHMEM_USE_IB_HCA=", "ROCSHMEM_DISABLE_IPC=on", "ROCSHMEM_HOME=/r"}
	cfg := load(t, base...)
	cfg.GDA.SQSize = 64
	got, err := cfg.Environ(base)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"HOME=/h", "ROCSHMEM_HOME=/r", "ROCSHMEM_HEAP_SIZE=1073741824", "ROCSHMEM_DISABLE_MIXED_IPC=1",
		"ROCSHMEM_RO_DISABLE_IPC=1", "ROCSHMEM_DISABLE_IPC=1", "ROCSHMEM_GDA_SQ_SIZE=64", "ROCSHMEM_SQ_SIZE=64",
	}, got)
	assert.Equal(t, cfg, load(t, got...))
}

func TestNestedInAUsersStruct(t *testing.T) {
	var app struct {
		Port  int `env:"PORT"`
		SHMEM config.Config
	}
	for name, value := range map[string]string{
		"PORT": "80", "ROCSHMEM_HEAP_SIZE": "1.5GiB", "ROCSHMEM_BACKEND": "GDA", "ROCSHMEM_BOOTSTRAP_TIMEOUT": "2m",
		"ROCSHMEM_HCA_LIST": "^a, b", "ROCSHMEM_DEBUG_LEVEL": "info:NOCOLOR", "ROCSHMEM_RO_NET_CPU_QUEUE": "true",
		"ROCSHMEM_MAX_NUM_TEAMS": "7", "ROCSHMEM_GDA_PROVIDER": "bnxt_re", "ROCSHMEM_RO_PROGRESS_DELAY": "1ms",
	} {
		t.Setenv(name, value)
	}
	want, err := config.Load()
	require.NoError(t, err)
	require.NoError(t, env.Parse(&app))
	assert.Equal(t, want, app.SHMEM)

	t.Setenv("ROCSHMEM_SQ_SIZE", "0x40")
	t.Setenv("ROCSHMEM_GDA_ALTERNATE_QP_PORTS", "off")
	options, err := config.EnvOptions()
	require.NoError(t, err)
	require.NoError(t, env.ParseWithOptions(&app, options))
	want.GDA.SQSize, want.GDA.AlternateQPPorts = 64, false
	assert.Equal(t, want, app.SHMEM)
	assert.Equal(t, 80, app.Port)
}

func TestDebugLevelMapsOntoSlog(t *testing.T) {
	all := []slog.Level{slog.LevelError, slog.LevelWarn, config.LevelEnv, config.LevelVersion, slog.LevelInfo, config.LevelAPI, config.LevelTrace}
	for text, want := range map[string]string{
		"none": ".......", "error": "x......", "warn": "xx.....", "env": "xxx....", "version": "xxxx...", "info": "xxxxx..",
		"api": "xxxxxx.", "trace": "xxxxxxx", "trace:noversion:nowarn": "x.x.xxx", "none:env": "..x....", "warn:all": "xx.....",
	} {
		level, got := load(t, "ROCSHMEM_DEBUG_LEVEL="+text).DebugLevel, ""
		for _, l := range all {
			got += map[bool]string{true: "x", false: "."}[level.Enabled(l)]
		}
		assert.Equal(t, want, got, text)
	}
	handler := slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: config.DebugLevel("WARN")})
	assert.True(t, handler.Enabled(t.Context(), slog.LevelWarn))
	assert.False(t, handler.Enabled(t.Context(), slog.LevelInfo))

	_, err := config.Load(pairs("ROCSHMEM_DEBUG_LEVEL=info:nocolour"))
	require.ErrorContains(t, err, "did you mean nocolor?")
}

func TestJSON(t *testing.T) {
	want, got := load(t, "ROCSHMEM_HEAP_SIZE=8G", "ROCSHMEM_BOOTSTRAP_TIMEOUT=-1", "ROCSHMEM_RO_PROGRESS_DELAY=1ms"), config.Default()
	require.NoError(t, json.Unmarshal([]byte(`{"HeapSize": 8589934592, "Bootstrap": {"Timeout": -1}, "RO": {"ProgressDelay": 1000}}`), &got))
	assert.Equal(t, want, got)

	text, err := json.Marshal(want)
	require.NoError(t, err)
	got = config.Config{}
	require.NoError(t, json.Unmarshal(text, &got))
	assert.Equal(t, want, got)
}

func TestKindsOfEvent(t *testing.T) {
	assert.EqualValues(t, "^put,get", load(t, "ROCSHMEM_SYNCLOG_EVENTS=^put, get").SyncLog.Events)
	assert.Empty(t, load(t, "ROCSHMEM_SYNCLOG_EVENTS=").SyncLog.Events)
	cfg, err := config.Load(pairs("ROCSHMEM_SYNCLOG_EVENTS=wait,puts"))
	require.ErrorIs(t, err, envvar.ErrSyntax)
	require.ErrorContains(t, err, "did you mean put?")
	assert.Equal(t, config.Default(), cfg)
	cfg.SyncLog.Events = "barrier-exit"
	require.Error(t, cfg.Validate())
}

func TestANilSourceIsAnError(t *testing.T) {
	_, err := config.Load(nil)
	require.ErrorContains(t, err, "is nil")
	assert.Empty(t, config.Warnings(nil))
}

func TestListsMatch(t *testing.T) {
	names := []string{"eth1", "eth10", "lo"}
	picked := func(match func(string) bool) (got []string) {
		for _, name := range names {
			if match(name) {
				got = append(got, name)
			}
		}
		return got
	}
	assert.Equal(t, names, picked(config.NameList("").Match))
	assert.Equal(t, []string{"eth1", "lo"}, picked(config.NameList("eth1,lo").Match))
	assert.Equal(t, []string{"eth10", "lo"}, picked(config.NameList("^eth1").Match))
	assert.Equal(t, []string{"eth1", "eth10"}, picked(config.InterfaceList("eth1:80").Match))
	assert.Equal(t, []string{"eth1"}, picked(config.InterfaceList("=eth1").Match))
	assert.Equal(t, []string{"eth10", "lo"}, picked(config.InterfaceList("^=eth1").Match))
}

func FuzzLoad(f *testing.F) {
	f.Add("ROCSHMEM_HEAP_SIZE_MB", "12")
	f.Add("ROCSHMEM_DEBUG", "info: env")
	f.Add("RO_NET_CPU_QUEUE", "^ = a, b")
	f.Fuzz(func(t *testing.T, name, raw string) {
		source := envvar.Map("fuzz", map[string]string{
			name: raw, "ROCSHMEM_DEBUG_LEVEL": raw, "ROCSHMEM_HCA_LIST": raw, "ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME": raw,
		})
		cfg, _ := config.Load(source)
		environ, err := cfg.Environ(nil)
		require.NoError(t, err)
		require.Equal(t, cfg, load(t, environ...))
		for _, w := range config.Warnings(source) {
			require.NotContains(t, w.String(), "\x1b")
		}
	})
}

func TestEnvironWritesWhatAListingWouldHide(t *testing.T) {
	pairs := []string{"ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=eth0,auth:80"}
	cfg, err := config.Load(envvar.Pairs("test", pairs))
	require.NoError(t, err)
	got, err := cfg.Environ(nil)
	require.NoError(t, err)
	assert.Subset(t, got, pairs)
}
