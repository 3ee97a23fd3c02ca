package secret

import (
	"regexp"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// hidden is what url.URL.Redacted writes.
const hidden = "xxxxx"

// quotedOr starts the pattern of a value. The form of one with no quotes must follow, and then ")".
const quotedOr = `(?i)^(?:b(?:earer|asic) )?(?:'[^']*'|"(?:[^"\\]|\\.)*"|`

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
	// key finds one among the parameters of a URL, in a connection string, in a map or in JSON. Of db.password it takes the last part.
	key = lazy.Regexp(`(?:^|[?&;,{\s])["']?(?:[\w-]+\.)*([\w-]+)["']?(?: = |=|: ?)`)
	// keyed matches the value of a key, up to the next.
	keyed = lazy.Regexp(quotedOr + `[^&; ]+)`)
	// option finds one on a command line or in a list of arguments, and argument matches its value.
	option   = lazy.Regexp(`\B-(?:[\w-]+\.)*([\w-]+)"?[\s,]+`)
	argument = lazy.Regexp(quotedOr + `-?[^\s-]\S*)`)

	bearer    = lazy.Regexp(`(?i)(\bbearer )[^&; ]+`)
	signature = lazy.Regexp(`(?i)([?&;][\w-]*sig(?:nature)?=)[^&;,\s"]+`)
	// webhook finds the path of a hook's URL that is long enough to be its key.
	webhook = lazy.Regexp(`(?i)(https?://[^\s,;"]*?hook[^\s,;"/]*/)[^\s,;"?]*[\w-]{20}[^\s,;"?]*`)
)

// Redact hides the passwords and tokens within a value: those of each URL, even a malformed one, and those under the name of a secret.
// Its result is only for showing.
func Redact(text string) string {
	if strings.ContainsAny(text, "=:-") && MayBeName(text) {
		text = redactNamed(redactNamed(text, option(), argument()), key(), keyed())
	}
	text = redactUsers(redactAfter(text, "bearer ", bearer))
	return redactAfter(redactAfter(text, "sig", signature), "hook", webhook)
}

// redactAfter hides what follows the first group of pattern. Only a text that has word compiles it.
func redactAfter(text, word string, pattern func() *regexp.Regexp) string {
	if !strings.Contains(strings.ToLower(text), word) {
		return text
	}
	return pattern().ReplaceAllString(text, "${1}"+hidden)
}

func redactUsers(text string) string {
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

// redactNamed hides the value after each name that is a secret's.
func redactNamed(text string, names, values *regexp.Regexp) string {
	var b strings.Builder
	done := 0
	for _, at := range names.FindAllStringSubmatchIndex(text, -1) {
		if at[1] < done || !IsName(text[at[2]:at[3]]) {
			continue
		}
		if value := values.FindString(text[at[1]:]); value != "" {
			b.WriteString(text[done:at[1]] + hidden)
			done = at[1] + len(value)
		}
	}
	return b.String() + text[done:]
}
