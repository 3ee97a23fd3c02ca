//go:build linux

package release

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/output"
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

func TestJSONKeepsItsKeys(t *testing.T) {
	for name, input := range map[string]string{"show": "job.sh", "check": "job.sh", "diff": "ranks.txt", "doctor": "job.sh"} {
		was, now := decode[object](t, stored(t, "json/"+name+".json")), decode[object](t, command(t, name, "--format", "json", input).stdout)
		keeps(t, name, was, now)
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
		case key == "message", key == "fix" && was["code"] != "misread", strings.HasSuffix(path, ".host"):
			assert.IsType(t, value, now[key], at)
		default:
			keeps(t, at, value, now[key])
		}
	}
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

// This machine need not have a GPU or a NIC, so their keys are held against the type.
func TestDoctorsHostKeepsItsKeys(t *testing.T) {
	document := stored(t, "json/doctor.json")
	written, err := json.Marshal(decode[struct{ Host output.Host }](t, document).Host)
	require.NoError(t, err)
	keeps(t, "doctor's", decode[object](t, document)["host"], decode[object](t, string(written)))
}

func TestStoredJSONOpensAsInput(t *testing.T) {
	for _, name := range []string{"good", "show", "check", "doctor"} {
		file := "json/" + name + ".json"
		assert.Equal(t, setValues(t, stored(t, file)), setValues(t, command(t, "show", "--format", "json", "../"+file).stdout), name)
	}
}
