package release

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Installation is what a host has of the C++ library, or else of ROCm.
type Installation struct {
	Choice
	Root    string // empty if nothing was found
	Library string // the version in its headers, or ""
	ROCm    string // the version of the ROCm around it, or ""
}

// FindInstalled looks for the library under the folders that env names, or else
// in the usual ones. It is the only code of this package that opens a file.
func FindInstalled(env envvar.Source) Installation {
	own := folders(env, "ROCSHMEM_HOME", "ROCSHMEM_ROOT", "ROCSHMEM_INSTALL_DIR", "ROCSHMEM_PREFIX", "ROCSHMEM_DIR")
	rocm := folders(env, "ROCM_PATH", "ROCM_HOME")
	if len(rocm) == 0 {
		rocm = usualRoots()
	}
	var bare Installation // ROCm without the library
	for _, root := range slices.Concat(own, rocm) {
		in, hasLibrary := examine(root)
		if hasLibrary {
			return in
		}
		if bare.Root == "" && in.Reason != "" {
			bare = in
		}
	}
	return bare
}

func folders(env envvar.Source, names ...string) []string {
	var all []string
	for _, name := range names {
		if folder, _, _ := env.Lookup(name); folder != "" {
			all = append(all, strings.TrimSuffix(filepath.Clean(folder), filepath.FromSlash("/lib/cmake/rocshmem")))
		}
	}
	return all
}

// usualRoots leaves out versions that stand side by side, since a job may use any.
func usualRoots() []string {
	roots := []string{"/opt/rocm", "/opt/rocm/core"}
	for _, glob := range []string{"/opt/rocm/core-*", "/opt/rocm-*"} {
		if found, _ := filepath.Glob(glob); len(found) == 1 { // the patterns are well-formed
			roots = append(roots, found[0])
		}
	}
	for _, r := range releases {
		if r.root != "" {
			roots = append(roots, r.root)
		}
	}
	return roots
}

var (
	libraryVersion = compileLater(`(?m)^\s*(?:#\s*define\s+ROCSHMEM_VERSION\s+"?|[\w *]*\bVERSION(?:\[\])?\s*=\s*")` + version)
	buildSwitch    = compileLater(`(?m)^[ \t]*#[ \t]*define[ \t]+(USE_\w+)(?:[ \t]+(?:1|ON|TRUE))?[ \t]*(?:$|\r|/)`)
	leadingVersion = compileLater(`^\s*` + version)
)

func examine(root string) (in Installation, hasLibrary bool) {
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return in, false
	}
	config, header := contents(root, "include/rocshmem/rocshmem_config.h"), contents(root, "include/rocshmem/rocshmem.hpp")
	in = Installation{Root: root, Library: captured(libraryVersion, config+"\n"+header), ROCm: captured(leadingVersion, contents(root, ".info/version"))}
	for _, m := range buildSwitch().FindAllStringSubmatch(config, -1) {
		in.Switches = append(in.Switches, m[1])
	}
	for _, h := range hintsOfWord(filepath.ToSlash(resolved), 0) {
		if r, _ := parseName(h.name); r != None && r.IsFork() { // its versions are not AMD's
			in.Release, in.Basis, in.Reason = r, Hinted, "this host has "+root
			return in, config+header != ""
		} else if in.ROCm == "" {
			in.ROCm = h.name
		}
	}
	if config+header == "" {
		if in.ROCm != "" {
			in.fromROCm(Hinted, fmt.Sprintf("%s is ROCm %s, though without rocSHMEM's headers", root, in.ROCm))
		}
		return in, false
	}
	in.identify()
	return in, true
}

// identify goes by the library's own headers before the ROCm around it, which
// need not be the one that it came with.
func (in *Installation) identify() {
	fits := slices.DeleteFunc(All(), func(r Release) bool {
		a := r.about()
		return !slices.Contains(in.Switches, a.marker) && (a.library == "" || !strings.HasPrefix(in.Library+".", a.library+"."))
	})
	reason := strings.TrimSpace("rocSHMEM "+in.Library) + " is installed in " + in.Root
	around, _ := parseName(in.ROCm)
	switch {
	case len(fits) == 1:
		in.Release, in.Basis, in.Reason = fits[0], Installed, reason
	case in.ROCm == "", in.Library != "" && around != None && around.Library() != "" && !slices.Contains(fits, around):
		in.Reason = reason + ", but which release it is cannot be told"
	default:
		in.fromROCm(Installed, reason+", which is ROCm "+in.ROCm)
	}
}

func (in *Installation) fromROCm(basis Basis, reason string) {
	r, whyNot := parseName(in.ROCm)
	if r == None {
		in.Reason = reason + ", and " + whyNot
		return
	}
	in.Release, in.Basis, in.Reason = r, basis, reason
}

// contents returns "" for a file that cannot be read: it is then no evidence.
func contents(root, name string) string {
	data, _ := os.ReadFile(filepath.Join(root, filepath.FromSlash(name)))
	return string(data)
}

func captured(form pattern, text string) string {
	if m := form().FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}
