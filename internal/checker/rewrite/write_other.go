//go:build !linux && !darwin && !windows

package rewrite

import "errors"

func write(string, []byte, []byte) error {
	return errors.New("its ACL cannot be kept on this system; apply the output of --diff instead")
}
