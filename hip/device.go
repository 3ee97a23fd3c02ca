//go:build linux

package hip

import "errors"

// Options choose a device, and how its errors are reported.
type Options struct {
	// Platform is "amd", "nvidia" or "cpu". Empty means the first of those that works.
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
	names := []string{options.Platform}
	if options.Platform == "" {
		names = []string{"amd", "nvidia", "cpu"}
	}
	d := &Device{options: options}
	var err error
	for _, name := range names {
		if d.platform, err = openPlatform(name, options.Ordinal); err == nil {
			d.options.Platform, d.properties = name, d.platform.properties()
			return d, nil
		}
	}
	return nil, d.check("Open", err)
}

func openPlatform(name string, ordinal int) (platform, error) {
	switch name {
	case "amd":
		return openAMD(ordinal)
	case "nvidia":
		return openNVIDIA(ordinal)
	case "cpu":
		return cpu{}, nil
	}
	return nil, failure(invalidValue, "unknown platform %q: want amd, nvidia or cpu", name)
}

// Platform returns "amd", "nvidia" or "cpu".
func (d *Device) Platform() string { return d.options.Platform }

// Name returns the model of the device.
func (d *Device) Name() string { return d.properties.name }

// ID tells the physical devices of one machine apart. A GPU's is its PCI address.
func (d *Device) ID() string { return d.properties.id }

// WaveSize returns the number of lanes in a wave.
func (d *Device) WaveSize() int { return d.properties.waveSize }

// Multiprocessors returns the number of compute units. That many blocks can
// always run at once on a device that is otherwise idle.
func (d *Device) Multiprocessors() int { return d.properties.multiprocessors }

// MemorySize returns the device's total memory in bytes.
func (d *Device) MemorySize() uint64 { return d.properties.memory }

// Close waits for the device's streams, and releases all that was made from it.
// A second call does nothing.
func (d *Device) Close() error {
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
	if err := d.life.enter("device"); err != nil {
		return d.check(method, err)
	}
	defer d.life.leave()
	return d.check(method, call())
}
