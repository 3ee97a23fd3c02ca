package catalog

// WithModules is a Catalog that knows which environment modules may set its variables.
// For any other, they are those that are named like one of its prefixes.
type WithModules interface {
	// Modules returns parts of their names. Case, dashes and underscores do not count.
	Modules() []string
}
