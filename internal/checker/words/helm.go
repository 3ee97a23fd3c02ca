package words

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
)

const withExponent = "Helm takes it for a float, which a template prints {as float}"

// asFloat says how a template prints a number, unless that number may not be shown.
func asFloat(shown string) string {
	if n, err := strconv.ParseInt(shown, 0, 64); err == nil {
		return "as " + strconv.FormatFloat(float64(n), 'e', -1, 64)
	}
	return "with an exponent"
}

var helm = table{flaws: map[fact.FlawKind]Row{
	fact.HelmNumber: {
		Quote: true,
		Text:  "{name} is {value} without quotes, so " + withExponent,
	},
	fact.HelmValue: {
		Cure: `{subject}: "{value}"`,
		Text: "{name} comes from {related}, where {value} has no quotes, so " + withExponent,
	},
}}
