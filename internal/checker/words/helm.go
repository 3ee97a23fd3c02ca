package words

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

const withExponent = "Helm takes it for a float, and a template prints that with an exponent, as 1e+06 for 1000000"

var helm = table{flaws: map[fact.FlawKind]Flaw{
	fact.HelmNumber: {
		Code: finding.Suspicious, Severity: finding.Warning, Quote: true,
		Message: "{name} is {value} without quotes, so " + withExponent,
	},
	fact.HelmValue: {
		Code: finding.Suspicious, Severity: finding.Warning, Cure: `{subject}: "{value}"`,
		Message: "{name} comes from {related}, where {value} has no quotes, so " + withExponent,
	},
}}
