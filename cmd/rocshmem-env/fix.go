package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rewrite"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// showsSecret reports whether a diff with so many lines of context may. No edit adds or removes a line.
// A mere sign of a secret is enough, since --fix does the same work and shows nothing.
func showsSecret(c check.Change, context int) bool {
	before, after := strings.Split(string(c.Old), "\n"), strings.Split(string(c.New), "\n")
	for changed := range min(len(before), len(after)) {
		if before[changed] == after[changed] {
			continue
		}
		for i := max(changed-context, 0); i <= min(changed+context, len(before)-1); i++ {
			_, isKnown := slices.BinarySearch(c.SecretLines, i+1)
			if isKnown || secret.MayHold(before[i]) {
				return true
			}
		}
	}
	return false
}

// printDiff writes what "patch -p1" and "git apply" take.
func printDiff(changes []check.Change) error {
	// Other lines may hold secrets, but git needs one on each side of a change.
	terminal, context := output.StyleFor(os.Stdout).Excerpts, 1
	if terminal {
		context = 0
	}
	var b strings.Builder
	for _, c := range changes {
		name := filepath.Clean(c.File)
		if here, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
			if inside, err := filepath.Rel(here, name); err == nil {
				name = inside
			}
		}
		edits := udiff.Lines(string(c.Old), string(c.New))
		lines := context
		for lines >= 0 && showsSecret(c, lines) {
			lines--
		}
		if lines < 0 {
			complain("note: the diff of " + name + " is left out, since a line that changes may hold a secret")
			continue
		} else if lines < context {
			complain("note: the diff of " + name + " leaves out a line that may hold a secret, so it takes 'git apply --unidiff-zero'")
		}
		text, err := udiff.ToUnified(label("a/"+name), label("b/"+name), string(c.Old), edits, lines)
		if err != nil {
			return err
		}
		b.WriteString(text)
	}
	if !terminal {
		return write(b.String())
	}
	var shown strings.Builder
	for line := range strings.Lines(b.String()) {
		shown.WriteString(quote.Terminal(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")) + "\n")
	}
	return write(shown.String())
}

// label writes a file's name as git does.
func label(name string) string {
	name = filepath.ToSlash(name)
	if quote.Printable(name) && !strings.ContainsAny(name, `"\`) {
		return name
	}
	quoted := `"`
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted += fmt.Sprintf(`\%03o`, c)
		} else {
			quoted += string(c)
		}
	}
	return quoted + `"`
}

// save writes each file that it can, and reports whether that was all. Ctrl-C, a kill or a lost
// terminal ends the process only between two files.
func save(changes []check.Change) bool {
	caught := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(caught, s)
		}
	}
	all := true
	for _, c := range changes {
		if len(caught) > 0 {
			break
		}
		if err := rewrite.File(filepath.FromSlash(c.File), c.Old, c.New); err != nil {
			complain(fmt.Sprintf("%s is not fixed: %v", c.File, err))
			all = false
		} else {
			complain("fixed " + c.File)
		}
	}
	signal.Stop(caught)
	if len(caught) > 0 {
		dieOf(<-caught)
	}
	return all
}

// dieOf ends the process by a signal, since a shell stops its own loop only then.
func dieOf(s os.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // another thread may be the one to take it
	}
	os.Exit(128 + int(s.(syscall.Signal)))
}

// explainUnfixed names the files that still have edits when no change is left to make.
func explainUnfixed(left []check.Finding) {
	said := map[string]bool{}
	for _, f := range left {
		if len(f.Edits) > 0 && !said[f.File] {
			said[f.File] = true
			complain(f.File + " is not fixed: a job reads it, but it is not among the paths that you gave")
		}
	}
}
