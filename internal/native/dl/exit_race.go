//go:build linux && race

package dl

import "github.com/ebitengine/purego"

// SkipDestructors keeps the libraries loaded so far from cleaning up at exit. A Go
// program never lets them, but the race detector ends it through C's exit.
func SkipDestructors() {
	libc := Library{purego.RTLD_DEFAULT}
	// The latest handler runs first, and is given the exit status.
	if onExit := libc.Symbol("on_exit"); onExit != 0 {
		Call(onExit, libc.Symbol("_exit"), 0)
	}
}
