// Package site names lines of the user's code by numbers that mean the same in
// every process of a job, and that fit in a barrier's message.
package site

import (
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// ID is a line, and above it a checksum of its file's name. Zero is no line.
type ID uint64

// The widths of an ID and of the line in it, in bits.
const (
	Bits     = 36
	LineBits = 20
)

// files holds the name of every file that has an ID in this process.
var files struct {
	sync.Mutex
	names map[string]ID
}

// File returns the ID of line 0 of a file, and remembers the name.
func File(name string) ID {
	id := ID(crc32.ChecksumIEEE([]byte(name))) << LineBits & (1<<Bits - 1)
	files.Lock()
	defer files.Unlock()
	if files.names == nil {
		files.names = map[string]ID{}
	}
	files.names[name] = id
	return id
}

// Files returns the names that this process knows, for another to pass to [File].
func Files() []string {
	files.Lock()
	defer files.Unlock()
	return slices.Sorted(maps.Keys(files.names))
}

// At returns another line of the same file.
func (id ID) At(line int) ID { return id>>LineBits<<LineBits | ID(line)&(1<<LineBits-1) }

// String reads "main.go:12".
func (id ID) String() string {
	var names []string
	files.Lock()
	for name, file := range files.names {
		if file == id.At(0) {
			names = append(names, name)
		}
	}
	files.Unlock()
	if len(names) == 0 {
		return fmt.Sprintf("line %d of another file", id-id.At(0))
	}
	slices.Sort(names)
	if id == id.At(0) { // a kernel's call through a pointer or a reference has no line
		return strings.Join(names, " or ")
	}
	return fmt.Sprintf("%s:%d", strings.Join(names, " or "), id-id.At(0))
}

// library is how the names of package shmem's functions begin.
var library = strings.TrimSuffix(reflect.TypeFor[ID]().PkgPath(), "internal/runtime/site") + "shmem."

// Caller returns the line that called package shmem.
func Caller() (file string, line int) {
	var pcs [16]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	inside := false
	for {
		frame, more := frames.Next()
		ours := strings.HasPrefix(frame.Function, library)
		if inside && !ours || !more {
			return path.Base(frame.File), frame.Line
		}
		inside = ours
	}
}

// stack is the innermost return addresses of a goroutine. It is deep enough to
// reach from Cache.Caller to the user's frame.
type stack [8]uintptr

// Cache makes [Caller] cheap enough for every barrier. Its zero value is empty.
// It is for one goroutine at a time.
type Cache struct {
	known   map[stack]ID
	last    ID // the answer for lastKey, which a loop asks for again
	lastKey stack
}

// maxKnown bounds the cache of a program whose call paths never repeat.
const maxKnown = 4096

// Caller returns the line that called package shmem, at most six calls up.
func (c *Cache) Caller() ID {
	var key stack
	readStack(&key)
	if key == c.lastKey {
		return c.last
	}
	id, ok := c.known[key]
	if !ok {
		if c.known == nil || len(c.known) == maxKnown {
			c.known = map[stack]ID{}
		}
		file, line := Caller()
		id = File(file).At(line)
		c.known[key] = id
	}
	c.last, c.lastKey = id, key
	return id
}
