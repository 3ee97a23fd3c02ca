package rules

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Repair returns what a refused text probably meant, in canonical spelling, or "" if there is no telling.
func Repair(v envvar.Var, raw string) string {
	text, _, _ := strings.Cut(raw, " #")
	for _, guess := range guesses(v, strings.Trim(text, " \t\r\n\"'=;")) {
		if value, err := v.Canonical(guess); err == nil && guess != "" {
			return value
		}
	}
	return ""
}

func guesses(v envvar.Var, text string) []string {
	nearest := func(word string, known ...string) string {
		near, _ := envvar.Nearest(word, known)
		return near
	}
	switch {
	case text == "":
		return nil
	case v.Type == "bool":
		return []string{text, synonyms[strings.ToLower(text)], nearest(text, "true", "false", "yes", "off")}
	case v.Type == "debug level":
		words := strings.Split(text, ":")
		known := strings.FieldsFunc(v.Allowed, func(r rune) bool { return strings.ContainsRune(" ,:", r) })
		for i, word := range words {
			words[i] = cmp.Or(synonyms[strings.ToLower(word)], nearest(word, known...), word)
		}
		return []string{strings.Join(words, ":")}
	case v.Choices != nil:
		return []string{text, nearest(text, v.Choices...), synonyms[strings.ToLower(text)]}
	case v.Type == "seconds" || v.Type == "microseconds" || v.Type == "duration" || v.Type == "size":
		text = strings.NewReplacer(unitWords...).Replace(strings.ToLower(text))
	}
	all := []string{text, strings.TrimLeft(text, "0"), ungrouped(text), strings.TrimRight(text, "BLUbytes "), evaluate(text)}
	if size := envvar.Size(0); (v.Type == "unsigned" || v.Type == "size") && size.UnmarshalText([]byte(text)) == nil {
		all = append(all, strconv.FormatUint(uint64(size), 10)) // 4k, where only digits are read
	}
	return all
}

var unitWords = []string{
	" ", "", "seconds", "s", "second", "s", "secs", "s", "sec", "s", "minutes", "m", "minute", "m", "mins", "m", "min", "m",
	"hours", "h", "hour", "h", "gigs", "g", "gig", "g",
}

// switchWords are what people write for the 1 and 0 of a library that has only integers.
var switchWords = map[string]string{"true": "1", "yes": "1", "on": "1", "false": "0", "no": "0", "off": "0"}

var synonyms = map[string]string{
	"y": "1", "t": "1", "enable": "1", "enabled": "1", "n": "0", "f": "0", "disable": "0", "disabled": "0",
	"1": "INFO", "0": "ERROR", "warning": "WARN", "debug": "TRACE", "ipv4": "AF_INET", "ipv6": "AF_INET6",
	"reverse_offload": "ro", "mellanox": "mlx5", "broadcom": "bnxt",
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
