//go:build linux

package hip

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// Options choose a device, and how its errors are reported.
type Options struct {
	// Platform is "amd", "nvidia" or "cpu". Empty means a GPU, or the CPU on a machine
	// that has none. A GPU that is there and does not work is then an error.
	Platform string
	// Ordinal picks the device, modulo the number of devices.
	Ordinal int
	// Rank is reported in errors.
	Rank int
	// SyncCheck makes each launch wait for its stream, so that a kernel's fault
	// is reported at the line that launched it.
	SyncCheck bool
}

// A Device is a GPU, or the CPU in place of one. Devices that are open on the
// same GPU share its context, and so each other's memory.
type Device struct {
	options    Options
	platform   platform
	properties properties
	life       lifetime

	streams     registry[*Stream, struct{}]
	modules     registry[*Module, struct{}]
	allocations registry[Pointer, uint64]
	mappings    registry[Pointer, struct{}] // by host address
	imports     registry[Pointer, struct{}]
}

// Open opens a device. It needs no compiler.
func Open(options Options) (*Device, error) {
	d := &Device{options: options}
	var err error
	if options.Platform == "" {
		d.options.Platform, d.platform, err = choosePlatform(options.Ordinal)
	} else {
		d.platform, err = openPlatform(options.Platform, options.Ordinal)
	}
	if err != nil {
		return nil, d.check("Open", err)
	}
	d.properties = d.platform.properties()
	return d, nil
}

// vendors has the file by which each vendor's kernel driver shows a GPU, and the
// variables by which a user can hide them all.
var vendors = []struct {
	platform, file string
	visibility     []string
}{
	{"amd", "/dev/kfd", []string{"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}},
	{"nvidia", "/dev/nvidiactl", []string{"CUDA_VISIBLE_DEVICES"}},
}

func hidesAll(variable string) bool {
	value, set := os.LookupEnv(variable)
	return set && (value == "" || strings.HasPrefix(value, "-"))
}

func choosePlatform(ordinal int) (string, platform, error) {
	var broken []error
	for _, v := range vendors {
		_, absent := os.Stat(v.file)
		// AMD's library is slow to load only to find nothing. NVIDIA's may have a GPU
		// without the file, as under WSL.
		if absent != nil && v.platform == "amd" {
			continue
		}
		p, err := openPlatform(v.platform, ordinal)
		if err == nil {
			return v.platform, p, nil
		}
		hidden := hasCode(err, noDevice) && slices.ContainsFunc(v.visibility, hidesAll)
		if absent == nil && !hidden {
			e := describe(err, "Open")
			e.Detail += "; " + v.file + " shows a GPU, so to run on the CPU, name the platform cpu"
			broken = append(broken, &e)
		}
	}
	if broken != nil {
		return "", nil, errors.Join(broken...)
	}
	return "cpu", &cpu{}, nil
}

func openPlatform(name string, ordinal int) (platform, error) {
	switch name {
	case "amd":
		return openAMD(ordinal)
	case "nvidia":
		return openNVIDIA(ordinal)
	case "cpu":
		return &cpu{}, nil
	}
	return nil, failure(invalidValue, "unknown platform %q: want amd, nvidia or cpu", name)
}

func (d *Device) orZero() *Device {
	if d == nil {
		return &Device{}
	}
	return d
}

// Platform returns "amd", "nvidia" or "cpu".
func (d *Device) Platform() string { return d.orZero().options.Platform }

// Name returns the model of the device.
func (d *Device) Name() string { return d.orZero().properties.name }

// ID tells the physical devices of one machine apart. A GPU's is its PCI address.
func (d *Device) ID() string { return d.orZero().properties.id }

// WaveSize returns the number of lanes in a wave.
func (d *Device) WaveSize() int { return d.orZero().properties.waveSize }

// Multiprocessors returns the number of compute units. That many blocks can
// always run at once on a device that is otherwise idle.
func (d *Device) Multiprocessors() int { return d.orZero().properties.multiprocessors }

// MemorySize returns the device's total memory in bytes.
func (d *Device) MemorySize() uint64 { return d.orZero().properties.memory }

// Close waits for the device's streams, and releases all that was made from it.
// A second call does nothing.
func (d *Device) Close() error {
	if d == nil || d.platform == nil {
		return unmade("Close", "device", "Open")
	}
	if !d.life.end() {
		return nil
	}
	var errs []error
	for s := range d.streams.takeAll() {
		errs = append(errs, s.close())
	}
	for m := range d.modules.takeAll() {
		errs = append(errs, m.close())
	}
	for p := range d.imports.takeAll() {
		errs = append(errs, d.platform.detach(p))
	}
	for host := range d.mappings.takeAll() {
		errs = append(errs, d.platform.unpin(host))
	}
	for p, bytes := range d.allocations.takeAll() {
		errs = append(errs, d.platform.free(p, bytes))
	}
	errs = append(errs, d.platform.close())
	return d.check("Close", errors.Join(errs...))
}

// do runs a call while the device is open, and checks it.
func (d *Device) do(method string, call func() error) error {
	if d == nil || d.platform == nil {
		return unmade(method, "device", "Open")
	}
	if err := d.life.enter("device"); err != nil {
		return d.check(method, err)
	}
	defer d.life.leave()
	return d.check(method, call())
}
