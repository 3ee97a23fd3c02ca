//go:build linux && !amd64

package ipc

func move(dst, src []byte) { copy(dst, src) }
