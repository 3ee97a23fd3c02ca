package job

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Pick returns the launch with a number, or with a part of its name. With neither
// it returns the main one.
func (j Job) Pick(which string) (Launch, error) {
	if which == "" {
		return j.Main(), nil
	}
	if n, err := strconv.Atoi(which); err == nil {
		if n >= 1 && n <= len(j.Launches) {
			return j.Launches[n-1], nil
		}
	} else {
		for _, matches := range []func(string, string) bool{hasWord, strings.Contains} {
			for _, launch := range slices.Backward(j.Launches) {
				if matches(launch.Label, which) {
					return launch, nil
				}
			}
		}
	}
	return Launch{}, fmt.Errorf("there is no launch %q; choose from: %s", which, j.Choices())
}

func hasWord(label, word string) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(label, ":", " ")), word)
}

// HasChoice reports whether another launch than the main one has other settings.
func (j Job) HasChoice() bool {
	main := j.Main()
	return slices.ContainsFunc(j.Launches, func(l Launch) bool { return !l.Minor && !l.SameSettings(main) })
}

// Choices lists the launches for a person.
func (j Job) Choices() string {
	const most = 10
	var all []string
	for i, launch := range j.Launches[:min(len(j.Launches), most)] {
		all = append(all, fmt.Sprintf("%d (%s, line %d)", i+1, launch.Label, launch.Pos.Line))
	}
	if len(j.Launches) > most {
		all = append(all, fmt.Sprintf("and on to %d", len(j.Launches)))
	}
	return strings.Join(all, ", ")
}
