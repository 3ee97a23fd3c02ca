package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// testCase is a folder of testdata/cases, whose README.md describes the format.
type testCase struct {
	files map[string]string // without their wants
	fixed map[string]string // the files that --fix changes
	args  []string
	wants []want
}

// want is one expectation.
type want struct {
	file string
	line int
	// only is "lf" or "crlf" if it holds for that line end alone.
	only string
	// kind is a finding's severity, or a key of arguments.
	kind string
	args []string
	// says is a part of a finding's message or fix.
	says string
}

// arguments holds how many each kind of want takes, but for findings.
var arguments = map[string]int{"exit": 1, "value": 2, "cxx": 2, "hides": 1, "nofix": 1, "unchanged": 0}

func (w want) isFinding() bool { return slices.Contains([]string{"error", "warning", "note"}, w.kind) }

var (
	wantComment = regexp.MustCompile(`[ \t]*# (want |args: )`)
	wantWord    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
	wantPlace   = regexp.MustCompile(`^(\S+):(\d+): `)
)

func loadCase(folder fs.FS) (testCase, error) {
	c := testCase{files: map[string]string{}, fixed: map[string]string{}}
	err := fs.WalkDir(folder, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		original, isFixed := strings.CutSuffix(name, ".fixed")
		switch {
		case err != nil:
			return err
		case name == "want.txt":
			return c.addList(string(text))
		case isFixed:
			c.fixed[original] = string(text)
			return nil
		}
		return c.addFile(name, string(text))
	})
	if err != nil || c.args != nil {
		return c, err
	}
	c.args = []string{"check"}
	for name := range c.files {
		if name != ".env" && !strings.HasPrefix(name, "support/") {
			c.args = append(c.args, name)
		}
	}
	if len(c.args) != 2 {
		return c, errors.New(`there is not just one file to check, so the case needs "args:"`)
	}
	return c, nil
}

// addFile cuts the wants out of a file. A line that has nothing else goes with them.
func (c *testCase) addFile(name, text string) error {
	var kept []string
	for line := range strings.Lines(text) {
		at := wantComment.FindStringIndex(line)
		if at == nil {
			kept = append(kept, line)
			continue
		}
		if at[0] > 0 {
			kept = append(kept, line[:at[0]]+"\n")
		}
		for _, statement := range strings.Split(" "+line[at[0]:], " # ")[1:] {
			if err := c.add(name, len(kept), statement); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	c.files[name] = strings.Join(kept, "")
	return nil
}

// addList reads want.txt.
func (c *testCase) addList(text string) error {
	for statement := range strings.Lines(text) {
		file, line := "", 0
		if m := wantPlace.FindStringSubmatch(statement); m != nil {
			file, statement = m[1], statement[len(m[0]):]
			line, _ = strconv.Atoi(m[2])
		}
		if err := c.add(file, line, statement); err != nil {
			return fmt.Errorf("want.txt: %w", err)
		}
	}
	return nil
}

func (c *testCase) add(file string, line int, statement string) error {
	unknown := fmt.Errorf("%q is not understood", strings.TrimSpace(statement))
	words, lastIsQuoted := wantWord.FindAllString(statement, -1), false
	for i, word := range words {
		text, err := strconv.Unquote(word)
		lastIsQuoted = err == nil && word[0] == '"'
		if lastIsQuoted {
			words[i] = text
		}
	}
	if len(words) > 1 && words[0] == "args:" && c.args == nil {
		c.args = words[1:]
		return nil
	}
	if len(words) < 2 || words[0] != "want" {
		return unknown
	}
	w, words := want{file: file, line: line}, words[1:]
	if len(words) > 1 && (words[0] == "lf:" || words[0] == "crlf:") {
		w.only, words = strings.TrimSuffix(words[0], ":"), words[1:]
	}
	w.kind, w.args = words[0], words[1:]
	if last := len(w.args) - 1; w.isFinding() && lastIsQuoted && last > 0 {
		w.args, w.says = w.args[:last], w.args[last]
	}
	n, known := arguments[w.kind]
	if w.isFinding() {
		n, known = min(max(len(w.args), 1), 2), line > 0
	}
	if !known || len(w.args) != n {
		return unknown
	}
	c.wants = append(c.wants, w)
	return nil
}

func TestWantsAreCutOut(t *testing.T) {
	c, err := loadCase(fstest.MapFS{
		"job.sh":       {Data: []byte("# want exit 1\na \\  # want note b N # want crlf: error c \"x y\"\n# mine\n")},
		"job.sh.fixed": {Data: []byte("d\n")},
		"want.txt":     {Data: []byte("job.sh:2: want warning e N\nwant value N \"\"\n")},
	})
	require.NoError(t, err)
	assert.Equal(t, testCase{
		files: map[string]string{"job.sh": "a \\\n# mine\n"},
		fixed: map[string]string{"job.sh": "d\n"},
		args:  []string{"check", "job.sh"},
		wants: []want{
			{file: "job.sh", kind: "exit", args: []string{"1"}},
			{file: "job.sh", line: 1, kind: "note", args: []string{"b", "N"}},
			{file: "job.sh", line: 1, only: "crlf", kind: "error", args: []string{"c"}, says: "x y"},
			{file: "job.sh", line: 2, kind: "warning", args: []string{"e", "N"}},
			{kind: "value", args: []string{"N", ""}},
		},
	}, c)
}

func TestAMisspelledWantIsAnError(t *testing.T) {
	for _, text := range []string{
		"a # want exits 0", "a # want exit", "a # want error", "a # want note a b c", "# want note a N", "a # want exit 0 # b",
	} {
		_, err := loadCase(fstest.MapFS{"job.sh": {Data: []byte(text)}})
		assert.ErrorContains(t, err, "is not understood", text)
	}
}
