package release_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestEachVariableThatCXXReadsHasARow(t *testing.T) {
	for _, s := range config.Registry().Settings(config.Default()) {
		row := release.Newest().Row(s.Name)
		if s.Tag.Get("readBy") == "go" {
			assert.Empty(t, release.Rows(s.Name), "%s has a row, but is tagged as read by Go alone", s.Name)
		} else if assert.NotNil(t, row, `%s needs a row in table_rows.go, or else the tag readBy:"go"`, s.Name) {
			assert.Equal(t, row.Means(s.Value), row.Unset().Meaning, "the default of %s", s.Name)
		}
		for _, alias := range s.Also {
			assert.Equal(t, s.Name, release.Current(alias), "%s needs a line in table_names.go", alias)
		}
	}
}

func TestTheTableIsConsistent(t *testing.T) {
	for _, name := range release.Recorded() {
		var covered release.Set
		for _, row := range release.Rows(name) {
			assert.NotZero(t, row.In, name)
			assert.Zero(t, covered&row.In, "%s has two rows for %v", name, covered&row.In)
			covered |= row.In
			if row.Default != release.Unknown && !row.Parser.Presence {
				assert.Equal(t, row.Default, row.Read(row.Default).Value, "the default of %s in %v", name, row.In)
			}
		}
		assert.NotEmpty(t, release.History(name), name)
		if now := release.Current(name); now != name {
			assert.NotEmpty(t, release.Rows(now), "%s became %s, which no release reads", name, now)
		}
	}
	for name := range release.Foreign() {
		assert.False(t, release.IsRecorded(name), name)
	}
}

// A new release that no range spans would be taken not to read the name.
func TestTheLatestReleaseIsLeftOutOfNoName(t *testing.T) {
	latest := release.Newest() - 1
	for _, name := range release.Recorded() {
		if readers := release.Readers(name); readers.Has(latest-1) && readers.Has(latest+1) {
			assert.True(t, readers.Has(latest), "%s needs a row for %v in table_rows.go", name, latest)
		}
	}
}

// releases.tsv is the evidence that the table was made from. It says nothing of
// a release that was added since, nor of a name that it does not have.
func TestTheTableAgreesWithTheEvidence(t *testing.T) {
	var surveyed release.Set
	readers := map[string]release.Set{}
	for _, fact := range testkit.Table(t, "testdata/releases.tsv") {
		name := fact["name"]
		for column, firmness := range map[string]release.Firmness{"by_source": release.Source, "by_manual": release.Manual, "inferred": release.Inferred} {
			for text := range strings.FieldsSeq(fact[column]) {
				r := parse(t, text)
				surveyed, readers[name] = surveyed.With(r), readers[name].With(r)
				if row := r.Row(name); assert.NotNil(t, row, "%s in %v", name, r) {
					assert.Equal(t, firmness, row.Firmness(r), "%s in %v", name, r)
					assert.Equal(t, defaultOf(fact["default"]), row.Default, "%s in %v", name, r)
					if lenient := strings.HasPrefix(fact["parser"], "A "); row.Parser.Type != "string" && (lenient || strings.HasPrefix(fact["parser"], "B ")) {
						assert.Equal(t, !lenient, row.Read("abc").Refused, "%s in %v", name, r)
					}
				}
			}
		}
	}
	for name, want := range readers {
		assert.Equal(t, want, release.Readers(name)&surveyed, name)
	}
}

// defaultOf returns the default that the evidence gives in words.
func defaultOf(words string) string {
	first, _, _ := strings.Cut(words, " ")
	switch {
	case words == "not established":
		return release.Unknown
	case words == "any family":
		return "AF_UNSPEC"
	case words == "off":
		return "0"
	case slices.Contains([]string{"empty", "first"}, first):
		return ""
	}
	return first
}
