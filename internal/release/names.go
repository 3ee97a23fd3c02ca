package release

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Recorded returns each name that a release reads, or that a setting once had.
func Recorded() []string { return slices.Clone(indexed().names) }

// IsRecorded reports whether name is one of [Recorded].
func IsRecorded(name string) bool {
	_, former := indexed().former[name]
	return former || Rows(name) != nil
}

// Current returns the latest name of the setting that name stands for.
func Current(name string) string { return indexed().current(name) }

// Counterpart returns the setting of AMD's that does what a fork's does, or "".
func Counterpart(name string) string { return counterparts[name] }

// History says in whole sentences who reads a recorded name, and what it does if
// package config has no description of it.
func History(name string) string {
	var parts []string
	if history := Rows(name); history != nil {
		subject := "It"
		if Current(name) != name { // the sentence before is likely to name the successor too
			subject = name
		}
		parts = append(parts, subject+" is read by "+Readers(name).String()+".")
		if last := history[len(history)-1]; len(history) == 1 || last.Name != Current(name) {
			parts = append(parts, last.Remark)
		}
	}
	parts = append(parts, indexed().former[name].note)
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

// Renamed says in whole sentences what became of a former name, for the users of a
// library with this title, which reads the names that reads reports.
func Renamed(name, library string, reads func(name string) bool) string {
	now := Current(name)
	names := append([]string{now}, Replaced(now)...)
	var text string
	switch i := slices.IndexFunc(names, reads); {
	case i < 0 && Newest().Row(now) == nil:
		text = name + " is gone, with no successor."
	case i < 0:
		text = fmt.Sprintf("%s is now %s, which %s does not read either.", name, now, library)
	case Readers(name) != 0 && !reads(name):
		text = fmt.Sprintf("%s is now %s, and %s ignores the old name.", name, names[i], library)
	default:
		text = fmt.Sprintf("%s is now %s.", name, names[i])
	}
	return text + " " + History(name)
}

// Carried returns the text that, under the current name, means what raw does
// under a former one. Mostly that is raw.
func Carried(name, raw string) string {
	switch f, history := indexed().former[name], Rows(name); {
	case history != nil && history[0].Parser.Presence:
		return "1"
	case f.on == "":
		return raw
	case strings.TrimSpace(raw) == "0":
		return f.off
	default:
		return f.on
	}
}

// Replaced returns the names that some older release reads in the place of a current one.
func Replaced(current string) []string {
	var names []string
	for _, f := range formerNames {
		if f.now == current && Readers(f.name)&^Readers(current) != 0 {
			names = append(names, f.name)
		}
	}
	return names
}

// Foreign yields the names that are known to be no settings, each with a sentence
// on whose it is.
func Foreign() iter.Seq2[string, string] {
	return func(yield func(name, note string) bool) {
		for _, group := range foreignNames {
			for _, name := range group[1:] {
				if !yield(name, group[0]) {
					return
				}
			}
		}
	}
}

// ForeignNote returns that sentence for the names that are too many for [Foreign] to
// yield: a constant of the C++ interface, or one of a family. For others it returns "".
func ForeignNote(name string) string {
	if rest, ok := strings.CutPrefix(name, "ROCSHMEM_"); ok && slices.Contains(constants, rest) {
		return macro
	}
	for start, note := range foreignFamilies {
		if strings.HasPrefix(name, start) {
			return note
		}
	}
	return ""
}
