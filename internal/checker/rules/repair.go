package rules

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Repair returns what a refused text probably meant, in canonical spelling,
// or "" if there is no telling.
func Repair(v envvar.Var, raw string) string {
	text, _, _ := strings.Cut(raw, " #")
	text = strings.Trim(text, " \t\r\n\"'=;")
	if text == "" {
		return ""
	}
	for _, guess := range guesses(v, text) {
		if value, err := v.Canonical(guess); err == nil && guess != "" {
			return value
		}
	}
	return ""
}

func guesses(v envvar.Var, text string) []string {
	switch v.Type {
	case "enum":
		near, _ := envvar.Nearest(text, v.Choices)
		return []string{text, near, synonyms[strings.ToLower(text)]}
	case "bool":
		near, _ := envvar.Nearest(text, []string{"true", "false", "yes", "off"})
		return []string{text, synonyms[strings.ToLower(text)], near}
	case "debug level":
		words := strings.Split(text, ":")
		known := strings.FieldsFunc(v.Allowed, func(r rune) bool { return strings.ContainsRune(" ,:", r) })
		for i, word := range words {
			near, _ := envvar.Nearest(word, known)
			words[i] = cmp.Or(synonyms[strings.ToLower(word)], near)
		}
		return []string{strings.Join(words, ":")}
	case "seconds", "microseconds", "size":
		text = unitWords.Replace(strings.ToLower(text))
	}
	all := []string{text, strings.TrimLeft(text, "0"), ungrouped(text), strings.TrimRight(text, "BLUbytes "), evaluate(text)}
	if size := envvar.Size(0); v.Type == "unsigned" && size.UnmarshalText([]byte(text)) == nil {
		all = append(all, strconv.FormatUint(uint64(size), 10)) // a count written 4k
	}
	return all
}

var unitWords = strings.NewReplacer(
	" ", "", "seconds", "s", "secs", "s", "sec", "s", "minutes", "m", "mins", "m", "min", "m", "hours", "h", "gigs", "g", "gig", "g",
)

var synonyms = map[string]string{
	"y": "1", "t": "1", "enable": "1", "enabled": "1", "n": "0", "f": "0", "disable": "0", "disabled": "0",
	"1": "INFO", "0": "ERROR", "warning": "WARN", "debug": "TRACE", "ipv4": "AF_INET", "ipv6": "AF_INET6", "reverse_offload": "ro",
	"mellanox": "mlx5", "broadcom": "bnxt",
}

// ungrouped removes separators that stand between thousands, and no others.
func ungrouped(text string) string {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",' ", r) })
	for i, group := range groups {
		if i > 0 && len(group) != 3 {
			return ""
		}
	}
	return strings.Join(groups, "")
}

// evaluate works out arithmetic that no shell expanded: 1<<30, 2**30, 4*1024.
func evaluate(text string) string {
	text = strings.NewReplacer(" ", "", "**", "^").Replace(strings.Trim(text, "$()"))
	if len(text) > 64 {
		return ""
	}
	if left, right, ok := strings.Cut(text, "<<"); ok {
		text = left + "*2^" + right
	}
	product := big.NewInt(1)
	for factor := range strings.SplitSeq(text, "*") {
		baseText, powerText, raised := strings.Cut(factor, "^")
		if !raised {
			powerText = "1"
		}
		base, baseOK := new(big.Int).SetString(baseText, 10)
		power, powerOK := new(big.Int).SetString(powerText, 10)
		if !baseOK || !powerOK || power.Sign() < 0 || power.BitLen() > 6 {
			return ""
		}
		product.Mul(product, base.Exp(base, power, nil))
	}
	return product.String()
}
