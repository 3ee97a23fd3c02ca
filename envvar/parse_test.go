package envvar_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
)

type database struct {
	Host     string `env:"HOST,required" also:"SERVER"`
	ReadHost string `env:"READ_HOST"`
	Port     uint16 `env:"PORT" envDefault:"5432" min:"1024" deprecated:"TCP_PORT"`
	Password string `env:"PASSWORD" secret:"true"`
}

var errSameHost = errors.New("the hosts must differ")

func (d database) Validate() error {
	if d.Host == d.ReadHost {
		return errSameHost
	}
	return nil
}

type shop struct {
	Name   string              `env:"NAME,required"`
	Tags   []string            `env:"TAGS" envDefault:"a"`
	Legacy bool                `env:"LEGACY" deprecated:"true"`
	Main   *database           `envPrefix:"MAIN_"`
	Spare  *database           `envPrefix:"SPARE_"`
	Copies []*database         `envPrefix:"COPY_"`
	Shards map[string]database `envPrefix:"SHARD_"`
}

func parse[T any](value *T, environment ...string) (envvar.Report, error) {
	return envvar.Parse(value, envvar.Options{Prefix: "APP_"}, pairs(environment...))
}

func TestParseIntoAFilledStruct(t *testing.T) {
	got := shop{Name: "n", Tags: []string{"x,y"}, Main: &database{Host: "m", Port: 2000}}
	report, err := parse(&got, "APP_MAIN_HOST=h", "APP_MAIN_PORT=-1")
	assert.Equal(t, []string{`APP_MAIN_PORT="-1": must not be negative`}, reasons(err))
	assert.Equal(t, shop{Name: "n", Tags: []string{"x,y"}, Main: &database{Host: "h", Port: 2000}}, got)
	assert.Equal(t, "[APP_NAME=[value=n from=given] APP_TAGS=[value=x,y from=given] APP_LEGACY=[value=false from=default] "+
		"APP_MAIN_HOST=[value=h from=test] APP_MAIN_READ_HOST=[value= from=default] "+
		"APP_MAIN_PORT=[value=2000 from=given error=must not be negative] APP_MAIN_PASSWORD=[value= from=default]]",
		report.Settings.LogValue().String())
	assert.Regexp(t, `APP_NAME +n +given`, report.String())

	_, err = parse(&shop{Name: "n", Main: &database{Host: "m", Port: 80}})
	assert.Equal(t, []string{`APP_MAIN_PORT="80" (given): must be at least 1024`}, reasons(err))
	_, err = parse[shop](nil)
	require.ErrorIs(t, err, envvar.ErrDeclaration)
}

func TestParseWarns(t *testing.T) {
	var got shop
	report, err := envvar.Parse(&got, envvar.Options{Prefix: "APP_"}, envvar.Entries(
		envvar.Entry{Name: "APP_NAEM", Raw: "n", Origin: "prod.env:1"},
		envvar.Entry{Name: "APP_LEGACY", Raw: "1", Origin: "prod.env:2"},
		envvar.Entry{Name: "APP_MAIN_TCP_PORT", Raw: "2000", Origin: "prod.env:3"},
		envvar.Entry{Name: "APP_MAIN_SERVER", Raw: "\x00", Origin: "prod.env:7"}))
	assert.Equal(t, []string{
		"prod.env:1: nothing reads APP_NAEM; did you mean APP_NAME?",
		"prod.env:2: APP_LEGACY is deprecated",
		"prod.env:3: APP_MAIN_TCP_PORT is deprecated; use APP_MAIN_PORT",
	}, report.Warnings)
	assert.Equal(t, []string{
		"APP_NAME: is required, but not set; is APP_NAEM a misspelling of it?",
		`APP_MAIN_SERVER="\x00" (prod.env:7): has a NUL byte, which no environment can hold`,
	}, reasons(err))
	require.ErrorIs(t, err, envvar.ErrRequired)
	assert.EqualValues(t, 2000, got.Main.Port)
	assert.Contains(t, report.String(), "\nprod.env:2: APP_LEGACY is deprecated\n")
	assert.Contains(t, report.LogValue().String(), "warnings=[prod.env:1: ")
	assert.Regexp(t, `deprecated:\s+APP_MAIN_TCP_PORT`, registry[shop](t).Help())
}

func TestAPointerToAStructIsAnOptionalSection(t *testing.T) {
	r := registry[shop](t)
	got, err := r.Load(pairs("APP_NAME=n", "APP_SPARE_SERVER=s", "APP_MAIN_TYPO=1"))
	require.NoError(t, err)
	assert.Equal(t, shop{Name: "n", Tags: []string{"a"}, Spare: &database{Host: "s", Port: 5432}}, got)
	require.NoError(t, r.Validate(got))

	_, err = r.Load(pairs("APP_NAME=n", "APP_MAIN_PASSWORD_FILE="+file(t, "p")))
	assert.Equal(t, []string{"APP_MAIN_HOST: is required once its section is in use, but not set"}, reasons(err))
	host, _ := r.Lookup("APP_MAIN_HOST")
	assert.False(t, host.Required)
	assert.Contains(t, r.Help(), "required: if any variable of its section is set")
}

func TestMapsAndSlicesOfStructs(t *testing.T) {
	got := shop{Name: "n", Copies: []*database{{Host: "c"}}, Shards: map[string]database{"us": {Host: "u"}, "far": {Host: "f"}}}
	report, err := parse(&got, "APP_COPY_1_HOST=d", "APP_SHARD_US_PORT=2000",
		"APP_SHARD_EU_WEST_SERVER=e", "APP_SHARD_EU_WEST_READ_HOST=r", "APP_SHARD_EU_WEST_PROT=1")
	require.NoError(t, err)
	assert.Equal(t, []*database{{Host: "c", Port: 5432}, {Host: "d", Port: 5432}}, got.Copies)
	assert.Equal(t, map[string]database{
		"us": {Host: "u", Port: 2000}, "far": {Host: "f", Port: 5432}, "EU_WEST": {Host: "e", ReadHost: "r", Port: 5432},
	}, got.Shards)
	assert.Equal(t, []string{"test: nothing reads APP_SHARD_EU_WEST_PROT; did you mean APP_SHARD_EU_WEST_PORT?"}, report.Warnings)

	r := registry[shop](t)
	_, listed := r.Lookup("APP_SHARD_<key>_SERVER")
	assert.True(t, listed)
	got.Shards["us"] = database{Host: "u", Port: 1}
	assert.Equal(t, []string{`APP_SHARD_us_PORT="1": must be at least 1024`}, reasons(r.Validate(got)))
}

func TestItemsTakeNoNameOfAnotherField(t *testing.T) {
	var got struct {
		Token    string              `env:"DB_TOKEN" secret:"true"`
		ReadHost string              `env:"DB_READ_HOST"`
		Others   map[string]database `envPrefix:"DB_"`
	}
	_, err := parse(&got, "APP_DB_READ_HOST=r", "APP_DB_TOKEN_FILE="+file(t, "t"))
	require.NoError(t, err)
	assert.Equal(t, []any{"t", "r", 0}, []any{got.Token, got.ReadHost, len(got.Others)})
}

type span struct {
	Low   int `env:"LOW"`
	High  int `env:"HIGH"`
	Calls int
	*Window
}

type Window struct {
	Width int `env:"WIDTH"`
}

func (w *Window) Validate() error {
	if w.Width < 0 {
		return errors.New("negative width")
	}
	return nil
}

// Validate calls the registry, as that of package config does.
func (s *span) Validate() error {
	s.Calls++
	r, _ := envvar.NewRegistry[span]("")
	if s.Low > s.High {
		return fmt.Errorf("%d is above %d", s.Low, s.High)
	}
	return r.Validate(*s)
}

func TestAStructsOwnValidate(t *testing.T) {
	r := registry[span](t)
	got, err := r.Load(pairs("APP_LOW=2", "APP_HIGH=1"))
	assert.Equal(t, []string{"envvar_test.span: 2 is above 1"}, reasons(err))
	assert.Zero(t, got.Calls, "it is called on a copy")
	assert.Equal(t, reasons(err), reasons(r.Validate(got)))
	require.NoError(t, r.Validate(span{}), "the two do not call each other without end")
	_, err = r.Load(pairs("APP_LOW=2", "APP_HIGH=x"))
	assert.Len(t, reasons(err), 1, "it is not asked about a default that stands in for a refused value")
	_, err = envvar.Parse(&got, envvar.Options{SkipValidate: true}, pairs())
	require.NoError(t, err)

	_, err = parse(new(shop), "APP_MAIN_HOST=", "APP_COPY_0_HOST=")
	require.ErrorIs(t, err, errSameHost)
	assert.Equal(t, []string{
		"APP_NAME: is required, but not set", "Main: the hosts must differ", "Copies at APP_COPY_0_*: the hosts must differ",
	}, reasons(err))

	type promoted struct{ *Window }
	_, err = parse(new(promoted))
	require.NoError(t, err)
	_, err = parse(new(promoted), "APP_WIDTH=-1")
	assert.Len(t, reasons(err), 1)
}

func TestASecretFromAFile(t *testing.T) {
	type options struct {
		Early   string `env:"EARLY,expand" envDefault:"<${APP_TOKEN}>"`
		Token   string `env:"TOKEN,required" secret:"true"`
		Key     string `env:"KEY" secret:"true"`
		KeyFile string `env:"KEY_FILE"`
		Log     string `env:"LOG"`
	}
	var got options
	path := file(t, "a$b\n")
	report, err := parse(&got, "APP_TOKEN_FILE="+path, "APP_KEY_FILE=/k", "APP_LOG_FILE=/l")
	require.NoError(t, err)
	assert.Equal(t, options{Early: "<a$b>", Token: "a$b", KeyFile: "/k"}, got)
	assert.Equal(t, envvar.Entry{Name: "APP_TOKEN_FILE", Raw: path, Origin: "test"}, report.Settings[1].From)
	assert.Len(t, report.Warnings, 1, "only a secret has such a name")

	_, err = parse(new(options), "APP_TOKEN_FILE="+path, "APP_TOKEN=other")
	require.ErrorIs(t, err, envvar.ErrConflict)
	_, err = parse(new(options), "APP_TOKEN_FILE=")
	require.ErrorIs(t, err, envvar.ErrRequired)
}

func TestAFolderAsKubernetesMountsIt(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "..2027"), 0o700))
	require.NoError(t, os.Mkdir(filepath.Join(folder, "APP_LEGACY"), 0o700))
	require.NoError(t, os.Symlink("..2027", filepath.Join(folder, "..data")))
	for name, text := range map[string]string{"APP_NAME": "n\n", "APP_MAIN_HOST": "a\nb\n", "APP_MAIN_PORT": "x"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "..2027", name), []byte(text), 0o600))
		require.NoError(t, os.Symlink(filepath.Join("..data", name), filepath.Join(folder, name)))
	}
	source, err := envvar.Dir(folder)
	require.NoError(t, err)
	got, settings, err := registry[shop](t).Inspect(source)
	assert.Equal(t, shop{Name: "n", Tags: []string{"a"}, Main: &database{Host: "a\nb\n", Port: 5432}}, got)
	assert.Equal(t, envvar.Entry{Name: "APP_NAME", Raw: "[file]", Origin: filepath.Join(folder, "APP_NAME")}, settings[0].From)
	assert.Equal(t, []string{
		`APP_MAIN_PORT="[file]" (` + filepath.Join(folder, "APP_MAIN_PORT") + "): is not a valid unsigned value (1024 to 65535)",
	}, reasons(err))

	_, err = envvar.Dir(filepath.Join(folder, "none"))
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func TestEmptyIsUnset(t *testing.T) {
	var got shop
	options := envvar.Options{Prefix: "APP_", EmptyIsUnset: true}
	compose := pairs("APP_NAME=", "APP_TAGS=", "APP_LEGACY=\r", "APP_MAIN_PORT=", "APP_COPY_0_HOST=", "APP_SHARD_A_HOST=")
	report, err := envvar.Parse(&got, options, pairs("APP_NAME=n"), compose)
	require.NoError(t, err)
	assert.Equal(t, shop{Name: "n", Tags: []string{"a"}}, got)
	assert.Empty(t, report.Warnings)

	_, err = envvar.Parse(new(shop), options, compose)
	assert.Equal(t, []string{"APP_NAME: is required, but empty"}, reasons(err))
}
