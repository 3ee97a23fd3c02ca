package envvar_test

import (
	"encoding/json"
	"flag"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

type everyType struct {
	Bool     bool                `env:"bool"`
	I8       int8                `env:"int8"`
	I16      int16               `env:"int16"`
	I32      int32               `env:"int32"`
	I64      int64               `env:"int64"`
	Int      int                 `env:"int"`
	U8       uint8               `env:"uint8"`
	U16      uint16              `env:"uint16"`
	U32      uint32              `env:"uint32"`
	U64      uint64              `env:"uint64"`
	Uint     uint                `env:"uint"`
	Size     envvar.Size         `env:"size"`
	Seconds  envvar.Seconds      `env:"seconds"`
	Micro    envvar.Microseconds `env:"micro"`
	Duration time.Duration       `env:"duration"`
	Enum     fuel                `env:"enum"`
	String   string              `env:"string"`
	List     []string            `env:"list"`
	Float    float32             `env:"float"`
	Map      map[int]bool        `env:"map"`
}

func typed(tb testing.TB, name string) envvar.Var {
	tb.Helper()
	r, err := envvar.NewRegistry[everyType]("")
	require.NoError(tb, err)
	v, ok := r.Lookup(name)
	require.True(tb, ok)
	return v
}

var accepted = map[string]map[string]string{
	"bool":   {"1": "1", "TRUE": "1", "On": "1", "yes\r": "1", "0": "0", "False": "0", "OFF": "0", " no": "0"},
	"int8":   {"-128": "-128", "+127": "127", "-0": "0", "-0x10": "-16"},
	"int16":  {"-32768": "-32768"},
	"int32":  {"2147483647": "2147483647"},
	"int64":  {"-9223372036854775808": "-9223372036854775808", "-1e3": "-1000"},
	"uint8":  {"255": "255"},
	"uint16": {"0xFFff": "65535"},
	"uint64": {
		"64": "64", "+64": "64", "0x40": "64", "1_000": "1000", "4.294967296e+09": "4294967296", "007": "7", "00": "0",
		"32.0": "32", "1200e-2": "12", "0e999999999999999999999": "0", "18446744073709551615": "18446744073709551615",
	},
	"size": {
		"8GB": "8589934592", "4 GiB": "4294967296", "4gi": "4294967296", "3.1M": "3250586", ".5k": "512", "1T": "1099511627776",
		"0x1B": "27", "1e3K": "1024000", "0.000001k": "1", "16777215.999999999999T": "18446744073709551615",
	},
	"seconds":  {"90": "90", "90s": "90", "2m": "120", "1h30m": "5400", "1h09m": "4140", "-1": "-1", "1.5m": "90", "2000ms": "2"},
	"micro":    {"3": "3", "1ms": "1000", "10\u00b5s": "10", "0.5s": "500000"},
	"duration": {"90s": "1m30s", "0": "0s", "-1.5h": "-1h30m0s"},
	"enum":     {"DIESEL": "diesel", "gas": "petrol", "auto": "", "": ""},
	"string":   {"": "", " a b \r": " a b \r"},
	"float":    {"0.1": "0.1", "1e3": "1000", "-Inf": "-Inf"},
	"map":      {"2:on, 0x1 : no": "1:0,2:1", "": ""},
	"list":     {"a, b": "a,b", "": "", ",a,": "a", " ,\t, a ": " ,\t,a"},
}

var refused = map[string]map[string]string{
	"bool":   {"2": "must be 1, 0, true", "": "empty", "ture": "did you mean true?", "1.0": "must be"},
	"int8":   {"128": "at most 127", "-129": "at least -128", "--1": "not a number", "-": "not a number"},
	"int64":  {"9223372036854775808": "at most", "-99999999999999999999999": "at least"},
	"uint32": {"4294967296": "at most 4294967295"},
	"uint64": {
		"-1": "negative", "-0": "negative", "18446744073709551616": "at most", "1.5": "whole", "1,000": "commas", "": "empty",
		"064": "64 for decimal, or 52 for octal", "08": "not octal", "0x": "not a number", "1__0": "after", "1_": "after",
		"1e": "after", "1e999999999": "at most", "1e-999999999": "whole", "0b1": "after", "\uff15": "not a number", "+ 5": "not a number",
		strings.Repeat("9", 1<<20): "too long",
	},
	"size":     {"-1k": "negative", "1Gfoo": "the units are", "1<<30": `"<<30"`, "1.5": "whole", "G": "not a number", "16777216T": "at most", "4  G": "after", "010G": "octal"},
	"seconds":  {"500ms": "whole number of seconds", "1.0000000001s": "whole", "5.5": "whole", "1d": "after", "1h30": "neither", "s": "neither"},
	"micro":    {"-1ms": "negative", "1ns": "whole"},
	"duration": {"5": "needs a unit", "3000000h": "at most"},
	"enum":     {"coal": "must be diesel, petrol", "petrl": "did you mean petrol?"},
}

func TestAcceptedSpellings(t *testing.T) {
	for name, cases := range accepted {
		for raw, want := range cases {
			got, err := typed(t, name).Canonical(raw)
			require.NoError(t, err, "%s %q", name, raw)
			assert.Equal(t, want, got, "%s %q", name, raw)
		}
	}
}

func TestRefusedSpellings(t *testing.T) {
	for name, cases := range refused {
		for raw, want := range cases {
			_, err := typed(t, name).Canonical(raw)
			var e *envvar.Error
			require.ErrorAs(t, err, &e, "%s %.40q", name, raw)
			assert.ErrorContains(t, e.Err, want, "%s %.40q", name, raw)
		}
	}
}

func TestTypesWorkInFlagsAndJSON(t *testing.T) {
	var got struct {
		Size  envvar.Size
		Wait  envvar.Seconds
		Pause envvar.Microseconds
	}
	flags := flag.NewFlagSet("test", flag.ContinueOnError)
	flags.TextVar(&got.Size, "size", envvar.Size(1), "")
	require.NoError(t, flags.Parse([]string{"-size", "2k"}))
	require.NoError(t, json.Unmarshal([]byte(`{"Wait": "-2m", "Pause": "1ms"}`), &got))
	text, err := json.Marshal(got)
	require.NoError(t, err)
	assert.JSONEq(t, `{"Size": "2048", "Wait": "-120", "Pause": "1000"}`, string(text))
	for _, bad := range []string{`{"Size": -1}`, `{"Size": 1.5}`, `{"Wait": true}`, `{"Pause": [1]}`} {
		require.Error(t, json.Unmarshal([]byte(bad), &got), bad)
	}
	require.NoError(t, json.Unmarshal([]byte(`{"Size": 18446744073709551615, "Wait": -120, "Pause": null}`), &got))
	assert.Equal(t, envvar.Size(math.MaxUint64), got.Size)
	require.ErrorIs(t, got.Size.UnmarshalText([]byte("-1")), envvar.ErrNegative)
	require.ErrorIs(t, got.Wait.UnmarshalText([]byte("1e19")), envvar.ErrRange)
	assert.Equal(t, -2*time.Minute, got.Wait.Duration())
	assert.Equal(t, time.Millisecond, got.Pause.Duration())
	assert.Positive(t, envvar.Seconds(math.MaxInt64).Duration())
	assert.Positive(t, envvar.Microseconds(math.MaxUint64).Duration())
}

func TestSizeString(t *testing.T) {
	for size, want := range map[envvar.Size]string{1: "1 byte", 8: "8 bytes", 1024: "1 KiB", 3 << 29: "1.5 GiB", 3173741824: "~2.96 GiB", 100 << 50: "102400 TiB"} {
		assert.Equal(t, want, size.String())
	}
}

// fuzzSpellings checks that whatever is accepted has a canonical spelling that
// reads back as itself.
func fuzzSpellings(f *testing.F, names ...string) {
	f.Helper()
	var vars []envvar.Var
	for _, name := range names {
		vars = append(vars, typed(f, name))
		for raw := range accepted[name] {
			f.Add(raw)
		}
	}
	f.Fuzz(func(t *testing.T, raw string) {
		for _, v := range vars {
			canonical, err := v.Canonical(raw)
			if err != nil {
				continue
			}
			again, err := v.Canonical(canonical)
			require.NoError(t, err, v.Name)
			require.Equal(t, canonical, again, v.Name)
			if v.Type == "unsigned" || v.Type == "size" {
				require.NotRegexp(t, `^\s*-`, raw)
			}
		}
	})
}

func FuzzInteger(f *testing.F) { fuzzSpellings(f, "int8", "int64", "uint8", "uint64", "int", "uint") }
func FuzzSize(f *testing.F)    { fuzzSpellings(f, "size") }
func FuzzTime(f *testing.F)    { fuzzSpellings(f, "seconds", "micro", "duration") }
func FuzzWords(f *testing.F)   { fuzzSpellings(f, "bool", "enum", "string", "list", "float", "map") }
