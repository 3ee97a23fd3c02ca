package output

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var sample = finding.Finding{
	Severity: finding.Error, Code: finding.Misread, Pos: finding.Pos{File: "my jobs/#1.sh", Line: 2}, Column: 11, EndLine: 2, EndColumn: 13,
	Message: "[click](here) {0} \x1b", Fix: "A=1", Source: "\texport é=8G # \x1b", Related: []finding.Pos{{File: "a:b.sh", Line: 1}, {File: "a:b.sh", Line: 1}},
	Edits: []finding.Edit{{Line: 2, Column: 11, EndColumn: 13, Text: "1"}},
}

func sampleSARIF(t *testing.T) []byte {
	t.Helper()
	var out bytes.Buffer
	ofEnvironment := finding.Finding{Severity: finding.Note, Code: finding.Unresolved, Message: "m"}
	require.NoError(t, SARIF(&out, []finding.Finding{sample, ofEnvironment}, []error{errors.New("unreadable")}, strings.Clone))
	return out.Bytes()
}

func TestSARIFKeepsTextAsText(t *testing.T) {
	for _, want := range []string{`\\[click\\](here) {{0}} \\x1b`, `"my%20jobs/%231.sh"`, `"./a:b.sh"`, `"insertedContent"`, `"executionSuccessful": false`} {
		assert.Contains(t, string(sampleSARIF(t)), want)
	}
}

func TestSARIFGivesEachResultAPlaceAndALastingFingerprint(t *testing.T) {
	fingerprints := func(all ...finding.Finding) []string {
		var out bytes.Buffer
		require.NoError(t, SARIF(&out, all, nil, strings.Clone))
		var log struct {
			Runs []struct {
				Results []struct {
					Locations    []Object
					Fingerprints map[string]string `json:"partialFingerprints"`
				}
			}
		}
		require.NoError(t, json.Unmarshal(out.Bytes(), &log))
		var prints []string
		for _, result := range log.Runs[0].Results {
			assert.Len(t, result.Locations, 1)
			prints = append(prints, result.Fingerprints["cause/v1"])
		}
		return prints
	}
	moved, ofEnvironment := sample, sample
	moved.Line, moved.Message, ofEnvironment.Pos = 9, "other words", finding.Pos{}
	assert.Equal(t, fingerprints(sample), fingerprints(moved))
	assert.Len(t, slices.Compact(fingerprints(sample, moved, ofEnvironment)), 3)
}

func TestSARIFPassesItsSchema(t *testing.T) {
	schema := os.Getenv("ROCSHMEM_TEST_SARIF_SCHEMA")
	if schema == "" {
		testkit.Missing(t, "needs the path of SARIF 2.1.0's schema in ROCSHMEM_TEST_SARIF_SCHEMA")
	}
	validator := testkit.Program(t, "jsonschema")
	validate := func(data []byte) (string, error) {
		name := filepath.Join(t.TempDir(), "log.sarif")
		require.NoError(t, os.WriteFile(name, data, 0o644))
		out, err := exec.CommandContext(t.Context(), validator, "-i", name, schema).CombinedOutput()
		return string(out), err
	}
	out, err := validate(sampleSARIF(t))
	require.NoError(t, err, out)
	_, err = validate(bytes.ReplaceAll(sampleSARIF(t), []byte("startColumn"), []byte("column")))
	assert.Error(t, err, "the validator must be able to fail")
}

func TestAnExcerptMarksTheSpan(t *testing.T) {
	assert.Equal(t, "\n    | export é=8G # \\x1b\n    |          ^^", Style{Excerpts: true}.excerpt(sample))
	assert.Empty(t, Style{}.excerpt(sample))
}
