//go:build linux && scale

package gda_test

// This size takes half a minute, so it runs only with -tags scale.
func init() { simulated[4096] = 28 }
