package envvar_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// A declaration is a type with tags that may go with it, and texts of which the first is good with any of them.
type declaration struct {
	typ         reflect.Type
	tags, texts []string
}

func typeWith[T any](tags []string, texts ...string) declaration {
	return declaration{reflect.TypeFor[T](), append(tags, ""), texts}
}

var (
	bounds   = []string{`min:"2"`, `max:"100"`, `min:"1" max:"9" not:"7"`}
	numerals = []string{"5", "0x5", "0", "7", "-1", "101", "256", "1e3", "0.5", "010", "4294967296", "1,000", "8k", "NaN", "5,X=y"}

	declarations = []declaration{
		typeWith[int](bounds, numerals...), typeWith[int8](bounds, numerals...), typeWith[uint16](bounds, numerals...),
		typeWith[uint64](bounds, numerals...), typeWith[float32](bounds, numerals...), typeWith[float64](bounds, numerals...),
		typeWith[envvar.Size](bounds, numerals...), typeWith[envvar.Seconds](bounds, "5", "5s", "2m", "-1", "1.5s"),
		typeWith[envvar.Microseconds](bounds, "5", "5us", "1ms", "1ns"),
		typeWith[time.Duration]([]string{`min:"1s"`, `max:"1h"`}, "90s", "1m30s", "5", "0", "2h", "30 seconds"),
		typeWith[bool](nil, "on", "1", "FALSE", "t"),
		typeWith[string]([]string{`oneOf:"text json"`, `trim:"true"`}, "text", "json", "JSON", " text", "a b; c=d"),
		typeWith[courier]([]string{`oneOf:"post"`}, "post", "MAIL", "auto", "bike", "ship"),
		typeWith[fs.FileMode]([]string{`max:"0700"`}, "0600", "644", "420", "0755", "9"),
		typeWith[slog.Level]([]string{`min:"info"`}, "warn", "WARN", "debug", "loud"),
		typeWith[url.URL](nil, "//a/b", "http://me:pw@host/?a=b", "http://[bad", "%zz"),
		typeWith[time.Location](nil, "UTC", "Mars/Olympus"), typeWith[time.Time](nil, "2020-01-01T00:00:00Z", "2020-01-01"),
		typeWith[netip.Addr](nil, "10.0.0.1", "::1", "1.2.3"), typeWith[netip.Prefix](nil, "10.0.0.0/8", "10.0.0.0"),
		typeWith[net.IP](nil, "10.0.0.1", "::ffff:10.0.0.1", "fe80::1%eth0", "1.2.3"),
		typeWith[regexp.Regexp](nil, "a+", "a b=c", "("),
	}
)

// A program draws a struct type, and with it a way to draw environments.
type program struct{ *maker }

func (p program) structure(depth int) (reflect.Type, setter) {
	var fields []reflect.StructField
	var setters []setter
	for i := range rapid.IntRange(1, 5).Draw(p.T, "fields") {
		p.names++
		field := reflect.StructField{Name: "F" + strconv.Itoa(p.names)}
		if i > 0 && depth < 2 && p.oneIn(3) {
			setters = append(setters, p.group(&field, depth))
		} else {
			setters = append(setters, p.variable(&field))
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields), func(prefix string) {
		for _, set := range setters {
			set(prefix)
		}
	}
}

func (p program) group(field *reflect.StructField, depth int) setter {
	typ, set := p.structure(depth + 1)
	own, items := field.Name+"_", []string{""}
	switch pick(p.maker, "struct", "section", "slice", "map") {
	case "section":
		typ = reflect.PointerTo(typ)
	case "slice":
		typ, items = reflect.SliceOf(typ), []string{"0_", "1_"}
	case "map":
		typ, items = reflect.MapOf(reflect.TypeFor[string](), typ), []string{"MAIN_", "READ_ONLY_"}
	}
	field.Type, field.Tag = typ, reflect.StructTag(fmt.Sprintf("envPrefix:%q", own))
	return func(prefix string) {
		for _, item := range items {
			set(prefix + own + item)
			if !p.hasText(prefix + own + item) { // a load reads no item after a gap
				return
			}
		}
	}
}

func (p program) hasText(prefix string) bool {
	for name, text := range p.environment {
		if strings.HasPrefix(name, prefix) && text != "" {
			return true
		}
	}
	return false
}

func (p program) variable(field *reflect.StructField) setter {
	d := pick(p.maker, declarations...)
	field.Type = d.typ
	spell := func(item func() string) string { return item() }
	tags := pick(p.maker, d.tags...)
	switch pick(p.maker, "one", "one", "pointer", "list", "map", "map of lists") {
	case "pointer":
		field.Type = reflect.PointerTo(d.typ)
	case "list":
		field.Type, tags = reflect.SliceOf(d.typ), tags+` envSeparator:"|"`
		spell = func(item func() string) string { return item() + "|" + item() }
	case "map":
		field.Type = reflect.MapOf(reflect.TypeFor[uint8](), d.typ)
		spell = func(item func() string) string { return "1:" + item() }
	case "map of lists":
		field.Type, tags = reflect.MapOf(reflect.TypeFor[courier](), reflect.SliceOf(d.typ)), tags+` envKeyValSeparator:"="`
		spell = func(item func() string) string { return "mail=" + item() + ",bike=" + item() }
	}
	names := []string{field.Name}
	if other := pick(p.maker, "", "", "also", "deprecated"); other != "" {
		names, tags = append(names, field.Name+"B"), tags+fmt.Sprintf(` %s:"%sB"`, other, field.Name)
	}
	if p.oneIn(3) {
		tags += fmt.Sprintf(" envDefault:%q", spell(func() string { return d.texts[0] }))
	}
	if p.oneIn(4) {
		tags += ` secret:"true"`
	}
	options := pick(p.maker, "", "", ",required", ",notEmpty")
	field.Tag = reflect.StructTag(strings.TrimSpace(fmt.Sprintf(`env:"%s%s" %s`, field.Name, options, strings.TrimSpace(tags))))
	return func(prefix string) {
		for _, name := range names {
			switch pick(p.maker, "unset", "unset", "value", "value", "value", "odd") {
			case "value":
				p.environment[prefix+name] = spell(func() string { return pick(p.maker, d.texts...) })
			case "odd":
				p.environment[prefix+name] = pick(p.maker, "", " ", ",", "|", "x:y", "300:5", "'5'", "5\n", "5 # five")
			}
		}
	}
}

type schemaText []byte

func (s schemaText) Schema() []byte { return s }

func TestCheckRefusesExactlyWhatLoadRefuses(t *testing.T) {
	seen := map[string]int{}
	testkit.Property(t, func(rt *rapid.T) {
		p := program{&maker{T: rt}}
		inner, set := p.structure(0)
		typ := reflect.StructOf([]reflect.StructField{
			{Name: "Name", Type: reflect.TypeFor[string](), Tag: `env:"NAME"`}, {Name: "Inner", Type: inner},
		})
		options := envvar.Options{Prefix: "APP_", EmptyIsUnset: p.oneIn(3)}
		_, mistakes, _ := envvar.LoadType(typ, options, envvar.Entries())
		require.Empty(rt, mistakes)
		opts := check.Options{Registries: []check.Registry{schemaText(envvar.SchemaOfType(typ, options))}}
		for range 5 {
			p.environment = map[string]string{"APP_NAME": "app"} // a launch with no variable of a list is another program's
			set("APP_")
			_, _, refusals := envvar.LoadType(typ, options, envvar.Map("test", p.environment))
			var want, pairs []string
			for _, e := range refusals {
				want = append(want, codeOf(e)+" "+e.Name)
				seen[codeOf(e)]++
			}
			for name, text := range p.environment {
				pairs = append(pairs, name+"="+text)
			}
			result, err := check.Environ(t.Context(), pairs, opts)
			require.NoError(rt, err)
			require.ElementsMatch(rt, want, errorsOf(result), "%v\n%q", typ, p.environment)

			compose, err := json.Marshal(p.environment)
			require.NoError(rt, err)
			files := fstest.MapFS{"compose.yaml": {Data: append([]byte("services:\n  app:\n    image: app\n    environment: "), compose...)}}
			result, err = check.Paths(t.Context(), files, []string{"."}, opts)
			require.NoError(rt, err)
			require.ElementsMatch(rt, want, errorsOf(result), "in Compose: %v\n%s", typ, compose)
			if want == nil {
				seen["nothing"]++
			}
		}
	})
	assert.Len(t, seen, 4, "each verdict must come up")
}

func codeOf(e *envvar.Error) string {
	switch {
	case errors.Is(e, envvar.ErrRequired):
		return "missing"
	case errors.Is(e, envvar.ErrConflict):
		return "conflict"
	}
	return "invalid"
}

func errorsOf(result *check.Result) (all []string) {
	for _, f := range result.Findings {
		if f.Severity == check.Error {
			all = append(all, f.Code+" "+f.Name)
		}
	}
	return all
}
