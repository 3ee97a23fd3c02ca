package envvar

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// number holds any int64 or uint64, so that one range check serves all widths.
type number struct {
	negative bool // never set for zero
	huge     bool // beyond 64 bits, and so outside every range
	abs      uint64
}

func signedNumber(n int64) number {
	if n < 0 {
		return number{negative: true, abs: -uint64(n)}
	}
	return number{abs: uint64(n)}
}

func bigNumber(n *big.Int) number {
	if !n.IsUint64() {
		return number{huge: true, abs: math.MaxUint64}
	}
	return number{abs: n.Uint64()}
}

func (n number) int64() int64 {
	if n.negative {
		return int64(-n.abs)
	}
	return int64(n.abs)
}

func (n number) String() string {
	if n.negative {
		return "-" + strconv.FormatUint(n.abs, 10)
	}
	return strconv.FormatUint(n.abs, 10)
}

func (n number) compare(m number) int {
	order := cmp.Compare(n.abs, m.abs)
	if n.negative != m.negative || n.huge {
		order = 1
	}
	if n.negative {
		return -order
	}
	return order
}

// span is an inclusive range.
type span struct{ min, max number }

func unsignedSpan(bits int) span { return span{max: number{abs: math.MaxUint64 >> (64 - bits)}} }

func signedSpan(bits int) span {
	return span{signedNumber(math.MinInt64 >> (64 - bits)), signedNumber(math.MaxInt64 >> (64 - bits))}
}

func (s span) check(n number, spell func(number) string) error {
	switch {
	case n.negative && !s.min.negative:
		return ErrNegative
	case n.compare(s.min) < 0:
		return because(ErrRange, "must be at least %s", spell(s.min))
	case n.compare(s.max) > 0:
		return because(ErrRange, "must be at most %s", spell(s.max))
	}
	return nil
}

// magnitude reads text that is not empty and has no sign.
type magnitude func(text string) (number, error)

// readNumber handles what all numeric types share: emptiness and the sign.
func readNumber(text string, signed bool, read magnitude) (number, error) {
	if text == "" {
		return number{}, ErrEmpty
	}
	negative := text[0] == '-'
	if negative && !signed {
		return number{}, ErrNegative
	}
	if negative || text[0] == '+' {
		text = text[1:]
	}
	if text == "" {
		return number{}, errNotNumber
	}
	n, err := read(text)
	n.negative = negative && n.abs != 0
	return n, err
}

var errNotNumber error = &reason{ErrSyntax, "is not a number"}

// readInteger reads a whole number in any of its spellings.
func readInteger(text string) (number, error) {
	if text[0] != '0' || text == "0" {
		if abs, err := strconv.ParseUint(text, 10, 64); err == nil {
			return number{abs: abs}, nil
		}
	}
	value, rest, err := cutNumber(text)
	switch {
	case err != nil:
		return number{}, err
	case rest != "":
		return number{}, trailing(rest)
	case !value.IsInt():
		return number{}, because(ErrSyntax, "must be a whole number")
	}
	return bigNumber(value.Num()), nil
}

func trailing(rest string) error {
	if rest[0] == ',' {
		return because(ErrSyntax, "must be one number, without commas")
	}
	return because(ErrSyntax, "has %q after the number", rest)
}

// These limits keep exact arithmetic quick. No 64-bit value needs more.
const (
	maxNumberLength = 256
	maxExponent     = 1000
)

// cutNumber reads the hexadecimal or decimal number that text starts with.
func cutNumber(text string) (value *big.Rat, rest string, err error) {
	if len(text) > maxNumberLength {
		return nil, "", because(ErrSyntax, "is too long for a number")
	}
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		digits, rest := cutDigits(text[2:], "0123456789abcdefABCDEF")
		n, ok := new(big.Int).SetString(digits, 16)
		if !ok {
			return nil, "", errNotNumber
		}
		return new(big.Rat).SetInt(n), rest, nil
	}
	whole, _ := cutDigits(text, decimalDigits)
	if err := refuseOctal(whole); err != nil {
		return nil, "", err
	}
	value, rest, ok := cutDecimal(text)
	if !ok {
		return nil, "", errNotNumber
	}
	return value, applyExponent(value, rest), nil
}

// refuseOctal refuses a leading zero that gives C and people different numbers.
func refuseOctal(digits string) error {
	short := strings.TrimLeft(digits, "0")
	if short == digits || len(short) < 2 && short < "8" {
		return nil
	}
	if octal, ok := new(big.Int).SetString(short, 8); ok {
		return because(ErrSyntax, "has a leading zero: write %s for decimal, or %v for octal", short, octal)
	}
	return because(ErrSyntax, "has a leading zero, but is not octal: write %s", short)
}

const decimalDigits = "0123456789"

// cutDigits cuts leading digits off text, dropping each underscore that stands
// between two of them.
func cutDigits(text, alphabet string) (digits, rest string) {
	isDigit := func(i int) bool { return i < len(text) && strings.IndexByte(alphabet, text[i]) >= 0 }
	n := 0
	for isDigit(n) || n > 0 && isDigit(n+1) && text[n] == '_' {
		n++
	}
	return strings.ReplaceAll(text[:n], "_", ""), text[n:]
}

// cutDecimal reads leading digits with an optional fraction.
func cutDecimal(text string) (value *big.Rat, rest string, ok bool) {
	whole, rest := cutDigits(text, decimalDigits)
	var fraction string
	if after, found := strings.CutPrefix(rest, "."); found {
		fraction, rest = cutDigits(after, decimalDigits)
	}
	n, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return nil, text, false
	}
	return new(big.Rat).SetFrac(n, powerOfTen(len(fraction))), rest, true
}

// applyExponent scales value by the "e+09" that text may start with, and returns
// what follows.
func applyExponent(value *big.Rat, text string) string {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return text
	}
	unsigned, scale := text[1:], value.Mul
	switch unsigned[0] {
	case '-':
		unsigned, scale = unsigned[1:], value.Quo
	case '+':
		unsigned = unsigned[1:]
	}
	digits, rest := cutDigits(unsigned, decimalDigits)
	if digits == "" {
		return text
	}
	exponent, _ := strconv.Atoi(digits) // saturates
	scale(value, new(big.Rat).SetInt(powerOfTen(min(exponent, maxExponent))))
	return rest
}

func powerOfTen(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// unmarshalJSON gives dst the text of a JSON number or string.
func unmarshalJSON(dst encoding.TextUnmarshaler, data []byte) error {
	switch {
	case string(data) == "null":
		return nil
	case bytes.HasPrefix(data, []byte(`"`)):
		var text string
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
		data = []byte(text)
	}
	return dst.UnmarshalText(data)
}

// unmarshalNumber is UnmarshalText for the numeric types of this package.
func unmarshalNumber[N ~int64 | ~uint64](dst *N, text []byte, limits span, read magnitude) error {
	n, err := readNumber(strings.TrimSpace(string(text)), limits.min.negative, read)
	if err == nil {
		err = limits.check(n, number.String)
	}
	if err == nil {
		*dst = N(n.int64())
	}
	return err
}
