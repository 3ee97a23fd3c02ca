//go:build linux

package verbs

import (
	"fmt"
	"net/netip"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestLayoutsAndConstantsMatchTheHeaders(t *testing.T) {
	compile := func(source string) ([]byte, error) {
		cc := exec.Command(testkit.Program(t, "cc"), "-fsyntax-only", "-x", "c", "-")
		cc.Stdin = strings.NewReader("#include <infiniband/verbs.h>\n" + source)
		return cc.CombinedOutput()
	}
	if _, err := compile(""); err != nil {
		testkit.Missing(t, "needs the headers of libibverbs (libibverbs-dev)")
	}
	var source strings.Builder
	claim := func(format string, args ...any) {
		fmt.Fprintf(&source, "_Static_assert(%s, %[1]q);\n", fmt.Sprintf(format, args...))
	}
	for name, mirror := range map[string]any{
		"context": cContext{}, "device_attr": cDeviceAttr{}, "port_attr": cPortAttr{}, "gid_entry": cGIDEntry{}, "mr": cMR{}, "qp": cQP{},
		"qp_init_attr": cQPInitAttr{}, "qp_attr": cQPAttr{}, "sge": cSGE{}, "send_wr": cSendWR{}, "wc": Completion{},
	} {
		layout := reflect.TypeOf(mirror)
		switch name {
		case "context", "mr", "qp": // the library allocates these
		case "port_attr":
			claim("sizeof(struct ibv_%s) <= %d", name, layout.Size())
		default:
			claim("sizeof(struct ibv_%s) == %d", name, layout.Size())
		}
		for field := range layout.Fields() {
			assert.Equal(t, field.Name == "_", field.Tag == "", "the tag of %s.%s", name, field.Name)
			for member := range strings.FieldsSeq(field.Tag.Get("c")) {
				claim("offsetof(struct ibv_%s, %s) == %d", name, member, field.Offset)
				claim("sizeof(((struct ibv_%s *)0)->%s) == %d", name, member, field.Type.Size())
			}
		}
	}
	claim("offsetof(struct ibv_send_wr, wr.rdma.rkey) == offsetof(struct ibv_send_wr, wr.atomic.compare_add)")
	for names, value := range map[string]any{
		"WR_RDMA_WRITE": Write, "WR_RDMA_READ": Read, "WR_ATOMIC_CMP_AND_SWP": CompareSwap, "WR_ATOMIC_FETCH_AND_ADD": FetchAdd,
		"WC_SUCCESS": Success, "WC_RETRY_EXC_ERR": RetryExceeded, "PORT_ACTIVE": portActive, "LINK_LAYER_ETHERNET": linkEthernet,
		"QPF_GRH_REQUIRED": grhRequired, "GID_TYPE_ROCE_V2": gidRoCEv2, "ATOMIC_NONE": atomicNone, "QPT_RC": reliable,
		"QPS_INIT": stateInit, "QPS_RTR": stateReadyToReceive, "QPS_RTS": stateReadyToSend,
		"SEND_FENCE": sendFence, "SEND_SIGNALED": sendSignaled, "SEND_INLINE": sendInline, "ACCESS_LOCAL_WRITE": Private, "ACCESS_RELAXED_ORDERING": Relaxed,

		"ACCESS_LOCAL_WRITE ACCESS_REMOTE_WRITE ACCESS_REMOTE_READ ACCESS_REMOTE_ATOMIC":          Shared,
		"QP_STATE QP_ACCESS_FLAGS QP_PKEY_INDEX QP_PORT":                                          maskInit,
		"QP_STATE QP_AV QP_PATH_MTU QP_RQ_PSN QP_MIN_RNR_TIMER QP_MAX_DEST_RD_ATOMIC QP_DEST_QPN": maskReadyToReceive,
		"QP_STATE QP_TIMEOUT QP_RETRY_CNT QP_RNR_RETRY QP_MAX_QP_RD_ATOMIC QP_SQ_PSN":             maskReadyToSend,
		"QP_PORT QP_AV QP_CAP": maskQuery,
	} {
		claim("(IBV_%s) == %d", strings.ReplaceAll(names, " ", " | IBV_"), value)
	}
	out, err := compile(source.String())
	require.NoError(t, err, "%s", out)
}

func TestTheGIDThatRoutesBestIsChosen(t *testing.T) {
	var table []cGIDEntry
	for i, row := range []struct {
		address string
		kind    uint32
		best    uint32
	}{
		{"fe80::1", 1, 0}, {"::ffff:192.0.2.1", 1, 0}, {"fe80::1", gidRoCEv2, 2}, {"2001:db8::1", gidRoCEv2, 3},
		{"::ffff:192.0.2.1", gidRoCEv2, 4}, {"::ffff:192.0.2.2", gidRoCEv2, 4},
	} {
		table = append(table, cGIDEntry{gid: netip.MustParseAddr(row.address).As16(), index: uint32(i), kind: row.kind})
		assert.Equal(t, row.best, bestGID(table).index, "with %d entries", i+1)
	}
}

func TestAGIDCanBeAskedFor(t *testing.T) {
	table := []cGIDEntry{
		{gid: netip.MustParseAddr("::ffff:192.0.2.1").As16(), index: 3, kind: gidRoCEv2},
		{gid: netip.MustParseAddr("::ffff:198.51.100.1").As16(), index: 5, kind: gidRoCEv2},
	}
	for asked, want := range map[int]cGIDEntry{-1: table[0], 5: table[1]} {
		got, err := chooseGID(table, asked)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := chooseGID(table, 4)
	assert.EqualError(t, err, "has no GID 4, which ROCSHMEM_GDA_GID_INDEX asks for; it has 3 (192.0.2.1), 5 (198.51.100.1)")
}
