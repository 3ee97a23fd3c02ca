package envvar

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Seconds is a whole number of seconds, which may be negative. Its text is a
// bare number, or a duration such as "90s" or "1h30m".
type Seconds int64

// Duration converts s, saturating at about 292 years.
func (s Seconds) Duration() time.Duration {
	const most = Seconds(math.MaxInt64 / time.Second)
	return time.Duration(min(max(s, -most), most)) * time.Second
}

// UnmarshalText reads any spelling of a whole number of seconds.
func (s *Seconds) UnmarshalText(text []byte) error {
	return unmarshalNumber(s, text, signedSpan(64), readSeconds)
}

// UnmarshalJSON reads a number, or a string in any spelling.
func (s *Seconds) UnmarshalJSON(data []byte) error { return unmarshalJSON(s, data) }

// MarshalText writes the number of seconds in decimal.
func (s Seconds) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(s), 10), nil }

// Microseconds is a whole number of microseconds. Its text is a bare number, or
// a duration such as "10us" or "1ms".
type Microseconds uint64

// Duration converts m, saturating at about 292 years.
func (m Microseconds) Duration() time.Duration {
	const most = Microseconds(math.MaxInt64 / time.Microsecond)
	return time.Duration(min(m, most)) * time.Microsecond
}

// UnmarshalText reads any spelling of a whole number of microseconds.
func (m *Microseconds) UnmarshalText(text []byte) error {
	return unmarshalNumber(m, text, unsignedSpan(64), readMicroseconds)
}

// UnmarshalJSON reads a number, or a string in any spelling.
func (m *Microseconds) UnmarshalJSON(data []byte) error { return unmarshalJSON(m, data) }

// MarshalText writes the number of microseconds in decimal.
func (m Microseconds) MarshalText() ([]byte, error) {
	return strconv.AppendUint(nil, uint64(m), 10), nil
}

func readSeconds(text string) (number, error) { return readTime(text, time.Second, "seconds") }

func readMicroseconds(text string) (number, error) {
	return readTime(text, time.Microsecond, "microseconds")
}

// readDuration reads a time.Duration, which has no unit of its own.
func readDuration(text string) (number, error) {
	if hasTimeUnit(text) {
		return readTime(text, time.Nanosecond, "nanoseconds")
	}
	if n, err := readInteger(text); err == nil && n.abs == 0 {
		return n, nil
	}
	if strings.ContainsFunc(text, unicode.IsLetter) {
		return number{}, errNotDuration
	}
	return number{}, because(ErrSyntax, "needs a unit, as in 90s or 1h30m")
}

var errNotDuration error = &reason{ErrSyntax, "must be a time such as 90s or 1h30m: the units are h, m, s, ms, us and ns"}

func hasTimeUnit(text string) bool { return strings.ContainsAny(text, "smh") }

// readTime counts units exactly. time.ParseDuration serves only whole numbers: it would
// round a fraction to nanoseconds, and it stops at 292 years.
func readTime(text string, unit time.Duration, unitName string) (number, error) {
	if !hasTimeUnit(text) || len(text) > maxNumberLength {
		return readInteger(text)
	}
	if d, err := time.ParseDuration(text); err == nil && d%unit == 0 && !strings.ContainsAny(text, ".+-") {
		return number{abs: uint64(d / unit)}, nil
	}
	total := new(big.Rat)
	for text != "" {
		value, rest, ok := cutDecimal(text)
		end := strings.IndexAny(rest+"0", decimalDigits+".")
		scale, known := timeUnits[rest[:end]]
		if !ok || !known {
			if unit == time.Nanosecond {
				return number{}, errNotDuration
			}
			return number{}, because(ErrSyntax, "is neither a number of %s nor a time such as 90s, 1h30m or 1ms", unitName)
		}
		total.Add(total, value.Mul(value, big.NewRat(int64(scale), int64(unit))))
		text = rest[end:]
	}
	if !total.IsInt() {
		return number{}, because(ErrSyntax, "must be a whole number of %s", unitName)
	}
	return bigNumber(total.Num()), nil
}

var timeUnits = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "\u00b5s": time.Microsecond, "\u03bcs": time.Microsecond,
	"ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour,
}
