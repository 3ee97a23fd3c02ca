//go:build linux

package kernel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

// HeaderNames returns a user's headers in the order in which kernels count them. The
// upper bits of a line in the first are 1.
func HeaderNames(user hip.Source) []string { return slices.Sorted(maps.Keys(user.Headers)) }

// Build returns a user's program with the runtime's header before it, made for the
// features that s uses.
func Build(user hip.Source, s State) hip.Source {
	built := hip.Source{Name: user.Name, Headers: map[string]string{}}
	// The user's macros come after the runtime's header, so that they cannot break it.
	defines := cxx.Defines(user.Defines)

	texts, kernels := []string{defines, user.Code}, newEntries()
	var names, sites []string
	for _, name := range HeaderNames(user) {
		texts = append(texts, user.Headers[name])
		names, sites = append(names, fmt.Sprintf("%q", name)), append(sites, fmt.Sprintf("%dul", site.File(name)))
	}
	for _, text := range texts { // a macro that begins a kernel may be defined in any of them
		kernels.guard(text)
	}
	for name, text := range user.Headers {
		built.Headers[name] = kernels.guard(text)
	}
	maps.Copy(built.Headers, headers())
	built.Headers["rocshmem/api.hpp"] = declare(strings.Join(texts, "\n"))
	built.Code = fmt.Sprintf("#include <rocshmem/rocshmem.hpp>\n%s#line 1 %q\n%s",
		kernels.guard(defines), user.Name, kernels.guard(strings.TrimPrefix(user.Code, "\ufeff")))

	if names != nil {
		built.Defines = append(built.Defines, "RS_HEADER_NAMES="+strings.Join(names, ","), "RS_HEADER_SITES="+strings.Join(sites, ","))
	}
	if s.Queue.Depth > 0 {
		// The queue takes so many registers that a launch which works by IPC could fail.
		built.Defines = append(built.Defines, "RS_NETWORK=1", rtc.FullBlocks)
	}
	if s.Log.Mask != 0 {
		built.Defines = append(built.Defines, fmt.Sprint("RS_LOG_MASK=", s.Log.Mask))
	}
	return built
}
