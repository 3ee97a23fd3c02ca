package release

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Reading is what the library makes of one text.
type Reading struct {
	// Value is what the parser ends with, which is the default if it refuses.
	// Numbers are decimal, and booleans 0 or 1. It may be Unknown.
	Value string
	// Refused means that the parser printed an error.
	Refused bool
	// Meaning is the value that the library then acts on, in canonical spelling
	// where it has one. Two texts with one Meaning give the same job.
	Meaning string
	// Fatal means that the library ends the process.
	Fatal bool
	// Row is the one that it was read by.
	Row *Row
}

// Read returns the reading of raw.
func (row *Row) Read(raw string) Reading {
	value, outcome := row.Parser.read(raw)
	if outcome != taken {
		value = row.Default
	}
	r := row.act(value, raw)
	r.Refused = outcome == refused
	return r
}

// Unset returns the reading of a variable that is not set.
func (row *Row) Unset() Reading { return row.act(row.Default, "") }

// IsDefault reports whether the library makes of raw what it makes of no value.
func (row *Row) IsDefault(raw string) bool {
	r := row.Read(raw)
	return !r.Refused && r.Meaning == row.Unset().Meaning
}

// MayPrint reports whether one of the row's releases can print its settings.
func (row *Row) MayPrint() bool {
	return slices.ContainsFunc(Rows("ROCSHMEM_DEBUG_LEVEL"), func(debug *Row) bool { return debug.Parser == level && debug.In&row.In != 0 })
}

func (row *Row) act(value, raw string) Reading {
	r := Reading{Value: value, Meaning: value, Row: row}
	if row.use != nil && value != Unknown {
		r.Meaning, r.Fatal = row.use(value, raw)
	}
	return r
}

// Means returns the Meaning that a reading must have to be the value with this
// canonical spelling.
func (row *Row) Means(canonical string) string {
	if row.Parser.Type == levelType {
		value, _ := readLevel(canonical)
		return logFlags(value, canonical)
	}
	return canonical
}

// Misreads reports whether the library refuses raw, or takes it for anything
// but the value with this canonical spelling.
func (row *Row) Misreads(raw, canonical string) bool {
	r := row.Read(raw)
	return r.Refused || r.Fatal || r.Meaning != row.Means(canonical)
}

// Effective returns r's reading of the setting that name stands for, given the
// whole environment, and whether r has that setting.
func (r Release) Effective(name string, source envvar.Source) (Reading, bool) {
	names := r.Setting(name)
	if len(names) == 0 {
		return Reading{}, false
	}
	var reading Reading
	for i, row := range names {
		raw, _, set := source.Lookup(row.Name)
		switch {
		case i == 0 && !set:
			reading = row.Unset()
		case i == 0:
			reading = row.Read(raw)
			reading.Fatal = reading.Fatal || row.EmptyAborts && reading.Value == ""
		case set && row.Read(raw).Value == "1": // only switches have several names, and any one is enough
			return row.Read(raw), true
		}
	}
	return reading, true
}
