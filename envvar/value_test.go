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

// refuses holds that the field is refused with that advice, as a secret too, which is not quoted.
func refuses[V any](t *testing.T, advice, tag string, environment ...string) {
	t.Helper()
	require.ErrorContains(t, refusalOf[V](tag, environment...), advice, environment)
	err := refusalOf[V](tag+` secret:"true"`, environment...)
	require.ErrorIs(t, err, envvar.ErrSyntax)
	require.ErrorContains(t, err, advice)
	assert.NotContains(t, err.Error(), "hunter")
}

func TestExpandDropsOnlyAReference(t *testing.T) {
	const tag = `env:"V,expand"`
	for _, text := range []string{"hunter$word", "db://me:$ecret2hunter@db", "hunter$$A", "$2a$10$hunter", "hunter$!", "a${INNER}"} {
		refuses[string](t, `has a "$" that expand would drop`, tag, "V="+text, "INNER=hunter$word")
		assert.NotContains(t, refusalOf[string](tag, "V="+text, "INNER=hunter$word").Error(), "hunter")
	}
	for _, text := range []string{"${A:-hunter}", "${A-hunter}", "${A:?}", "${A:-${B}}", "${A}${hunter", "a${}"} {
		refuses[string](t, "not a plain ${NAME}", tag, "V="+text, "A=1")
	}
	for text, want := range map[string]string{
		"a${NONE}": "a", "a$NONE": "a", "a${none}": "a", "${no.ne}": "", "$no_proxy,a": ",a", "a$low${a-b}": "a12", "^a$": "^a$", "5$ a": "5$ a",
	} {
		reads(t, want, tag, "V="+text, "low=1", "a-b=2")
	}
}

func TestJSONIsNoListOrMap(t *testing.T) {
	const tag = `env:"V"`
	for _, text := range []string{`["hunter","b"]`, ` ["hunter"]`, "[]", "[1, 2]", `{"a":1,"b":2}`} {
		refuses[[]string](t, "is JSON, but must be written string,...", tag, "V="+text)
	}
	refuses[map[string]string](t, "is JSON, but must be written string:string,...", tag, `V={"a":"hunter"}`)
	refuses[*[]string](t, "is JSON", `env:"V,file"`, "V="+file(t, "[\n  \"hunter\",\n  \"b\"\n]\n"))

	for _, text := range []string{"[a-z]+,[0-9]", "[1]", "[1],[2]", "[::1]:80,[::2]", "{{,}}", `{"a":1}`} {
		reads(t, strings.Split(text, ","), tag, "V="+text)
	}
	reads(t, []string{`{"a":1,"b":2}`, "{}"}, `env:"V" envSeparator:";"`, `V={"a":1,"b":2};{}`)
	reads(t, []*regexp.Regexp{regexp.MustCompile(`["a"]`)}, tag, `V=["a"]`)
	reads(t, map[string]string{"a": `{"b":1}`}, tag, `V=a:{"b":1}`)
	reads(t, `["a","b"]`, tag, `V=["a","b"]`)
}

func TestThePairsOfOneKeyMustAgree(t *testing.T) {
	refuses[map[string]string](t, "has two values for one key", `env:"V"`, "V=hunter:1,b:1, hunter:2")
	refuses[map[int]*int](t, "has two values for one key", `env:"V"`, "V=16:1,0x10:2")
	reads(t, map[string]*int{"a": new(16)}, `env:"V"`, "V=a:16,a:0x10")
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
