package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestEveryRecordedNameIsKnown(t *testing.T) {
	for _, row := range testkit.Table(t, "testdata/renames.tsv") {
		n := config.Identify(row["old_name"])
		assert.Contains(t, []config.NameKind{config.NameAlias, config.NameFormer}, n.Kind, n.Name)
		assert.Equal(t, strings.TrimPrefix(row["new_name"], "-"), n.Current, n.Name)
		_, read := config.Registry().Lookup(n.Name)
		assert.Equal(t, read, n.Kind == config.NameAlias, n.Name)
	}
	for _, row := range testkit.Table(t, "testdata/other-names.tsv") {
		warned := len(config.Warnings(pairs(row["name"]+"=1"))) > 0
		assert.Equal(t, strings.HasPrefix(row["kind"], "fork"), warned, row["name"])
	}
}

func TestTypos(t *testing.T) {
	for name, want := range map[string]string{
		"ROCSHMEM_MAX_NUM_CONTEXT": "MAX_NUM_CONTEXTS", "ROCSHEMEM_MAX_NUM_TEAMS": "MAX_NUM_TEAMS", "rocshmem_heap_size": "HEAP_SIZE",
		"ROCSHMEM_HEAP_SIZE_MB": "HEAP_SIZE", "ROCSHMEM_SYMMETRIC_SIZE": "HEAP_SIZE", "ROCSHMEM_TRAFFIC_CLASS": "GDA_TRAFFIC_CLASS",
		"ROCM_SHMEM_BACKEND": "BACKEND", "ROC_SHMEM_BACKEND": "BACKEND", "ROCSHMEM_HEAPSIZE": "HEAP_SIZE", "ROCSHMEM__BACKEND": "BACKEND",
		"ROCSHMEM_MAX_CONTEXTS": "MAX_NUM_CONTEXTS", "ROCSHMEM_DEBUGG": "DEBUG_LEVEL", "ROCSHMEM_BACKEND ": "BACKEND",
		"ROCSHMEM_TURBO": "", "ROCSHMEM_GDA_WARP_DRIVE": "",
	} {
		n := config.Identify(name)
		assert.Equal(t, config.NameUnknown, n.Kind, name)
		assert.Equal(t, want, strings.TrimPrefix(n.Current, "ROCSHMEM_"), name)
	}
}

func TestOthersNamesDrawNothing(t *testing.T) {
	for name := range strings.FieldsSeq(`PATH ROCM_PATH ROCR_VISIBLE_DEVICES NVSHMEM_DEBUG OSHMEM_DEBUG SHMEM_SYMMETRIC_SIZE
		ISHMEM_DEBUG MORI_SHMEM_HEAP_SIZE RCCL_ROCSHMEM_THRESHOLD USE_ROCSHMEM ROCSHMEM_SRC_DIR ROCSHMEM_TEST_ANYTHING
		ROCSHMEM_LIB_PATH rocshmem_DIR rocshmem_args ROCSHMEM ROCBLAS_DEBUG ROCSPARSE_DEBUG ROCSOLVER_DEBUG ROCKET_LOG_LEVEL
		ROCSHMEM_CMP_EQ ROCSHMEM_TEAM_WORLD ROCSHMEM_TEAM_NUM_CONTEXTS rocshmem_heap_size_of_last_run`) {
		assert.Empty(t, config.Warnings(pairs(name+"=1")), name)
	}
}

func TestWarnings(t *testing.T) {
	for environ, want := range map[string]string{
		"RO_NET_CPU_QUEUE=0":                                 "renamed R_RO_NET_CPU_QUEUE=1",
		"RO_NET_CPU_QUEUE= R_RO_NET_CPU_QUEUE=true":          "",
		"RO_NET_CPU_QUEUE= R_RO_NET_CPU_QUEUE=0":             "renamed ",
		"ROC_SHMEM_HEAP_SIZE=2G":                             "renamed R_HEAP_SIZE=2147483648",
		"ROC_SHMEM_RO=1":                                     "renamed R_BACKEND=ro",
		"R_SQ_SIZE=0x40 R_GDA_SQ_SIZE=64":                    "",
		"R_SLAB_SIZE=1":                                      "renamed ",
		"R_HEAP_SIZE_MB=2":                                   "unknown R_HEAP_SIZE=2097152",
		"R_BOOTSTRAP_TIMEOUT_MS=5000":                        "unknown R_BOOTSTRAP_TIMEOUT=5",
		"R_ENABLE_IPC=1":                                     "unknown R_DISABLE_MIXED_IPC=0",
		"R_MIXED_IPC=on":                                     "unknown R_DISABLE_MIXED_IPC=0",
		"R_ENABLE_IPC=maybe":                                 "unknown ",
		"R_GDA_MERGE_NICS_DISCOVERY=1":                       "unknown ",
		"R_GDA_NO_MERGE_NICS=1":                              "unknown ",
		"R_DISBALE_MIXED_IPC=1":                              "unknown R_DISABLE_MIXED_IPC=1",
		"R_DSIABLE_MIXED_IPC=1":                              "unknown R_DISABLE_MIXED_IPC=1",
		"R_BOOTSTRAP_TIMEOUT_MS=1500":                        "unknown ",
		"R_HEAP_SIZE_MB=$N":                                  "unknown ",
		"R_HEAP_SIZE_G=2":                                    "unknown R_HEAP_SIZE=2147483648",
		"R_MAX_NUM_TEAMS_K=2":                                "unknown ",
		"R_MAX_CONTEXTS=2":                                   "unknown R_MAX_NUM_CONTEXTS=2",
		"R_MAX_NUM_PES=2":                                    "unknown ",
		"R_SYNCLOG_PATH=/x":                                  "unknown R_SYNCLOG_FILE=/x",
		"R_GDA_NET_FORCE_MERGE=a:1,b;c":                      "suspicious R_GDA_NET_FORCE_MERGE=a,b;c",
		"R_GDA_NET_FORCE_MERGE=a;c;":                         "",
		"R_GDA_MERGE_NICS=1":                                 "no-effect ",
		"R_GDA_MERGE_NICS=1 R_GDA_NIC_POLICY=PER_CONTXT":     "",
		"R_BACKEND=gda R_HEAP_SIZE=16M R_MAX_NUM_TEAMS=1024": "suspicious ",
		"R_BACKEND=gda R_HEAP_SIZE=64k":                      "suspicious ",
		"R_SDMA_THRESHOLD=64":                                "",
		"R_SDMA_THRESHOLD=64 R_SDMA_ENABLED=0":               "no-effect ",
		"R_HCA_LIST=mlx5_*":                                  "suspicious ",
		"R_BOOTSTRAP_SOCKET_IFNAME=^lo,^docker":              "suspicious R_BOOTSTRAP_SOCKET_IFNAME=^lo,docker",
		"R_HEAP_SIZE=4":                                      "suspicious R_HEAP_SIZE=4294967296",
		"R_HEAP_SIZE=64k":                                    "suspicious ",
		"R_HEAP_SIZE=1M":                                     "",
		"R_USE_IB_HCA=":                                      "suspicious ",
		"R_USE_IB_HCA=a:1,b:1":                               "suspicious R_HCA_LIST=a,b",
		"R_USE_IB_HCA=a:1":                                   "suspicious R_USE_IB_HCA=a",
		"R_HCA_LIST=^=a":                                     "suspicious R_HCA_LIST=^a",
		"R_BOOTSTRAP_SOCKET_IFNAME==^lo":                     "suspicious R_BOOTSTRAP_SOCKET_IFNAME=^=lo",
		"R_BOOTSTRAP_SOCKET_IFNAME=^=lo":                     "",
		"R_GDA_SQ_SIZE=32769":                                "suspicious R_GDA_SQ_SIZE=32768",
		"R_GDA_SQ_SIZE=32768":                                "",
		"R_USE_IB_HCA=a R_HCA_LIST=b":                        "no-effect ",
		"R_SYNCLOG_SIZE=4M":                                  "no-effect ",
		"R_SYNCLOG_EVENTS=wait":                              "no-effect ",
		"R_SYNCLOG_EVENTS=wait R_SYNCLOG_FILE=x":             "",
		"R_USE_IB_HCA=a R_GDA_MERGE_NICS=1 R_GDA_NET_FORCE_MERGE=b R_GDA_NIC_POLICY=per_context": "no-effect ; no-effect ",
		"R_GDA_NET_MERGE_LEVEL=sys": "no-effect ",
		"R_GDA_NET_MERGE_LEVEL=sys R_GDA_MERGE_NICS=on R_GDA_NIC_POLICY=per_context": "",
		"R_ALLOWED_IBV_DEVICES=a,b": "no-effect R_HCA_LIST=a,b",
	} {
		long := strings.NewReplacer("PER_", "PER_", "R_", "ROCSHMEM_")
		var got []string
		for _, w := range config.Warnings(pairs(strings.Fields(long.Replace(environ))...)) {
			got = append(got, w.Code+" "+w.Fix)
		}
		assert.Equal(t, long.Replace(want), strings.Join(got, "; "), environ)
	}
}
