package envvar

import (
	"io/fs"
	"log/slog"
	"math"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A schemaType is a pair of "type" and "format", with the Go type that reads it.
type schemaType struct {
	jsonType, format string
	typ              reflect.Type
	word             string // for Var.Type, if the Go type's kind does not tell
}

// schemaTypes serves both ways. Of the rows for one Go type, the first is written.
var schemaTypes = []schemaType{
	{"string", "", reflect.TypeFor[string](), ""},
	{"boolean", "", reflect.TypeFor[bool](), ""},
	{"integer", "", reflect.TypeFor[int64](), ""},
	{"integer", "int64", reflect.TypeFor[int64](), ""},
	{"integer", "int32", reflect.TypeFor[int32](), ""},
	{"integer", "int16", reflect.TypeFor[int16](), ""},
	{"integer", "int8", reflect.TypeFor[int8](), ""},
	{"integer", "uint64", reflect.TypeFor[uint64](), ""},
	{"integer", "uint32", reflect.TypeFor[uint32](), ""},
	{"integer", "uint16", reflect.TypeFor[uint16](), ""},
	{"integer", "uint8", reflect.TypeFor[uint8](), ""},
	{"integer", "c-integer", reflect.TypeFor[cInteger](), "signed"},
	{"integer", "c-decimal", reflect.TypeFor[cDecimal](), "signed"},
	{"integer", "c-size", reflect.TypeFor[cInteger](), "size"},
	{"number", "", reflect.TypeFor[float64](), ""},
	{"number", "double", reflect.TypeFor[float64](), ""},
	{"number", "float", reflect.TypeFor[float32](), ""},
	{"string", "size", reflect.TypeFor[Size](), ""},
	{"string", "seconds", reflect.TypeFor[Seconds](), ""},
	{"string", "microseconds", reflect.TypeFor[Microseconds](), ""},
	{"string", "go-duration", reflect.TypeFor[time.Duration](), ""},
	{"string", "file-mode", reflect.TypeFor[fs.FileMode](), ""},
	{"string", "go-url", reflect.TypeFor[url.URL](), ""},
	{"string", "time-zone", reflect.TypeFor[time.Location](), ""},
	{"string", "date-time", reflect.TypeFor[time.Time](), "time"},
	{"string", "ip-address", reflect.TypeFor[netip.Addr](), "address"},
	{"string", "ip-address-no-zone", reflect.TypeFor[plainIP](), "address"},
	{"string", "ip-address-port", reflect.TypeFor[netip.AddrPort](), "address and port"},
	{"string", "ip-prefix", reflect.TypeFor[netip.Prefix](), "network"},
	{"string", "go-log-level", reflect.TypeFor[slog.Level](), "level"},
	{"string", "go-regexp", reflect.TypeFor[regexp.Regexp](), "pattern"},
}

// schemaType returns the row by which s is read, unless that takes the program's own code.
func (s *scalar) schemaType() (schemaType, bool) {
	if s.parser != nil || len(s.oneOf) > 0 && has[nameList](s.typ) {
		return schemaType{}, false
	}
	for _, t := range schemaTypes {
		if t.typ == s.typ || is[plainIP](t.typ) && s.typ.PkgPath() == "net" && s.typ.Name() == "IP" {
			return t, true
		}
	}
	for _, t := range schemaTypes { // a type of another name, or int, is read as its like is
		if isPlain(s.typ) && !s.isCustom() && isAlike(t.typ, s.typ) {
			return t, true
		}
	}
	return schemaType{}, false
}

func isAlike(a, b reflect.Type) bool {
	return a.Kind() == b.Kind() || (isSigned(a) && isSigned(b) || isUnsigned(a) && isUnsigned(b)) && a.Bits() == b.Bits()
}

// listedEnum is the type of an enum whose choices a schema lists.
type listedEnum string

func (listedEnum) Choices() []string { return nil }

// unchecked stands in for a type that only the program can parse, and for the path of a file.
type unchecked string

func (u *unchecked) UnmarshalText(text []byte) error {
	*u = unchecked(text)
	return nil
}

// plainIP takes what net.IP does. Package net would bring C's resolver into each program that loads settings.
type plainIP struct{ netip.Addr }

func (ip *plainIP) UnmarshalText(text []byte) error {
	address, err := netip.ParseAddr(string(text))
	if err != nil || address.Zone() != "" {
		return because(ErrSyntax, "is not an IP address")
	}
	ip.Addr = address.Unmap()
	return nil
}

// cInteger is read by C's strtoll with base 0, and cDecimal with base 10. C takes the digits at the start
// and ignores the rest, so these refuse a text of which that loses a part, and say what C makes of it.
type (
	cInteger int64
	cDecimal int64
)

func (n *cInteger) UnmarshalText(text []byte) error { return readLikeC(n, string(text), 0) }
func (n *cDecimal) UnmarshalText(text []byte) error { return readLikeC(n, string(text), 10) }

func readLikeC[N ~int64](dst *N, text string, base int) error {
	text = strings.TrimSpace(text)
	sign := text[:min(len(text), 1)]
	if sign != "-" && sign != "+" {
		sign = ""
	}
	text, alphabet := text[len(sign):], decimalDigits
	switch {
	case base != 0:
	case len(text) > 2 && strings.EqualFold(text[:2], "0x"):
		text, base, alphabet = text[2:], 16, decimalDigits+"abcdefABCDEF"
	case strings.HasPrefix(text, "0"):
		base, alphabet = 8, "01234567"
	default:
		base = 10
	}
	rest := strings.TrimLeft(text, alphabet)
	if rest == text {
		return because(ErrSyntax, "is no number, so the library takes 0 or its default")
	}
	n, err := strconv.ParseInt(sign+text[:len(text)-len(rest)], base, 64)
	if err != nil {
		return because(ErrRange, "must be from %d to %d", int64(math.MinInt64), int64(math.MaxInt64))
	}
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeft(fraction, "0") // 1.0 loses nothing
	}
	switch {
	case base == 8 && strings.IndexAny(rest, "89") == 0:
		return because(ErrSyntax, "is octal for its leading zero, so the library takes %d", n)
	case strings.ContainsFunc(rest, isWordPart):
		return because(ErrSyntax, "is not a plain whole number, so the library takes %d", n)
	}
	*dst = N(n)
	return nil
}
