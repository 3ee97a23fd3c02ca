package envvar_test

import (
	"flag"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

type kiosk struct {
	Port  uint16 `env:"PORT" also:"/PORT" envDefault:"80" min:"1" desc:"Where *it* listens, as <host>:port."`
	Store struct {
		Key   string        `env:"KEY,required" secret:"true"`
		Cert  string        `env:"CERT,file" secret:"true"`
		Grace time.Duration `env:"GRACE" max:"1h"`
	} `envPrefix:"STORE_"`
	Debug  *bool           `env:"DEBUG"`
	Limits map[string]uint `env:"RATE_LIMITS,expand" envDefault:"all:${APP_BASE}"`
	Shelf  []struct {
		Size envvar.Size `env:"SIZE" min:"1"`
	} `envPrefix:"SHELF_"`
}

func TestHelp(t *testing.T) {
	assert.Equal(t, `core
  APP_PORT
      Where *it* listens, as <host>:port.
      type: unsigned; default: 80; allowed: 1 to 65535; also read as: PORT
  APP_DEBUG
      type: bool
  APP_RATE_LIMITS
      type: map; default: all:${APP_BASE}; form: string:unsigned,...; expands:
      ${NAME}

store
  APP_STORE_KEY
      type: string; required: yes; secret: yes; or in the file at:
      APP_STORE_KEY_FILE
  APP_STORE_CERT
      type: string; secret: yes; given as: the path of a file that holds it
  APP_STORE_GRACE
      type: duration; default: 0s; allowed: at most 1h0m0s

shelf
  APP_SHELF_<n>_SIZE
      type: size; allowed: at least 1
`, registry[kiosk](t).Help())
}

func TestMarkdown(t *testing.T) {
	page := registry[kiosk](t).Markdown()
	assert.True(t, strings.HasPrefix(page, `## Category core

### APP_PORT

Where \*it\* listens, as \<host>:port.

- **type:** unsigned
- **default:** 80
`), page)
	assert.Contains(t, page, "\n## Category shelf\n\n"+`### APP_SHELF\_\<n>\_SIZE`+"\n\n- **type:** size\n")
}

func TestListing(t *testing.T) {
	_, settings, _ := registry[kiosk](t).Inspect(
		pairs("PORT=0x50", "APP_STORE_GRACE=2h", "APP_SHELF_0_SIZE=2k"),
		envvar.Pairs("a long\x1b[2J origin", []string{"APP_RATE_LIMITS=uploads:1,downloads:2,everything else:300000,x:1"}))
	assert.Equal(t, `SETTING            VALUE                                          FROM

core
* APP_PORT         80                                             test
      written PORT="0x50"; default 80; also read as PORT
  APP_DEBUG        (empty)                                        default
* APP_RATE_LIMITS  (below)                                        (below)
      "downloads:2,everything else:300000,uploads:1,x:1"
      from a long\x1b[2J origin
      written "uploads:1,downloads:2,everything else:300000,x:1"; default
      all:${APP_BASE}

store
! APP_STORE_KEY    (empty)                                        default
      is required, but not set
  APP_STORE_CERT   (empty)                                        default
! APP_STORE_GRACE  0s                                             default
      refused APP_STORE_GRACE="2h" from test

shelf
* APP_SHELF_0_SIZE 2048 (2 KiB)                                   test
      written "2k"
`, envvar.Listing(settings).String())

	var log strings.Builder
	slog.New(slog.NewJSONHandler(&log, nil)).Info("", "settings", envvar.Listing{settings[0], settings[3]})
	assert.Contains(t, log.String(), `"settings":{"APP_PORT":{"value":"80","from":"test"},`+
		`"APP_STORE_GRACE":{"value":"0s","from":"default","error":"must be at most 1h0m0s"}}`)
}

func TestABooleanIsShownAsAWord(t *testing.T) {
	_, settings, _ := registry[kiosk](t).Inspect(pairs("APP_DEBUG=true"))
	debug := envvar.Listing(settings[4:5])
	assert.Equal(t, "[APP_DEBUG=[value=true from=test]]", debug.LogValue().String())
	assert.NotContains(t, debug.String(), "written")
}

func TestFlagsWin(t *testing.T) {
	r, set := registry[kiosk](t), flag.NewFlagSet("test", flag.ContinueOnError)
	flags, err := r.Flags(set)
	require.NoError(t, err)
	require.NoError(t, set.Parse([]string{"-port", "1", "-port=0x10", "-debug", "-store-grace=2h", "-store-cert", file(t, "pem"), "rest"}))
	got, settings, err := r.Inspect(pairs("PORT=junk", "APP_STORE_KEY=k", "APP_BASE=3"), flags)
	assert.Equal(t, []string{`APP_STORE_GRACE="2h" (flag -store-grace): must be at most 1h0m0s`}, reasons(err))
	assert.Equal(t, []any{uint16(16), true, "pem", uint(3)}, []any{got.Port, *got.Debug, got.Store.Cert, got.Limits["all"]})
	assert.Equal(t, "flag -port", settings[0].From.Origin)
	assert.Nil(t, set.Lookup("store-key"), "a secret has no flag")

	var usage strings.Builder
	set.SetOutput(&usage)
	set.PrintDefaults()
	assert.Contains(t, usage.String(), "-port unsigned\n    \tWhere *it* listens, as <host>:port. Allowed: 1 to 65535. (APP_PORT=unsigned) (default 80)\n")

	_, err = r.Flags(set)
	require.ErrorIs(t, err, envvar.ErrDeclaration)
	require.ErrorContains(t, err, "APP_PORT: cannot have the flag -port")
}

func unknown[T any](r *envvar.Registry[T], names string) (found []string) {
	for _, u := range r.Unknown(pairs(strings.Fields(strings.ReplaceAll(names+" ", " ", "=1 "))...)) {
		found = append(found, u.Name+">"+u.Nearest)
	}
	return found
}

func TestUnknown(t *testing.T) {
	r := registry[kiosk](t)
	assert.Empty(t, unknown(r, "HOME APPLE PORT APP_PORT APP_BASE APP_SHELF_0_SIZE APP_SHELF_1_SIZE"))
	assert.Equal(t, []string{
		"APP_GRACE>APP_STORE_GRACE", "APP_PROT>APP_PORT", "APP_SHELF_0_SIEZ>APP_SHELF_0_SIZE", "APP_SHELF_2_SIZE>APP_SHELF_1_SIZE",
		"APP_STORE_GRACE_MS>APP_STORE_GRACE", "APP_STORE_OWNER>", "APP_X>", "app_debug>APP_DEBUG",
	}, unknown(r, "APP_PROT app_debug APP_X APP_GRACE APP_STORE_GRACE_MS APP_STORE_OWNER APP_SHELF_0_SIEZ APP_SHELF_2_SIZE"))
	assert.Equal(t, []string{"APP_SHELF_1_SIZE>APP_SHELF_0_SIZE"}, unknown(r, "APP_SHELF_1_SIZE"))
	assert.Equal(t, `test: nothing reads "APP_PORT\x1b"; did you mean APP_PORT?`, r.Unknown(pairs("APP_PORT\x1b=1"))[0].String())
}

func TestUnknownWithNoPrefix(t *testing.T) {
	r, err := envvar.NewRegistry[struct {
		Host string `env:"HOST"`
		Port int    `env:"HTTP_PORT"`
		Cert string `env:"SSL_CERT"`
	}]("")
	require.NoError(t, err)
	assert.Equal(t, []string{"HTTP_PROT>HTTP_PORT"}, unknown(r, "HOME HTTP_PROXY HTTP_PROT SSL_CERT_FILE"))
}
