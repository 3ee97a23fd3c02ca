package release

import (
	"slices"
	"strconv"
	"strings"
)

// Parser is one way of turning text into a value.
type Parser struct {
	// Type is the one of package envvar that says what a text was meant to be.
	Type string
	// Takes says in a few words what it accepts.
	Takes string
	// Presence means that any text at all is true.
	Presence bool
	// Form matches the texts that it takes, if its Type says too little. It may be nil.
	Form pattern
	read func(raw string) (string, outcome)
}

type outcome uint8

const (
	taken   outcome = iota
	refused         // the default, after a message
	ignored         // the default, without one
)

const levelType = "debug level"

// The parsers that check their input.
var (
	boolean    = &Parser{Type: "bool", Takes: "0, 1, true or false", read: checked(readBool)}
	size       = &Parser{Type: "size", Takes: anyBase, read: unsigned(64)}
	size32     = &Parser{Type: "size", Takes: anyBase, read: unsigned(32)}
	unsigned64 = &Parser{Type: "unsigned", Takes: anyBase, read: unsigned(64)}
	unsigned32 = &Parser{Type: "unsigned", Takes: anyBase, read: unsigned(32)}
	unsigned8  = &Parser{Type: "unsigned", Takes: anyBase, read: unsigned(8)}
	signed64   = &Parser{Type: "signed", Takes: anyBase, read: signed(64)}
	signed32   = &Parser{Type: "signed", Takes: anyBase, read: signed(32)}
	line       = &Parser{Type: "string", Takes: "a line of text", read: always(readLine)}
	level      = &Parser{Type: levelType, Takes: "a level in any case, with modifiers", read: checked(readLevel)}
	plainLevel = &Parser{Type: levelType, Takes: "NONE, VERSION, WARN, INFO or TRACE, in capitals and without modifiers", read: checked(readPlainLevel)}
	family     = &Parser{Type: "enum", Takes: "UNSPEC, INET or INET6, with or without AF_", read: checked(readFamily)}
)

// The parsers that never complain.
var (
	decimal              = &Parser{Type: "unsigned", Takes: onlyDecimal, read: readDecimal}
	decimalSize          = &Parser{Type: "size", Takes: onlyDecimal, read: readDecimal}
	decimalUninitialized = &Parser{Type: "size", Takes: onlyDecimal, read: readDecimalIntoNothing}
	atoiInt              = &Parser{Type: "signed", Takes: onlyDecimal, read: always(func(raw string) string { return strconv.Itoa(int(atoi(raw))) })}
	atoiUnsigned         = &Parser{Type: "unsigned", Takes: onlyDecimal, read: always(func(raw string) string { return strconv.FormatUint(uint64(uint32(atoi(raw))), 10) })}
	atoiBool             = &Parser{Type: "bool", Takes: "a number, which is on unless it is 0; a word, even true, is off", read: always(readNonZero)}
	presence             = &Parser{Type: "bool", Takes: "any text, and is then on, even for 0", Presence: true, read: always(func(string) string { return "1" })}
	exactFamily          = &Parser{Type: "enum", Takes: "exactly AF_INET or AF_INET6", read: readExactFamily}
	verbatim             = &Parser{Type: "string", Takes: "any text", read: always(asIs)}
)

// The parsers whose results we do not model.
var (
	sizeList = &Parser{
		Type: "string", Takes: "a size with K, M or G, or a list of collective:size", read: always(asIs),
		Form: compileLater(`(?i)^(` + sizeWithUnit + `|[\s,]*(\w+\s*:` + sizeWithUnit + `(,[\s,]*|$))+)$`),
	}
	unseen = &Parser{Type: "string", read: always(asIs)}
	// Of these only the type is plain, from the name and from how it is used.
	unseenSwitch = &Parser{Type: "bool", read: checked(readBool)}
	unseenNumber = &Parser{Type: "signed", read: signed(32)}
)

const (
	sizeWithUnit = `\s*\+?[0-9]+\s*([kmg]|([kmg]i?)?b)?\s*`
	anyBase      = "a decimal, hexadecimal or octal number"
	onlyDecimal  = "a decimal number; other text is 0"
)

func asIs(raw string) string { return raw }

func always(read func(string) string) func(string) (string, outcome) {
	return func(raw string) (string, outcome) { return read(raw), taken }
}

func checked(read func(string) (string, bool)) func(string) (string, outcome) {
	return func(raw string) (string, outcome) {
		if value, ok := read(raw); ok {
			return value, taken
		}
		return "", refused
	}
}

func unsigned(bits int) func(string) (string, outcome) {
	return checked(func(raw string) (string, bool) { return readUnsigned(raw, bits) })
}

func signed(bits int) func(string) (string, outcome) {
	return checked(func(raw string) (string, bool) { return readSigned(raw, bits) })
}

func readFamily(raw string) (string, bool) {
	word := strings.TrimPrefix(readWord(raw), "AF_")
	return "AF_" + word, slices.Contains([]string{"UNSPEC", "INET", "INET6"}, word)
}

func readExactFamily(raw string) (string, outcome) {
	if raw == "AF_INET" || raw == "AF_INET6" {
		return raw, taken
	}
	return "", ignored
}

// readDecimal is operator>> for a size_t, with its failures unchecked: no digits
// give 0, too many the largest value, and a minus sign wraps around.
func readDecimal(raw string) (string, outcome) {
	if strings.TrimLeft(raw, spaces) == "" {
		return "", ignored
	}
	text, base := readDigits(raw, 10)
	digits, negative := strings.CutPrefix(text, "-")
	n, err := strconv.ParseUint(digits, base, 64) // which fails in the same ways
	if negative && err == nil {
		n = -n
	}
	return strconv.FormatUint(n, 10), taken
}

// readDecimalIntoNothing is readDecimal into a variable that has no value yet.
func readDecimalIntoNothing(raw string) (string, outcome) {
	if value, outcome := readDecimal(raw); outcome == taken {
		return value, taken
	}
	return Unknown, taken
}

// atoi is glibc's: strtol, which saturates, and then the low 32 bits.
func atoi(raw string) int32 {
	text, base := readDigits(raw, 10)
	n, _ := strconv.ParseInt(text, base, 64) // which saturates too, and gives 0 for no digits
	return int32(n)
}

func readNonZero(raw string) string {
	if atoi(raw) == 0 {
		return "0"
	}
	return "1"
}
