package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
)

// savings are ways in which editors save the same text.
var savings = map[string]func(string) []byte{
	"as is":           func(s string) []byte { return []byte(s) },
	"CRLF":            func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r\n")) },
	"marked":          func(s string) []byte { return []byte("\ufeff" + s) },
	"no last newline": func(s string) []byte { return []byte(strings.TrimSuffix(s, "\n")) },
	"UTF-16": func(s string) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+s)))
		return data
	},
}

func TestCases(t *testing.T) {
	tables, err := filepath.Glob("testdata/cases/*/expect.tsv")
	require.NoError(t, err)
	require.Len(t, tables, 16)
	for _, table := range tables {
		files, err := filepath.Glob(filepath.Join(filepath.Dir(table), "*"))
		require.NoError(t, err)
		file := slices.DeleteFunc(files, func(f string) bool { return f == table })[0]
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		rows, err := os.ReadFile(table)
		require.NoError(t, err)

		for saving, save := range savings {
			t.Run(filepath.Base(filepath.Dir(table))+"/"+saving, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), filepath.Base(file))
				require.NoError(t, os.WriteFile(path, save(string(text)), 0o644))
				runCase(t, path, nil, string(rows), saving)
			})
		}
		t.Run(filepath.Base(filepath.Dir(table))+"/told by content", func(t *testing.T) { runCase(t, "-", text, string(rows), "") })
	}
}

func runCase(t *testing.T, path string, stdin []byte, rows, saving string) {
	t.Helper()
	command := "check"
	if strings.Contains(rows, "command\tdiff") {
		command = "diff"
	}
	cmd := exec.CommandContext(t.Context(), "rocshmem-env", command, "--format", "json", path)
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{}, bytes.NewReader(stdin), t.Output()
	out, _ := cmd.Output()
	var doc struct {
		Settings []output.Setting
		Findings []finding.Finding
	}
	require.NoError(t, json.Unmarshal(out, &doc))
	for _, f := range doc.Findings {
		assert.NotEmpty(t, f.File, f.Message)
		assert.Positive(t, f.Line, f.Message)
	}
	// A shell does keep a carriage return, and the C++ library may then misread.
	keptCR := saving == "CRLF" && slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool {
		return f.Code == finding.Misread && strings.Contains(f.Message, `\r"`)
	})

	for row := range strings.Lines(rows) {
		switch cells := strings.Split(strings.TrimSuffix(row, "\n"), "\t"); cells[0] {
		case "exit":
			if keptCR {
				cells[1] = "1"
			}
			assert.Equal(t, cells[1], strconv.Itoa(cmd.ProcessState.ExitCode()))
		case "value":
			i := slices.IndexFunc(doc.Settings, func(s output.Setting) bool { return s.Name == cells[1] })
			require.NotEqual(t, -1, i, row)
			assert.Equal(t, cells[2], strings.Trim(string(doc.Settings[i].Value), `"`), row)
		case "finding":
			assert.True(t, slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool { return string(f.Code) == cells[1] && f.Name == cells[2] }), row)
		case "quiet":
			assert.False(t, slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool { return f.Severity != finding.Note && f.Name == cells[1] }), row)
		}
	}
}
