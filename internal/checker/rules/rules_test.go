package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
)

// findings gives "severity code fix" for settings between "|", without the prefix.
func findings(target rules.Target, environ string) string {
	var got []string
	pairs := strings.Split("ROCSHMEM_"+strings.ReplaceAll(environ, "|", "|ROCSHMEM_"), "|")
	for _, f := range rules.Job(job.FromEnviron(pairs), rules.Options{Target: target}) {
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
		"DEBUG_LEVEL=INFO:noversoin":         "error invalid DEBUG_LEVEL=INFO:noversion",
		"HEAP_SIZE=":                         "error invalid unset HEAP_SIZE",
		`BACKEND="gda"`:                      "error invalid BACKEND=gda",
		"DEBUG_LEVEL=WARNING":                "error invalid DEBUG_LEVEL=WARN",
		"DISABLE_MIXED_IPC=0|DISABLE_IPC=1":  "error conflict ",
		"SQ_SIZE=1_024":                      "error misread SQ_SIZE=1024; warning renamed add GDA_SQ_SIZE=1024",
		"MAX_NUM_TEAM=8":                     "error unknown MAX_NUM_TEAMS=8",
		"TURBO=1":                            "warning unknown unset TURBO",
		"WAIT_TIMEOUT=2m":                    "warning no-effect unset WAIT_TIMEOUT",
		"HEAP_SIZE=4":                        "warning suspicious HEAP_SIZE=4294967296",
		"HOST_TRANSPORT=x|SDMA_ENABLED=true": "",
	} {
		assert.Equal(t, want, findings(rules.CXX, environ), environ)
	}
}

func TestTargetGo(t *testing.T) {
	assert.Equal(t, "error invalid unset SYNCLOG_EVENTS", findings(rules.Go, "SYNCLOG_FILE=x|SYNCLOG_EVENTS=wait,puts"))
	assert.Equal(t, "note misread HEAP_SIZE=8589934592", findings(rules.Go, "HEAP_SIZE=8G|WAIT_TIMEOUT=2m"))
	assert.Equal(t, "warning no-effect unset SDMA_ENABLED", findings(rules.Go, "SDMA_ENABLED=1"))
}
