package envvar_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

type fuel string

func (fuel) Choices() []string { return []string{"diesel", "petrol|gas", "|auto"} }

type ferry struct {
	Name   string        `env:"NAME" envDefault:"Ada" desc:"Painted on the bow."`
	Seats  uint16        `env:"SEATS" also:"PLACES" envDefault:"80" min:"1" max:"500"`
	Stops  []string      `env:"STOPS" envDefault:"north,south"`
	Log    slog.Level    `env:"LOG" envDefault:"WARN" category:"crew"`
	Radio  netip.Addr    `env:"RADIO"`
	Wait   time.Duration `env:"WAIT" envDefault:"1m" max:"1h"`
	Engine struct {
		Fuel fuel `env:"FUEL" envDefault:"diesel"`
		Trim int8 `env:"TRIM" envDefault:"1" not:"0"`
	} `envPrefix:"ENGINE_"`
	Open    bool `env:"OPEN"`
	Skipped int  `env:"-"`
}

func ferries(t *testing.T) *envvar.Registry[ferry] {
	t.Helper()
	r, err := envvar.NewRegistry[ferry]("FERRY_")
	require.NoError(t, err)
	return r
}

func pairs(p ...string) envvar.Source { return envvar.Pairs("test", p) }

func TestCategoriesKeepDeclarationOrder(t *testing.T) {
	var got []string
	for _, c := range ferries(t).Categories() {
		for _, v := range c.Vars {
			got = append(got, strings.Join([]string{c.Name, v.Name, v.Type, v.Default, v.Allowed, v.Description}, "|"))
		}
	}
	assert.Equal(t, []string{
		"core|FERRY_NAME|string|Ada||Painted on the bow.",
		"core|FERRY_SEATS|unsigned|80|1 to 500|",
		"core|FERRY_STOPS|list|north,south||",
		"core|FERRY_RADIO|text|||",
		"core|FERRY_WAIT|duration|1m0s|-2562047h47m16.854775808s to 1h0m0s|",
		"core|FERRY_OPEN|bool|0||",
		"crew|FERRY_LOG|text|WARN||",
		"engine|FERRY_ENGINE_FUEL|enum|diesel|diesel, petrol (also gas) or empty (also auto)|",
		"engine|FERRY_ENGINE_TRIM|signed|1|-128 to 127, not 0|",
	}, got)
}

func TestLoadReadsEachType(t *testing.T) {
	got, err := ferries(t).Load(pairs("FERRY_STOPS= a, b ,,c", "FERRY_LOG=debug", "FERRY_RADIO=::1\r", "FERRY_WAIT=1m30s",
		"FERRY_ENGINE_FUEL=GAS", "FERRY_ENGINE_TRIM=-3", "FERRY_OPEN=Yes", "FERRY_PLACES=0x10"))
	require.NoError(t, err)
	want := ferry{Name: "Ada", Seats: 16, Stops: []string{"a", "b", "c"}, Log: slog.LevelDebug, Radio: netip.IPv6Loopback(), Wait: 90 * time.Second, Open: true}
	want.Engine.Fuel, want.Engine.Trim = "petrol", -3
	assert.Equal(t, want, got)
}

func TestEmptyIsNotUnset(t *testing.T) {
	got, settings, err := ferries(t).Inspect(pairs("FERRY_NAME=", "FERRY_STOPS=", "FERRY_ENGINE_FUEL=", "FERRY_SEATS="))
	require.ErrorIs(t, err, envvar.ErrEmpty)
	assert.Empty(t, got.Name)
	assert.Empty(t, got.Stops)
	assert.Empty(t, got.Engine.Fuel)
	assert.EqualValues(t, 80, got.Seats)
	assert.True(t, settings[0].Set)
	assert.Nil(t, settings[0].Err)
	assert.NotNil(t, settings[1].Err)
	assert.False(t, settings[3].Set)
}

func TestErrorsComeTogetherAndKeepDefaults(t *testing.T) {
	r := ferries(t)
	got, err := r.Load(pairs("FERRY_SEATS=-1", "FERRY_WAIT=2h", "FERRY_ENGINE_FUEL=deisel", "FERRY_RADIO=\x1b[2J"))
	assert.Equal(t, r.Default(), got)
	require.ErrorIs(t, err, envvar.ErrNegative)
	require.ErrorIs(t, err, envvar.ErrRange)
	require.ErrorContains(t, err, `FERRY_WAIT="2h" (test): must be at most 1h0m0s`)
	require.ErrorContains(t, err, "did you mean diesel?")
	assert.NotContains(t, err.Error(), "\x1b")
	assert.Len(t, strings.Split(err.Error(), "\n"), 4)

	var first *envvar.Error
	require.ErrorAs(t, err, &first)
	assert.Equal(t, []string{"FERRY_SEATS", "-1", "test"}, []string{first.Name, first.Raw, first.Origin})
}

func TestALaterSourceWins(t *testing.T) {
	t.Setenv("FERRY_SEATS", "junk")
	t.Setenv("FERRY_NAME", "Bea")
	got, settings, err := ferries(t).Inspect(envvar.Process(), envvar.Map("flags", map[string]string{"FERRY_PLACES": " 7"}))
	require.NoError(t, err)
	assert.EqualValues(t, 7, got.Seats)
	assert.Equal(t, envvar.Entry{Name: "FERRY_NAME", Raw: "Bea", Origin: "environment"}, settings[0].From)
	assert.Equal(t, envvar.Entry{Name: "FERRY_PLACES", Raw: " 7", Origin: "flags"}, settings[1].From)

	got, err = ferries(t).Load(pairs("FERRY_OPEN=0", "FERRY_OPEN=1"))
	require.NoError(t, err)
	assert.Equal(t, "Ada", got.Name, "given sources replace the process environment")
	assert.True(t, got.Open)
}

func TestTwoNamesMustAgree(t *testing.T) {
	got, err := ferries(t).Load(pairs("FERRY_SEATS=16", "FERRY_PLACES=0x10"))
	require.NoError(t, err)
	assert.EqualValues(t, 16, got.Seats)

	got, err = ferries(t).Load(pairs("FERRY_SEATS=16", "FERRY_PLACES=17"))
	require.ErrorIs(t, err, envvar.ErrConflict)
	assert.EqualValues(t, 80, got.Seats)

	_, err = ferries(t).Load(pairs("FERRY_SEATS=16", "FERRY_PLACES=x"))
	require.ErrorContains(t, err, `FERRY_PLACES="x"`)
}

func TestValidate(t *testing.T) {
	r := ferries(t)
	require.NoError(t, r.Validate(r.Default()))
	for want, change := range map[string]func(*ferry){
		"must be at most 500":      func(f *ferry) { f.Seats = 501 },
		"must not be 0":            func(f *ferry) { f.Engine.Trim = 0 },
		`must be written "petrol"`: func(f *ferry) { f.Engine.Fuel = "GAS" },
		"holds a comma":            func(f *ferry) { f.Stops = []string{"a,b"} },
		"NUL":                      func(f *ferry) { f.Name = "a\x00b" },
	} {
		f := r.Default()
		change(&f)
		assert.ErrorContains(t, r.Validate(f), want)
	}
}

func declared[T any]() error {
	_, err := envvar.NewRegistry[T]("X_")
	return err
}

func TestBadDeclarations(t *testing.T) {
	type inner struct {
		A int `env:"A"`
	}
	for want, err := range map[string]error{
		"unsupported type complex128": declared[struct {
			A complex128 `env:"A"`
		}](),
		"X_A: is declared by both A and B": declared[struct {
			A int `env:"A"`
			B int `env:"B" also:"A"`
		}](),
		`X_A="-1": bad default: must not be negative`: declared[struct {
			A uint `env:"A" envDefault:"-1"`
		}](),
		"bad default: must be at least 1": declared[struct {
			A uint `env:"A" envDefault:"0" min:"1"`
		}](),
		"bad max: must be at least 5": declared[struct {
			A uint `env:"A" envDefault:"5" min:"5" max:"4"`
		}](),
		"need a numeric type": declared[struct {
			A string `env:"A" min:"1"`
		}](),
		`unknown option "secret"`: declared[struct {
			A string `env:"A,secret"`
		}](),
		"has no variable": declared[struct {
			A int `envconfig:"A"`
		}](),
		"X_<n>_A: is declared by both": declared[struct{ A, B []inner }](),
		"all items would share it": declared[struct {
			In []struct {
				A int `env:"A" also:"/B"`
			}
		}](),
		"unsupported type [][]int": declared[struct {
			A [][]int `env:"A"`
		}](),
		"bad secret tag": declared[struct {
			A string `env:"A" secret:"ture"`
		}](),
		"oneOf needs a string": declared[struct {
			A int `env:"A" oneOf:"1 2"`
		}](),
		"bad min: is not a number": declared[struct {
			A float64 `env:"A" min:"NaN"`
		}](),
		"an exported field": declared[struct{ inner }](),
		"must be a struct":  declared[int](),
	} {
		require.ErrorIs(t, err, envvar.ErrDeclaration, want)
		assert.ErrorContains(t, err, want)
	}
}

// here returns the place of its own call.
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line)
}

func TestErrorsNameTheCall(t *testing.T) {
	r, bad := ferries(t), pairs("FERRY_SEATS=-1")
	seats, _ := r.Lookup("FERRY_SEATS")
	wrapped, err := envvar.NewRegistryWithOptions[ferry](envvar.Options{Prefix: "FERRY_", CallerSkip: 1})
	require.NoError(t, err)
	wrapper := func() error { _, err := wrapped.Load(bad); return err }
	for name, call := range map[string]func() (string, error){
		"NewRegistry":  func() (string, error) { _, err := envvar.NewRegistry[int](""); return here(), err },
		"Load":         func() (string, error) { _, err := r.Load(bad); return here(), err },
		"Inspect":      func() (string, error) { _, _, err := r.Inspect(bad); return here(), err },
		"Parse":        func() (string, error) { _, err := envvar.Parse(new(int), envvar.Options{}); return here(), err },
		"Parse method": func() (string, error) { _, err := r.Parse(new(ferry), bad); return here(), err },
		"Validate":     func() (string, error) { return here(), r.Validate(ferry{}) },
		"Canonical":    func() (string, error) { _, err := seats.Canonical("x"); return here(), err },
		"wrapper":      func() (string, error) { return here(), wrapper() },
	} {
		want, err := call()
		e, ok := errors.AsType[*envvar.Error](err)
		require.True(t, ok, name)
		assert.Equal(t, want, fmt.Sprintf("%s:%d", e.File, e.Line), name)
		assert.Regexp(t, `^registry_test\.go:\d+: `, err.Error(), name)
	}
}

func TestConcurrentUseSharesNothing(t *testing.T) {
	r, source := ferries(t), pairs("FERRY_SEATS=9")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got, settings, err := r.Inspect(source)
			assert.NoError(t, err)
			assert.Equal(t, []string{"north", "south"}, got.Stops)
			assert.Equal(t, []string{"FERRY_PLACES"}, settings[1].Also)
			got.Stops[0], settings[1].Also[0] = "changed", "changed"
		})
	}
	group.Wait()
}

func TestProcessListsTheEnvironment(t *testing.T) {
	t.Setenv("FERRY_NAME", "a=b")
	assert.Contains(t, slices.Collect(envvar.Process().All()), envvar.Entry{Name: "FERRY_NAME", Raw: "a=b", Origin: "environment"})
}
