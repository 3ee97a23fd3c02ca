// Package secret recognizes the secrets that nothing declares, by their names and by their forms.
package secret

import (
	"slices"
	"strings"
)

var (
	// telling words mark a secret wherever they stand in its name, as in DB_PASSWORD_RO and SECRET_KEY_BASE.
	// They may be joined to the word before, as in PGPASSWORD.
	telling = []string{
		"PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "TOKEN", "CREDENTIAL", "APIKEY", "API_KEY", "ACCESS_KEY", "PRIVATE_KEY",
	}
	// closing words mark one only at the end: COOKIE_SAMESITE and AUTH_USER are none.
	closing = []string{
		"COOKIE", "AUTHORIZATION", "PWD", "ACCESSKEY", "ACCOUNTKEY", "PRIVATEKEY", "SECRETKEY", "_AUTH", "_PASS", "_KEY",
	}
	// describing words end the name of something that is only about a secret, as in TOKEN_URL.
	describing = []string{
		"_FILE", "_PATH", "_DIR", "_NAME", "_ID", "_URL", "_URI", "_ENDPOINT", "_HOST", "_PROVIDER", "_TYPE", "_MODE", "_PREFIX",
	}
)

// IsName reports whether a variable, key or option is named as secrets are.
func IsName(name string) bool {
	words := "_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	ends := func(word string) bool {
		return strings.HasSuffix(words, word) || strings.HasSuffix(strings.TrimSuffix(words, "S"), word)
	}
	has := func(word string) bool {
		_, after, found := strings.Cut(words, word)
		after = strings.TrimPrefix(after, "S")
		return found && (after == "" || after[0] < 'A' || after[0] > 'Z')
	}
	if slices.ContainsFunc(describing, ends) {
		return false
	}
	return slices.ContainsFunc(telling, has) || slices.ContainsFunc(telling, ends) || slices.ContainsFunc(closing, ends)
}

// MayBeName is for a variable of which not even the type is known. A part of a word is enough then.
func MayBeName(name string) bool {
	upper := strings.ToUpper(name)
	return slices.ContainsFunc(slices.Concat(telling, closing, []string{"DSN"}), func(word string) bool {
		return strings.Contains(upper, strings.TrimPrefix(word, "_"))
	})
}
