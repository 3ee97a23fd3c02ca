//go:build linux

package kernel

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// The C++ compiler judges each field, which it knows by the Go name in snake case.
func TestStructuresMatchTheHeader(t *testing.T) {
	testkit.Program(t, "c++")
	var claims strings.Builder
	claim := func(format string, args ...any) {
		fmt.Fprintf(&claims, "static_assert(%s, %[1]q);\n", fmt.Sprintf(format, args...))
	}
	wordStart := regexp.MustCompile(`([a-z])([A-Z])`)
	for name, mirror := range map[string]any{
		"State": State{}, "Queue": Queue{}, "Log": Log{}, "Record": Record{}, "Report": report{},
		"Progress": barrier.Progress{}, "Inbox": barrier.Inbox{}, "Desk": State{}.Desk, "Errand": Errand{},
	} {
		layout := reflect.TypeOf(mirror)
		claim("sizeof(rs::%s) == %d", name, layout.Size())
		for field := range layout.Fields() {
			if field.Name == "_" {
				continue
			}
			member := strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}_$2"))
			claim("__builtin_offsetof(rs::%s, %s) == %d", name, member, field.Offset)
			claim("sizeof(rs::%s::%s) == %d", name, member, field.Type.Size())
		}
	}
	claim("rs::RADIX == %d && rs::SITE_BITS == %d && rs::LOG_CLOSED == %d", barrier.Radix, site.Bits, LogClosed)

	device, err := hip.Open(hip.Options{Platform: "cpu"})
	require.NoError(t, err)
	defer device.Close()
	_, err = device.Compile(Build(hip.Source{Name: "claims.hip", Code: claims.String()}, State{}))
	require.NoError(t, err)
}
