package rules

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Repair returns what a refused text probably meant, in canonical spelling, or "" if there is no telling.
func Repair(v envvar.Var, raw string) string {
	text, _, _ := strings.Cut(raw, " #")
	text = strings.Trim(text, " \t\r\n\"'=;")
	near, _ := envvar.Nearest(text, v.Choices)
	guesses := []string{text, strings.TrimLeft(text, "0"), near}
	switch v.Type {
	case "unsigned", "size":
		guesses = append(guesses, inBytes(thousands().ReplaceAllString(text, "$1")), evaluate(text))
	case "seconds", "microseconds", "duration":
		guesses = append(guesses, unitWord().ReplaceAllString(text, "$1"))
	case "bool", "signed", "enum", "debug level":
		guesses = append(guesses, synonyms[strings.ToLower(text)])
	}
	for _, guess := range guesses {
		if value, err := v.Canonical(guess); err == nil && guess != "" {
			return value
		}
	}
	return ""
}

var (
	thousands = lazy.Regexp(`[, ](\d{3}\b)| bytes$`)
	unitWord  = lazy.Regexp(` *([hms])(?:our|in|inute|ec|econd)s?$`)
)

var synonyms = map[string]string{
	"true": "1", "yes": "1", "on": "1", "enabled": "1", "false": "0", "no": "0", "off": "0", "disabled": "0",
	"1": "INFO", "0": "ERROR", "warning": "WARN", "debug": "TRACE",
}

// inBytes returns a size such as 4k in digits alone, or "" for any other text.
func inBytes(text string) string {
	var size envvar.Size
	if size.UnmarshalText([]byte(text)) != nil {
		return ""
	}
	return strconv.FormatUint(uint64(size), 10)
}

// evaluate works out arithmetic that no shell expanded: 1<<30, 2**30, 4*1024.
func evaluate(text string) string {
	if len(text) > 64 {
		return ""
	}
	text = strings.NewReplacer(" ", "", "**", "^", "<<", "*2^").Replace(strings.Trim(text, "$()"))
	product := big.NewInt(1)
	for factor := range strings.SplitSeq(text, "*") {
		baseText, powerText, _ := strings.Cut(factor, "^")
		base, isNumber := new(big.Int).SetString(baseText, 10)
		power, err := strconv.ParseUint(cmp.Or(powerText, "1"), 10, 6)
		if !isNumber || err != nil {
			return ""
		}
		product.Mul(product, base.Exp(base, new(big.Int).SetUint64(power), nil))
	}
	return product.String()
}
