package site

// readStack follows the frame pointers. runtime.Callers would take several times
// as long as a barrier between two cores.
//
//go:noescape
func readStack(s *stack)
