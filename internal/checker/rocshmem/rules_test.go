package rocshmem_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// findings gives "severity code fix" for settings between "|", without the prefix.
func findings(target rocshmem.Target, environ string) string {
	return findingsWith(rocshmem.Options{Target: target}, environ)
}

// findingsWith takes a name that starts with "/" as it is.
func findingsWith(o rocshmem.Options, environ string) string {
	var got []string
	pairs := strings.Split(strings.ReplaceAll("ROCSHMEM_"+strings.ReplaceAll(environ, "|", "|ROCSHMEM_"), "ROCSHMEM_/", ""), "|")
	for _, f := range audit.Environ(pairs, rocshmem.Catalog{}).Findings(o) {
		got = append(got, fmt.Sprintf("%s %s %s", f.Severity, f.Code, strings.ReplaceAll(f.Fix, "ROCSHMEM_", "")))
	}
	return strings.Join(got, "; ")
}

func TestFindings(t *testing.T) {
	for environ, want := range map[string]string{
		"GDA_SQ_SIZE=0x400|BACKEND=GDA|BOOTSTRAP_TIMEOUT=5s|HCA_LIST=a,b,|DEBUG_LEVEL=warn:NOCOLOR": "",

		"BOOTSTRAP_TIMEOUT=2m":               "error misread BOOTSTRAP_TIMEOUT=120",
		"DISABLE_MIXED_IPC=off":              "error misread DISABLE_MIXED_IPC=0",
		"GDA_ALLTOALLV_WG_ALGO=get":          "error misread GDA_ALLTOALLV_WG_ALGO=GET",
		"HCA_LIST=a, b":                      "error misread HCA_LIST=a,b",
		"USE_IB_HCA=a\r":                     "error misread USE_IB_HCA=a",
		"BOOTSTRAP_HOSTID=a\nb":              "error misread ",
		"DEBUG_LEVEL=env:full\r":             "error misread DEBUG_LEVEL=ENV:full",
		"BOOTSTRAP_SOCKET_FAMILY=inet":       "error misread BOOTSTRAP_SOCKET_FAMILY=AF_INET",
		"MAX_NUM_CONTEXTS=064":               "error invalid MAX_NUM_CONTEXTS=64",
		"MAX_NUM_CONTEXTS=-1":                "error invalid unset MAX_NUM_CONTEXTS",
		"MAX_WF_BUFFERS=2K":                  "error invalid MAX_WF_BUFFERS=2048",
		"HEAP_SIZE=$((4 << 30))":             "error invalid HEAP_SIZE=4294967296",
		"HEAP_SIZE=2*1024**3":                "error invalid HEAP_SIZE=2147483648",
		"HEAP_SIZE=2,147,483,648":            "error invalid HEAP_SIZE=2147483648",
		"BOOTSTRAP_TIMEOUT=2 min":            "error invalid BOOTSTRAP_TIMEOUT=120",
		"HEAP_SIZE=":                         "error invalid unset HEAP_SIZE",
		`BACKEND="gda"`:                      "error invalid BACKEND=gda",
		"DEBUG=1":                            "error invalid DEBUG=INFO; warning renamed DEBUG_LEVEL=INFO",
		"DEBUG_LEVEL=WARNING":                "error invalid DEBUG_LEVEL=WARN",
		"DISABLE_MIXED_IPC=0|DISABLE_IPC=1":  "error conflict ",
		"SQ_SIZE=1_024":                      "error misread SQ_SIZE=1024; warning renamed add GDA_SQ_SIZE=1024",
		"MAX_NUM_TEAM=8":                     "error unknown MAX_NUM_TEAMS=8",
		"TURBO=1":                            "warning unknown unset TURBO",
		"WAIT_TIMEOUT=2m":                    "warning no-effect unset WAIT_TIMEOUT",
		"HEAP_SIZE=4":                        "warning suspicious HEAP_SIZE=4294967296",
		"HOST_TRANSPORT=x|SDMA_ENABLED=true": "",
	} {
		assert.Equal(t, want, findings(rocshmem.CXX, environ), environ)
	}
}

// A key starts with its release: "?" for none, and "7.2?" for a hint.
func TestFindingsByRelease(t *testing.T) {
	const rccl = "/RCCL_ROCSHMEM_ENABLE=1|"
	for key, want := range map[string]string{
		"6.4 HEAP_SIZE=0x100000000":    "error misread HEAP_SIZE=4294967296",
		"6.4? HEAP_SIZE=0x100000000":   "warning misread HEAP_SIZE=4294967296",
		"7.0 HEAP_SIZE=0x100000000":    "warning misread HEAP_SIZE=4294967296",
		"7.2 HEAP_SIZE=0x100000000":    "",
		"? HEAP_SIZE=0x100000000":      "note misread HEAP_SIZE=4294967296",
		"7.0? HEAP_SIZE=8GB":           "error misread HEAP_SIZE=8589934592",
		"? DEBUG_LEVEL=info":           "note misread DEBUG_LEVEL=INFO",
		"? DEBUG_LEVEL=ENV:full":       "",
		"? DEBUG_LEVEL=WARN : nocolor": "error misread ",

		"7.2 SQ_SIZE=4096":                 "",
		"7.2? SQ_SIZE=4096":                "",
		"7.2 GDA_SQ_SIZE=4096":             "warning no-effect add SQ_SIZE=4096",
		"7.2 GDA_SQ_SIZE=128|SQ_SIZE=128":  "",
		"7.13 SQ_SIZE=4096":                "warning renamed GDA_SQ_SIZE=4096",
		"7.13? SQ_SIZE=4096":               "warning renamed add GDA_SQ_SIZE=4096",
		"hygon SQ_SIZE=4096":               "warning renamed add GDA_SQ_SIZE=4096",
		"? SQ_SIZE=4096":                   "warning renamed add GDA_SQ_SIZE=4096",
		"? SQ_SIZE=64|GDA_SQ_SIZE=64":      "",
		"6.4 HCA_LIST=a":                   "warning no-effect unset HCA_LIST",
		"6.4? HCA_LIST=a":                  "warning no-effect ",
		"6.4 /RO_NET_CPU_QUEUE=1":          "",
		"6.4 /RO_NET_CPU_QUEUE=":           "error misread unset RO_NET_CPU_QUEUE",
		"7.2 USE_IB_HCA=mlx5_0|HCA_LIST=a": "warning no-effect ",

		"? DISABLE_RCCL=1":               "warning no-effect ",
		"? DISABLE_RCL=1":                "error unknown ",
		"? DISABLE_IB=1":                 "warning unknown unset DISABLE_IB",
		"? RO_DISABLE_MPI=1":             "warning unknown unset RO_DISABLE_MPI",
		"? DISABLE_XDP=1":                "warning unknown ",
		"? DISABLE_ICP=1":                "error unknown DISABLE_MIXED_IPC=1",
		"? GDA_PROVIDER=shca":            "warning invalid ",
		"7.2 GDA_PROVIDER=shca":          "error invalid unset GDA_PROVIDER",
		"hygon DISABLE_RCCL=yes":         "error misread DISABLE_RCCL=1",
		"hygon? DISABLE_RCCL=yes":        "warning misread DISABLE_RCCL=1",
		"hygon TURBO=1":                  "warning unknown ",
		"hygon RCCL_MIN_SIZE_INTER=1.5M": "warning suspicious ",
		"hygon RCCL_MIN_SIZE_INTER=4 MiB|RCCL_MIN_SIZE_INTRA=default:1M, alltoall:32k,": "",

		"? LDS_STAGE_TILE_BYTES=64K":        "error misread LDS_STAGE_TILE_BYTES=65536",
		"? LDS_STAGE_TILE_BYTES=1001":       "warning suspicious ",
		"? LDS_STAGE_TILE_BYTES=524280":     "",
		"? LDS_STAGE_TILE_BYTES=524288":     "warning suspicious ",
		"? LDS_STAGE_TILE_BYTES=4294967296": "error misread ",
		"? LDS_STAGE_TILE_BYTES=0":          "",
		"? LDS_STAGE_GET_THRESHOLD=many":    "error invalid unset LDS_STAGE_GET_THRESHOLD",

		"? HEAP_SIZE=549755813888":                       "",
		"? HEAP_SIZE=549755813889":                       "warning suspicious ",
		"? HEAP_SIZE=1T":                                 "error misread ; warning suspicious ",
		"? " + rccl + "HEAP_SIZE=1073741824":             "",
		"? " + rccl + "HEAP_SIZE=1073741825":             "warning suspicious HEAP_SIZE=3221225472",
		"? " + rccl + "HEAP_SIZE=2147483649":             "",
		"? " + rccl + "HEAP_SIZE=268435456":              "warning suspicious HEAP_SIZE=1073741824",
		"? " + rccl + "HEAP_SIZE=0x80000000":             "note misread ; warning suspicious HEAP_SIZE=3221225472",
		"? " + rccl + "HEAP_SIZE=2":                      "warning suspicious ",
		"? /RCCL_ROCSHMEM_ENABLE=0|HEAP_SIZE=2147483648": "",
	} {
		name, environ, _ := strings.Cut(key, " ")
		var o rocshmem.Options
		if name != "?" {
			r, err := release.Parse(strings.TrimSuffix(name, "?"))
			require.NoError(t, err)
			if o.Choice = release.Name(r); strings.HasSuffix(name, "?") {
				o.Basis = release.Hinted
			}
		}
		assert.Equal(t, want, findingsWith(o, environ), key)
	}
}

func TestTargetGo(t *testing.T) {
	assert.Equal(t, "error invalid unset SYNCLOG_EVENTS", findings(rocshmem.Go, "SYNCLOG_FILE=x|SYNCLOG_EVENTS=wait,puts"))
	assert.Equal(t, "note misread HEAP_SIZE=8589934592", findings(rocshmem.Go, "HEAP_SIZE=8G|WAIT_TIMEOUT=2m"))
	assert.Equal(t, "warning no-effect unset SDMA_ENABLED", findings(rocshmem.Go, "SDMA_ENABLED=1"))
}

func TestLoopbackAcrossHosts(t *testing.T) {
	advice := func(list string, role fact.Role, manyHosts bool) string {
		in := audit.Environ([]string{"ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=" + list}, rocshmem.Catalog{})
		in.Launches[0].Role, in.Launches[0].ManyHosts = role, manyHosts
		for _, f := range in.Findings(rocshmem.Options{}) {
			if f.Code == finding.Suspicious && f.Advice.Action == finding.Remove {
				return "remove"
			} else if f.Code == finding.Suspicious {
				return f.Advice.Value
			}
		}
		return "quiet"
	}
	for list, want := range map[string]string{
		"lo": "remove", "=lo": "remove", "eth0,lo": "", "^docker": "^docker,lo", "^=l": "^=l,lo",
		"^lo,docker": "quiet", "eth0": "quiet", "lo0": "quiet",
	} {
		assert.Equal(t, want, advice(list, fact.Job, true), list)
	}
	assert.Equal(t, "quiet", advice("lo", fact.Job, false))
	assert.Equal(t, "quiet", advice("lo", fact.Helper, true))
}
