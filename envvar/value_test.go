package envvar_test

import (
	"io/fs"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// loadOne loads a struct whose only field has the type V and that tag.
func loadOne[V any](tag string, environment ...string) (V, error) {
	typ := reflect.StructOf([]reflect.StructField{{Name: "V", Type: reflect.TypeFor[V](), Tag: reflect.StructTag(tag)}})
	options := envvar.Options{FuncMap: map[reflect.Type]env.ParserFunc{
		reflect.TypeFor[[]byte](): func(text string) (any, error) { return []byte(text), nil },
	}}
	value, declarations, refusals := envvar.LoadType(typ, options, pairs(environment...))
	got, _ := reflect.TypeAssert[V](value.Field(0))
	if errs := slices.Concat(declarations, refusals); len(errs) > 0 {
		return got, errs[0]
	}
	return got, nil
}

// reads holds that the field gets want, as a secret too.
func reads[V any](t *testing.T, want V, tag string, environment ...string) {
	t.Helper()
	for _, secret := range []string{"", ` secret:"true"`} {
		got, err := loadOne[V](tag+secret, environment...)
		require.NoError(t, err, "%s %q", tag, environment)
		assert.Equal(t, want, got, "%s %q", tag+secret, environment)
	}
}

func refusalOf[V any](tag string, environment ...string) error {
	_, err := loadOne[V](tag, environment...)
	return err
}

func TestWhiteSpace(t *testing.T) {
	reads(t, "\t", `env:"V" envDefault:"\t"`)
	reads(t, " a\r", `env:"V"`, "V= a\r")
	reads(t, "a", `env:"V" trim:"true"`, "V= a\r")
	reads(t, "a", `env:"V" oneOf:"a b"`, "V=a\r")
	reads(t, []string{"a b", " ", "\t", "c"}, `env:"V"`, "V= a b , ,\t,,c\r")
	reads(t, []string{"a", "c"}, `env:"V" trim:"true"`, "V=a, ,c")
	reads(t, map[string]string{"csv": ";", "tsv": "\t"}, `env:"V"`, "V=csv : ; , tsv:\t")
	reads(t, regexp.MustCompile("^a "), `env:"V"`, "V=^a ")
	reads(t, netip.IPv6Loopback(), `env:"V"`, "V=::1\r")
	reads(t, url.URL{Path: "/a"}, `env:"V"`, "V=/a\r")
}

func TestOnlyATextFileOfOneLineLosesItsEnd(t *testing.T) {
	for text, want := range map[string]string{"a\n": "a", " a \r\n": " a ", "\ufeffa\r\n": "a", "\n": ""} {
		reads(t, want, `env:"V,file"`, "V="+file(t, text))
	}
	for _, whole := range []string{
		"", "a", "a\r", "a\n\n", "-----BEGIN KEY-----\nab\n-----END KEY-----\n", "a\r\nb\r\n", "\x80key\n", "key\x00\n",
	} {
		reads(t, whole, `env:"V,file"`, "V="+file(t, whole))
		reads(t, []byte(whole), `env:"V,file"`, "V="+file(t, whole))
	}
	reads(t, []int{1, 2}, `env:"V,file" envSeparator:"\n"`, "V="+file(t, "1\r\n2\r\n"))
}

func TestEmptyNeverBecomesAZero(t *testing.T) {
	pattern, err := loadOne[*regexp.Regexp](`env:"V" envDefault:"^admin$"`, "V=")
	require.ErrorIs(t, err, envvar.ErrEmpty)
	assert.False(t, pattern.MatchString("anyone"))
	for i, err := range []error{
		refusalOf[net.IP](`env:"V"`, "V="), refusalOf[netip.Addr](`env:"V"`, "V= "), refusalOf[*url.URL](`env:"V"`, "V="),
		refusalOf[time.Location](`env:"V"`, "V="), refusalOf[fs.FileMode](`env:"V"`, "V="),
		refusalOf[map[string]regexp.Regexp](`env:"V"`, "V=a:"), refusalOf[regexp.Regexp](`env:"V,expand"`, "V=$NONE"),
		refusalOf[regexp.Regexp](`env:"V,file"`, "V="+file(t, "\n")),
	} {
		require.ErrorIs(t, err, envvar.ErrEmpty, i)
	}
	reads(t, "", `env:"V" envDefault:"a"`, "V=")
	reads[[]int](t, nil, `env:"V" envDefault:"1"`, "V=")
	reads[map[int]int](t, nil, `env:"V" envDefault:"1:1"`, "V=")
}

func TestAMapOfLists(t *testing.T) {
	reads(t, map[string][]string{"a": {"1", "3"}, "b": {"2"}, "c": nil}, `env:"V"`, "V=a:1, b:2, a:3, c:")
	require.ErrorIs(t, refusalOf[map[string][]uint](`env:"V" max:"2"`, "V=a:1,a:3"), envvar.ErrRange)

	type headers struct {
		Extra url.Values `env:"EXTRA" envDefault:"b:2,a:3,b:1,c:"`
	}
	r := registry[headers](t)
	assert.Equal(t, "a:3,b:2,b:1,c:", r.Settings(r.Default())[0].Value)
	require.NoError(t, r.Validate(r.Default()))
	require.ErrorContains(t, r.Validate(headers{url.Values{"a": {"1,2"}}}), "holds a comma")
}

func TestFileModes(t *testing.T) {
	mode, _ := registry[struct {
		Mode fs.FileMode `env:"MODE"`
	}](t).Lookup("APP_MODE")
	for text, want := range map[string]fs.FileMode{
		"0644": 0o644, "644": 0o644, "0o600": 0o600, "0420": 0o420, "0": 0, "2775": fs.ModeSetgid | 0o775,
		"05700": fs.ModeSetuid | fs.ModeSticky | 0o700,
	} {
		reads(t, want, `env:"V"`, "V="+text)
		canonical, err := mode.Canonical(text)
		require.NoError(t, err)
		reads(t, want, `env:"V"`, "V="+canonical)
	}
	refused := strings.Fields("-644 0x1a4 rw-r--r-- 017777 0o")
	for _, usual := range []int{0o400, 0o440, 0o444, 0o600, 0o640, 0o644, 0o660, 0o664, 0o666, 0o700, 0o750, 0o755, 0o770} {
		refused = append(refused, strconv.Itoa(usual)) // in decimal
	}
	for _, text := range refused {
		require.Error(t, refusalOf[fs.FileMode](`env:"V"`, "V="+text), text)
	}
}
