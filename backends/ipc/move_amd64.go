//go:build linux

package ipc

// move is copy. Between these sizes the string instruction takes a third less time than
// Go's vector loop, since it does not read the lines that it overwrites.
func move(dst, src []byte) {
	if len(src) < 64<<10 || len(src) >= 2<<20 {
		copy(dst, src)
		return
	}
	moveString(&dst[:len(src)][0], &src[0], len(src))
}

//go:noescape
func moveString(dst, src *byte, n int)
