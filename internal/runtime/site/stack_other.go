//go:build !amd64

package site

import "runtime"

func readStack(s *stack) { clear(s[runtime.Callers(3, s[:]):]) }
