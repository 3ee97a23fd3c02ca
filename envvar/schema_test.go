package envvar_test

import (
	"errors"
	"io/fs"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

type courier string

func (courier) Choices() []string { return []string{"|auto", "post|mail", "bike"} }

type shelf struct {
	Label   string  `env:"LABEL"`
	Shelves []shelf `envPrefix:"SHELF_"`
}

// depot has every kind of declaration that version 1 of the schema can hold.
type depot struct {
	Port     uint16              `env:"PORT" envDefault:"8080" min:"1" not:"22" deprecated:"LISTEN" desc:"Port to listen on."`
	Sample   float32             `env:"SAMPLE" envDefault:"0.5" min:"0" max:"Inf"`
	Debug    *bool               `env:"DEBUG" envDefault:"off" also:"/VERBOSE_SHOP" pes:"any"`
	Format   string              `env:"FORMAT" oneOf:"text json" category:"log"`
	Level    slog.Level          `env:"LEVEL" envDefault:"warn" category:"log"`
	Courier  courier             `env:"COURIER"`
	Cache    envvar.Size         `env:"CACHE" envDefault:"1M" max:"1G"`
	Timeout  time.Duration       `env:"TIMEOUT" min:"1ms" deprecated:"true"`
	Mode     fs.FileMode         `env:"MODE" envDefault:"0644"`
	Store    *url.URL            `env:"STORE" envDefault:"pg://me:FAKEpassword@db"`
	Peers    []netip.Addr        `env:"PEERS" envSeparator:";" envDefault:"::1"`
	Weights  map[courier][]uint8 `env:"WEIGHTS" max:"9" envKeyValSeparator:"="`
	Gateway  net.IP              `env:"GATEWAY"`
	Seed     *big.Int            `env:"SEED" also:"SALT"`
	Token    string              `env:"TOKEN,notEmpty,unset" secret:"true" trim:"true"`
	Pin      int                 `env:"PIN" secret:"true" envDefault:"987654"`
	Workers  int8                `env:"WORKERS,expand" envDefault:"${CORES}"`
	Licenses int                 `env:"LICENSES,file"`
	TLS      *struct {
		Cert string `env:"CERT,required"`
		Days uint   `env:"DAYS"`
	} `envPrefix:"TLS_"`
	Databases []struct {
		Host string `env:"HOST,required"`
		Key  string `env:"KEY" secret:"true"`
	} `envPrefix:"DB_"`
	Shelves map[string]shelf `envPrefix:"SHELF_"`
}

func shopSchema(t *testing.T) []byte {
	t.Helper()
	r, err := envvar.NewRegistry[depot]("SHOP_")
	require.NoError(t, err)
	return r.Schema()
}

func parseSchema(t *testing.T, text string) *envvar.Schema {
	t.Helper()
	s, err := envvar.ParseSchema([]byte(text))
	require.NoError(t, err)
	return s
}

// The stored file is what the first release with schemas wrote. It never changes.
func TestASchemaOfVersion1KeepsItsMeaning(t *testing.T) {
	stored, err := os.ReadFile("testdata/schema-v1.json")
	require.NoError(t, err)
	for _, s := range []*envvar.Schema{parseSchema(t, string(stored)), parseSchema(t, string(shopSchema(t)))} {
		for _, c := range []struct {
			pairs []string
			want  error
		}{
			{[]string{"SHOP_PORT=0x50", "SHOP_LISTEN=80", "SHOP_COURIER=MAIL", "SHOP_WEIGHTS=bike=1,bike=9"}, nil},
			{[]string{"SHOP_WORKERS=$N", "SHOP_LICENSES=/no/such/file", "SHOP_PIN_FILE=/no/such/file"}, nil},
			{[]string{"SHOP_GATEWAY=::1", "SHOP_SEED=16", "SHOP_SALT=0x10"}, nil},
			{[]string{"SHOP_PORT=-1"}, envvar.ErrNegative},
			{[]string{"SHOP_PORT=22"}, envvar.ErrRange},
			{[]string{"SHOP_CACHE=2G"}, envvar.ErrRange},
			{[]string{"SHOP_WORKERS=128"}, envvar.ErrRange},
			{[]string{"SHOP_WEIGHTS=post=10"}, envvar.ErrRange},
			{[]string{"SHOP_WEIGHTS=ship=1"}, envvar.ErrSyntax},
			{[]string{"SHOP_FORMAT=JSON"}, envvar.ErrSyntax},
			{[]string{"SHOP_TIMEOUT=5"}, envvar.ErrSyntax},
			{[]string{"SHOP_MODE=420"}, envvar.ErrSyntax},
			{[]string{"SHOP_TOKEN= "}, envvar.ErrEmpty},
			{[]string{"SHOP_DEBUG=1", "VERBOSE_SHOP=no"}, envvar.ErrConflict},
			{[]string{"SHOP_TLS_DAYS=1"}, envvar.ErrRequired},
			{[]string{"SHOP_DB_0_KEY_FILE=/key"}, envvar.ErrRequired},
		} {
			var errs []error
			for _, setting := range s.Inspect(envvar.Pairs("test", append([]string{"SHOP_TOKEN=x"}, c.pairs...))) {
				if setting.Err != nil {
					errs = append(errs, setting.Err)
				}
			}
			assert.ErrorIs(t, errors.Join(errs...), c.want, c.pairs)
		}
		for name, want := range map[string]string{
			"SHOP_PORT": "8080", "SHOP_CACHE": "1048576", "SHOP_PIN": "[secret]", "SHOP_STORE": "pg://me:xxxxx@db",
			"SHOP_PEERS": "::1", "SHOP_DB_12_HOST": "", "SHOP_SHELF_TOP_LEFT_LABEL": "", "SHOP_TOKEN_FILE": "",
		} {
			v, found := s.Lookup(name)
			assert.True(t, found, name)
			assert.Equal(t, []string{name, want}, []string{v.Name, v.Default})
		}
	}
}

func TestASchemaHoldsNoSecret(t *testing.T) {
	assert.NotRegexp(t, "FAKEpassword|987654", string(shopSchema(t)))
	_, err := envvar.ParseSchema([]byte(`{"properties": {"PIN": {"type": "integer", "writeOnly": true, "default": "12xFAKE"}}}`))
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "FAKE")
}

func TestASchemaKnowsWhichNamesAreUnknown(t *testing.T) {
	closed := parseSchema(t, string(shopSchema(t)))
	open := parseSchema(t, `{"x-prefix": ["A_", "B_"], "properties": {"A_PORT": true}, "patternProperties": {"^A_SORT$": true}}`)
	bare := parseSchema(t, `{"properties": {"HTTP_PORT": {}}}`)
	for _, c := range []struct {
		schema      *envvar.Schema
		name, meant string
		unknown     bool
	}{
		{closed, "SHOP_PROT", "SHOP_PORT", true},
		{closed, "SHOP_DB_0_HSOT", "SHOP_DB_0_HOST", true},
		{closed, "SHOP_DB_00_HOST", "SHOP_DB_0_HOST", true},
		{closed, "SHOP_ANYTHING", "", true},
		{closed, "SHOP_SHELF_A_SHELF_0_LABEL", "", false},
		{closed, "SHIP_PORT", "", false},
		{open, "A_PORTS", "A_PORT", true},
		{open, "B_PORT", "A_PORT", true},
		{open, "A_SORT", "", false},
		{open, "A_PORTAL", "", false},
		{bare, "HTTP_PROT", "HTTP_PORT", true},
		{bare, "HTTPS_PORT", "", false},
	} {
		u, unknown := c.schema.Unknown(c.name)
		assert.Equal(t, c.unknown, unknown, c.name)
		assert.Equal(t, c.meant, u.Nearest, c.name)
	}
}

func TestABadSchemaNamesItsKey(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                               "must be an object",
		"{\n\"a\": ,}":                     "line 2: ",
		`{}`:                               "properties: must list a variable",
		`{"x-version": 2, "x-new": 1}`:     "x-version: is 2, but this release reads only version 1",
		`{"allOf": []}`:                    "allOf: is not supported",
		`{"x-prefx": "A_"}`:                "x-prefx: is not a keyword; did you mean x-prefix?",
		`{"additionalProperties": false}`:  "additionalProperties: needs x-prefix",
		`{"additionalProperties": {}}`:     "additionalProperties: must be true or false",
		`{"required": ["B"]}`:              "required: has B, which properties lacks",
		`{"patternProperties": {"(": {}}}`: "patternProperties.(: error parsing regexp",
		`{"patternProperties": {"^A": {"type": "integer"}}}`: "patternProperties.^A.type: is not supported",
		`{"properties": {"A": {}, "A": {}}}`:                 "properties.A: is given twice",
		`{"properties": {"A": {}, "B": {"x-also": "A"}}}`:    "properties.B: has the name A, which A has too",
		`{"properties": {"A": false}}`:                       "properties.A: must be an object",
	} {
		_, err := envvar.ParseSchema([]byte(text))
		assert.ErrorIs(t, err, envvar.ErrDeclaration, text)
		assert.ErrorContains(t, err, want, text)
	}
	for property, want := range map[string]string{
		`"pattern": "a"`:                                  "A.pattern: is not supported",
		`"$ref": "#/$defs/a"`:                             "A.$ref: is not supported",
		`"minLength": 2`:                                  "A.minLength: is not supported",
		`"type": "string", "minimum": 1`:                  "A.minimum: is not supported",
		`"type": "int"`:                                   "A.type: must be string, integer",
		`"type": ["integer", "string"]`:                   "A.type: must be one type",
		`"format": "email"`:                               "A.format: is not supported",
		`"writeonly": true`:                               "A.writeonly: is not a keyword; did you mean writeOnly?",
		`"writeOnly": "yes"`:                              "A.writeOnly: must be true or false",
		`"enum": []`:                                      "A.enum: must list a value",
		`"type": "integer", "minimum": 0.5`:               "A: bad min: must be a whole number",
		`"enum": [1, 2], "default": 3`:                    "A: bad default: must be 1 or 2",
		`"type": "integer", "not": {"maximum": 1}`:        "A.not: is supported only with const",
		`"type": "array", "items": {"type": "array"}`:     "A.items.type: must be string",
		`"type": "array", "items": {"uniqueItems": true}`: "A.items.uniqueItems: is not supported",
	} {
		_, err := envvar.ParseSchema([]byte(`{"properties": {"A": {` + property + `}}}`))
		assert.ErrorContains(t, err, "properties."+want, property)
	}
}

func TestAnIntegerOfCIsRefusedOnlyIfAPartIsLost(t *testing.T) {
	s := parseSchema(t, `{"x-empty-is-unset": true, "properties": {
		"ANY": {"type": "integer", "format": "c-integer"}, "TEN": {"type": "integer", "format": "c-decimal"}}}`)
	anyBase, _ := s.Lookup("ANY")
	decimal, _ := s.Lookup("TEN")
	for text, want := range map[string]string{"": "", " +7 ": "7", "-0x10": "-16", "010": "8", "0": "0", "1.0": "1", "1,": "1"} {
		got, err := anyBase.Canonical(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{
		"2M": "takes 2", "1e6": "takes 1", "1,000": "takes 1", "1_000": "takes 1", "0.5": "takes 0", "true": "is no number",
		"019": "octal for its leading zero, so the library takes 1", "99999999999999999999": "must be from",
	} {
		_, err := anyBase.Canonical(text)
		assert.ErrorContains(t, err, want, text)
	}
	got, err := decimal.Canonical("019")
	require.NoError(t, err)
	assert.Equal(t, "19", got)
	_, err = decimal.Canonical("0x10")
	assert.ErrorContains(t, err, "takes 0")
}

// validate has Python's jsonschema check each schema, its defaults against it, and then a wrong port.
const validate = `
import json, sys
from jsonschema import Draft202012Validator as V
for path in sys.argv[1:]:
    schema = json.load(open(path))
    V.check_schema(schema)
    values = {name: p["default"] for name, p in schema["properties"].items() if "default" in p}
    values.update({name: "x" for name in schema.get("required", [])})
    V(schema).validate(values)
    print(V(schema).is_valid({**values, "SHOP_PORT": 22}), V(schema).is_valid({**values, "SHOP_PROT": 80}),
          V(schema).is_valid({**values, "SHOP_DB_0_HOST": "db"}))
`

func TestARealValidatorTakesOurSchemas(t *testing.T) {
	python := "/usr/bin/python3" // Debian's package serves only Debian's Python
	if exec.CommandContext(t.Context(), python, "-c", "import jsonschema").Run() != nil {
		testkit.Missing(t, "it needs python3-jsonschema")
	}
	written := filepath.Join(t.TempDir(), "schema.json")
	require.NoError(t, os.WriteFile(written, shopSchema(t), 0o600))
	out, err := exec.CommandContext(t.Context(), python, "-c", validate,
		written, "testdata/schema-v1.json", "../internal/checker/lists/rccl.json").CombinedOutput()
	require.NoError(t, err, string(out))
	assert.Equal(t, "False False True\nFalse False True\nTrue True True\n", string(out))
}

func FuzzParseSchema(f *testing.F) {
	stored, err := os.ReadFile("testdata/schema-v1.json")
	require.NoError(f, err)
	f.Add(stored, "SHOP_DB_0_HOST", "1")
	f.Fuzz(func(t *testing.T, data []byte, name, text string) {
		s, err := envvar.ParseSchema(data)
		if err != nil {
			assert.ErrorIs(t, err, envvar.ErrDeclaration)
			return
		}
		_, declared := s.Lookup(name)
		_, unknown := s.Unknown(name)
		assert.False(t, declared && unknown)
		s.Inspect(envvar.Map("fuzz", map[string]string{name: text, s.Vars()[0].Name: text}))
	})
}
