package printout

import (
	"bytes"
	"strconv"
	"strings"
)

// printout is the values that one process ended with. The short form is
//
//	################################################################################
//	#                   rocSHMEM Environment Variables                             #
//	################################################################################
//	# ROCSHMEM_HEAP_SIZE=8589934592
//	################################################################################
//
// The full form has a line for the name, and a later one with "Current: VALUE (using default)".
// Any line may start with other text, such as a timestamp.
type printout struct {
	line   int
	values []printed
	all    bool     // it lists the defaults too
	padded bool     // its lines end in spaces, as a copy from a terminal has them
	rules  int      // how many lines of # are yet to come
	names  []string // those of the full form that wait for their value
}

// printed is one setting of a printout.
type printed struct {
	name, text string
	line       int
	// isSet and isDefault are what the full form says.
	isSet, isDefault bool
}

func isHeading(text []byte) bool {
	const heading = "rocSHMEM Environment Variables"
	return bytes.Contains(text, []byte("          "+heading)) || bytes.Contains(text, []byte("# "+heading+" #"))
}

// take reports whether a line belongs to the printout. Where several are mixed, a rule may be another's,
// so settings that come straight after the last one count too.
func (p *printout) take(text string, line int) bool {
	trimmed := strings.TrimRight(text, " ")
	if p.padded {
		text = trimmed
	}
	_, setting, isSetting := strings.Cut(text, "# ROCSHMEM_")
	name, value, hasValue := strings.Cut("ROCSHMEM_"+setting, "=")
	_, current, isCurrent := strings.Cut(trimmed, " Current:")
	switch {
	case len(trimmed)-len(strings.TrimRight(trimmed, "#")) >= 80:
		p.rules--
	case strings.HasSuffix(trimmed, "For more information, see:"):
		p.all = true
	case strings.Contains(text, "Description: "):
	case isSetting && hasValue && !strings.Contains(name, " "):
		p.values = append(p.values, printed{name: name, text: value, line: line})
		p.all = p.all || name == "ROCSHMEM_DEBUG_LEVEL" && strings.Contains(strings.ToLower(value), ":all")
	case isSetting:
		p.names = append(p.names, name)
	case isCurrent && len(p.names) == 1: // with more, the lines of several processes are mixed
		v := printed{name: p.names[0], line: line}
		v.text, v.isDefault = strings.CutSuffix(current, " (using default)")
		v.text, v.isSet = strings.CutSuffix(v.text, " (set from environment)")
		v.text = strings.TrimPrefix(strings.TrimPrefix(v.text, " "), "      ")
		p.values, p.names = append(p.values, v), nil
	default:
		return p.rules > 0 && strings.HasPrefix(text, "#")
	}
	return true
}

// trafficClass is a uint8_t in the C++ library, which prints it as a character.
const trafficClass = "ROCSHMEM_GDA_TRAFFIC_CLASS"

// decoded returns the text of a value, unless the log has lost it. Digits are taken as they stand.
func (v printed) decoded() (text string, ok bool) {
	switch _, err := strconv.ParseUint(v.text, 10, 8); {
	case v.name != trafficClass || err == nil:
		return v.text, true
	case len(v.text) == 1:
		return strconv.Itoa(int(v.text[0])), true
	}
	return "0", v.isDefault
}
