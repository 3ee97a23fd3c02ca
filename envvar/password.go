package envvar

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// hiddenPassword is what url.URL.Redacted writes.
const hiddenPassword = "xxxxx"

var (
	// nextURL finds the start of a URL that follows other text.
	nextURL = compileLater(`[\s,;|][\w.:=+-]+://`)
	// userInfo takes all up to the last "@" for the password, which may hold "/", "#" or "@"
	// unescaped. url.Parse would refuse such a URL, or take the password for a port and a path.
	userInfo = compileLater(`(?s)(//[^:/]*:).+@`)
	// beforeNetwork finds the password in MySQL's me:password@tcp(host)/db.
	beforeNetwork = compileLater(`(?s)^([^:]*:).+(@(?:tcp|unix)\(|@/)`)
	// asUser finds a token in the place of a user, as in https://TOKEN@host.
	asUser = compileLater(`(https?://)[^\s:/?#@]+@`)
	// inQuery finds a password or a token among the parameters of a URL or a connection string, or in a header.
	inQuery = compileLater(`(?i)((?:^|[?&;, ])[\w-]*(?:password|pwd|token|secret|(?:api|access|account|secret)[_-]?key)` +
		`(?: = |=)|\bbearer )(?:bearer )?(?:'[^']*'|[^&; ]+)`)
)

// compileLater spares a program that shows no password the time to compile pattern.
func compileLater(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// withoutPasswords hides the password or token of each URL in text, even of a malformed one.
func withoutPasswords(text string) string {
	if strings.Contains(text, "=") || strings.Contains(strings.ToLower(text), "bearer ") {
		text = inQuery().ReplaceAllString(text, "${1}"+hiddenPassword)
	}
	if !strings.Contains(text, "@") {
		return text
	}
	if !strings.Contains(text, "://") {
		text = beforeNetwork().ReplaceAllString(text, "${1}"+hiddenPassword+"${2}")
	}
	text = asUser().ReplaceAllString(text, "${1}"+hiddenPassword+"@")
	var b strings.Builder
	start := 0
	for _, at := range append(nextURL().FindAllStringIndex(text, -1), []int{len(text)}) {
		b.WriteString(userInfo().ReplaceAllString(text[start:at[0]], "${1}"+hiddenPassword+"@"))
		start = at[0]
	}
	return b.String()
}

// withoutPasswords also serves a url.URL that was written with no scheme, as me:password@host.
func (s *scalar) withoutPasswords(text string) string {
	beforeColon, afterColon, _ := strings.Cut(text, ":")
	if is[url.URL](pointee(s.typ)) && !strings.Contains(beforeColon, "/") && !strings.HasPrefix(afterColon, "//") {
		return withoutPasswords("//" + text)[len("//"):]
	}
	return withoutPasswords(text)
}
