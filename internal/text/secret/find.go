package secret

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

const (
	// literal matches the start of text that is long enough for a secret, and is no reference or call.
	literal = `[^\s$"'{(\[.][^\s"'(\[.]{5}`
	// given matches what follows a name that gets a literal: in an assignment, a map, a call, or a pair of name and value.
	given = `(["'\]]*[ \t]*(=|:|,?\s+value:)|["'],)[ \t]*["']?(\$\{\w+:?[-=])?` + literal
)

var (
	name        = lazy.Regexp(`[\w-]+`)
	afterName   = lazy.Regexp(`^` + given)
	afterOption = lazy.Regexp(`^[ \t]+["']?` + literal)
	// count matches MAX_TOKENS=1000000 and --token-budget 1000000, but not HF_TOKEN or HF_TOKEN_2.
	count = lazy.Regexp(`^[\w-]*(?i:token[_-]?[a-z])[\w-]*["'\]]*[ \t=:]+["']?[\d_]+([\s"',]|$)`)
	// nameless matches a token in a header, a password or a token in a URL, and a token whose issuer marks it.
	nameless = lazy.Regexp(`(?i:\bbearer)[ \t]+["']?` + literal + `|://[^\s:/@]*:[^\s$@/{][^\s@/]*@|https?://[\w-]{16,}@` +
		`|\b(hf_|gh[pousr]_|github_pat_|glpat-|nvapi-|sk-|xox[abp]-|AKIA)[\w-]{16}`)
	// login matches the short options with which tools take a password.
	login = lazy.Regexp(`( login|\bsshpass)( .*)? -p ?["']?` + literal + `|\bcurl\b.* (-u|--user) +["']?[\w.@-]+:` + literal)
	// random matches a key or a hash, if it has digits in several places, as in "wandb login KEY". It also matches an image's digest, which is public.
	random = lazy.Regexp(`(@sha\d+:)?[[:alnum:]]{24,}`)
)

// Given returns the length of the start of code that gives a literal to the name before it, or 0.
func Given(code string) int { return len(afterName().FindString(code)) }

// Find returns an offset within each literal of a file that looks like a secret, or just after it, in no order.
func Find(code string) (offsets []int) {
	for _, form := range []*regexp.Regexp{nameless(), login(), signature(), webhook()} {
		for _, at := range form.FindAllStringIndex(code, -1) {
			offsets = append(offsets, at[1])
		}
	}
	for _, at := range random().FindAllStringIndex(code, -1) {
		if word := code[at[0]:at[1]]; word[0] != '@' && len(strings.FieldsFunc(word, unicode.IsLetter)) > 2 {
			offsets = append(offsets, at[1])
		}
	}
	for _, at := range name().FindAllStringIndex(code, -1) {
		word, after := code[at[0]:at[1]], code[at[1]:]
		if !IsName(word) || count().MatchString(code[at[0]:]) {
			continue
		}
		length := Given(after)
		if length == 0 && (word[0] == '-' || word == strings.ToUpper(word)) { // --token X, or ENV TOKEN X
			length = len(afterOption().FindString(after))
		}
		if length > 0 {
			offsets = append(offsets, at[1]+length)
		}
	}
	return offsets
}

var (
	// sign matches a word for a secret, a user with a password before a host, a password that is piped to sudo,
	// and an item of YAML whose name is yet to come.
	sign = lazy.Regexp(`(?i)pass(w|phrase|_|=[^(])|_pass\b|secret|token(\b|_)|credential|(api|access|_)key|_pat\b` +
		`|\w:\S+@[\w.-]+([/\s"']|:\d+\b|$)|\| *sudo -S|- value:`)
	// reference matches a name that only gets another variable's value.
	reference = lazy.Regexp(`[\w-]+[= ]"?\$\{?\w+\}?"?(\s|$)`)
)

// MayHold reports whether a line has any sign of a secret. Unlike [Find], it needs to see no literal.
func MayHold(line string) bool { return sign().MatchString(reference().ReplaceAllString(line, "")) }
