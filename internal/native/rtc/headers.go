//go:build linux

package rtc

import (
	"path"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// standIns maps the names of headers to their text.
type standIns map[string]string

// add gives one text to all the names, which are separated by spaces.
func (s standIns) add(text, names string) {
	for name := range strings.FieldsSeq(names) {
		s[name] = text
	}
}

// cpuStandIns replaces the headers that the system lacks, or whose declarations would
// clash with the prelude's.
func cpuStandIns() standIns {
	s := standIns{}
	// The prelude has what these would declare.
	s.add("", "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_vector_types.h hip/device_functions.h hip/hip_ext.h")
	s.add("", "cstdio stdio.h cstring string.h cmath math.h")
	s.add("#include <hipx_stdint.h>", "cstdint stdint.h cinttypes inttypes.h")
	s.add("#include <hipx_half.h>", "hip/hip_fp16.h")
	s.add("#include <hipx_bfloat16.h>", "hip/hip_bf16.h hip/hip_bfloat16.h")
	// A file of kernels often includes these for its host code, and no kernel can use them.
	s.add("#include <cstdlib>", "chrono fstream iomanip iostream memory mpi.h random sstream stdexcept string thread")
	return s
}

// gpuStandIns adds those for which the CPU has the system's own.
func gpuStandIns() standIns {
	s := cpuStandIns()
	s.add("", "cassert assert.h cstddef stddef.h cstdlib stdlib.h climits limits.h cfloat float.h stdbool.h")
	s.add("", "functional map numeric unistd.h vector")
	s.add("#include <hipx_traits.h>", "type_traits")
	s.add("#include <hipx_utility.h>", "algorithm limits utility")
	return s
}

// resolveIncludes gives each #include "name" the full name of the header that lies so
// from the file's own folder, if there is one. The compilers see no folders.
func resolveIncludes(file, code string, headers map[string]string) string {
	tokens := cxx.Split(code)
	var edits []edit
	for i, t := range tokens {
		if tokens.Text(i-2) != "#" || tokens.Text(i-1) != "include" || t.Text[0] != '"' {
			continue
		}
		name := path.Join(path.Dir(file), strings.Trim(t.Text, `"`))
		if _, found := headers[name]; found {
			edits = append(edits, edit{t, strconv.Quote(name)})
		}
	}
	return apply(code, edits)
}
