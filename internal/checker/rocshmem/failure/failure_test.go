package failure_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

var places = strings.NewReplacer(" @\n", " init@/src/rocshmem/src/a.cpp:12\n", " AT\n", " at RocSHMEM::/b/src/a.cpp:12\n")

func read(t *testing.T, name, text string) audit.Source {
	t.Helper()
	in, err := audit.Read(name, strings.NewReader(places.Replace(text+"\n")), nil, "", rocshmem.Catalog{})
	require.NoError(t, err, "%.200s", text)
	return in
}

func explain(in audit.Source, o rocshmem.Options) string {
	var all []string
	for _, f := range in.WithFailures(nil, rocshmem.Choose(o, in.Facts, nil)) {
		all = append(all, fmt.Sprintf("%d %s %s: %s; fix: %s", f.Line, f.Severity, f.Code, f.Text(), f.Fix))
	}
	return strings.Join(all, "\n")
}

func explained(t *testing.T, text string) string {
	t.Helper()
	return explain(read(t, "<stdin>", text), rocshmem.Options{})
}

var labels = map[string]string{
	" 3: ": "rank 3", "[1,3]<stderr>:": "rank 3", "[3] ": "rank 3", "node3: ": "host node3", "[default3]:": "rank 3",
	"[rank3]: ": "rank 3", "1: [default3]:": "rank 1/3", "[pod/w-3/main] 2026-01-01T10:00:00.5Z ": "container w-3/main",
	"2026-01-01T10:00:00.5Z ": "", "[2026-01-01 10:00:00] ": "", "(Worker pid=812, ip=10.0.0.3) ": "", "worker-1  | ": "", " 50%|##  |\r": "",
}

func TestEachMessageIsFoundBehindEachLabel(t *testing.T) {
	table, err := os.ReadFile("testdata/lines.txt")
	require.NoError(t, err)
	tried := map[int]bool{}
	for line := range strings.Lines(string(table)) {
		if line[0] == '#' {
			continue
		}
		c := strings.SplitN(strings.TrimRight(line, "\r\n"), " | ", 3)
		in := read(t, "<stdin>", c[2])
		if !assert.Len(t, in.Messages, 1, line) {
			continue
		}
		row := in.Messages[0].Row
		tried[row] = true
		assert.Regexp(t, "^1 "+c[0]+" .*"+regexp.QuoteMeta(c[1])+".*$", explain(in, rocshmem.Options{}))
		for label, who := range labels {
			if in = read(t, "slurm-1.out", "starting\n"+label+c[2]); assert.Len(t, in.Messages, 1, label+line) {
				assert.Equal(t, row, in.Messages[0].Row, label+line)
				if who != "" {
					assert.Equal(t, who, in.Messages[0].Ranks.String(), label+line)
				}
			}
		}
	}
	for i, m := range release.Messages() {
		assert.True(t, tried[i], "no line for %q", m.Parts)
	}
}

func TestALogFromAWebPage(t *testing.T) {
	const line = "Error: hipMalloc(&p, size): out of memory (2) at RocSHMEM::/a.cpp:76"
	assert.Regexp(t, "^1 error failure: the GPU had too little", explained(t, strings.ReplaceAll(line, " ", "\u00a0")))
}

func TestTheTableNamesOnlySettingsAndKnownLevels(t *testing.T) {
	for _, m := range release.Messages() {
		assert.Regexp(t, "^(error|other|timeout|echo|warning|probe|abort|fault|ending)$", m.Level)
		assert.Regexp(t, "^(any|line|short|marked)$", m.Form)
		assert.NotEmpty(t, m.Cause, m.Parts)
		assert.True(t, len(m.Cures) > 0 || !m.Level.IsLibrary(), m.Parts)
		for _, name := range regexp.MustCompile(`ROCSHMEM_\w+`).FindAllString(strings.Join(m.Cures, " "), -1) {
			assert.NotZero(t, release.Readers(name), name)
		}
	}
}

func TestTheCallsThatFailWithNoMessageAreNamedAtAFault(t *testing.T) {
	const fault = "Memory access fault by GPU node-2 on address (nil)."
	assert.Regexp(t, "^2 note unresolved: .*rocshmem_malloc.*HEAP_SIZE.*wg_ctx_create.*MAX_NUM_CONTEXTS.*split_strided.*MAX_NUM_TEAMS$",
		explained(t, "+ export ROCSHMEM_BACKEND=ro\n"+fault))
	assert.NotContains(t, explained(t, fault), "HEAP_SIZE")
}

func TestOtherProgramsLinesDrawNoFailure(t *testing.T) {
	for _, line := range []string{
		"OSError: connect timeout",
		"redis: connect timeout",
		"0: requests: connect timeout",
		"connect timeout while fetching the data set",
		"E0612 10:15:00.123456 812 client.cc:40] connect timeout",
		"E0000 00:00:1700000000.5 812 dnn.cc:8] cudaMalloc: out of memory (2)",
		"error code E1234 occurred: connect timeout",
		"node1:812:900 [0] bootstrap.cc:130 NCCL WARN Bootstrap Root : rank 1 of 8 ranks has already checked in",
		"node1:812:900 [0] bootstrap.cc:125 NCCL WARN Bootstrap Root : mismatch in rank count from procs 8 : 16",
		"  what():  TcpBootstrap connection timeout (Mscclpp failure: Timeout)",
		"NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory",
		"ibv_reg_mr: Cannot allocate memory (12)",
		"error: 'out of memory'(2) at /home/me/rocshmem-demo/main.cpp:12",
		"RuntimeError: No GPU found!",
		"app: host.cpp:12: int pick(): Assertion `index >= 0' failed.",
		"WARNING: these environment variables have been deprecated: A, B",
		"I0000 host-verbs: ready @",
		"W0000 getrlimit failed @",
		"+ grep -c No backend capable of executing the job old.log",
		`  112 |   LOG_ERROR_EXIT("No backend could be selected.\n"`,
		`      "Error: %s: %s (%d) at RocSHMEM::%s:%d\n",`,
	} {
		got := explained(t, "+ export ROCSHMEM_BACKEND=gda\n"+line+"\nAborted (core dumped)")
		assert.Regexp(t, "^3 note unresolved: a process aborted here.*$", got, line)
	}
}

func TestLogs(t *testing.T) {
	const oom, firmware = "hipMalloc(&p, n): out of memory (2) @\n", "E0000 [n1, bnxt_re0] Unsupported firmware version: 1 @\n"
	for name, c := range map[string][2]string{
		"once, with its ranks": {"E0002 " + oom + "E0000 " + oom + "E0001 " + oom + "E0005 " + oom, "1 error failure: on ranks 0-2,5, the GPU .*"},
		"no echoes": {
			"E0001 connection closed by remote peer a\nE0002 connect timeout\nE0003 " + oom + "E0004 poll failed @", "3 error failure: on rank 3, the GPU .*",
		},
		"the first time-out":    {"E0000 accept timeout\nE0001 connect timeout\nE0002 connection closed by remote peer a", "1 error failure: on rank 0, .*"},
		"two causes":            {firmware + "E0003 " + oom, "1 error failure: .*firmware.*\n2 error failure: .*"},
		"an earlier, unknown":   {"E0004 poll failed @\nE0003 " + oom, "1 error failure: .*no cause.*\n2 error failure: .*"},
		"a probe that explains": {"W0000 No RDMA NIC devices found @\nE0000 No backend could be selected.", "1 warning failure: .*\n2 error failure: .*"},
		"several lines": {
			"E-001 Could not initialize the MPI library.\n  It requires MPI library to be loaded at runtime.\n   @", "1 error failure: the C.. library was started .*",
		},
		"colours":           {"\x1b[31mE0003\x1b[0m connect timeout \x1b[90mconnect@a.cpp:1\x1b[0m", "1 error failure: on rank 3, .*"},
		"bare":              {"connect timeout", "1 note unresolved: nothing shows .*"},
		"bare, and aborted": {"2: connect timeout\nsrun: error: n1: task 2: Aborted", "1 error failure: on rank 2, .*"},
		"a hole":            {"step 1\n\x00\x00\x00\nE0003 " + oom, "3 error failure: .*"},
		"the last value": {
			"+ export ROCSHMEM_HEAP_SIZE=1073741824\n+ export ROCSHMEM_HEAP_SIZE=34359738368\nE0003 " + oom, "3 .* ROCSHMEM_HEAP_SIZE is 32 GiB; fix: .*",
		},
		"a misread value": {"+ export ROCSHMEM_HEAP_SIZE=8GB\nE0003 " + oom, "2 .* ROCSHMEM_HEAP_SIZE has a value that the library may not read .*"},
		"a cure that is done": {
			"+ export ROCSHMEM_GDA_ENABLE_DMABUF=1\nE0001 ibv_reg_mr: Bad address (14) @", "2 .*DMABUF is true; fix: install an amdgpu .*",
		},
		"an override": {"+ export ROCSHMEM_GDA_OVERRIDE_NIC_FIRMWARE_CHECK=1\n" + firmware, "2 warning failure: .*; fix: update the firmware"},
		"a hint": {
			"+ module load rocm/7.2.0\nError: modify_qp (RTR): Connection timed out (110) AT", "2 .*; fix: name such a NIC in ROCSHMEM_USE_IB_HCA",
		},
		"only a trace":  {"+ export ROCSHMEM_BACKEND=ro\nOSError: no data", "1 note unresolved: this log has none of .*"},
		"nothing known": {"INFO: step 1\nINFO: step 2", "1 note unresolved: this log has none of .*"},
		"like a script": {"t=1 s\nloss (train) is 2", "1 note unresolved: this log has none of .*"},
		"with a trace":  {"+ source a\n+ t=1\nt=1 s\n+ export ROCSHMEM_BACKEND=ro", "1 note unresolved: this log has none of .*"},
		"large":         {strings.Repeat(strings.Repeat("x", 1023)+"\n", 20_000) + "E0003 " + oom, "20001 error failure: .*"},
	} {
		assert.Regexp(t, "^"+c[1]+"$", explained(t, c[0]), name)
	}
}

func TestCuresAreInTheNamesOfTheRelease(t *testing.T) {
	in := read(t, "a.log", "Error: ibv_create_qp_ex: Invalid argument (22) AT\nError: modify_qp (RTR): Invalid argument (22) AT")
	for name, want := range map[string]string{
		"7.2": "lower ROCSHMEM_SQ_SIZE;.*\n.*fix: name such a NIC in ROCSHMEM_USE_IB_HCA$", "7.14": "lower ROCSHMEM_GDA_SQ_SIZE;.*\n.*HCA_LIST.*IB_HCA$",
		"hygon": "ROCSHMEM_IB_GID_INDEX$",
	} {
		r, err := release.Parse(name)
		require.NoError(t, err)
		assert.Regexp(t, want, explain(in, rocshmem.Options{Choice: release.Name(r)}))
	}
	assert.Contains(t, explain(in, rocshmem.Options{}), "ROCSHMEM_HCA_LIST (from ROCm 7.12)")
}

func TestAScriptIsNoLog(t *testing.T) {
	for _, name := range []string{"<stdin>", "run", "job.sh"} {
		in := read(t, name, "export ROCSHMEM_BACKEND=gda\n# No backend could be selected.\nsrun ./app | grep -v 'Segmentation fault'")
		assert.Zero(t, finding.Count(in.WithFailures(nil, rocshmem.Options{}), finding.Note), name)
		assert.NotEmpty(t, in.Launches, name)
	}
}

func TestALogMayStartWithItsOwnScript(t *testing.T) {
	in := read(t, "slurm-1.out", "#!/bin/sh\nsrun ./app\nE0003 connect timeout")
	assert.Contains(t, explain(in, rocshmem.Options{}), "3 error failure")
}
