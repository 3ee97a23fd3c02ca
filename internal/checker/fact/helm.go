package fact

// The flaws of a Helm chart, in which a template prints a large number with an exponent.
const (
	HelmNumber FlawKind = "Helm number" // in a file of values
	HelmValue  FlawKind = "Helm value"  // a template takes it from the key Subject, at Related
)
