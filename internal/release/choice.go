package release

// Basis says how a release was chosen.
type Basis string

// The bases. They appear in JSON.
const (
	Named     Basis = "named"     // by a flag or an option
	Installed Basis = "installed" // the library on this host
	Hinted    Basis = "hinted"    // by a module, an image or a path; the job may still run another
)

// Choice is the release that a job is judged by. In the zero Choice none is known.
type Choice struct {
	Release Release
	// Basis is empty if Release is None. With a Release, empty counts as Named.
	Basis Basis
	// Reason follows "because". With None, it says why what was found settles
	// nothing, and is empty if nothing was found.
	Reason string
	// Switches are those of an installed library's build, or nil if they are not known.
	Switches []string
}

// Name returns the choice of a release that the user named. It may be None.
func Name(r Release) Choice {
	if r == None {
		return Choice{}
	}
	return Choice{Release: r, Basis: Named, Reason: "it was asked for"}
}

// Certain reports whether the job can run no other release.
func (c Choice) Certain() bool { return c.Release != None && c.Basis != Hinted }

// Possible returns the releases that the job may run.
func (c Choice) Possible() []Release {
	if c.Certain() {
		return []Release{c.Release}
	}
	return All()
}

// Notice says which release was taken and why. It is empty if the user named it,
// or if there was no sign of any.
func (c Choice) Notice() string {
	switch {
	case c.Reason == "" || c.Basis == Named:
		return ""
	case c.Release == None:
		return "judging by the newest release, because " + c.Reason + "; --rocm names one"
	}
	return "judging by " + c.Release.Title() + ", because " + c.Reason + "; --rocm names another"
}
