package rules

import (
	"slices"
	"strings"
)

// Lookup returns the rule of a code, in any case.
func Lookup(code string) (Rule, bool) {
	if i := slices.IndexFunc(Table, func(r Rule) bool { return strings.EqualFold(string(r.Code), code) }); i >= 0 {
		return Table[i], true
	}
	return Rule{}, false
}

// Codes lists the codes of all rules.
func Codes() []string {
	codes := make([]string, len(Table))
	for i, r := range Table {
		codes[i] = string(r.Code)
	}
	return codes
}
