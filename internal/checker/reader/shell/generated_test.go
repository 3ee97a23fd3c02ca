package shell_test

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/shelltest"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// forms is a grammar of scripts, in which <x> stands for any form of x. The reader
// knows none of flip, pick, once and app, which the prelude gives to bash.
var forms = map[string][]string{
	"name":  {"a", "b", "R_A", "R_A", "R_B"},
	"digit": {"0", "1", "2", "3"},
	"value": {
		"<digit>", "<digit>", `""`, "$<name>", `"$<name>"`, "${<name>:-<digit>}", "${<name>-<digit>}", "${<name>:+<digit>}", "${<name>:=<digit>}",
		"$((<name> + 1))", "$(pick)", "$(echo $<name>)", "$(f <digit>)", "$1", "$#", "${list[<digit>]}", "${#list[@]}", "<digit>$<name>", "${<name>%<digit>}",
	},
	"test": {
		"flip", "flip", "true", `[ -n "$<name>" ]`, `[ -z "${<name>:-}" ]`, `[ "$<name>" = <digit> ]`, "[[ $<name> != <digit>* ]]", "[[ $<name> =~ ^[12]+$ ]]",
		"((<name> > <digit>))", "! { <test>; }", "<test> && <test>", "<test> || <test>", "[[ -v <name> ]]", `[ "${<name>:-1}" -gt <digit> ]`, "f <digit>",
	},
	"simple": {
		"<name>=<value>", "<name>=<value>", "export <name>=<value>", "export R_A=<value>", "export <name>", "unset <name>", "export -n <name>",
		"<name>+=<digit>", "list+=(<value>)", "((<name>++))", "set -a", "set +a", "read -r <name> <<<$(pick)", "printf -v <name> %s <value>",
		`eval '<name>=<digit>'`, `eval "$(echo <name>=$(pick))"`, "g <value>", "<name>=<value> g <value>", "through <name> <value>", "deep <digit>",
	},
	"jump": {"", "", "<test> && break;", "<test> && continue;", "if <test>; then <simple>; break; fi;"},
	"statement": {
		"<simple>", "<simple>", "<simple>", "<statement>; <statement>", "if <test>; then <statement>; fi", "if <test>; then <statement>; else <statement>; fi",
		"<test> && { <statement>; }", "<test> && { <simple>; } || { <simple>; }", "( <statement> )", "{ <statement>; } | cat",
		"case $<name> in <digit>) <statement>;; 1|2) <simple>;& x) <simple>;; *) <statement>;; esac", "case <value> in 1) <simple>;;& [0-2]) <simple>;; esac",
		"for <name> in <value> <digit>; do <jump> <statement>; done", "for ((i = 0; i < 2; i++)); do <jump> <simple>; done", "while once; do <statement>; <jump> done",
	},
	"script": {`a=<digit> b=<digit> list=(<digit>)
f() { local a=$1; echo <digit>; [ "$a" = 1 ] && return 1; b=<digit>; }
g() { <test> && return; export R_B=$1; local b=<digit>; R_A=$b; }
through() { local -n ref=$1; ref=$2; }
deep() { if [ "$1" -gt 0 ]; then deep $(($1 - 1)); R_B=$R_B$1; fi; }
<statement>
<statement>
<statement>
app`},
}

const prelude = `flip() { (( (flips = flips * 5 + 3) >> 2 & 1 )); }
once() { (( ++rounds < 12 && rounds %% 3 )); }
pick() { echo $((flips & 3)); }
app() { printf '\0'; env -0; }
flips=%d rounds=0
`

var placeholder = regexp.MustCompile(`<[a-z]+>`)

func generate(t *rapid.T, kind string, depth int) string {
	choices := forms[kind]
	if depth > 4 {
		choices = choices[:min(len(choices), 2)]
	}
	return placeholder.ReplaceAllStringFunc(rapid.SampledFrom(choices).Draw(t, kind), func(p string) string {
		return generate(t, strings.Trim(p, "<>"), depth+1)
	})
}

// covers reports whether an abstract value leaves room for a real one.
func covers(abstract, actual value.Value) bool {
	if !actual.IsSet() {
		return !abstract.IsSet() || abstract.MayBeUnset || !abstract.Checkable()
	}
	return !abstract.Checkable() || slices.ContainsFunc(abstract.Texts, actual.Texts[0].Equal)
}

func TestBashsValueIsAmongOurs(t *testing.T) {
	bash := needBash(t)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute) // in case a script does not end
	defer cancel()
	testkit.Property(t, func(t *rapid.T) {
		for range 4 {
			script := long(generate(t, "script", 0))
			cmd := exec.CommandContext(ctx, bash, "-c", fmt.Sprintf(prelude, rapid.IntRange(0, 31).Draw(t, "flips"))+script)
			cmd.Env = []string{"PATH=/usr/bin:/bin"}
			out, _ := cmd.Output() // a test of a word that is no number fails, and the script goes on
			_, environment, launched := strings.Cut(string(out), "\x00")
			require.True(t, launched, script)
			got, launch := shelltest.Environ(strings.Split(environment, "\x00")), fact.Launch{}
			facts, err := shelltest.Read(script, nil)
			require.NoError(t, err, script)
			for _, l := range facts.Launches {
				if l.Program == "app" {
					launch = l
				}
			}
			for _, name := range []string{"CAR_A", "CAR_B"} {
				ours, _ := launch.Get(name)
				theirs, _ := got.Get(name)
				require.True(t, launch.IsOpen() || covers(ours.Value, theirs.Value), "%s is %v in\n%s", name, theirs.Value, script)
			}
		}
	})
}
