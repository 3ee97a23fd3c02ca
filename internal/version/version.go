// Package version says which release a command is of.
package version

import "runtime/debug"

// packaged is set by the linker, in .goreleaser.yaml.
var packaged string

// String returns the version of the package that the command came in, or else that of its module.
func String() string {
	if packaged != "" {
		return packaged
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
