package config

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDocsHaveTheTableOfSpellings(t *testing.T) {
	page, err := os.ReadFile("../docs/variables.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(page), "## Names that are not listed")
	section, _, _ = strings.Cut(section, "<!--")
	var documented []string
	for _, m := range regexp.MustCompile("`([A-Z_]+)`").FindAllStringSubmatch(section, -1) {
		documented = append(documented, m[1])
	}
	coded := slices.Concat(prefixes, fillers, buildStarts, buildEnds, []string{"CMP_EQ"})
	for _, table := range []map[string]string{habits, opposites, units["size"], timeUnits} {
		coded = slices.AppendSeq(coded, maps.Keys(table))
	}
	assert.ElementsMatch(t, coded, documented)
}

func TestTheTableOfSpellingsNamesSettings(t *testing.T) {
	for name, meant := range habits {
		assert.Equal(t, NameCurrent, Identify(prefix+meant).Kind, meant)
		assert.Equal(t, prefix+meant, Identify(prefix+name).Current, name)
	}
	for name, meant := range opposites {
		v, _ := registry().Lookup(prefix + meant)
		assert.Equal(t, "bool", v.Type, meant)
		assert.Equal(t, v.Name, Identify(prefix+name).Current, name)
	}
}

// A word may change what a name means, so no word that is added to one earns a fix.
func TestAWordMoreIsNeverAMistakeOfTheTable(t *testing.T) {
	for _, s := range registry().Settings(Default()) {
		words := strings.Split(strings.TrimPrefix(s.Name, prefix), "_")
		for _, word := range []string{"NO", "NOT", "OFF", "DIS", "DISCOVERY", "AUTO", "2", "X"} {
			for at := range len(words) + 1 {
				name := strings.Join(slices.Insert(slices.Clone(words), at, word), "_")
				assert.Zero(t, mistakeOf(name), name)
			}
		}
	}
}

func TestADroppedOrSwappedLetterIsASlip(t *testing.T) {
	for _, s := range registry().Settings(Default()) {
		for at := len(prefix); at < len(s.Name)-1; at++ {
			dropped := s.Name[:at] + s.Name[at+1:]
			swapped := s.Name[:at] + s.Name[at+1:at+2] + s.Name[at:at+1] + s.Name[at+2:]
			for _, name := range []string{dropped, swapped} {
				if name != s.Name {
					assert.Equal(t, NameInfo{Name: name, Kind: NameUnknown, Current: s.Name, Slip: true}, Identify(name))
				}
			}
		}
	}
}
