//go:build linux && scale

package gda_test

// This size takes up to a minute, so it runs only with -tags scale.
func init() { simulated[4096] = 28 }
