// Package sysfstest builds sysfs trees for tests.
package sysfstest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Tree is a folder that stands for /sys.
type Tree struct {
	Root string
	tb   testing.TB
}

// New returns a tree with no devices.
func New(tb testing.TB) Tree {
	tb.Helper()
	return Tree{tb.TempDir(), tb}
}

// Node returns a host of four root complexes, with two switches under each. Switch
// i holds GPU i, of 192 GiB, and the NIC mlx5_i. From the second on, a GPU's bus
// number is nearer to that of the NIC before its own.
func Node(tb testing.TB) Tree {
	tb.Helper()
	t := New(tb)
	for i := range 8 {
		root, bus := i/2*0x40, i*0x20
		top := fmt.Sprintf("pci0000:%02x/0000:%02x:0%d.1/0000:%02x:00.0", root, root, 1+i%2, bus+1)
		t.Device(fmt.Sprintf("%s/0000:%02x:00.0/0000:%02x:00.0", top, bus+2, bus+3), map[string]string{
			"class": "0x120000", "vendor": "0x1002", "product_name": "AMD Instinct MI300X", "mem_info_vram_total": "206158430208",
		})
		t.NIC(fmt.Sprintf("mlx5_%d", i), "mlx5_core", fmt.Sprintf("%s/0000:%02x:01.0/0000:%02x:00.0", top, bus+2, bus+0x1e))
	}
	return t
}

// Device adds a PCI device, at a path that starts with its root complex.
func (t Tree) Device(path string, attributes map[string]string) {
	for name, text := range attributes {
		t.Write(filepath.Join("devices", path, name), text)
	}
	t.link(filepath.Join("bus/pci/devices", filepath.Base(path)), filepath.Join("devices", path))
}

// NIC adds an RDMA device with one active port. With no path it is Soft-RoCE.
func (t Tree) NIC(name, driver, path string) {
	dir := filepath.Join("devices/virtual/infiniband", name)
	if path == "" {
		t.Write(dir+"/node_desc", "rxe")
	} else {
		dir = filepath.Join("devices", path, "infiniband", name)
		t.Device(path, map[string]string{"class": "0x020700"})
		t.link(dir+"/device", filepath.Join("devices", path))
		t.link(dir+"/device/driver", "bus/pci/drivers/"+driver)
	}
	t.Write(dir+"/ports/1/state", "4: ACTIVE")
	t.Write(dir+"/ports/1/link_layer", "Ethernet")
	t.link("class/infiniband/"+name, dir)
}

// ComputeNode adds a node of AMD's compute driver: a GPU or a partition at a bus and
// function of domain 0, or with no memory, a CPU.
func (t Tree) ComputeNode(number, bus, function int, memory, uniqueID uint64) {
	dir := fmt.Sprint("class/kfd/kfd/topology/nodes/", number)
	t.Write(dir+"/properties", fmt.Sprintf("simd_count %d\nlocation_id %d\ndomain 0\nunique_id %d", min(memory, 152), bus<<8|function, uniqueID))
	t.Write(dir+"/mem_banks/0/properties", fmt.Sprint("heap_type 1\nsize_in_bytes ", memory))
}

// Down takes the port of a NIC down.
func (t Tree) Down(name string) { t.Write("class/infiniband/"+name+"/ports/1/state", "1: DOWN") }

// Write sets an attribute.
func (t Tree) Write(path, text string) {
	require.NoError(t.tb, os.WriteFile(t.prepare(path), []byte(text+"\n"), 0o644))
}

func (t Tree) link(path, target string) {
	require.NoError(t.tb, os.Symlink(filepath.Join(t.Root, target), t.prepare(path)))
}

func (t Tree) prepare(path string) string {
	path = filepath.Join(t.Root, path)
	require.NoError(t.tb, os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}
