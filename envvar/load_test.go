package envvar_test

import (
	"flag"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

func registry[T any](t *testing.T) *envvar.Registry[T] {
	t.Helper()
	r, err := envvar.NewRegistryWithOptions[T](envvar.Options{Prefix: "APP_", FuncMap: parsers})
	require.NoError(t, err)
	return r
}

// reasons returns the lines of err without their file and line.
func reasons(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(regexp.MustCompile(`(?m)^\w+_test\.go:\d+: | \(test\)`).ReplaceAllString(err.Error(), ""), "\n")
}

type harbour struct {
	Ratio  float64           `env:"RATIO" envDefault:"0.5" min:"0" max:"1"`
	Gain   *float32          `env:"GAIN" max:"0.1" not:"0"`
	Ports  []uint16          `env:"PORTS" envDefault:"80,443" min:"1"`
	Quotas map[string]uint   `env:"QUOTAS" envDefault:"b:2,a:1" max:"9"`
	Waits  *[]*time.Duration `env:"WAITS" envSeparator:" "`
	Home   *url.URL          `env:"HOME" envDefault:"https://example.com"`
	Zone   *time.Location    `env:"ZONE"`
	Berth  point             `env:"BERTH" envDefault:"1x2"`
	Format string            `env:"FORMAT" oneOf:"json text"`
	Cranes int               `env:"CRANES" min:"1"`
}

func TestOurRulesHoldInEveryShape(t *testing.T) {
	r := registry[harbour](t)
	for pair, want := range map[string]string{
		"RATIO=1.01":    "must be at most 1",
		"RATIO=-0.1":    "must be at least 0",
		"RATIO=NaN":     "is not a number",
		"RATIO=+Inf":    "must be at most 1",
		"RATIO=0,5":     "is not a number",
		"RATIO=":        "must not be empty",
		"GAIN=0":        "must not be 0",
		"GAIN=-1e39":    "does not fit in a float32",
		"PORTS=80,-1":   `item "-1": must not be negative`,
		"PORTS=80,,443": `item "": must not be empty`,
		"PORTS=0":       `item "0": must be at least 1`,
		"QUOTAS=a:-1":   `item "a:-1": must not be negative`,
		"QUOTAS=a:10":   `item "a:10": must be at most 9`,
		"QUOTAS=a":      `item "a" must be written key:value`,
		"WAITS=1s 2":    `item "2": needs a unit, as in 90s or 1h30m`,
		"WAITS=0.5":     `item "0.5": needs a unit, as in 90s or 1h30m`,
		"WAITS=7d":      `item "7d": must be a time such as 90s or 1h30m: the units are h, m, s, ms, us and ns`,
		"WAITS=5min":    `item "5min": must be a time such as 90s or 1h30m: the units are h, m, s, ms, us and ns`,
		"HOME=:":        "is not a URL: missing protocol scheme",
		"HOME=":         "must not be empty",
		"BERTH=":        "must not be empty",
		"ZONE=\x1b[2J":  "is not a time zone that this machine knows, such as UTC or Europe/Oslo",
		"BERTH=1":       "unexpected EOF",
		"FORMAT=jsno":   "must be json or text; did you mean json?",
		"CRANES=0":      "must be at least 1",
	} {
		got, err := r.Load(pairs("APP_" + pair))
		require.Error(t, err, pair)
		assert.True(t, strings.HasSuffix(err.Error(), `" (test): `+want), "%q: %v", pair, err)
		assert.Equal(t, r.Default(), got, pair)
	}
	_, err := r.Load(pairs("APP_PORTS=-1"))
	require.ErrorIs(t, err, envvar.ErrNegative)
}

func TestSettingsOfEveryShapeReadBack(t *testing.T) {
	r := registry[harbour](t)
	got, settings, err := r.Inspect(pairs("APP_GAIN=0.1", "APP_QUOTAS= z : 0x9 , ,y:1,", "APP_WAITS=90s 1h", "APP_ZONE=Europe/Oslo"))
	require.NoError(t, err)
	var values []string
	for _, s := range settings {
		values = append(values, s.Value)
	}
	assert.Equal(t, []string{"0.5", "0.1", "80,443", "y:1,z:9", "1m30s 1h0m0s", "https://example.com", "Europe/Oslo", "{1 2}", "", "0"}, values)
	require.NoError(t, r.Validate(got))
}

func TestValidateEveryShape(t *testing.T) {
	r := registry[harbour](t)
	require.NoError(t, r.Validate(r.Default()), "a variable with no default may stay zero")
	for want, change := range map[string]func(*harbour){
		"is not a number":             func(h *harbour) { h.Ratio = math.NaN() },
		"must be at most 0.1":         func(h *harbour) { h.Gain = new(float32(2)) },
		`item "0": must be at least`:  func(h *harbour) { h.Ports[1] = 0 },
		`of "a": must be at most 9`:   func(h *harbour) { h.Quotas["a"] = 10 },
		`"a:b" holds a separator`:     func(h *harbour) { h.Quotas["a:b"] = 1 },
		`is empty or holds " "`:       func(h *harbour) { h.Waits = &[]*time.Duration{nil} },
		`"xml": must be json or text`: func(h *harbour) { h.Format = "xml" },
	} {
		h := r.Default()
		change(&h)
		assert.ErrorContains(t, r.Validate(h), want)
	}
}

func TestResultsShareNoMemory(t *testing.T) {
	r := registry[harbour](t)
	first := r.Default()
	first.Ports[0], first.Quotas["a"], first.Home.Host = 1, 7, "changed"
	second := r.Default()
	assert.Equal(t, []any{uint16(80), uint(1), "example.com"}, []any{second.Ports[0], second.Quotas["a"], second.Home.Host})
}

func TestLocalIsTheLocalZone(t *testing.T) {
	got, err := registry[harbour](t).Load(pairs("APP_ZONE=Local"))
	require.NoError(t, err)
	assert.Equal(t, time.Local.String(), got.Zone.String())
}

func TestRequired(t *testing.T) {
	type options struct {
		Key   *string  `env:"KEY,required"`
		Port  uint16   `env:"PORT,required" min:"1"`
		Mode  string   `env:"MODE,required" envDefault:""`
		Name  string   `env:"NAME,notEmpty"`
		Hosts []string `env:"HOSTS,notEmpty" envDefault:"a"`
	}
	r := registry[options](t)
	_, err := r.Load(pairs())
	require.ErrorIs(t, err, envvar.ErrRequired)
	assert.Equal(t, []string{"APP_KEY: is required, but not set", "APP_PORT: is required, but not set", "APP_NAME: is required, but not set"}, reasons(err))

	got, err := r.Load(pairs("APP_KEY=", "APP_PORT=1", "APP_NAME=", "APP_HOSTS=,"))
	assert.Equal(t, []string{`APP_NAME="": must not be empty`, `APP_HOSTS=",": must not be empty`}, reasons(err))
	assert.Equal(t, options{Key: new(""), Port: 1, Hosts: []string{"a"}}, got)
	assert.Len(t, reasons(r.Validate(options{})), 4)
}

func TestFile(t *testing.T) {
	type options struct {
		Count int `env:"COUNT,file" envDefault:"/no/such/file"`
	}
	r := registry[options](t)
	for _, text := range []string{"7", "7\n", "\ufeff7\r\n"} {
		got, err := r.Load(pairs("APP_COUNT=" + file(t, text) + "\r"))
		require.NoError(t, err)
		assert.Equal(t, 7, got.Count)
	}
	_, err := r.Load(pairs("APP_COUNT=" + file(t, "x")))
	require.ErrorContains(t, err, "the file's text is not a valid signed value")
	_, err = r.Load(pairs("APP_COUNT=" + file(t, "\xff\xfe7\x00\r\x00\n\x00")))
	require.ErrorContains(t, err, "it is UTF-16; save it as UTF-8")
	_, err = r.Load(pairs())
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorContains(t, err, `APP_COUNT="/no/such/file" (default): cannot read the file`)

	huge := file(t, "")
	require.NoError(t, os.Truncate(huge, 65<<20))
	_, err = r.Load(pairs("APP_COUNT=" + huge))
	require.ErrorContains(t, err, "larger than 64 MiB")
}

func TestExpand(t *testing.T) {
	type options struct {
		Host    string `env:"HOST" also:"/OLD_HOST" envDefault:"localhost"`
		Port    uint16 `env:"PORT,expand" envDefault:"${PORT}"`
		Address string `env:",expand" envDefault:"${APP_HOST}:${APP_PORT}"`
	}
	r := registry[options](t)
	got, err := r.Load(pairs("PORT=1", "OLD_HOST=a"), pairs("PORT=${BASE}0", "BASE=8$BASE"))
	require.NoError(t, err)
	assert.Equal(t, options{"a", 80, "a:80"}, got)
	assert.Equal(t, options{"localhost", 0, "localhost:"}, r.Default())
	_, err = r.Load(pairs("PORT=-1"))
	assert.Equal(t, []string{`APP_PORT="${PORT}" (default): expands to "-1": must not be negative`}, reasons(err))
}

func TestAnExpansionThatExplodesIsRefused(t *testing.T) {
	r := registry[struct {
		Text string `env:"TEXT,expand"`
	}](t)
	const names = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	everyName := strings.Join(strings.Split(" "+names, ""), "$")
	ring, doubling := []string{"APP_TEXT=$A"}, []string{"APP_TEXT=$A", "Z=x"}
	for i := range len(names) - 1 {
		ring = append(ring, names[i:i+1]+"="+everyName)
		doubling = append(doubling, names[i:i+1]+"="+strings.Repeat("$"+names[i+1:i+2], 2))
	}
	for _, source := range []envvar.Source{pairs(ring...), pairs(doubling...)} {
		_, err := r.Load(source)
		assert.Equal(t, []string{`APP_TEXT="$A": expands to more than 1 MiB`}, reasons(err))
		assert.Empty(t, r.Unknown(source))
	}
}

func TestUnsetTouchesTheProcessOnlyAsASource(t *testing.T) {
	type options struct {
		Early string `env:"EARLY,expand" envDefault:"$APP_KEY"`
		Key   int    `env:"KEY,unset" also:"/OLD_KEY"`
		Late  string `env:"LATE,expand" envDefault:"$OLD_KEY"`
	}
	r := registry[options](t)
	t.Setenv("APP_KEY", "1")
	t.Setenv("OLD_KEY", "1")
	_, err := r.Load(pairs("APP_KEY=2"))
	require.NoError(t, err)
	r.Default()
	r.Unknown()
	got, err := r.Load()
	require.NoError(t, err)
	assert.Equal(t, options{"1", 1, "1"}, got)
	assert.Empty(t, os.Getenv("APP_KEY")+os.Getenv("OLD_KEY"))
}

type route struct {
	Host   string  `env:"HOST,required"`
	Weight uint    `env:"WEIGHT" envDefault:"1" max:"9"`
	Next   []route `envPrefix:"NEXT"`
}

type router struct {
	Routes []route `envPrefix:"ROUTE_"`
	Backup *route  `env:",init" envPrefix:"BACKUP_"`
	Client *http.Client
}

func TestSlicesOfStructs(t *testing.T) {
	r := registry[router](t)
	got, settings, err := r.Inspect(pairs("APP_ROUTE_0_HOST=a", "APP_ROUTE_0_NEXT_0_HOST=b", "APP_ROUTE_1_WEIGHT=-1", "APP_BACKUP_HOST=c"))
	assert.Equal(t, []string{"APP_ROUTE_1_HOST: is required, but not set", `APP_ROUTE_1_WEIGHT="-1": must not be negative`}, reasons(err))
	assert.Equal(t, router{Routes: []route{{"a", 1, []route{{"b", 1, nil}}}, {"", 1, nil}}, Backup: &route{"c", 1, nil}}, got)
	assert.Equal(t, []string{"APP_ROUTE_0_NEXT_0_HOST", "next", "test"}, []string{settings[2].Name, settings[2].Category, settings[2].From.Origin})
	assert.Len(t, r.Settings(got), len(settings))

	got.Routes[1].Weight, got.Backup = 10, nil
	require.ErrorContains(t, r.Validate(got), `APP_ROUTE_1_WEIGHT="10": must be at most 9`)
	v, ok := r.Lookup("APP_ROUTE_<n>_HOST")
	assert.True(t, ok && v.Required && v.Category == "routes")
}

type chain struct {
	Name    string `env:"NAME"`
	Skipped *chain `env:"-,init"`
	Inner   struct {
		Next *chain `env:",init"`
	}
}

func TestABadDeclarationNamesItsField(t *testing.T) {
	type address struct {
		Host string `env:"HOST"`
	}
	type login struct {
		Key string `env:"KEY,secret"`
	}
	for want, err := range map[string]error{
		"Inner.Next: cannot be read, because its struct would hold itself without end": declared[chain](),
		"Chains.Inner.Next: cannot be read":                                            declared[struct{ Chains []chain }](),
		"HOST: is declared by both Main.Host and Spare.Host":                           declared[struct{ Main, Spare address }](),
		`Login.Key: has the unknown option "secret": write the tag secret:"true"`:      declared[struct{ Login login }](),
		"*envvar_test.address: must be a struct type":                                  declared[*address](),
		`Port: has the unknown option " required": the options are`: declared[struct {
			Port int `env:"PORT, required"`
		}](),
	} {
		require.ErrorIs(t, err, envvar.ErrDeclaration)
		assert.ErrorContains(t, err, want)
	}
}

func TestOptionsOfCaarlos0(t *testing.T) {
	type options struct {
		HTTPPort int `or:"80"`
		Home     url.URL
		Pattern  *regexp.Regexp `e:"MATCH"`
		Log      func()
		Inner    struct{ Depth time.Duration } `under:"IN_"`
	}
	r, err := envvar.NewRegistryWithOptions[options](envvar.Options{
		TagName: "e", DefaultValueTagName: "or", PrefixTagName: "under", UseFieldNameByDefault: true, RequiredIfNoDef: true,
	})
	require.NoError(t, err)
	got, err := r.Load(pairs("HOME=/h", "PATH=/bin", "MATCH=a+"))
	assert.Equal(t, []string{"IN_DEPTH: is required, but not set"}, reasons(err))
	assert.Equal(t, []any{80, "/h", "a+"}, []any{got.HTTPPort, got.Home.String(), got.Pattern.String()})

	_, err = envvar.NewRegistryWithOptions[harbour](envvar.Options{FuncMap: map[reflect.Type]env.ParserFunc{
		reflect.TypeFor[point](): func(string) (any, error) { return 1, nil },
	}})
	require.ErrorContains(t, err, "the parser of envvar_test.point returned a int")
}

type link struct{ *url.URL }

func (l *link) UnmarshalText(text []byte) (err error) {
	l.URL, err = url.Parse(string(text))
	return err
}

func TestATypeThatCannotPrintItsZeroValue(t *testing.T) {
	_, settings, err := registry[struct {
		Link link `env:"LINK"`
	}](t).Inspect(pairs())
	require.NoError(t, err)
	assert.Empty(t, settings[0].Value)
}

func TestMisuseIsAnError(t *testing.T) {
	got, err := ferries(t).Load(nil, pairs("FERRY_SEATS=9"))
	require.ErrorIs(t, err, envvar.ErrDeclaration)
	assert.Equal(t, []string{"Source: is nil"}, reasons(err))
	assert.EqualValues(t, 9, got.Seats)
	assert.Empty(t, ferries(t).Unknown(nil))
	_, err = ferries(t).Flags(nil)
	require.ErrorIs(t, err, envvar.ErrDeclaration)

	for _, r := range []*envvar.Registry[ferry]{nil, {}} {
		_, loadErr := r.Load()
		_, _, inspectErr := r.Inspect()
		_, flagsErr := r.Flags(new(flag.FlagSet))
		for _, err := range []error{loadErr, inspectErr, flagsErr, r.Validate(r.Default())} {
			assert.Equal(t, []string{"Registry: was not made by NewRegistry"}, reasons(err))
		}
		_, found := r.Lookup("FERRY_NAME")
		assert.False(t, found)
		assert.Empty(t, r.Settings(ferry{}))
		assert.Empty(t, r.Unknown())
		assert.Empty(t, r.Help()+r.Markdown())
	}
}
