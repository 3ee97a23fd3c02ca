//go:build linux

package sanitizer

import (
	"go/scanner"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"
)

// The goroutines of two PEs can order each other by a channel or a mutex, which nothing here sees.
// Such a program looks just like one that lacks a barrier. So hosts are held to the library's
// calls only if the program's source shows that they have nothing else.

// module is the prefix of this module's packages.
var module = strings.TrimSuffix(reflect.TypeFor[Job]().PkgPath(), "internal/native/sanitizer")

// maySynchronize judges the package of a function, and those of the callers that have passed it on.
func maySynchronize(body any) bool {
	pcs := make([]uintptr, 64)
	pcs = append(pcs[:runtime.Callers(0, pcs)], reflect.ValueOf(body).Pointer()+1)
	ignored := []string{"runtime.", "testing.", module + "shmem.", module + "internal/native/sanitizer."}
	for frames, more := runtime.CallersFrames(pcs), true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		isIgnored := slices.ContainsFunc(ignored, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) })
		if !isIgnored && packageMaySynchronize(f.File) {
			return true
		}
	}
	return false
}

// judged has the answers of packageMaySynchronize, by file.
var judged sync.Map

// packageMaySynchronize is true too if the source cannot be read.
func packageMaySynchronize(file string) bool {
	if may, known := judged.Load(file); known {
		return may.(bool)
	}
	entries, err := os.ReadDir(filepath.Dir(file))
	may := err != nil || fileMaySynchronize(file) || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		isLinked := path.Ext(e.Name()) == ".go" && (!strings.HasSuffix(e.Name(), "_test.go") || strings.HasSuffix(file, "_test.go"))
		return isLinked && fileMaySynchronize(filepath.Join(filepath.Dir(file), e.Name()))
	})
	judged.Store(file, may)
	return may
}

// fileMaySynchronize looks for a use of a channel, and for an import that could hide one.
func fileMaySynchronize(file string) bool {
	source, err := os.ReadFile(file)
	if err != nil {
		return true
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
	for inImports := true; ; {
		switch _, t, text := s.Scan(); t {
		case token.EOF:
			return false
		case token.CHAN, token.ARROW:
			return true
		case token.FUNC, token.VAR, token.CONST, token.TYPE:
			inImports = false
		case token.STRING:
			if inImports && importMaySynchronize(text[1:max(len(text)-1, 1)]) {
				return true
			}
		default:
		}
	}
}

// importMaySynchronize is true of sync, and of all that is neither Go's own nor this module's.
func importMaySynchronize(name string) bool {
	if strings.HasPrefix(name, module) {
		return false
	}
	root, _, _ := strings.Cut(name, "/")
	isUnder := func(m *debug.Module) bool { return strings.HasPrefix(name+"/", m.Path+"/") }
	build, known := debug.ReadBuildInfo()
	return root == "sync" || strings.Contains(root, ".") || !known || isUnder(&build.Main) || slices.ContainsFunc(build.Deps, isUnder)
}

// launches makes the kernels of driven hosts start together. If one PE's kernel were over before
// another PE had launched its own, the two would count as ordered, and their races would not show.
type launches struct {
	mutex    sync.Mutex
	counts   []int         // by PE
	together bool          // or else no kernel waits
	patience time.Duration // halves whenever a PE turns out to launch later, or never
}

func newLaunches(pes int) *launches {
	return &launches{counts: make([]int, pes), patience: 2 * time.Second}
}

func (l *launches) reset(together bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.together = together
	clear(l.counts)
}

// start waits until every PE is about to start as many kernels as this one.
func (l *launches) start(pe int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.counts[pe]++
	for begin := time.Now(); l.together && slices.Min(l.counts) < l.counts[pe]; {
		if time.Since(begin) >= l.patience {
			l.patience /= 2
			return
		}
		l.mutex.Unlock()
		time.Sleep(100 * time.Microsecond)
		l.mutex.Lock()
	}
}
