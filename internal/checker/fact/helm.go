package fact

// The flaws of a Helm chart, in which a template prints a large number with an exponent.
var (
	HelmNumber = FlawKind{"Helm number", Alters} // in a file of values
	HelmValue  = FlawKind{"Helm value", Alters}  // a template takes it from the key Subject, at Related
)
