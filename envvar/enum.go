package envvar

import (
	"cmp"
	"slices"
	"strings"
)

// Enum is a string type with a fixed set of values.
type Enum interface {
	// Choices lists the values. Each is its canonical spelling, followed by
	// any other spellings after "|": "bnxt|bnxt_re". So "|auto" is the empty
	// value, also spelled auto. Input matches in any case.
	Choices() []string
}

// UnmarshalEnum is the body of an enum's UnmarshalText. A registry does not need
// that method; it makes the type work in flags, JSON and other parsers.
func UnmarshalEnum[E interface {
	~string
	Enum
}](dst *E, text []byte) error {
	value, err := choose(strings.TrimSpace(string(text)), (*dst).Choices())
	if err == nil {
		*dst = E(value)
	}
	return err
}

// choose returns the canonical spelling of the choice that text names.
func choose(text string, choices []string) (string, error) {
	// An exact match goes first, for choices that differ only in case.
	if i := slices.Index(choices, text); i >= 0 && !strings.Contains(text, "|") {
		return choices[i], nil
	}
	for _, choice := range choices {
		for word := range strings.SplitSeq(choice, "|") {
			// Equal lengths keep the Kelvin sign from folding to k.
			if len(word) == len(text) && strings.EqualFold(word, text) {
				canonical, _, _ := strings.Cut(choice, "|")
				return canonical, nil
			}
		}
	}
	return "", notAChoice(text, choices)
}

func notAChoice(text string, choices []string) error {
	if text == "" {
		return because(ErrEmpty, "must not be empty: choose %s", listChoices(choices))
	}
	if near, ok := Nearest(text, spellings(choices)); ok {
		return because(ErrSyntax, "must be %s; did you mean %s?", listChoices(choices), near)
	}
	return because(ErrSyntax, "must be %s", listChoices(choices))
}

func spellings(choices []string) []string {
	return slices.DeleteFunc(strings.Split(strings.Join(choices, "|"), "|"), func(s string) bool { return s == "" })
}

// listChoices gives "a, b (also c) or empty".
func listChoices(choices []string) string {
	words := make([]string, len(choices))
	for i, choice := range choices {
		canonical, others, _ := strings.Cut(choice, "|")
		words[i] = cmp.Or(canonical, "empty")
		if others != "" {
			words[i] += " (also " + strings.ReplaceAll(others, "|", ", ") + ")"
		}
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return strings.Join(words, "")
}

func readBool(text string) (bool, error) {
	switch lowerASCII(text) {
	case "1", "true", "on", "yes":
		return true, nil
	case "0", "false", "off", "no":
		return false, nil
	case "":
		return false, ErrEmpty
	}
	_, err := choose(text, strings.Fields("1 0 true false on off yes no"))
	return false, err
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, s)
}
