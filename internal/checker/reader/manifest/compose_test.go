package manifest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// A project is compose.yaml, and then other files, each after a line "== name". In
// both it and the result, % stands for CAR_FUEL_, and a ? for a value that
// must come from outside. The result has each service that would start.
const (
	a     = "services:\n  a:\n    image: i\n"
	thenA = "\n---\nservices:\n  a:\n"
)

var projects = []struct{ name, files, want string }{
	{"mapping", a + `    environment: {%A: x, %B: "", %C: }`, "a A=x B= C=?"},
	{"list", a + `    environment: [%A=x=y, %B=, %C, %A=z, '%D="q"']`, `a A=z B= C=? D="q"`},
	{"numbers", a + `    environment: {%A: 0x10, %B: 1_000, %C: 1.0, %D: yes, %E: !!str 010, %F: 010, %G: 1e9, %H: True, %I: 2001-01-01}`,
		"a A=16 B=1000 C=1 D=yes E=010 F=8 G=1e+09 H=true I=2001-01-01 00:00:00 +0000 UTC"},
	{"defaults", a + "    environment: ['%A=${E:-1}', '%B=${E-1}', '%C=${U:-${S}}', '%D=${S:+y}${U+n}', '%E=$$S', '%F=${S:?no}']\n== .env\nE=\nS=s",
		"a A=1 B= C=s D=y E=$S F=s"},
	{"passed through", a + "    environment: [%A]\n== .env\n%A=1\n%B=2", "a A=1"},
	{"references in .env", a + "    environment: [%A=$B]\n== .env\nA=1\nA=2\nB=${A}0", "a A=20"},
	{"anchors", "x-a: &a {%A: a, %B: a}\nx-b: &b {%B: b, %C: b}\n" + a + "    environment: {<<: [*a, *b], %A: own}", "a A=own B=a C=b"},

	{"env_file syntax", a + "    env_file: e\n== e\nexport %A=1 # c\n%B=a#b\n%C=\"a\\tb\" # c\n%D='$X'\n%E: 2\n%F = 3\n%G=\"a\nb\"",
		"a A=1 B=a#b C=a\tb D=$X E=2 F=3 G=a\nb"},
	{"env_file with CRLF and a mark", a + "    env_file: e\n== e\n\ufeff%A=1\r\n%B=\"2\"\r\n", "a A=1 B=2"},
	{"env_file order", a + "    env_file: [e, f]\n    environment: [%C=own]\n== e\n%A=e\n%B=e\n%C=e\n== f\n%B=f", "a A=e B=f C=own"},
	{"env_file twice", a + "    env_file: [e, f, e]\n== e\n%A=e\n== f\n%A=f", "a A=f"},
	{"env_file sees .env", a + "    env_file: e\n== .env\nH=p\n== e\nH=e\n%A=${H:-d}", "a A=p"},
	{"env_file sees environment", a + "    env_file: e\n    environment: {H: own, P: own}\n== .env\nP=p\n== e\nH=e\n%A=$H\n%B=$P", "a A=own B=p"},
	{"env_file sees earlier ones", a + "    env_file: [e, f]\n== e\nH=e\n== f\n%A=$H\nH=f\n%B=$H", "a A=e B=f"},
	{"env_file for each service", a + "    env_file: e\n    environment: [H=1]\n  b: {image: i, env_file: e}\n== e\n%A=${H:-2}", "a A=1; b A=2"},
	{"env_file with bare names", a + "    env_file: [e, f]\n== .env\n%A=p\n== e\n%A\n%B=e\n== f\n%B\n%C", "a A=p B=e C=?"},
	{"env_file under a bare name", a + "    env_file: e\n    environment: [%A]\n== e\n%A=e", "a A=?"},
	{"env_file raw", a + "    env_file: [{path: e, format: raw}]\n== .env\n%B=p\n== e\n  %A=\"x\" # c\n#c\n%B\n%C=$H\n%D=1\r\n%E= a", `a A="x" # c B=p C=$H D=1 E= a`},
	{"env_file optional", a + "    env_file: [{path: none, required: false}, {path: e}]\n== e\n%A=1", "a A=1"},
	{"env_file computed", a + "    env_file: ${D:-sub}/e\n== sub/e\n%A=1", "a A=1"},

	{"extends", a + "    environment: [%A=1, %B=1]\n  b: {extends: a, environment: {%B: b}}\n  c: {extends: b}", "a A=1 B=1; b A=1 B=b; c A=1 B=b"},
	{"extends a file", a + "    extends: {file: sub/b.yaml, service: b}\n    env_file: e\n== e\n%A=e\n%B=e\n== sub/e\n%A=sub\n%C=sub\n" +
		"== sub/b.yaml\nservices: {b: {env_file: e, environment: [%B=b]}}", "a A=e B=b C=sub"},
	{"extends with tags", a + "    environment: {%A: a, %B: a}\n  b: {extends: a, environment: {%A: !reset null}}\n" +
		"  c: {extends: a, environment: !override {%C: c}}\n  d: {extends: b}\n  e: {extends: a, environment: !reset {}}", "a A=a B=a; b B=a; c C=c; d B=a; e"},
	{"extends a list with !reset", a + "    environment: [%A=1]\n  b: {extends: a, environment: {%A: !reset null}}", "a A=1; b A=1"},
	{"extends a merger with !reset", a + "    environment: {%A: a}\n  b: {extends: a, environment: {%B: b}}\n  c: {extends: b, environment: {%B: !reset null}}",
		"a A=a; b A=a B=b; c A=a B=b"},
	{"extends within its document", a + "    environment: [%A=1]\n  b: {extends: a}" + thenA + "    environment: [%A=2]", "a A=2; b A=1"},

	{"documents", a + "    environment: {%A: a, %B: a}" + thenA + "    environment: [%B=b, %C=b]\n  b: {image: i}", "a A=a B=b C=b; b"},
	{"documents with env_file", a + "    env_file: e\n    environment: [%C=own]" + thenA + "    env_file: [f, e]\n== e\n%A=e\n%B=e\n== f\n%B=f\n%C=f", "a A=e B=f C=own"},
	{"documents with no services", "name: p\n---\n" + a + "    environment: [%A=1]\n---\nvolumes: {}", "a A=1"},
	{"!reset of a name", a + "    environment: {%A: a, %B: a}\n    env_file: e" + thenA + "    environment: {%A: !reset null, %B: !reset x}\n== e\n%B=e", "a B=e"},
	{"!reset of an item", a + "    environment: [%A=1]" + thenA + "    environment: [!reset %A, !reset %B=2]", "a A=1"},
	{"!reset in a third document", a + "    environment: {%A: a}" + thenA + "    image: j" + thenA + "    environment: {%A: !reset null}", "a"},
	{"!reset of an anchor's name", "x-a: &a {%A: a}\n" + a + "    environment: {<<: *a, %A: !reset null}", "a A=a"},
	{"!reset of env_file", a + "    env_file: e" + thenA + "    env_file: !reset []\n== e\n%A=e", "a"},
	{"!override", a + "    env_file: e\n    environment: [%A=1]" + thenA + "    env_file: !override f\n    environment: !override {%B: !override 010}\n== e\n%C=e\n== f\n%D=f", "a B=010 D=f"},
	{"tags on services", a + "  b: {image: i, environment: [%A=1]}\n---\nservices:\n  a: !reset null\n  b: !override {image: j}", "b"},
	{"override file", a + "    environment: {%A: a, %B: a, %C: a}\n== compose.override.yaml\nservices: {a: {environment: {%A: o, %B: !reset null}}}", "a A=o C=a"},

	{"null and quoted", a + "    environment: {%A: ~, %B: 'null', %C: \"010\", %E: +5, %F: 0o17, %G: 1.50, %H: off}",
		"a A=? B=null C=010 E=5 F=15 G=1.5 H=off"},
	{"large numbers", a + "    environment: {%A: 4294967296, %B: 18446744073709551615, %C: 99999999999999999999, %D: 1.0e3, %E: 08, %F: 1:30}",
		"a A=4294967296 B=18446744073709551615 C=1e+20 D=1000 E=8 F=1:30"},
	{"block scalars", a + "    environment:\n      %A: |\n        1\n      %B: >-\n        a\n        b", "a A=1\n B=a b"},
	{"spaces in a list", a + "    environment: ['%A= 1', '%B=1 ', '%C=1 # c']", "a A= 1 B=1  C=1 # c"},
	{"dollars", a + "    environment: ['%A=$$', '%B=a$', '%C=${S:-$$x}', '%D=$S$S', '%E=${U:-a:-b}', '%F=${U:-${V:-2}}G', '%G=${E:+x}${E+y}']\n== .env\nS=s\nE=",
		"a A=$ B=a$ C=s D=ss E=a:-b F=2G G=y"},
	{"computed names", a + "    environment: ['${N}=1', '$P']\n== .env\nN=%A\nP=%B=2", "a A=1 B=2"},
	{"quotes in .env", a + "    environment: [%A=$A, %B=$B, %C=$C, %D]\n== .env\nA='1 # c'\nB=\"$A\\$A\"\nexport C=x y # c\n%D=\"4\"", "a A=1 # c B=1 # c$A C=x y D=4"},
	{"an anchor for a list", "x-a: &a [%A=1]\n" + a + "    environment: *a\n  b: {image: i, environment: *a}", "a A=1; b A=1"},
	{"an anchor for a service", "x-a: &a {image: i, environment: {%A: a, %B: a}}\nservices:\n  a: {<<: *a, environment: {%B: own}}\n  b: *a", "a B=own; b A=a B=a"},
	{"an anchor for a value", "x-a: &a 010\n" + a + "    environment: {%A: *a}", "a A=8"},
	{"env_file escapes", a + "    env_file: e\n== e\n%A=a\\tb\n%B='a\\'b'\n%C=\"a\\\\b\"\n%D=$$X\n%E=\n%F=#c\n%G= #c\n%H=1\t\n%I=1\t#c",
		"a A=a\\tb B=a'b C=a\\b D=$X E= F=#c G=#c H=1 I=1\t#c"},
	{"env_file with defaults", a + "    env_file: e\n== e\n%A=${U:-1}\n%B=\"${%A}2\"\n%C='${%A}'", "a A=1 B=12 C=${CAR_FUEL_A}"},
	{"env_file empty and over .env", a + "    env_file: e\n    environment: {%A: ''}\n== .env\n%B=p\n== e\n%A=e\n%B=e", "a A= B=e"},
	{"env_file is .env", a + "    env_file: .env\n== .env\n%A=1\n%A=${%A}2", "a A=122"},
	{"env_file optional as text", a + "    env_file: [{path: e, required: 'false'}]\n== e\n%A=1", "a A=1"},
	{"extends and env_file order", a + "    environment: [%A=base]\n  b: {extends: a, env_file: e}\n== e\n%A=e\n%B=e", "a A=base; b A=base B=e"},
	{"extends with a bare name", a + "    environment: [%A=1]\n  b: {extends: a, environment: [%A]}", "a A=1; b A=?"},
	{"extends a file with its own .env", a + "    extends: {file: sub/b.yaml, service: b}\n== .env\nH=top\n== sub/.env\nH=sub\n== sub/b.yaml\nservices: {b: {environment: [%A=$H]}}",
		"a A=top"},
	{"extends across files twice", a + "    extends: {file: sub/b.yaml, service: b}\n== sub/b.yaml\nservices: {b: {extends: {file: ../c.yaml, service: c}, environment: [%B=b]}}\n== c.yaml\nservices: {c: {env_file: e}}\n== e\n%A=e",
		"a A=e B=b"},
	{"documents with null", a + "    environment: {%A: a, %B: a}" + thenA + "    environment: {%A: null}" + thenA + "    environment:", "a A=? B=a"},
	{"override of the older name", a + "    environment: [%A=1]\n== docker-compose.override.yml\nservices: {a: {environment: [%A=2]}}", "a A=2"},
	{"COMPOSE_FILE", a + "    environment: [%A=1]\n== .env\nCOMPOSE_FILE=compose.yaml:more.yaml\n== more.yaml\nservices: {a: {environment: [%A=2]}}\n== compose.override.yaml\nservices: {a: {environment: [%B=3]}}",
		"a A=2"},
	{"build arguments", a + "    build: {context: ., args: {%A: 1}}\n    labels: {%B: 1}", "a"},

	{"profiles", a + "  b: {image: i, profiles: [debug], environment: [%A=1]}\n  c: {extends: b}", "a"},
	{"profiles from .env", a + "    profiles: [x]\n  b: {image: i, profiles: [y]}\n  c: {extends: b, profiles: [z]}\n== .env\nCOMPOSE_PROFILES=q, y", "b; c"},
	{"all profiles", a + "    profiles: [x]\n== .env\nCOMPOSE_PROFILES=*", "a"},
	{"profiles reset", a + "    profiles: [x]" + thenA + "    profiles: !reset []", "a"},
}

const stem = "CAR_FUEL_"

func writeProject(t *testing.T, files string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for file := range strings.SplitSeq("compose.yaml\n"+strings.ReplaceAll(files, "%", stem), "\n== ") {
		name, text, _ := strings.Cut(file, "\n")
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text+"\n"), 0o600))
	}
	return dir
}

func readProject(t *testing.T, dir string) *fact.Facts {
	t.Helper()
	f, err := textfile.NewTree(textfile.OS{}).Open(filepath.Join(dir, "compose.yaml"))
	require.NoError(t, err)
	j, err := facttest.Read(t, Read, f)
	require.NoError(t, err)
	return j
}

func outline(services map[string]map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(services)) {
		line := name
		for _, variable := range slices.Sorted(maps.Keys(services[name])) {
			if short, ok := strings.CutPrefix(variable, stem); ok {
				line += " " + short + "=" + services[name][variable]
			}
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func predict(t *testing.T, dir string) map[string]map[string]string {
	t.Helper()
	services := map[string]map[string]string{}
	for _, launch := range readProject(t, dir).Launches {
		values := map[string]string{}
		for _, v := range launch.Env {
			values[v.Name] = "?"
			if text, ok := v.Value.Resolved(); ok {
				values[v.Name] = text.String()
			}
		}
		if launch.Role == fact.Job {
			services[strings.TrimPrefix(launch.Program, "service ")] = values
		}
	}
	return services
}

func TestProjects(t *testing.T) {
	for _, p := range projects {
		assert.Equal(t, p.want, outline(predict(t, writeProject(t, p.files))), p.name)
	}
}

func TestAResetThatDoesNothingIsReported(t *testing.T) {
	j := readProject(t, writeProject(t, a+"    environment: [%A=1]"+thenA+"    environment: {%A: !reset null}"))
	require.Len(t, j.Flaws, 1)
	assert.Equal(t, fact.IdleReset, j.Flaws[0].Kind)
	assert.Equal(t, 4, j.Flaws[0].Related.Line)
}
