//go:build !linux

package mpi

func keepSignals() (restore func()) { return func() {} }
