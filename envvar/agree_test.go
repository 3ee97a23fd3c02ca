package envvar_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for a machine that has no zones of its own

	"github.com/caarlos0/env/v11"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

type point struct{ x, y int }

var parsers = map[reflect.Type]env.ParserFunc{
	reflect.TypeFor[point](): func(text string) (any, error) {
		var p point
		_, err := fmt.Sscanf(text, "%dx%d", &p.x, &p.y)
		return p, err
	},
}

// A sample is a type with texts that both libraries take, and one that neither does.
type sample struct {
	typ   reflect.Type
	good  *rapid.Generator[string]
	bad   string
	inMap bool // caarlos0/env can read it in a map
}

func sampleOf[T any](values *rapid.Generator[T], bad string) sample {
	return sample{reflect.TypeFor[T](), rapid.Map(values, func(v T) string { return fmt.Sprint(v) }), bad, true}
}

func sampleIn[T any](bad string, inMap bool, good ...string) sample {
	return sample{reflect.TypeFor[T](), rapid.SampledFrom(good), bad, inMap}
}

var samples = []sample{
	sampleOf(rapid.StringMatching(`[a-zé/#]([a-z #]{0,5}[a-z])?`), ""),
	sampleIn[bool]("maybe", true, "1", "0", "true", "FALSE", "True"),
	sampleOf(rapid.IntRange(-1<<31, 1<<31-1), "1x"), sampleOf(rapid.UintMax(1<<32-1), "-1"),
	sampleOf(rapid.Int8(), "128"), sampleOf(rapid.Int16(), "1.5"), sampleOf(rapid.Int32(), "2147483648"), sampleOf(rapid.Int64(), "--1"),
	sampleOf(rapid.Uint8(), "256"), sampleOf(rapid.Uint16(), "-0"), sampleOf(rapid.Uint32(), "-7"), sampleOf(rapid.Uint64(), "18446744073709551616"),
	sampleOf(rapid.Float32(), "1e39"), sampleOf(rapid.Float64(), "0.5.1"),
	sampleOf(rapid.Map(rapid.Int64(), func(n int64) time.Duration { return time.Duration(n) }), "5"),
	sampleIn[url.URL]("%zz", true, "//example.com/a?b", "/a%20b", "x"),
	sampleIn[time.Location]("Mars/Olympus", true, "UTC", "Europe/Oslo"),
	sampleIn[point]("3", true, "1x2", "-4x0"),
	sampleIn[slog.Level]("loud", false, "debug", "WARN+1"),
	sampleIn[netip.Addr]("1.2.3", false, "10.0.0.1", "127.0.0.1"),
	sampleIn[envvar.Size]("-1k", false, "8GB", "12"),
}

// A maker draws a struct type, and then an environment for it.
type maker struct {
	*rapid.T
	folder      string
	names       int
	environment map[string]string
}

// A setter adds the variables of one field to the environment.
type setter func(prefix string)

func (m *maker) oneIn(n int) bool {
	return rapid.Uint64().Draw(m.T, "chance")*0x9e3779b97f4a7c15>>32%uint64(n) == 1
}

func pick[T any](m *maker, choices ...T) T { return rapid.SampledFrom(choices).Draw(m.T, "choice") }

func (m *maker) structure(depth int) (reflect.Type, setter) {
	var fields []reflect.StructField
	var setters []setter
	for i := range rapid.IntRange(1, 5).Draw(m.T, "fields") {
		m.names++
		field := reflect.StructField{Name: "F" + strconv.Itoa(m.names)}
		if i > 0 && depth < 2 && m.oneIn(3) {
			setters = append(setters, m.group(&field, depth))
		} else {
			setters = append(setters, m.variable(&field, i == 0))
		}
		fields = append(fields, field)
	}
	return reflect.StructOf(fields), func(prefix string) {
		for _, set := range setters {
			set(prefix)
		}
	}
}

func (m *maker) group(field *reflect.StructField, depth int) setter {
	typ, set := m.structure(depth + 1)
	own, options := field.Name+"_", ""
	switch shape := pick(m, "struct", "no prefix", "nil pointer", "init", "slice", "pointer to slice"); shape {
	case "no prefix":
		own = ""
	case "nil pointer":
		typ, set = reflect.PointerTo(typ), func(string) {}
	case "init":
		typ, options = reflect.PointerTo(typ), ",init"
	case "slice", "pointer to slice":
		typ, own = reflect.SliceOf(typ), pick(m, own, field.Name+"S")
		if shape != "slice" {
			typ = reflect.PointerTo(typ)
		}
		setItem := set
		set = func(prefix string) {
			for _, i := range pick(m, nil, []int{0}, []int{0, 1, 2}, []int{0, 2}) {
				setItem(fmt.Sprintf("%s_%d_", strings.TrimSuffix(prefix, "_"), i))
			}
		}
	}
	field.Type, field.Tag = typ, reflect.StructTag(fmt.Sprintf("env:%q envPrefix:%q", options, own))
	return func(prefix string) { set(prefix + own) }
}

// shape puts s into a pointer, slice or map. text makes a text for that from its items.
func (m *maker) shape(s sample) (typ reflect.Type, tags string, text func(item func() string) string) {
	separator, pairSeparator := pick(m, ",", ";", "||"), pick(m, ":", "=")
	tags = fmt.Sprintf(" envSeparator:%q envKeyValSeparator:%q", strings.Trim(separator, ","), strings.Trim(pairSeparator, ":"))
	list := func(item func() string) string {
		items := make([]string, rapid.IntRange(1, 3).Draw(m.T, "items"))
		for i := range items {
			items[i] = item()
		}
		return strings.Join(items, separator)
	}
	switch shape := pick(m, "plain", "pointer", "slice", "slice of pointers", "map"); {
	case shape == "slice":
		return reflect.SliceOf(s.typ), tags, list
	case shape == "slice of pointers":
		return reflect.SliceOf(reflect.PointerTo(s.typ)), tags, list
	case shape == "map" && s.inMap:
		key := pick(m, samples[:12]...)
		return reflect.MapOf(key.typ, s.typ), tags, func(item func() string) string {
			pairs := map[string]string{} // by key, so that those of one key agree
			return list(func() string {
				text := key.good.Draw(m.T, "key")
				id := text
				if b, err := strconv.ParseBool(text); err == nil {
					id = strconv.FormatBool(b)
				}
				pairs[id] = cmp.Or(pairs[id], text+pairSeparator+item())
				return pairs[id]
			})
		}
	case shape == "pointer":
		s.typ = reflect.PointerTo(s.typ)
	}
	return s.typ, "", func(item func() string) string { return item() }
}

func (m *maker) variable(field *reflect.StructField, keep bool) setter {
	s := pick(m, samples...)
	typ, tags, text := m.shape(s)
	var options []string
	for _, option := range []string{"required", "notEmpty", "file", "expand", "init", "unset", "-"} {
		if m.oneIn(8) && (option != "-" || !keep) {
			options = append(options, option)
		}
	}
	write := func(item string) string {
		written := text(func() string {
			if item != "" {
				return item
			}
			return s.good.Draw(m.T, "text")
		})
		if slices.Contains(options, "file") {
			m.names++
			path := filepath.Join(m.folder, strconv.Itoa(m.names))
			require.NoError(m.T, os.WriteFile(path, []byte(written), 0o600))
			written = path
		}
		return m.refer(written, slices.Contains(options, "expand"), typ == reflect.TypeFor[string]() && len(options) == 1)
	}
	if m.oneIn(2) {
		tags += fmt.Sprintf(" envDefault:%q", write(""))
	}
	name := field.Name
	field.Type, field.Tag = typ, reflect.StructTag(fmt.Sprintf("env:%q%s", strings.Join(append([]string{name}, options...), ","), tags))
	return func(prefix string) {
		switch {
		case m.oneIn(25):
			m.environment[prefix+name] = write(s.bad)
		case !m.oneIn(4):
			m.environment[prefix+name] = write("")
		}
	}
}

// refer moves text to a variable of its own. Free text also quotes another field.
func (m *maker) refer(text string, expand, free bool) string {
	if !expand {
		return text
	}
	m.names++
	name := "OTHER" + strconv.Itoa(m.names)
	m.environment[name] = text
	if free {
		return fmt.Sprintf("$%s.${F%d}.", name, rapid.IntRange(1, 9).Draw(m.T, "field"))
	}
	return "${" + name + "}"
}

// The generator keeps clear of the differences, which the next test holds.
func TestAgreesWithCaarlos0(t *testing.T) {
	folder, outcomes := t.TempDir(), map[bool]int{}
	testkit.Property(t, func(t *rapid.T) {
		for range 5 {
			m := &maker{T: t, folder: folder, environment: map[string]string{}}
			typ, set := m.structure(0)
			options := envvar.Options{Prefix: pick(m, "", "APP_"), FuncMap: parsers, RequiredIfNoDef: m.oneIn(10)}
			set(options.Prefix)

			got, declarations, refusals := envvar.LoadType(typ, options, envvar.Map("drawn", m.environment))
			require.Empty(t, declarations, "%v", typ)
			want := reflect.New(typ)
			err := env.ParseWithOptions(want.Interface(), env.Options{
				Prefix: options.Prefix, FuncMap: parsers, RequiredIfNoDef: options.RequiredIfNoDef,
				Environment: maps.Clone(m.environment),
			})
			require.Equal(t, err != nil, refusals != nil, "%v\n%v\ntheirs: %v\nours: %v", typ, m.environment, err, refusals)
			if all, ok := errors.AsType[env.AggregateError](err); ok {
				require.GreaterOrEqual(t, len(refusals), len(all.Errors), "%v\n%v", err, refusals)
			} else {
				require.Equal(t, want.Elem().Interface(), got.Interface(), "%v", m.environment)
			}
			outcomes[err == nil]++
		}
	})
	assert.Greater(t, outcomes[true], outcomes[false])
	assert.Positive(t, outcomes[false])
}

// both loads a field of type V through each library, and prints what it got.
func both[V any](tag, raw string) (theirs, ours string) {
	typ := reflect.StructOf([]reflect.StructField{{Name: "V", Type: reflect.TypeFor[V](), Tag: reflect.StructTag(tag)}})
	options := envvar.Options{EmptyIsUnset: true, FuncMap: map[reflect.Type]env.ParserFunc{
		reflect.TypeFor[netip.Prefix](): func(string) (any, error) { return netip.MustParsePrefix("::/0"), nil },
	}}
	show := func(v reflect.Value, failed bool) string {
		if failed {
			return "error"
		}
		return fmt.Sprintf("<%v>", v.Field(0))
	}
	got, declarations, refusals := envvar.LoadType(typ, options, pairs("V="+raw))
	want := reflect.New(typ)
	environment := map[string]string{"V": raw}
	err := env.ParseWithOptions(want.Interface(), env.Options{FuncMap: options.FuncMap, Environment: environment})
	return show(want.Elem(), err != nil), show(got, declarations != nil || refusals != nil)
}

func TestDiffersFromCaarlos0AsDocumented(t *testing.T) {
	const plain = `env:"V"`
	differs := func(theirs, ours string) func(string, string) {
		return func(gotTheirs, gotOurs string) {
			t.Helper()
			assert.Equal(t, []string{theirs, ours}, []string{gotTheirs, gotOurs})
		}
	}
	differs("<>", "error")(both[string](`env:"V,required"`, ""))
	differs("<[a  b ]>", "<[a b]>")(both[[]string](plain, "a, b,"))
	differs("<a\n>", "<a>")(both[string](`env:"V,file"`, file(t, "a\n")))
	differs("<>", "error")(both[string](`env:"V,file,notEmpty"`, file(t, "")))
	differs("<--w-r--r-->", "error")(both[fs.FileMode](plain, "164"))
	differs("<--w----r-->", "<-rw-r--r-->")(both[fs.FileMode](plain, "0644"))
	differs("error", "<true>")(both[bool](plain, "on"))
	differs("<true>", "error")(both[bool](plain, "t"))
	differs("<644>", "error")(both[int](plain, "0644"))
	differs("error", "<64>")(both[int](plain, "0x40"))
	differs("error", "<4294967296>")(both[int](plain, "4294967296"))
	differs("<1ns>", "error")(both[time.Duration](plain, "1.5ns"))
	differs("<pa>", "error")(both[string](`env:"V,expand"`, "pa$word"))
	differs("<>", "error")(both[string](`env:"V,expand"`, "${X:-a}"))
	differs(`<[["a" "b"]]>`, "error")(both[[]string](plain, `["a","b"]`))
	differs("<map[a:2]>", "error")(both[map[string]int](plain, "a:1,a:2"))
	differs("<1>", "error")(both[int](`env:"V" envDefault:"x"`, "1"))
	differs("<(0+0i)>", "error")(both[complex128](`env:"OTHER"`, ""))
	differs("<10.0.0.0/8>", "<::/0>")(both[netip.Prefix](plain, "10.0.0.0/8"))
	differs("error", "<map[a:WARN]>")(both[map[string]slog.Level](plain, "a:warn"))
}

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "value")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
