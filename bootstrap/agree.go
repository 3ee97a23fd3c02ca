//go:build linux

package bootstrap

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/text/ranges"
)

// sharedSettings returns the variables that all PEs must agree on. Values are
// worded for people, yet equal only if the settings are.
func sharedSettings(cfg config.Config) map[string]string {
	values := map[string]string{}
	for _, s := range config.Registry().Settings(cfg) {
		if s.Tag.Get("pes") == "same" {
			values[s.Name] = readable(s)
		}
	}
	return values
}

func readable(s envvar.Setting) string {
	var size envvar.Size
	switch {
	case s.Value == "":
		return `""`
	case s.Type != "size" || size.UnmarshalText([]byte(s.Value)) != nil:
		return s.Value
	case strings.HasPrefix(size.String(), "~"):
		return strconv.FormatUint(uint64(size), 10) + " bytes"
	}
	return size.String()
}

// disagreements returns a line for each variable that differs between ranks.
func disagreements(byRank []map[string]string) []string {
	names := map[string]string{}
	for _, settings := range byRank {
		maps.Copy(names, settings)
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(names)) {
		var values []string
		ranks := map[string][]int{}
		for rank, settings := range byRank {
			value, known := settings[name]
			if !known {
				value = "no such variable"
			}
			if ranks[value] == nil {
				values = append(values, value)
			}
			ranks[value] = append(ranks[value], rank)
		}
		if len(values) == 1 {
			continue
		}
		for i, value := range values {
			values[i] += " on " + ranges.Named("PE", ranks[value])
		}
		lines = append(lines, name+": "+strings.Join(values, "; "))
	}
	return lines
}
