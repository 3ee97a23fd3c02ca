package envvar

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/layout"
)

// Size is a number of bytes. Its text is a whole number, or any number with K,
// M, G or T and then an optional i and B, in any case. All units are powers of
// 1024. A fraction is exact and rounds up: 3.1M is 3250586.
type Size uint64

// UnmarshalText reads any spelling of a size.
func (s *Size) UnmarshalText(text []byte) error {
	return unmarshalNumber(s, text, unsignedSpan(64), readSize)
}

// UnmarshalJSON reads a number, or a string in any spelling.
func (s *Size) UnmarshalJSON(data []byte) error { return unmarshalJSON(s, data) }

// MarshalText writes the number of bytes in decimal.
func (s Size) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(s), 10), nil }

// String is for people: "8 bytes", "1.5 GiB", or "~2.96 GiB" where it rounds.
func (s Size) String() string { return layout.Size(uint64(s)) }

func readSize(text string) (number, error) {
	if !strings.ContainsAny(text, "KMGTkmgt") {
		return readInteger(text)
	}
	value, rest, err := cutNumber(text)
	if err != nil {
		return number{}, err
	}
	unit := lowerASCII(strings.TrimPrefix(rest, " "))
	unit = strings.TrimSuffix(strings.TrimSuffix(unit, "b"), "i")
	power := strings.Index("kmgt", unit) + 1
	if len(unit) != 1 || power == 0 {
		return number{}, because(ErrSyntax, "%v; the units are K, M, G and T", trailing(rest))
	}
	bytes := new(big.Int).Lsh(value.Num(), uint(10*power))
	if _, remainder := bytes.QuoRem(bytes, value.Denom(), new(big.Int)); remainder.Sign() != 0 {
		bytes.Add(bytes, big.NewInt(1))
	}
	return bigNumber(bytes), nil
}
