//go:build linux

package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/doctor"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	cxx "github.com/rocshmem-go/rocshmem/internal/release"
)

type object = map[string]any

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// setValues returns the value of each setting that a document says is set.
func setValues(t *testing.T, document string) object {
	t.Helper()
	values := object{}
	for _, s := range decode[struct{ Settings []object }](t, document).Settings {
		if s["set"] == true {
			values[fmt.Sprint(s["name"])] = s["value"]
		}
	}
	require.NotEmpty(t, values, document)
	return values
}

// documents are the stored ones, each with the arguments that made it.
var documents = map[string]string{
	"6c51a14/json/good.json":    "show good.env",
	"6c51a14/json/show.json":    "show job.sh",
	"6c51a14/json/check.json":   "check job.sh",
	"6c51a14/json/diff.json":    "diff ranks.txt",
	"6c51a14/json/doctor.json":  "doctor job.sh",
	"d2757c7/json/good.json":    "show --changed --rocm develop good.env",
	"d2757c7/json/show.json":    "show --changed job.sh",
	"d2757c7/json/several.json": "check job.sh lost.sh missing.sh",
	"d2757c7/json/diff.json":    "diff ranks.txt hosts.txt",
	"d2757c7/json/upgrade.json": "diff --rocm 6.4 --rocm develop upgrade.sh",
	"d2757c7/json/doctor.json":  "doctor job.sh",
}

func TestJSONKeepsItsKeys(t *testing.T) {
	for file, args := range documents {
		was := decode[object](t, stored(t, file))
		var env []string
		if was["library"] != nil {
			env = []string{"ROCM_PATH=library"}
		}
		now := commandIn(t, "testdata/inputs", env, append(strings.Fields(args), "--format", "json")...)
		keeps(t, file, was, decode[object](t, now.stdout))
	}
}

// keeps asserts that now has all that was had. It may have more.
func keeps(t *testing.T, path string, was, now any) {
	t.Helper()
	if !assert.IsType(t, was, now, path) {
		return
	}
	switch was := was.(type) {
	case object:
		keepsKeys(t, path, was, now.(object))
	case []any:
		keepsElements(t, path, was, now.([]any))
	default:
		assert.Equal(t, was, now, path)
	}
}

func keepsKeys(t *testing.T, path string, was, now object) {
	t.Helper()
	for key, value := range was {
		at := path + "." + key
		switch {
		case !assert.Contains(t, now, key, path):
		case key == "cxx_value" && was["name"] != "ROCSHMEM_HEAP_SIZE": // it follows the C++ release in hand
			if value != nil && now[key] != nil {
				assert.IsType(t, value, now[key], at)
			}
		case mayChange(path, key, was):
			assert.IsType(t, value, now[key], at)
		default:
			keeps(t, at, value, now[key])
		}
	}
}

// mayChange reports whether only the type of a key's value is promised.
func mayChange(path, key string, in object) bool {
	switch key {
	case "message", "reason", "before", "after", "unreadable": // words for people
		return true
	case "value":
		return in["members"] != nil // a group's value is in words too
	case "fix", "edits", "column", "end_line", "end_column":
		// Advice and spans may get better. Those of a misread literal have one right answer.
		return in["code"] != nil && in["code"] != "misread"
	}
	return strings.HasSuffix(path, ".host")
}

// keepsElements finds each element by its name and code, if it has them.
func keepsElements(t *testing.T, path string, was, now []any) {
	t.Helper()
	for i, element := range was {
		fields, isObject := element.(object)
		switch {
		case !isObject:
			assert.Contains(t, now, element, path)
			continue
		case fields["code"] == "renamed": // whether a name is a former one follows the C++ release in hand
			continue
		case fields["name"] != nil:
			i = slices.IndexFunc(now, func(other any) bool {
				o, _ := other.(object)
				return o["name"] == fields["name"] && o["code"] == fields["code"]
			})
		}
		if assert.True(t, i >= 0 && i < len(now), "%s lacks %v", path, element) {
			keeps(t, fmt.Sprintf("%s[%d]", path, i), element, now[i])
		}
	}
}

// This machine need not have a GPU or a NIC, so the report is that of a made-up host.
func TestDoctorsHostKeepsItsKeys(t *testing.T) {
	document := stored(t, "6c51a14/json/doctor.json")
	_, report := doctor.Host{
		GPUs:      []topology.GPU{{Name: "AMD Instinct MI300X", Address: "0000:01:00.0", Memory: 192 << 30}},
		NICs:      []topology.NIC{{Name: "mlx5_0", Provider: "mlx", Address: "0000:02:00.0", Ports: []topology.Port{{Active: true}}}},
		Addresses: []netif.Address{{Interface: "eth0", IP: netip.MustParseAddr("192.0.2.1")}},
		Device:    doctor.Device{Platform: "cpu"},
		Backends:  map[config.Backend]error{config.BackendGDA: errors.New("no module")},
	}.Report(output.Style{}, config.Default(), cxx.None)
	written, err := json.Marshal(report)
	require.NoError(t, err)
	keeps(t, "doctor's", decode[object](t, document)["host"], decode[object](t, string(written)))
}

// A stored document gives again each setting that was set, and each finding.
func TestStoredJSONOpensAsInput(t *testing.T) {
	for file := range documents {
		was := stored(t, file)
		if decode[object](t, was)["settings"] == nil {
			continue
		}
		now := command(t, "show", "--format", "json", "../"+file).stdout
		assert.Equal(t, setValues(t, was), setValues(t, now), file)
		for _, f := range findings(t, was) {
			same := func(other finding) bool { return other.Code == f.Code && other.Name == f.Name }
			assert.True(t, slices.ContainsFunc(findings(t, now), same), "%s loses %v", file, f)
		}
	}
}

type finding struct{ File, Severity, Code, Name string }

func findings(t *testing.T, document string) []finding {
	t.Helper()
	return decode[struct{ Findings []finding }](t, document).Findings
}
