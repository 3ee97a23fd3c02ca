package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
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

// testCase is a folder of testdata/cases, whose README.md describes the rows.
type testCase struct {
	dir, command string
	flags, files []string
	rows         [][]string
}

func loadCase(t *testing.T, dir string) testCase {
	t.Helper()
	table, err := os.ReadFile(filepath.Join(dir, "expect.tsv"))
	require.NoError(t, err)
	c := testCase{dir: dir, command: "check"}
	for row := range strings.Lines(string(table)) {
		switch cells := strings.Split(strings.TrimSuffix(row, "\n"), "\t"); cells[0] {
		case "command":
			c.command = cells[1]
		case "flags":
			c.flags = strings.Fields(strings.Join(cells[1:], " "))
		case "file":
			c.files = strings.Fields(strings.Join(cells[1:], " "))
		default:
			c.rows = append(c.rows, cells)
		}
	}
	require.NotEmpty(t, c.rows, dir)
	if c.files == nil {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		for _, e := range entries {
			if !slices.Contains([]string{"expect.tsv", ".env", "support"}, e.Name()) {
				c.files = append(c.files, e.Name())
			}
		}
		require.Len(t, c.files, 1, dir)
	}
	return c
}

func TestCases(t *testing.T) {
	tables, err := filepath.Glob("testdata/cases/*/*/expect.tsv")
	require.NoError(t, err)
	require.NotEmpty(t, tables)
	for _, table := range tables {
		c := loadCase(t, filepath.Dir(table))
		name := strings.TrimPrefix(filepath.ToSlash(c.dir), "testdata/cases/")
		for saving, save := range savings {
			t.Run(name+"/"+saving, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				require.NoError(t, os.CopyFS(dir, os.DirFS(c.dir)))
				require.NoError(t, os.Remove(filepath.Join(dir, "expect.tsv")))
				for file, text := range contents(t, dir) {
					if slices.Contains(c.files, file) || c.files[0] == "." {
						require.NoError(t, os.WriteFile(filepath.Join(dir, file), save(text), 0o644))
					}
				}
				got, before := c.run(t, dir, nil, c.files...), contents(t, dir)
				if slices.ContainsFunc(c.rows, func(row []string) bool { return row[0] == "unchanged" }) {
					c.run(t, dir, nil, append([]string{"--fix"}, c.files...)...)
					got.unchanged = maps.Equal(before, contents(t, dir))
				}
				c.verify(t, got, saving)
			})
		}
		if strings.HasPrefix(name, "forms/") {
			t.Run(name+"/told by content", func(t *testing.T) {
				text, err := os.ReadFile(filepath.Join(c.dir, c.files[0]))
				require.NoError(t, err)
				c.verify(t, c.run(t, c.dir, text, "-"), "")
			})
		}
	}
}

// contents returns the text of each file below a folder.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(text)
		return err
	}))
	return all
}

// outcome is what the command printed, as a user's program would decode it.
type outcome struct {
	exit      int
	unchanged bool   // by --fix
	printed   string // on standard output and standard error
	Settings  []struct {
		Name  string
		Value json.RawMessage
		CXX   json.RawMessage `json:"cxx_value"`
	}
	Findings []reported
}

type reported struct {
	Severity, Code, Name, File, Message, Fix string
	Line                                     int
}

func (c testCase) run(t *testing.T, dir string, stdin []byte, files ...string) outcome {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "rocshmem-env", slices.Concat([]string{c.command, "--format", "json"}, c.flags, files)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, []string{}, bytes.NewReader(stdin), &stderr
	out, _ := cmd.Output() // the exit code is checked below
	got := outcome{exit: cmd.ProcessState.ExitCode(), printed: string(out) + stderr.String()}
	require.Contains(t, []int{0, 1}, got.exit, stderr.String())
	require.NoError(t, json.Unmarshal(out, &got))
	for _, f := range got.Findings {
		assert.NotEmpty(t, f.File, f.Message)
		assert.Positive(t, f.Line, f.Message)
	}
	return got
}

func (c testCase) verify(t *testing.T, got outcome, saving string) {
	t.Helper()
	rows := c.rows
	// A shell keeps a carriage return, so a script with CRLF is another script.
	if saving == "CRLF" && slices.ContainsFunc(rows, func(row []string) bool { return row[0] == "crlf" }) {
		rows = nil
		for _, row := range c.rows {
			if row[0] == "crlf" {
				rows = append(rows, row[1:])
			}
		}
	}
	if saving == "marked" || saving == "UTF-16" { // which a shell cannot read, and a script draws a warning for
		got.Findings = slices.DeleteFunc(got.Findings, func(f reported) bool { return f.Code == "suspicious" && f.Name == "" && f.Line == 1 })
	}
	for _, row := range rows {
		holds, err := got.holds(row)
		require.NoError(t, err)
		assert.True(t, holds, "%q does not hold: exit %d, %+v", row, got.exit, got.Findings)
	}
}

func (o outcome) holds(row []string) (bool, error) {
	found := func(match func(reported) bool) bool { return slices.ContainsFunc(o.Findings, match) }
	switch kind, args := row[0], row[1:]; {
	case kind == "crlf":
		return true, nil
	case kind == "exit" && len(args) == 1:
		return args[0] == strconv.Itoa(o.exit), nil
	case (kind == "value" || kind == "unsure" || kind == "cxx") && len(args) == 2:
		for _, s := range o.Settings {
			value := s.Value
			if kind == "cxx" {
				value = s.CXX
			}
			text := string(value)
			_ = json.Unmarshal(value, &text) // only a string changes it
			if s.Name == args[0] {
				return text == args[1] || kind == "unsure" && text == "null", nil
			}
		}
		return false, fmt.Errorf("there is no setting %s", args[0])
	case kind == "finding" && len(args) == 2:
		return found(func(f reported) bool { return f.Code == args[0] && f.Name == args[1] }), nil
	case kind == "heard" && len(args) == 1:
		return found(func(f reported) bool { return f.Name == args[0] }), nil
	case kind == "quiet" && len(args) == 1:
		return !found(func(f reported) bool { return f.Severity != "note" && f.Name == args[0] }), nil
	case kind == "nofix" && len(args) == 1:
		return !found(func(f reported) bool { return strings.Contains(f.Fix, args[0]) }), nil
	case kind == "unchanged" && len(args) == 0:
		return o.unchanged, nil
	case kind == "hides" && len(args) == 1:
		return !strings.Contains(o.printed, args[0]), nil
	case kind == "clean" && len(args) == 0:
		return len(o.Findings) == 0, nil
	}
	return false, fmt.Errorf("unknown row %q", row)
}

func TestAnUnknownRowIsAnError(t *testing.T) {
	for _, row := range [][]string{{"exits", "0"}, {"exit"}, {"finding", "misread"}, {"value", "ABSENT", "1"}} {
		_, err := outcome{}.holds(row)
		assert.Error(t, err, row)
	}
}
