package topology

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
)

// ErrNoNIC means that the host has no RDMA device, and that no setting names one.
var ErrNoNIC = errors.New("this host has no RDMA device")

// A SettingError says which variable leaves no NIC to use.
type SettingError struct {
	Variable, Value string
	Reason          string // lists the NICs that exist
}

func (e *SettingError) Error() string { return fmt.Sprintf("%s=%q %s", e.Variable, e.Value, e.Reason) }

// Assign returns a NIC for each PE of a node, given the PCI addresses of their
// GPUs in rank order; an address may be unknown or empty. Of the active NICs
// that cfg allows, a PE gets the one with the deepest common ancestor in the PCI
// tree. Ties go to the least used, then to the nearer bus number.
func Assign(nics []NIC, cfg config.Config, gpus []string) ([]NIC, error) {
	usable, err := Allowed(nics, cfg)
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	chosen := make([]NIC, len(gpus))
	for i, address := range gpus {
		gpu := locate(usable[0].sysfs, address)
		chosen[i] = slices.MinFunc(usable, func(a, b NIC) int {
			return cmp.Or(
				gpu.shared(b.place)-gpu.shared(a.place),
				uses[a.Name]-uses[b.Name],
				cmp.Compare(gpu.gap(a.place), gpu.gap(b.place)))
		})
		uses[chosen[i].Name]++
	}
	return chosen, nil
}

// Allowed returns the active NICs that cfg allows: at least one, or else an error.
func Allowed(nics []NIC, cfg config.Config) ([]NIC, error) {
	type filter struct {
		variable, value string
		keeps           func(NIC) bool
	}
	names := filter{"ROCSHMEM_HCA_LIST", string(cfg.HCAList), func(n NIC) bool { return cfg.HCAList.Match(n.Name) }}
	if cfg.UseIBHCA != "" {
		names = filter{"ROCSHMEM_USE_IB_HCA", cfg.UseIBHCA, func(n NIC) bool { return n.Name == cfg.UseIBHCA }}
	}
	vendor := filter{"ROCSHMEM_GDA_PROVIDER", string(cfg.GDA.Provider), func(n NIC) bool { return n.Provider == string(cfg.GDA.Provider) }}

	left, within := slices.Clone(nics), ""
	for _, f := range []filter{names, vendor} {
		if f.value == "" {
			continue
		}
		left = slices.DeleteFunc(left, func(n NIC) bool { return !f.keeps(n) })
		reason := "matches no NIC"
		if len(left) > 0 {
			reason = "matches no NIC with an active port"
		}
		if !slices.ContainsFunc(left, NIC.Active) {
			return nil, &SettingError{f.variable, f.value, reason + within + "; this host has " + Describe(nics)}
		}
		within = " among those that " + f.variable + " allows"
	}
	if len(nics) == 0 {
		return nil, ErrNoNIC
	}
	left = slices.DeleteFunc(left, func(n NIC) bool { return !n.Active() })
	if len(left) == 0 {
		return nil, errors.New("no NIC has an active port; this host has " + Describe(nics))
	}
	return left, nil
}

// Describe lists NICs for a message.
func Describe(nics []NIC) string {
	if len(nics) == 0 {
		return "no RDMA device"
	}
	words := make([]string, len(nics))
	for i, n := range nics {
		var notes []string
		if !strings.HasPrefix(n.Name, n.Provider) {
			notes = append(notes, n.Provider)
		}
		if !n.Active() {
			notes = append(notes, "down")
		}
		words[i] = n.Name
		if notes != nil {
			words[i] += " (" + strings.Join(notes, ", ") + ")"
		}
	}
	return strings.Join(words, ", ")
}
