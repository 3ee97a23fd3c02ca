package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// Value writes the canonical value of a variable for people: with its unit, and
// quoted if it is not one word. typ is the Type of an envvar.Var.
func Value(typ, value string) string {
	n, err := strconv.ParseUint(strings.TrimPrefix(value, "-"), 10, 64)
	switch {
	case value == "":
		return "(empty)"
	case err != nil:
	case typ == "bool":
		return strconv.FormatBool(n != 0)
	case typ == "size" && n < 1024:
		return Size(n)
	case typ == "size":
		return fmt.Sprintf("%d (%s)", n, Size(n))
	case (typ == "seconds" || typ == "microseconds") && n == 1:
		return value + " " + strings.TrimSuffix(typ, "s")
	case typ == "seconds" || typ == "microseconds":
		return value + " " + typ
	}
	return quote.Word(value)
}

// Size writes a number of bytes: "8 bytes", "1.5 GiB", or "~2.96 GiB" where it rounds.
func Size(s uint64) string {
	const units = "KMGT"
	switch {
	case s == 1:
		return "1 byte"
	case s < 1024:
		return fmt.Sprintf("%d bytes", s)
	}
	i, unit := 0, uint64(1024)
	for i < len(units)-1 && s/unit >= 1024 {
		i, unit = i+1, unit*1024
	}
	text := strconv.FormatFloat(float64(s)/float64(unit), 'f', 2, 64)
	if s%(unit/4) == 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	} else {
		text = "~" + text
	}
	return fmt.Sprintf("%s %ciB", text, units[i])
}
