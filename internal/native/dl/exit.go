//go:build linux && !race

package dl

// SkipDestructors has nothing to do: without the race detector, a Go program runs no
// library's destructors at exit.
func SkipDestructors() {}
