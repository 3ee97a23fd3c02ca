package secret

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// hidden is what url.URL.Redacted writes.
const hidden = "xxxxx"

var (
	// nextURL finds the start of a URL that follows other text.
	nextURL = lazy.Regexp(`[\s,;|][\w.:=+-]+://`)
	// userInfo takes all up to the last "@" for the password, which may hold "/", "#" or "@"
	// unescaped. url.Parse would refuse such a URL, or take the password for a port and a path.
	userInfo = lazy.Regexp(`(?s)(//[^:/]*:).+@`)
	// withNoScheme finds the password in me:password@host, and in MySQL's me:password@tcp(host)/db.
	withNoScheme = lazy.Regexp(`(?s)^([^:]*:).+(@(?:tcp\(|unix\(|/|[\w.-]+(?::\d+)?(?:$|/)))`)
	// asUser finds a token in the place of a user, as in https://TOKEN@host.
	asUser = lazy.Regexp(`(https?://)[^\s:/?#@]+@`)
	// key finds one among the parameters of a URL, in a connection string, in a map or in JSON.
	key = lazy.Regexp(`(?:^|[?&;,{ ])"?([\w-]+)"?(?: = |=|: ?)`)
	// keyed matches the value of a key, up to the next.
	keyed  = lazy.Regexp(`(?i)^(?:b(?:earer|asic) )?(?:'[^']*'|"(?:[^"\\]|\\.)*"|[^&; ]+)`)
	bearer = lazy.Regexp(`(?i)(\bbearer )[^&; ]+`)
)

// Redact hides the passwords and tokens within a value: those of each URL, even a malformed one, and those under the name of a secret.
func Redact(text string) string {
	if strings.ContainsAny(text, "=:") && MayBeName(text) {
		text = redactKeyed(text)
	}
	if strings.Contains(strings.ToLower(text), "bearer ") {
		text = bearer().ReplaceAllString(text, "${1}"+hidden)
	}
	if !strings.Contains(text, "@") {
		return text
	}
	if !strings.Contains(text, "://") {
		text = withNoScheme().ReplaceAllString(text, "${1}"+hidden+"${2}")
	}
	text = asUser().ReplaceAllString(text, "${1}"+hidden+"@")
	var b strings.Builder
	start := 0
	for _, at := range append(nextURL().FindAllStringIndex(text, -1), []int{len(text)}) {
		b.WriteString(userInfo().ReplaceAllString(text[start:at[0]], "${1}"+hidden+"@"))
		start = at[0]
	}
	return b.String()
}

func redactKeyed(text string) string {
	var b strings.Builder
	done := 0
	for _, at := range key().FindAllStringSubmatchIndex(text, -1) {
		if at[1] < done || !IsName(text[at[2]:at[3]]) {
			continue
		}
		if value := keyed().FindString(text[at[1]:]); value != "" {
			b.WriteString(text[done:at[1]] + hidden)
			done = at[1] + len(value)
		}
	}
	return b.String() + text[done:]
}
