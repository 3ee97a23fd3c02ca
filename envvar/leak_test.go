package envvar_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// These types mask themselves, each in its own way. Those with a parser quote what they refuse.
type (
	logged    string
	marshaled string
	printed   struct{ text string }
	lastTwo   struct{ text string }
	keyRing   []string
	parsed    struct{ Text string }
)

func (logged) LogValue() slog.Value            { return slog.StringValue("***") }
func (keyRing) LogValue() slog.Value           { return slog.StringValue("***") }
func (*parsed) LogValue() slog.Value           { return slog.GroupValue(slog.String("text", "***")) }
func (marshaled) MarshalText() ([]byte, error) { return []byte("***"), nil }
func (printed) String() string                 { return "***" }
func (l lastTwo) MarshalText() ([]byte, error) { return []byte("*" + l.text[len(l.text)-2:]), nil }

func refuseSpace(text []byte) error {
	if strings.ContainsAny(string(text), " #") || len(text) < 5 {
		return fmt.Errorf("bad key %s", text)
	}
	return nil
}

func (m *marshaled) UnmarshalText(text []byte) error { *m = marshaled(text); return refuseSpace(text) }
func (p *printed) UnmarshalText(text []byte) error   { p.text = string(text); return refuseSpace(text) }
func (l *lastTwo) UnmarshalText(text []byte) error   { l.text = string(text); return refuseSpace(text) }

// Each text that must not be shown holds "QZJ" or "7391". The tag "as" says how the test sets a field.
type safe struct {
	Early string `env:"EARLY,expand" as:"reference"`

	Word   string          `env:"WORD" deprecated:"OLD_WORD" secret:"true" envDefault:"QZJd" as:"bare"`
	PIN    uint16          `env:"PIN" secret:"true" max:"9000" as:"bare"`
	Phrase strong          `env:"PHRASE" secret:"true" as:"bare"`
	Tokens map[string]int8 `env:"TOKENS" secret:"true" as:"bare"`
	Peers  []struct {
		Keys []string `env:"KEYS" as:"bare"`
	} `envPrefix:"PEER_" secret:"true"`
	Stores map[string]*struct {
		Key  string   `env:"KEY" secret:"true" as:"bare"`
		Home *url.URL `env:"HOME" as:"url"`
	} `envPrefix:"STORE_"`

	PEM    string              `env:"PEM,file" also:"OLD_PEM" as:"file"`
	Count  int                 `env:"COUNT,file" as:"file"`
	Hosts  map[string][]uint16 `env:"HOSTS,file,expand" as:"file"`
	Sealed *url.URL            `env:"SEALED,file" secret:"true" as:"file"`

	DB       url.URL           `env:"DB" also:"OLD_DB" envDefault:"pg://me:QZJd@host" as:"url"`
	DSN      string            `env:"DSN" envDefault:"pg://me:QZJd@host" as:"url"`
	Mirrors  []*url.URL        `env:"MIRRORS" as:"url"`
	Brokers  []string          `env:"BROKERS" as:"url"`
	Backends map[string]string `env:"BACKENDS" envKeyValSeparator:"=" as:"url"`
	Link     link              `env:"LINK" as:"url"`
	Address  netip.Addr        `env:"ADDRESS" as:"url"`

	Logged    logged            `env:"LOGGED" also:"OLD_LOGGED" envDefault:"QZJd" as:"bare"`
	Marshaled marshaled         `env:"MARSHALED" also:"OLD_MARSHALED" envDefault:"QZJdefault" as:"bare"`
	Printed   *printed          `env:"PRINTED" as:"bare"`
	LastTwo   []lastTwo         `env:"LAST_TWO" as:"bare"`
	ByKey     map[logged]logged `env:"BY_KEY" as:"bare"`
	Ring      keyRing           `env:"RING" as:"bare"`
	Parsed    *parsed           `env:"PARSED" as:"bare"`

	Size  envvar.Size `env:"SIZE" as:"run-on"`
	On    bool        `env:"ON" as:"run-on"`
	Fuel  fuel        `env:"FUEL" as:"run-on"`
	Level slog.Level  `env:"LEVEL" as:"run-on"`

	Late int `env:"LATE,expand" as:"reference"`
}

// Validate is as careless as a program may be.
func (s *safe) Validate() error {
	return fmt.Errorf("%q %s %d %q %s %s %s", s.Word, s.Phrase, s.PIN, s.PEM, s.DB.String(), string(s.Logged), s.Early)
}

// everything returns all that the library can be made to say of a load, and then of the struct alone.
func everything[T any](t require.TestingT, r *envvar.Registry[T], sources ...envvar.Source) (ofLoad, ofStruct string) {
	var b strings.Builder
	flags := new(flag.FlagSet)
	flags.SetOutput(&b)
	_, err := r.Flags(flags)
	require.NoError(t, err)
	flags.PrintDefaults()

	var value T
	report, err := r.Parse(&value, sources...)
	fmt.Fprint(&b, r.Help(), r.Markdown(), r.Categories(), r.Unknown(sources...), inEveryForm(t, report, err))

	made := envvar.Listing(r.Settings(value))
	ofStruct = fmt.Sprint(r.Validate(value), made, made.LogValue())
	report, err = r.Parse(&value, pairs())
	return b.String(), ofStruct + inEveryForm(t, report, err)
}

func inEveryForm(t require.TestingT, report envvar.Report, err error) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%v %v %+v %#v", err, report, []envvar.Setting(report.Settings), report)
	require.NoError(t, json.NewEncoder(&b).Encode(report))
	for _, handler := range []slog.Handler{slog.NewJSONHandler(&b, nil), slog.NewTextHandler(&b, nil)} {
		slog.New(handler).Info("", "report", report, "error", err)
	}
	for _, s := range report.Settings {
		for err := error(s.Err); s.Err != nil && err != nil; err = errors.Unwrap(err) {
			fmt.Fprintf(&b, "%v %#v", err, err)
		}
	}
	return b.String()
}

// A planter draws an environment in which every variable holds text that must not be shown.
type planter struct {
	*maker
	names []string
	files map[string]string // the variables of a folder
}

func (p *planter) text() string {
	marks := rapid.StringMatching(`[a-z/#?@%:,;=$"\\ é]{0,3}`)
	if p.oneIn(2) {
		marks = rapid.StringMatching(`[a-z]{2,5}`)
	}
	if p.oneIn(6) {
		return pick(p.maker, "7391", "-7391", "97391", "a:7391")
	}
	return marks.Draw(p.T, "before") + "QZJ" + marks.Draw(p.T, "between") + "QZJ" + pick(p.maker, "ab", "ab\n", "ab\r\n")
}

func (p *planter) file() string {
	if p.oneIn(8) {
		return filepath.Join(p.folder, "missing")
	}
	p.maker.names++
	path := filepath.Join(p.folder, fmt.Sprint("file", p.maker.names))
	require.NoError(p.T, os.WriteFile(path, []byte(p.text()+pick(p.maker, "", "", "\nQZJ\n", "\x00")), 0o600))
	return path
}

func (p *planter) plant(v envvar.Var, name string) {
	switch as := v.Tag.Get("as"); {
	case as != "file" && p.oneIn(8):
		p.files[name] = p.text()
	case v.Secret && as == "bare" && p.oneIn(3):
		p.environment[name+"_FILE"] = p.file()
	case as == "bare":
		p.environment[name] = p.text()
	case as == "file" && p.oneIn(8):
		p.environment[name] = "-----BEGIN KEY-----\nQZJ\n" // in place of its path
	case as == "file":
		p.environment[name] = p.file()
	case as == "url":
		p.environment[name] = pick(p.maker, "", "a=", "http://a/b,") + "pg://me:" + p.text() + "@host" + pick(p.maker, "", ":x/%")
	case as == "run-on":
		p.environment[name] = pick(p.maker, "8GB", "1", "gas") + pick(p.maker, ",", " ", "\n", "; export ", " --") +
			pick(p.maker, "QZJ=", "token ", "") + "QZJ"
	default:
		p.environment[name] = "${" + pick(p.maker, p.names...) + "}"
	}
}

func TestNothingHiddenIsEverShown(t *testing.T) {
	r, err := envvar.NewRegistryWithOptions[safe](envvar.Options{Prefix: "APP_", FuncMap: map[reflect.Type]env.ParserFunc{
		reflect.TypeFor[*parsed](): func(text string) (any, error) { return &parsed{text}, refuseSpace([]byte(text)) },
	}})
	require.NoError(t, err)
	variables, quotable := map[string]envvar.Var{}, []string{}
	for _, c := range r.Categories() {
		for _, v := range c.Vars {
			for _, name := range append(v.Also, v.Name) {
				name = strings.NewReplacer("<n>", "0", "<key>", "MAIN").Replace(name)
				variables[name] = v
				if as := v.Tag.Get("as"); as == "bare" || as == "url" {
					quotable = append(quotable, name)
				}
			}
		}
	}
	root, said := t.TempDir(), map[string]int{}
	testkit.Property(t, func(t *rapid.T) {
		p := planter{&maker{T: t, folder: root, environment: map[string]string{}}, quotable, map[string]string{}}
		rarity := pick(p.maker, 2, 5, 20)
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			if p.oneIn(rarity) {
				p.plant(variables[name], name)
			}
		}
		text, ofStruct := everything(t, r, envvar.Map("drawn", p.environment), dir(t, root, p.files))
		if len(p.files) == 0 { // a struct does not tell which of its values came from a folder
			text += ofStruct
		}
		for line := range strings.Lines(strings.ReplaceAll(text, root, "")) {
			if i := max(strings.Index(line, "QZJ"), strings.Index(line, " 7391"), strings.Index(line, `"7391`)); i >= 0 {
				require.Fail(t, "shown", "%s\n%q\n%q", line[max(0, i-200):min(len(line), i+80)], p.environment, p.files)
			}
		}
		for _, sign := range signs {
			said[sign] += strings.Count(text, sign)
		}
	})
	for _, sign := range signs {
		assert.Positive(t, said[sign], sign)
	}
}

// signs shows that the property has met each way to hide text.
var signs = []string{"[secret]", "[file]", "me:xxxxx@host", "***", `..."`, "the file's text", "envvar_test.safe: ", "given"}

// dir writes files into a new folder within parent.
func dir(t require.TestingT, parent string, files map[string]string) envvar.Source {
	folder, err := os.MkdirTemp(parent, "")
	require.NoError(t, err)
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	source, err := envvar.Dir(folder)
	require.NoError(t, err)
	return source
}

func TestWhatIsShownInstead(t *testing.T) {
	r, key := registry[struct {
		PEM       string      `env:"PEM,file"`
		Token     string      `env:"TOKEN" secret:"true"`
		DB        *url.URL    `env:"DB"`
		DSN       string      `env:"DSN"`
		Logged    logged      `env:"LOGGED"`
		Marshaled marshaled   `env:"MARSHALED" also:"OLD"`
		Level     slog.Level  `env:"LEVEL"`
		Size      envvar.Size `env:"SIZE"`
		Ports     []uint16    `env:"PORTS"`
	}](t), file(t, "a\nb\n")
	for pair, want := range map[string]string{
		"PEM=" + key: key, "TOKEN_FILE=" + key: "[secret]", "LOGGED=a": "***", "MARSHALED=abcde": "***",
		"DB=pg://me:pw@host/db": "pg://me:xxxxx@host/db", "DB=me:pw@host": "me:xxxxx@host",
		"DB=https://host/a:b@c":                    "https://host/a:b@c",
		"DSN=pg://host/db?user=me&password=pw&a=b": "pg://host/db?user=me&password=xxxxx&a=b",
		"DSN=me:p@w@tcp(host)/db":                  "me:xxxxx@tcp(host)/db",
		"DSN=password='a b' host=h":                "password=xxxxx host=h",
		"DB=https://tk@host/a?api_key=k&sort=a":    "https://xxxxx@host/a?api_key=xxxxx&sort=a",
		"DB=ssh://git@host/a?access_token=t":       "ssh://git@host/a?access_token=xxxxx",
		"DSN=Server=a;Pwd=p;AccountKey=k==":        "Server=a;Pwd=xxxxx;AccountKey=xxxxx",
		"DSN=host=h password = p":                  "host=h password = xxxxx",
		"DSN=authorization: bearer t":              "authorization: xxxxx",
		"DSN=Authorization: Bearer t":              "Authorization: xxxxx",
		"DSN=a://me:1@b, c://:2/@3@d":              "a://me:xxxxx@b, c://:xxxxx@d",
	} {
		_, settings, err := r.Inspect(pairs("APP_" + pair))
		require.NoError(t, err)
		set := settings[slices.IndexFunc(settings, func(s envvar.Setting) bool { return s.Set })]
		assert.Equal(t, want, set.Value, pair)
	}
	const runsOn = "; it runs on into other text, which is not shown"
	for pair, want := range map[string]string{
		"TOKEN_FILE=/no/such/token": `="/no/such/token": cannot read the file`,
		"TOKEN_FILE=secrets/token":  `="secrets/token": cannot read the file`,
		"TOKEN_FILE=token.txt":      `="token.txt": cannot read the file`,
		"TOKEN_FILE=hunter2":        `="[secret]": cannot read the file`,
		"DB=pg://me:p/w@host":       `="pg://me:xxxxx@host": is not a valid url value; a mark such as /`,
		"MARSHALED=a b":             `="[secret]": is not a valid text value`,
		"LEVEL=loud":                `="loud": must be debug, info, warn or error`,
		"SIZE=8GB,HF_TOKEN=x":       `="8GB,...": is not a valid size value` + runsOn,
		"SIZE=8GBHF_TOKEN=x":        `="8...": is not a valid size value` + runsOn,
		"SIZE=-1 --token x":         `="-1 --...": must not be negative`,
		"SIZE=8 gigabytes":          `="8 gigabytes": has " gigabytes" after the number`,
		"SIZE=1,000":                `="1,000": must be one number, without commas`,
		"PORTS=80, 81,HF_TOKEN=x":   `="80, 81,...": is not a valid list value (0 to 65535)` + runsOn,
	} {
		_, err := r.Load(pairs("APP_" + pair))
		assert.Contains(t, strings.Join(reasons(err), "\n"), want, pair)
	}

	_, err := r.Load(pairs("APP_MARSHALED=first", "APP_OLD=second"))
	require.ErrorIs(t, err, envvar.ErrConflict, "values that look alike may differ")
}
