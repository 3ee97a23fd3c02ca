package catalog

import "github.com/rocshmem-go/rocshmem/envvar"

// WithExact is a Catalog that takes no misspelling of some of its prefixes for a name, so that none need be searched for.
type WithExact interface {
	// Exact returns those prefixes.
	Exact() []string
}

// WithRequired is a Catalog that has variables without which their program does not start.
type WithRequired interface {
	// Missing returns those that an environment lacks, of the programs for which it has any variable.
	Missing(env envvar.Source) []string
}
