package envvar_test

import (
	"errors"
	"flag"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

var errWeak = errors.New("weak")

type strong string

func (s *strong) UnmarshalText(text []byte) error {
	if len(text) < 12 {
		return fmt.Errorf("%s is %w", text, errWeak)
	}
	*s = strong(text)
	return nil
}

type vault struct {
	Early    string          `env:"EARLY,expand"`
	Password string          `env:"PASSWORD" also:"/OLD_PASSWORD" envDefault:"\x68unter2" secret:"true" desc:"Opens it."`
	Phrase   strong          `env:"PHRASE" secret:"true"`
	PIN      uint32          `env:"PIN" max:"9999" secret:"true"`
	Keys     []string        `env:"KEYS" secret:"true"`
	Tokens   map[string]int8 `env:"TOKENS" secret:"true"`
	Store    *url.URL        `env:"STORE,file" secret:"true"`
	DSN      string          `env:"DSN,expand" envDefault:"db://me:${APP_PASSWORD}@host"`
	Copy     int             `env:"COPY,expand"`
	Cache    string          `env:"CACHE,expand" envDefault:"${HOME}/cache"`
	Accounts []struct {
		Key int `env:"KEY"`
	} `envPrefix:"ACCOUNT_" secret:"true"`
}

func TestSecretsNeverShow(t *testing.T) {
	for _, environment := range []string{
		"", "APP_PASSWORD=hunter2x", "APP_PASSWORD=hunter2\x00", "APP_PASSWORD=hunter2a OLD_PASSWORD=hunter2b", "APP_PASWORD=hunter2",
		"APP_PHRASE=hunter2", "APP_PHRASE=hunter2hunter2", "APP_PIN=1hunter2", "APP_PIN=7654321", "APP_PIN=07654321",
		"APP_KEYS=a,hunter2", "APP_TOKENS=hunter2", "APP_TOKENS=hunter2:1", "APP_TOKENS=a:hunter2",
		"APP_STORE=hunter2", "APP_STORE=" + file(t, "db://me:hunter2@host"), "APP_STORE=" + file(t, "db://me:hunter2@host\n"),
		"APP_COPY=$APP_DSN", "APP_COPY=$VIA VIA=$OLD_PASSWORD OLD_PASSWORD=hunter2", "APP_EARLY=$APP_DSN APP_DSN=$APP_KEYS APP_KEYS=hunter2",
		"APP_ACCOUNT_0_KEY=hunter2", "APP_ACCOUNT_0_KEY=7654321 APP_EARLY=$APP_ACCOUNT_0_KEY",
	} {
		ofLoad, ofStruct := everything(t, registry[vault](t), pairs(strings.Split(environment, " ")...))
		said := ofLoad + ofStruct
		assert.Empty(t, regexp.MustCompile(".{0,80}(unter2|7654321)").FindString(said), environment)
		assert.Contains(t, said, "[secret]")
	}

	r := registry[vault](t)
	assert.Equal(t, []string{`APP_PIN="[secret]": is not a valid unsigned value (0 to 9999)`}, reasons(r.Validate(vault{PIN: 7654321})))
	pin, _ := r.Lookup("APP_PIN")
	_, err := pin.Canonical("1hunter2")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.NotContains(t, declared[struct {
		PIN int `env:"PIN" envDefault:"1hunter2" secret:""`
	}]().Error(), "hunter2")
}

func TestABadDeclarationShowsNoSecretDefault(t *testing.T) {
	type unnamed = struct {
		Key string `env:"KEY,oops" envDefault:"hunter2" secret:"true"`
	}
	for _, err := range []error{declared[unnamed](), declared[*unnamed](), declared[struct {
		Keys map[string]unnamed `env:"KEYS"`
	}](), declared[struct {
		Key string `envconfig:"KEY" default:"hunter2" secret:"true"`
	}]()} {
		require.Error(t, err)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestADollarInASecretStartsNoReference(t *testing.T) {
	got, err := registry[vault](t).Load(pairs(
		"APP_PASSWORD=a$HOME$$${b}$", "HOME=/h", "APP_EARLY=$APP_PASSWORD", "APP_CACHE=$APP_DSN/$HOME"))
	require.NoError(t, err)
	assert.Equal(t, []string{"a$HOME$$${b}$", "db://me:a$HOME$$${b}$@host", "db://me:a$HOME$$${b}$@host//h"},
		[]string{got.Early, got.DSN, got.Cache})
}

func TestAnotherLibrarysTagHidesNoneOfOurs(t *testing.T) {
	tag := reflect.StructTag(`env:"PIN" match:"^\d+\"$" max:"9" secret:"true"`)
	typ := reflect.StructOf([]reflect.StructField{{Name: "PIN", Type: reflect.TypeFor[int](), Tag: tag}})
	_, declarations, refusals := envvar.LoadType(typ, envvar.Options{}, pairs("PIN=1234"))
	require.Empty(t, declarations)
	require.Len(t, refusals, 1)
	assert.EqualError(t, refusals[0], `PIN="[secret]" (test): is not a valid signed value (at most 9)`)
}

func TestSecretsLoadExactly(t *testing.T) {
	r := registry[vault](t)
	got, settings, err := r.Inspect(pairs("APP_PASSWORD= a\n", "APP_KEYS=a, b ,", "APP_PIN=12\n", "HOME=/h"))
	require.NoError(t, err)
	assert.Equal(t, vault{Password: " a\n", Keys: []string{"a", "b"}, PIN: 12, DSN: "db://me: a\n@host", Cache: "/h/cache"}, got)
	require.NoError(t, r.Validate(got))
	assert.Equal(t, "/h/cache", settings[9].Value, "it quotes no secret")
	assert.Equal(t, "Opens it.", settings[1].Tag.Get("desc"))

	type key struct {
		Key string `env:"KEY,file" secret:"true"`
	}
	binary, err := registry[key](t).Load(pairs("APP_KEY=" + file(t, "\ufeff\x00\n")))
	require.NoError(t, err)
	assert.Equal(t, "\ufeff\x00\n", binary.Key)
}

func TestARefusedSecretStillSaysWhy(t *testing.T) {
	_, err := registry[vault](t).Load(pairs("APP_PHRASE=short", "APP_PIN=-1"))
	require.ErrorIs(t, err, errWeak)
	require.ErrorIs(t, err, envvar.ErrNegative)
	assert.Equal(t, []string{
		`APP_PHRASE="[secret]": is not a valid text value`,
		`APP_PIN="[secret]": must not be negative`,
	}, reasons(err))
}

func TestOtherSecretsThatOnlyANameShows(t *testing.T) {
	r := registry[struct {
		Joined string `env:"PGPASSWORD"`
		Short  string `env:"DB_PWD"`
		Bytes  []byte `env:"HMAC_KEY"`
		Header string `env:"HEADER,expand" envDefault:"a ${HF_TOKEN}"`
		Folder string `env:"FOLDER,expand" envDefault:"${PWD}/data"`
		Bypass string `env:"BYPASS"`
	}](t)
	_, settings, err := r.Inspect(pairs("APP_PGPASSWORD=hunter2", "APP_DB_PWD=hunter2", "APP_HMAC_KEY=hunter2",
		"HF_TOKEN=hunter2", "PWD=/srv", "APP_BYPASS=cache"))
	require.ErrorContains(t, err, `APP_HMAC_KEY="[secret]"`)
	assert.NotContains(t, err.Error(), "hunter2")
	var shown []string
	for _, s := range settings {
		shown = append(shown, s.Value)
	}
	assert.Equal(t, []string{"[secret]", "[secret]", "", "[secret]", "/srv/data", "cache"}, shown)
}

func TestWhatIsHiddenIsLoadedWhole(t *testing.T) {
	type options struct {
		Args string  `env:"ARGS"`
		Hook url.URL `env:"HOOK"`
	}
	const args, hook = "-Ddb.password=hunter2 --token hunter2", "https://a.example/hooks/hunter2hunter2hunter2?sig=hunter2"
	r, source := registry[options](t), pairs("APP_ARGS="+args, "APP_HOOK="+hook)
	var got options
	report, err := r.Parse(&got, source)
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(report), "hunter2")
	assert.Equal(t, []string{args, args, hook}, []string{got.Args, r.Settings(got)[0].Value, got.Hook.String()})
}

func TestFreeTextUnderTheNameOfASecretIsHidden(t *testing.T) {
	type untagged struct {
		Key      string   `env:"STRIPE_KEY" envDefault:"hunter2d"`
		Tokens   []string `env:"TOKENS"`
		Header   string   `env:"HEADER,expand" envDefault:"Bearer ${APP_STRIPE_KEY}"`
		Public   string   `env:"PUBLIC_KEY" secret:"false"`
		Sort     string   `env:"SORT_KEY" oneOf:"name date"`
		Most     int      `env:"MAX_TOKENS"`
		Provider string   `env:"SECRET_PROVIDER"`
	}
	r := registry[untagged](t)
	source := pairs("APP_STRIPE_KEY=hunter2", "APP_TOKENS=a,hunter2", "APP_PUBLIC_KEY=ssh", "APP_SORT_KEY=date",
		"APP_MAX_TOKENS=9", "APP_SECRET_PROVIDER=vault")
	ofLoad, ofStruct := everything(t, r, source)
	assert.NotContains(t, ofLoad+ofStruct, "unter2")

	value, loaded, err := r.Inspect(source)
	require.NoError(t, err)
	assert.Equal(t, "Bearer hunter2", value.Header)
	schema, err := envvar.ParseSchema(r.Schema())
	require.NoError(t, err)
	for _, settings := range [][]envvar.Setting{loaded, schema.Inspect(source)} {
		shown := map[string]string{}
		for _, s := range settings {
			shown[s.Name] = s.Value
		}
		delete(shown, "APP_HEADER") // a schema expands nothing
		assert.Equal(t, map[string]string{
			"APP_STRIPE_KEY": "[secret]", "APP_TOKENS": "[secret]",
			"APP_PUBLIC_KEY": "ssh", "APP_SORT_KEY": "date", "APP_MAX_TOKENS": "9", "APP_SECRET_PROVIDER": "vault",
		}, shown)
	}

	// A name changes only what is shown.
	set := flag.NewFlagSet("", flag.ContinueOnError)
	_, err = r.Flags(set)
	require.NoError(t, err)
	assert.NotNil(t, set.Lookup("stripe-key"))
	assert.Len(t, r.Unknown(pairs("APP_STRIPE_KEY_FILE=key")), 1)

	written, err := envvar.ParseSchema([]byte(`{"properties": {"SHOP_TOKEN": {"type": "string"}}}`))
	require.NoError(t, err)
	assert.Equal(t, "[secret]", written.Inspect(pairs("SHOP_TOKEN=hunter2"))[0].Value)
}
