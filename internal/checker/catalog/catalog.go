// Package catalog says which variables a check is about. It is all that the scanner, the
// readers and the general rules know of them.
package catalog

import "github.com/rocshmem-go/rocshmem/envvar"

// Catalog is a list of variables. It must be safe for concurrent use.
type Catalog interface {
	// Prefixes returns those with which its names start. The search for mentions is built from them.
	Prefixes() []string
	// Identify says what a name is.
	Identify(name string) Name
	// Lookup returns the variable by which the values of a name are checked.
	Lookup(name string) (envvar.Var, bool)
}

// WithModules is a Catalog that knows which environment modules may set its variables.
// For any other, they are those that are named like one of its prefixes.
type WithModules interface {
	// Modules returns parts of their names. Case, dashes and underscores do not count.
	Modules() []string
}

// WithLists is a Catalog to which a user has added variables.
type WithLists interface {
	// Load returns the settings of each list for whose program an environment has any variable.
	Load(env envvar.Source) []envvar.Setting
}

// Name is what a catalog knows of a name.
type Name struct {
	Kind Kind
	// Meant is the name to write instead, if there is one.
	Meant string
	// Slip means that an Unknown name is a letter or two from Meant, so that Meant is no mere guess.
	Slip bool
	// Open means that other programs or releases may have an Unknown name all the same.
	Open bool
	// Owner is the library whose variable it is, or looks like, such as "rocSHMEM". It is empty for a list's.
	Owner string
}

// Kind is what a name is to a catalog.
type Kind uint8

// The kinds.
const (
	Unrelated Kind = iota // it has nothing to do with the catalog
	Foreign               // it has the prefix, but belongs to a build, a test or an API
	Clue                  // it tells which library a process runs, as ROCM_PATH does; only a job's output keeps it
	Context               // it is no setting, but rules need its value, as they do that of a switch in another library
	Unknown               // it looks like a setting, and is none
	Setting               // some program reads it, or once did
)

// Followed reports whether readers follow the values of such a name to each launch.
func (k Kind) Followed() bool { return k >= Context }
