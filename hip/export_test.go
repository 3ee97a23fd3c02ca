//go:build linux

package hip

// SetDeviceFiles replaces the files that show an AMD and an NVIDIA GPU.
func SetDeviceFiles(amd, nvidia string) { vendors[0].file, vendors[1].file = amd, nvidia }
