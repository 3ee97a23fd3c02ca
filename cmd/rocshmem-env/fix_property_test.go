//go:build unix

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// A jobForms says how to generate a job and run it. In its pieces, NAME stands for a
// variable, STEM for that name without its prefix, VALUE for a misread value and FILE for
// the job's file. APP is a program that prints the setting, as the library would get it.
type jobForms struct {
	file    string
	command []string
	// A frame has a place for a SETTING, a USE and a LAUNCH.
	frames []string
	launch string
	// Settings go straight into the environment. Shared ones feed something else too.
	settings, shared []string
	uses             []string
	// Users are second files, which use the value of the first.
	users []user
}

type user struct {
	file, text string
	command    []string
}

// A sample is a generated folder, and the commands that run what is in it.
type sample struct {
	files    map[string]string
	commands [][]string
	value    misread
	used     bool
}

type misread struct{ name, written, meant string }

var misreads = []misread{
	{"ROCSHMEM_HEAP_SIZE", "8G", "8589934592"},
	{"ROCSHMEM_HEAP_SIZE", "2GiB", "2147483648"},
	{"ROCSHMEM_HEAP_SIZE", "512M", "536870912"},
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (l jobForms) sample(r *rand.Rand, setting, use string, second ...user) sample {
	v := pick(r, misreads)
	fill := strings.NewReplacer("NAME", v.name, "STEM", strings.TrimPrefix(v.name, "ROCSHMEM_"), "VALUE", v.written,
		"FILE", l.file, "APP", "app").Replace
	text := strings.NewReplacer("SETTING", setting, "USE", use, "LAUNCH", l.launch).Replace(pick(r, l.frames))
	s := sample{files: map[string]string{l.file: fill(text)}, commands: [][]string{l.command}, value: v}
	for _, u := range second {
		s.files[u.file] = fill(u.text) + "\n"
		s.commands = append(s.commands, append(slices.Clone(u.command), u.file))
	}
	s.used = use != "" || len(second) > 0 || slices.Contains(l.shared, setting)
	return s
}

// samples has each piece at least once. The seed decides what it is combined with.
func (l jobForms) samples(r *rand.Rand) []sample {
	var all []sample
	for _, setting := range slices.Concat(l.settings, l.shared) {
		all = append(all, l.sample(r, setting, ""))
	}
	// The first setting is the plainest, and so the likeliest to be edited.
	for _, use := range l.uses {
		all = append(all, l.sample(r, l.settings[0], use), l.sample(r, pick(r, l.settings), use))
	}
	for _, u := range l.users {
		all = append(all, l.sample(r, l.settings[0], "", u), l.sample(r, pick(r, l.settings), "", u))
	}
	return all
}

func (s sample) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		fmt.Fprintf(&b, "-- %s --\n%s", name, s.files[name])
	}
	return b.String()
}

// output runs a sample's files. Bin holds the application.
func (s sample) output(t *testing.T, dir, bin string) string {
	t.Helper()
	var all []byte
	for _, command := range s.commands {
		cmd := exec.CommandContext(t.Context(), testkit.Program(t, command[0]), command[1:]...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "LC_ALL=C"}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s\n%s", s, out)
		all = append(all, out...)
	}
	return string(all)
}

// try fixes a sample, checks that only the application sees a difference, and reports whether it does.
func (s sample) try(t *testing.T, term terminal, bin string) bool {
	t.Helper()
	original, dir := t.TempDir(), t.TempDir() // a run may write files, which the fix must not see
	for name, text := range s.files {
		writeIn(t, original, name, text)
		writeIn(t, dir, name, text)
	}
	before := s.output(t, original, bin)
	written, meant := "app got "+s.value.written+"\n", "app got "+s.value.meant+"\n"
	require.Contains(t, before, written, "the sample does not set the variable:\n%s", s)

	term.checkIn(t, dir, "--fix", ".")
	edited := false
	for name, text := range s.files {
		edited = edited || readIn(t, dir, name) != text
	}
	if !edited {
		return false
	}
	assert.Equal(t, strings.ReplaceAll(before, written, meant), s.output(t, dir, bin), "%s", s)
	return true
}

func TestAFixChangesTheSettingAlone(t *testing.T) {
	bin, term := t.TempDir(), newTerminal(t)
	require.NoError(t, os.WriteFile(bin+"/app", []byte("#!/bin/sh\necho \"app got $ROCSHMEM_HEAP_SIZE\"\n"), 0o755))
	for name, l := range map[string]jobForms{"shell": shellJobs, "python": pythonJobs, "make": makeJobs} {
		t.Run(name, func(t *testing.T) {
			if path := testkit.Program(t, l.command[0]); name == "python" { // a manager's shim takes ten times as long
				program, err := exec.CommandContext(t.Context(), path, "-c", "import sys; print(sys.executable, end='')").Output()
				require.NoError(t, err)
				t.Setenv("PATH", filepath.Dir(string(program))+":"+os.Getenv("PATH"))
			}
			plain, fixed := 0, 0
			samples := l.samples(rand.New(rand.NewPCG(2026, 1)))
			for i, s := range samples {
				t.Run(fmt.Sprint(i), func(t *testing.T) {
					edited := s.try(t, term, bin)
					if !s.used {
						plain++
						if edited {
							fixed++
						} else {
							t.Logf("not fixed:\n%s", s)
						}
					}
				})
			}
			t.Logf("%d samples; %d of the %d without a second use are fixed", len(samples), fixed, plain)
			assert.GreaterOrEqual(t, 3*fixed, 2*plain, "too few of the samples without a second use are fixed")
		})
	}
}
