package release

import (
	"fmt"
	"slices"
	"strings"
)

// Release is one version of the C++ library. Later ones are greater, and a fork
// comes after them all.
type Release uint8

// None stands for a release that is not known. It reads as [Newest] does.
const None Release = 0

// Firmness says how a fact is known.
type Firmness uint8

// The degrees of firmness, weakest first.
const (
	Inferred Firmness = iota // from the development sources on either side, or from scripts
	Manual                   // from the release's own manual
	Source                   // from the release's own source
)

func (f Firmness) String() string { return [...]string{"inferred", "manual", "source"}[f] }

type about struct {
	name    string
	title   string // "ROCm" and the name, if empty
	library string // the version that its headers give, if that is known
	// known holds for each of its rows that does not say otherwise, and for the
	// names that it has no row for.
	known Firmness
	// fork means that it is not AMD's, and that copies of it read names which we have not seen.
	fork bool
	// marker is a build switch that no other release has.
	marker string
	// traces matches the paths, images and NICs that go with it alone.
	traces pattern
	root   string // where it is installed, if not under /opt/rocm
}

// All returns every release, oldest first.
func All() []Release {
	all := make([]Release, len(releases))
	for i := range all {
		all[i] = Release(i + 1)
	}
	return all
}

// Names returns the name of each of [All].
func Names() []string {
	var names []string
	for _, r := range releases {
		names = append(names, r.name)
	}
	return names
}

// Newest returns AMD's latest version.
func Newest() Release {
	r := Release(len(releases))
	for r.IsFork() {
		r--
	}
	return r
}

// OrNewest returns the release that r reads as.
func (r Release) OrNewest() Release {
	if r == None {
		return Newest()
	}
	return r
}

func (r Release) about() *about { return &releases[r.OrNewest()-1] }

// String returns the name that [Parse] takes, or "" for None.
func (r Release) String() string {
	if r == None {
		return ""
	}
	return r.about().name
}

// Title names r in a sentence: "ROCm 7.2".
func (r Release) Title() string {
	switch a := r.about(); {
	case r == None:
		return "the C++ library"
	case a.title != "":
		return a.title
	default:
		return "ROCm " + a.name
	}
}

// Library returns the library's own version in r, or "" if that is not known.
func (r Release) Library() string { return r.about().library }

// IsFork reports whether r is not AMD's.
func (r Release) IsFork() bool { return r.about().fork }

// Firmness says how well it is known which names r does not read.
func (r Release) Firmness() Firmness { return r.about().known }

const versionParts = `[0-9]+(?:\.[0-9]+){0,2}`

var (
	versionForm = compileLater(`^` + versionParts + `$`)
	asWritten   = compileLater(`^(?:rocm)?[-/ v]*(` + versionParts + `)(?:(?:a|rc)[0-9]+)?$`) // a nightly build counts as its release
)

// Parse returns the release of a name such as "6.4", "7.2.1" or "develop". Its
// error lists the choices.
func Parse(name string) (Release, error) {
	r, why := parseName(name)
	if r == None {
		return None, fmt.Errorf("%s; choose from %s", why, strings.Join(Names(), ", "))
	}
	return r, nil
}

func parseName(name string) (r Release, whyNot string) {
	text := strings.ToLower(strings.TrimSpace(name))
	if m := asWritten().FindStringSubmatch(text); m != nil {
		text = m[1]
	}
	within := func(version, series string) bool {
		return version == series || versionForm.MatchString(version) && strings.HasPrefix(version, series+".")
	}
	var spanned []string
	for _, r := range All() {
		if within(text, r.String()) {
			return r, ""
		}
		if within(r.String(), text) {
			spanned = append(spanned, r.String())
		}
	}
	switch {
	case len(spanned) > 1:
		return None, fmt.Sprintf("ROCm %s is ambiguous: it may be %s", text, list(spanned, "or"))
	case slices.ContainsFunc(withoutLibrary, func(series string) bool { return within(text, series) }):
		return None, fmt.Sprintf("ROCm %s has no rocSHMEM of its own", text)
	}
	return None, fmt.Sprintf("%q is no release that is known to have rocSHMEM", name)
}

// list joins words as in "a, b and c".
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
