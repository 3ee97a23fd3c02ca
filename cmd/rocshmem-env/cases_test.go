package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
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

func TestCases(t *testing.T) {
	folders, err := filepath.Glob("testdata/cases/*/*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	clearEnvironment(t)
	term := newTerminal(t)
	for _, folder := range folders {
		name := strings.TrimPrefix(filepath.ToSlash(folder), "testdata/cases/")
		t.Run(name, func(t *testing.T) {
			c, err := loadCase(os.DirFS(folder))
			require.NoError(t, err)
			for saving := range savings {
				t.Run(saving, func(t *testing.T) { c.test(t, term, saving) })
			}
			if strings.HasPrefix(name, "forms/") {
				t.Run("told by content", func(t *testing.T) { c.testOnStandardInput(t, term) })
			}
		})
	}
}

// saved returns a text as the file of that name is saved. Files that the command does not name stay as they are.
func (c testCase) saved(name, text, saving string) []byte {
	if slices.Contains(c.args, name) || slices.Contains(c.args, ".") {
		return savings[saving](text)
	}
	return []byte(text)
}

func (c testCase) test(t *testing.T, term terminal, saving string) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range c.files {
		require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), c.saved(name, text, saving), 0o644))
	}
	assert.Empty(t, c.faults(term.runJSON(t, "", c.args), saving))

	if len(c.fixed) == 0 && !slices.ContainsFunc(c.wants, func(w want) bool { return w.kind == "unchanged" }) {
		return
	}
	term.runJSON(t, "", slices.Concat(c.args, []string{"--fix"}))
	wanted := map[string]string{}
	for name, text := range c.files {
		wanted[name] = string(c.saved(name, text, saving))
	}
	for name, text := range c.fixed {
		wanted[name] = string(c.saved(name, text, saving))
	}
	assert.Equal(t, wanted, contents(t, dir), "after --fix")
}

func (c testCase) testOnStandardInput(t *testing.T, term terminal) {
	t.Helper()
	t.Chdir(t.TempDir())
	args := slices.Clone(c.args)
	name := args[len(args)-1]
	args[len(args)-1] = "-"
	got := term.runJSON(t, c.files[name], args)
	for i := range got.Findings {
		got.Findings[i].File = name
	}
	assert.Empty(t, c.faults(got, "as is"))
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
	exit     int
	printed  string // on standard output and standard error
	Settings []struct {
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

func (term terminal) runJSON(t *testing.T, stdin string, args []string) outcome {
	t.Helper()
	exit, stdout, stderr := term.run(t, stdin, slices.Concat(args, []string{"--format", "json"})...)
	got := outcome{exit: exit, printed: stdout + stderr}
	require.Contains(t, []int{0, 1}, exit, stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout), &got))
	return got
}

// faults lists the ways in which an outcome is not what the case wants.
func (c testCase) faults(got outcome, saving string) []string {
	lineEnd := "lf"
	if saving == "CRLF" {
		lineEnd = "crlf"
	}
	var faults []string
	left, exit := slices.Clone(got.Findings), "0"
	if slices.ContainsFunc(left, func(f reported) bool { return f.Severity == "error" }) {
		exit = "1"
	}
	for _, w := range c.wants {
		switch i := slices.IndexFunc(left, w.matches); {
		case w.only != "" && w.only != lineEnd:
		case w.kind == "exit":
			exit = w.args[0]
		case !w.isFinding():
			if fault := got.fault(w); fault != "" {
				faults = append(faults, fmt.Sprintf("want %s %q: %s", w.kind, w.args, fault))
			}
		case i < 0:
			faults = append(faults, fmt.Sprintf("%s:%d: missing: %s %s %s", w.file, w.line, w.kind, w.args, w.says))
		default:
			left = slices.Delete(left, i, i+1)
		}
	}
	for _, f := range left {
		if !isAboutSaving(f, saving) {
			faults = append(faults, fmt.Sprintf("%s:%d: not wanted: %s %s %s (%s)", f.File, f.Line, f.Severity, f.Code, f.Name, f.Message))
		}
	}
	if exit != strconv.Itoa(got.exit) {
		faults = append(faults, fmt.Sprintf("the exit code is %d, and not %s", got.exit, exit))
	}
	return faults
}

// isAboutSaving recognizes the warning that a shell cannot read a script which was saved in this way.
func isAboutSaving(f reported, saving string) bool {
	return f.Code == "suspicious" && f.Name == "" && f.Line == 1 && saving != "as is" && saving != "no last newline"
}

func (w want) matches(f reported) bool {
	return w.file == f.File && w.line == f.Line && w.kind == f.Severity &&
		strings.Join(w.args, " ") == strings.TrimSpace(f.Code+" "+f.Name) &&
		strings.Contains(f.Message+"\n"+f.Fix, w.says)
}

// fault says why a want of the whole case does not hold, or is empty if it does.
func (o outcome) fault(w want) string {
	switch w.kind {
	case "value", "cxx":
		if got := o.setting(w.args[0], w.kind); got != w.args[1] {
			return "it is " + got
		}
	case "nofix":
		if slices.ContainsFunc(o.Findings, func(f reported) bool { return strings.Contains(f.Fix, w.args[0]) }) {
			return "a fix has it"
		}
	case "hides":
		if strings.Contains(o.printed, w.args[0]) {
			return "it is printed"
		}
	}
	return ""
}

func (o outcome) setting(name, kind string) string {
	for _, s := range o.Settings {
		if s.Name != name {
			continue
		}
		value := s.Value
		if kind == "cxx" {
			value = s.CXX
		}
		text := string(value)
		_ = json.Unmarshal(value, &text) // only a string changes it
		return text
	}
	return "no setting"
}

func TestACaseCanFail(t *testing.T) {
	got := outcome{exit: 1, printed: "a token", Findings: []reported{
		{Severity: "error", Code: "misread", Name: "N", File: "a", Line: 1, Message: "8 bytes", Fix: "N=8"},
	}}
	const right = "a:1: want error misread N \"8 bytes\"\n"
	for list, faults := range map[string]int{
		right:                                   0,
		"":                                      1,
		right + right:                           1,
		"a:2: want error misread N":             2,
		"b:1: want error misread N":             2,
		"a:1: want note misread N":              2,
		"a:1: want error invalid N":             2,
		"a:1: want error misread":               2,
		"a:1: want error misread N \"9 bytes\"": 2,
		"a:1: want crlf: error misread N":       1,
		right + "want exit 0":                   1,
		right + "want value N 8":                1,
		right + "want hides token":              1,
		right + "want nofix =8":                 1,
	} {
		var c testCase
		require.NoError(t, c.addList(list))
		assert.Len(t, c.faults(got, "as is"), faults, list)
	}
}
