package release

import (
	"slices"
	"strings"
)

var debugLevels = []string{"none", "error", "warn", "env", "version", "info", "api", "trace"}

// readLevel takes the first word, up to a colon.
func readLevel(raw string) (string, bool) {
	word, _, _ := strings.Cut(lower(readWord(raw)), ":")
	return strings.ToUpper(word), slices.Contains(debugLevels, word)
}

// readPlainLevel takes the whole first word.
func readPlainLevel(raw string) (string, bool) {
	word := readWord(raw)
	return word, slices.Contains([]string{"NONE", "VERSION", "WARN", "INFO", "TRACE"}, word)
}

func levelAlone(level, _ string) (string, bool) { return logFlags(level, ""), false }

func levelAndModifiers(level, raw string) (string, bool) { return logFlags(level, raw), false }

// logFlags lists what is logged at a level. The modifiers in raw apply even if
// its level was refused, and one that is unknown or has spaces does nothing.
func logFlags(level, raw string) string {
	on := map[string]bool{"color": true}
	for _, name := range debugLevels[:slices.Index(debugLevels, lower(level))+1] {
		on[name] = true
	}
	detail := "modified"
	for _, modifier := range strings.Split(lower(raw), ":")[1:] {
		switch modifier {
		case "env":
			on["env"], detail = true, "modified"
		case "modified", "all", "full":
			detail = modifier
		case "color", "stats":
			on[modifier] = true
		case "noerror", "nowarn", "noenv", "noversion", "noinfo", "noapi", "notrace", "nocolor":
			on[modifier[2:]] = false
		}
	}
	var flags []string
	for _, name := range slices.Concat(debugLevels[1:], []string{"stats", "color"}) {
		switch {
		case on[name] && name == "env":
			flags = append(flags, "env="+detail)
		case on[name]:
			flags = append(flags, name)
		case name == "color":
			flags = append(flags, "nocolor")
		}
	}
	return strings.Join(flags, ",")
}
