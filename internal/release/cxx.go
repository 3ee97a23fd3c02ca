// Package release models what AMD's C++ library (ROCm/rocm-systems at 11b0881b)
// makes of a value: first its parser, then the code that uses the result.
package release

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Reading is what the library makes of one text.
type Reading struct {
	// Value is what the parser ends with, which is the default if it refuses.
	// Numbers are decimal, and booleans 0 or 1.
	Value string
	// Refused means that the parser printed an error.
	Refused bool
	// Meaning is the value that the library then acts on, in canonical spelling
	// where it has one. Two texts with one Meaning give the same job.
	Meaning string
	// Fatal means that the library ends the process.
	Fatal bool
}

// Knows reports whether any C++ release reads v under this name.
func Knows(v envvar.Var, name string) bool {
	return v.Tag.Get("readBy") != "go" && name != "ROCSHMEM_DEBUG"
}

// Read returns the reading of raw as a value of v.
func Read(v envvar.Var, raw string) Reading {
	value, ok := parse(v, raw)
	if !ok {
		value = v.Default
	}
	r := Reading{Value: value, Refused: !ok}
	r.Meaning, r.Fatal = use(v, value, raw)
	return r
}

// Misreads reports whether the library refuses raw, or takes it for anything
// but the value with this canonical spelling.
func Misreads(v envvar.Var, raw, canonical string) bool {
	if v.Name == debugLevel {
		canonical = Read(v, canonical).Meaning
	}
	r := Read(v, raw)
	return r.Refused || r.Fatal || r.Meaning != canonical
}

// Effective returns the reading of v in the newest library, given the whole
// environment.
func Effective(v envvar.Var, source envvar.Source) Reading {
	r := Read(v, v.Default)
	if raw, _, ok := source.Lookup(v.Name); ok {
		r = Read(v, raw)
		r.Fatal = r.Fatal || v.Name == "ROCSHMEM_USE_IB_HCA" && r.Value == ""
	}
	// Of all former names only these are still read, and any of them switches it on.
	if v.Name == "ROCSHMEM_DISABLE_MIXED_IPC" {
		for _, name := range v.Also {
			if raw, _, ok := source.Lookup(name); ok && Read(v, raw).Value == "1" {
				return Read(v, raw)
			}
		}
	}
	return r
}

const debugLevel = "ROCSHMEM_DEBUG_LEVEL"

func parse(v envvar.Var, raw string) (string, bool) {
	switch v.Name {
	case debugLevel:
		return readLevel(raw)
	case "ROCSHMEM_BOOTSTRAP_SOCKET_FAMILY":
		word := strings.TrimPrefix(readWord(raw), "AF_")
		return "AF_" + word, slices.Contains([]string{"UNSPEC", "INET", "INET6"}, word)
	case "ROCSHMEM_GDA_TRAFFIC_CLASS":
		return readUnsigned(raw, 8)
	case "ROCSHMEM_GDA_SQ_SIZE", "ROCSHMEM_RO_PROGRESS_DELAY":
		return readUnsigned(raw, 32)
	}
	switch v.Type {
	case "bool":
		return readBool(raw)
	case "size", "unsigned":
		return readUnsigned(raw, 64)
	case "seconds":
		return readSigned(raw, 64)
	case "signed":
		return readSigned(raw, 32)
	}
	return readLine(raw), true
}
