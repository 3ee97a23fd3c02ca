package output

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Library is the C++ library that a host has. What is not known is empty.
type Library struct {
	Release  string   `json:"release"`
	Version  string   `json:"version"`
	ROCm     string   `json:"rocm_version"`
	Root     string   `json:"root"`
	Switches []string `json:"build_options"`

	choice release.Choice
}

// NewLibrary returns nil if the host has neither the library nor ROCm.
func NewLibrary(in release.Installation) *Library {
	if in.Root == "" {
		return nil
	}
	return &Library{in.Release.String(), in.Library, in.ROCm, in.Root, append([]string{}, in.Switches...), in.Choice}
}

// Library describes l, which may be nil, in 80 columns.
func (s Style) Library(l *Library) string {
	const title = "AMD's C++ library"
	if l == nil {
		return s.section(title, nil)
	}
	name, switches := "not known", "not known"
	if l.choice.Certain() {
		name = l.choice.Release.Title()
	} else if l.choice.Release != release.None {
		name = "probably " + l.choice.Release.Title()
	}
	if len(l.Switches) > 0 {
		switches = strings.Join(l.Switches, " ")
	}
	return s.section(title, []entry{{"release", name}, {"evidence", l.choice.Reason}, {"built with", switches}})
}
