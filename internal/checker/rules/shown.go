package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// A value may run on into text that is not the setting's, or come from another variable. Either may be a secret:
//
//	docker run -e ROCSHMEM_HEAP_SIZE=8GB,HF_TOKEN=hf_x -e ROCSHMEM_BOOTSTRAP_HOSTID=$TOKEN
//
// A [Subject] has each value cut, here to "8GB,..." and "...". So no rule, and nothing that
// prints a setting, has the rest to quote.

// SecretText is the Text of a subject that is a secret.
const SecretText = "[secret]"

var (
	// runOn finds where free text ends: at its first group that matches.
	runOn = lazy.Regexp(`(?:[\r\n]|\\n)()\s*\S` + // another line
		`|[\s,;&|?]()["']*[\w.-]+["']?(?:=|: )` + // another variable
		`|\s()[A-Z]\w*_[A-Z]\w*\s+\S` + // another variable that lacks its =
		`|^["']?\w+=().` +
		`|(?:^|[\s,;])()["']*--?\w` + // an option
		`|\s#().` + // a comment
		`|[;&|]()\s*[^\s,;]+\s+[^\s,;]|(?:\$\(|` + "`" + `)().` + // a command
		`|://().|:()[^\s:@]+@`) // the inside of a URL
	nameRunOn = lazy.Regexp(`(?s)^(\s*\w+_[^\s,;:]*[\s,;:]+)\S.*`)
	numeral   = lazy.Regexp(`^\s*[-+]?[0-9.]+[A-Za-z]{0,3}\s*$`)
	// devices matches a list of NICs or interfaces, as Linux and the drivers name them.
	devices = lazy.Regexp(`^(?:[\s^=,;:*"']|\b\d\b|\b(?:lo|(?:mlx|bnxt|ionic|shca|hfi|rdma|roce|rxe|ib|en|eth|net|hsn|bond|docker)` +
		`[a-z0-9_.]{0,12})\b)*$`)
)

// shownName cuts a name that lacks its =, as in -e "ROCSHMEM_BACKEND ro --token x".
func shownName(name string) string {
	if !strings.ContainsAny(name, " \t\r\n,;:") {
		return name
	}
	return nameRunOn().ReplaceAllString(name, "${1}"+value.Elision)
}

// withText returns s with as much of a text as may be shown. Empty text is no secret, and often the fault.
func (s Subject) withText(t value.Text) Subject {
	s.Text, s.Pieces = t.String(), t
	switch {
	case s.Text == "":
	case s.Declared.Secret || holdsSecret(t) && s.Declared.Name == "":
		s.Text, s.Whole = SecretText, s.Text
	case holdsSecret(t):
		s.Text, s.Whole = value.Elision, s.Text
	default:
		end := min(ownLength(s.Declared, s.Text), beforeSecret(s.Text))
		borrowed := slices.IndexFunc(t, func(p value.Piece) bool { return p.Has(value.Borrowed) && p.S != "" })
		if borrowed >= 0 && !s.isNoSecret() {
			end = min(end, t[:borrowed].Size())
		}
		if end < len(s.Text) {
			s.Text, s.Whole = s.Text[:end]+value.Elision, s.Text
		}
	}
	return s
}

// beforeSecret returns the length of a text up to the first password or token within it.
func beforeSecret(text string) (n int) {
	for shown := secret.Redact(text); n < min(len(text), len(shown)) && text[n] == shown[n]; {
		n++
	}
	return n
}

// isNoSecret reports whether text that comes from another variable has a form that shows what it is.
func (s Subject) isNoSecret() bool {
	if !isFreeText(s.Declared) {
		return makesSense(s.Declared, s.Text) || numeral().MatchString(s.Text)
	}
	isPath := (strings.Contains(s.Name, "_FILE") || strings.HasSuffix(s.Name, "_PATH")) && strings.Contains(s.Text, "/")
	return isPath || devices().MatchString(s.Text)
}

// isFreeText reports whether a variable would take a secret for a value.
func isFreeText(v envvar.Var) bool {
	return v.Name == "" || v.Type == "url" || v.Type == "map" || takes(v, "Xq7z")
}

func takes(v envvar.Var, text string) bool {
	_, err := v.Canonical(text)
	return err == nil
}

// makesSense reports whether every word of a text has a part in its value, or in the repair of it.
func makesSense(v envvar.Var, text string) bool {
	return takes(v, text) || !strings.Contains(text, "#") && Repair(v, text) != ""
}

// ownLength returns how much of a text is its variable's own. Of a typed value that makes no sense it
// is the first word, which may hold arithmetic, and the marks after it, which are often the fault.
func ownLength(v envvar.Var, text string) int {
	inWord := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("_.+*^<$(){}%-", r) ||
			r == ':' && v.Type == "debug level"
	}
	switch {
	case strings.TrimFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }) == "":
	case isFreeText(v) || strings.HasSuffix(v.Type, "list"):
		if at := runOn().FindStringSubmatchIndex(text); at != nil {
			return slices.Max(at[2:])
		}
	case !makesSense(v, text):
		rest := strings.TrimLeftFunc(text, func(r rune) bool { return !inWord(r) && r != '\n' })
		rest = strings.TrimLeftFunc(strings.TrimLeftFunc(rest, inWord), func(r rune) bool { return !inWord(r) })
		return len(text) - len(rest)
	}
	return len(text)
}
