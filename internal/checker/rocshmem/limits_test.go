package rocshmem_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// A key starts with its release: "?" for none, "7.2?" for a hint, and "go" for this module's runtime.
// The word "hosts" stands for a job on several, and "torchrun" for that launcher.
func TestLimits(t *testing.T) {
	const (
		teams = " BACKEND=gda HEAP_SIZE=16777216 MAX_NUM_TEAMS="
		pairs = " GDA_NUM_QPS_PER_PE_USR_CTX="
	)
	for key, want := range map[string]string{
		"develop" + teams + "1022":                    "error suspicious HEAP_SIZE: heap for teams",
		"develop" + teams + "1021":                    "",
		"7.2" + teams + "1024":                        "warning suspicious HEAP_SIZE: heap for teams",
		"7.2" + teams + "1023":                        "",
		"?" + teams + "1024":                          "warning suspicious HEAP_SIZE: heap for teams",
		"?" + teams + "1023":                          "",
		"develop?" + teams + "1024":                   "warning suspicious HEAP_SIZE: heap for teams",
		"go" + teams + "1024":                         "",
		"develop BACKEND=gda MAX_NUM_TEAMS=70000":     "error suspicious MAX_NUM_TEAMS: heap for teams",
		"develop BACKEND=ipc MAX_NUM_TEAMS=70000":     "",
		"develop MAX_NUM_TEAMS=70000":                 "",
		"develop hosts MAX_NUM_TEAMS=70000":           "warning suspicious MAX_NUM_TEAMS: heap for teams",
		"develop BACKEND=gda HEAP_SIZE=8GB":           "error misread HEAP_SIZE: misread",
		"develop BACKEND=gda HEAP_SIZE=8":             "warning suspicious HEAP_SIZE: unlikely",
		"6.4 MAX_NUM_TEAMS=1":                         "warning suspicious MAX_NUM_TEAMS: no team",
		"7.13 MAX_NUM_TEAMS=1":                        "",
		"develop BACKEND=ro MAX_NUM_CONTEXTS=0":       "error suspicious MAX_NUM_CONTEXTS: no context for ro",
		"develop BACKEND=gda MAX_NUM_CONTEXTS=0":      "",
		"? HEAP_ALLOCATOR_TYPE=vmm_posix":             "",
		"? HEAP_ALLOCATOR_TYPE=vmm_fabric BACKEND=ro": "",

		"develop HEAP_ALLOCATOR_TYPE=vmm_posix BACKEND=ro":     "warning suspicious HEAP_ALLOCATOR_TYPE: allocator with MPI",
		"? HEAP_ALLOCATOR_TYPE=vmm_posix UNIQUEID_WITH_MPI=1":  "warning suspicious HEAP_ALLOCATOR_TYPE: allocator with MPI",
		"go HEAP_ALLOCATOR_TYPE=vmm_posix UNIQUEID_WITH_MPI=1": "",

		"? hosts BACKEND=ipc":            "warning suspicious BACKEND: ipc across hosts",
		"go hosts BACKEND=ipc":           "warning suspicious BACKEND: ipc across hosts",
		"? BACKEND=ipc":                  "",
		"? hosts BOOTSTRAP_HOSTID=a":     "warning suspicious BOOTSTRAP_HOSTID: one host id",
		"go hosts BOOTSTRAP_HOSTID=a":    "warning suspicious BOOTSTRAP_HOSTID: one host id",
		"? BOOTSTRAP_HOSTID=a":           "",
		"? torchrun UNIQUEID_WITH_MPI=1": "warning suspicious UNIQUEID_WITH_MPI: start without MPI",
		"? torchrun BACKEND=ro":          "warning suspicious BACKEND: start without MPI",
		"? torchrun BACKEND=gda":         "",

		"? MAX_NUM_CONTEXTS=65536" + pairs + "64": "warning suspicious GDA_NUM_QPS_PER_PE_USR_CTX: too many queue pairs",
		"? MAX_NUM_CONTEXTS=256" + pairs + "64":   "",
		"7.2 BACKEND=gda MAX_NUM_CONTEXTS=65536":  "warning suspicious MAX_NUM_CONTEXTS: too many queue pairs",
		"? MAX_NUM_CONTEXTS=65536":                "",

		"? GDA_SQ_SIZE=32":                     "warning suspicious GDA_SQ_SIZE: short send queue",
		"? GDA_SQ_SIZE=33":                     "",
		"7.2 SQ_SIZE=64":                       "warning suspicious SQ_SIZE: short send queue",
		"7.2 SQ_SIZE=65":                       "",
		"? GDA_SQ_SIZE=16 GDA_PROVIDER=bnxt":   "",
		"? GDA_SQ_SIZE=16 USE_IB_HCA=bnxt_re0": "",

		"? GDA_PROVIDER=mlx5 USE_IB_HCA=bnxt_re0":          "warning suspicious GDA_PROVIDER: NIC of another vendor",
		"go GDA_PROVIDER=pensando HCA_LIST=mlx5_0,mlx5_1":  "warning suspicious GDA_PROVIDER: NIC of another vendor",
		"? GDA_PROVIDER=bnxt HCA_LIST=^mlx5_0,mlx5_1":      "",
		"? GDA_PROVIDER=bnxt HCA_LIST=mlx5_0,rdma0":        "",
		"? GDA_PROVIDER=mlx5 USE_IB_HCA=mlx5_0":            "",
		"? GDA_MERGE_NICS=1":                               "warning no-effect GDA_MERGE_NICS: merging with one queue pair",
		"? GDA_MERGE_NICS=1" + pairs + "2":                 "",
		"? GDA_MERGE_NICS=1 GDA_NIC_POLICY=PER_CONTEXT":    "",
		"? GDA_MERGE_NICS=1 USE_IB_HCA=a":                  "warning no-effect GDA_MERGE_NICS: overridden",
		"? GDA_NET_FORCE_MERGE=a,b":                        "warning suspicious GDA_NET_FORCE_MERGE: group beyond the queue pairs",
		"? GDA_NET_FORCE_MERGE=a,b;c" + pairs + "2":        "warning suspicious GDA_NET_FORCE_MERGE: uneven groups",
		"? GDA_NET_FORCE_MERGE=a,b;c,d" + pairs + "2":      "",
		"? GDA_NET_FORCE_MERGE=a;b":                        "",
		"? GDA_OVERRIDE_NIC_FIRMWARE_CHECK=1":              "",
		"? SDMA_ENABLED=1 DISABLE_MIXED_IPC=1 BACKEND=gda": "warning no-effect SDMA_ENABLED: SDMA without IPC",
		"? SDMA_ENABLED=1 DISABLE_MIXED_IPC=1":             "",

		"? GDA_OVERRIDE_NIC_FIRMWARE_CHECK=1 GDA_PROVIDER=mlx5": "warning no-effect GDA_OVERRIDE_NIC_FIRMWARE_CHECK: firmware of another vendor",

		"develop SDMA_THRESHOLD=64":                  "warning no-effect SDMA_THRESHOLD: SDMA is off",
		"7.14 SDMA_THRESHOLD=64":                     "",
		"10.2 SDMA_THRESHOLD=64":                     "",
		"? SDMA_THRESHOLD=64":                        "",
		"? SDMA_SPREAD_CHANNELS=1 SDMA_ENABLED=0":    "warning no-effect SDMA_SPREAD_CHANNELS: SDMA is off",
		"? BACKEND=ipc GDA_TRAFFIC_CLASS=96":         "warning no-effect GDA_TRAFFIC_CLASS: another backend's",
		"? BACKEND=ipc GDA_TRAFFIC_CLASS=0":          "",
		"go BACKEND=gda RO_PROGRESS_DELAY=9":         "warning no-effect RO_PROGRESS_DELAY: another backend's",
		"? BACKEND=gda MAX_WF_BUFFERS=64":            "warning no-effect MAX_WF_BUFFERS: another backend's",
		"go BACKEND=gda MAX_WF_BUFFERS=64":           "",
		"7.2 BACKEND=gda RO_DISABLE_IPC=1":           "",
		"? GDA_TRAFFIC_CLASS=96 RO_PROGRESS_DELAY=9": "",
	} {
		words := strings.Fields(key)
		var environ []string
		for _, word := range words[1:] {
			if strings.Contains(word, "=") {
				environ = append(environ, "ROCSHMEM_"+word)
			}
		}
		in := audit.Environ(environ, rocshmem.Catalog{})
		in.Launches[0].ManyHosts, in.Launches[0].Via = words[1] == "hosts", words[1:2]
		var got []string
		for _, f := range in.Findings(optionsOf(t, words[0])) {
			kind := strings.TrimPrefix(string(f.Kind), "limit: ")
			got = append(got, string(f.Severity)+" "+string(f.Code)+" "+strings.TrimPrefix(f.Name, "ROCSHMEM_")+": "+kind)
		}
		assert.Equal(t, want, strings.Join(got, "; "), key)
	}
}

func optionsOf(t *testing.T, name string) rocshmem.Options {
	t.Helper()
	switch name {
	case "?":
		return rocshmem.Options{}
	case "go":
		return rocshmem.Options{Target: rocshmem.Go}
	}
	r, err := release.Parse(strings.TrimSuffix(name, "?"))
	require.NoError(t, err)
	o := rocshmem.Options{Choice: release.Name(r)}
	if strings.HasSuffix(name, "?") {
		o.Basis = release.Hinted
	}
	return o
}

func TestABuildThatIgnoresTheBackendBreaksNoLimitOfIt(t *testing.T) {
	o := optionsOf(t, "develop")
	o.Basis, o.Switches = release.Installed, []string{"USE_IPC"}
	assert.Equal(t, "warning no-effect ", findingsWith(o, "BACKEND=ro|MAX_NUM_CONTEXTS=0"))
}
