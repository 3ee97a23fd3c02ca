package printout

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

var (
	ruleLine = strings.Repeat("#", 80) + "\n"
	top      = ruleLine + "#                   " + heading + "                             #\n" + ruleLine
	dashes   = "#" + strings.Repeat("-", 78) + "#\n"
	footer   = "#\n" + dashes + "# For more information, see:\n# the manual\n" + dashes + ruleLine
)

func lines(pairs ...string) (text string) {
	for _, pair := range pairs {
		text += "# " + prefix + pair + "\n"
	}
	return text
}

func short(pairs ...string) string { return top + lines(pairs...) + ruleLine }

func full(name, byDefault, current, how string) string {
	return fmt.Sprintf("# %s%s\n#   Description:   Unlike # ROCSHMEM_HCA_LIST=a, this\n#   Default:       %s\n#   Current:       %s (%s)\n", prefix, name, byDefault, current, how)
}

func labelled(label, text string) (all string) {
	for line := range strings.Lines(text) {
		all += label + line
	}
	return all
}

const prefix, heading = "ROCSHMEM_", "rocSHMEM Environment Variables"

func read(text string, form language.Form) (*fact.Facts, error) {
	f, _, err := Read(rocshmem.Catalog{}, "log", strings.NewReader(text), form)
	return f, err
}

// launches writes a log's facts as "label NAME=value | aside NAME=value | ! gap NAME".
func launches(t require.TestingT, text string, form language.Form) string {
	f, err := read(text, form)
	require.NoError(t, err)
	var parts []string
	var launched []string
	pair := func(v fact.Variable) string {
		return " " + v.Name + "=" + strings.ReplaceAll(v.Value.Texts[0].String(), value.Hole, "?")
	}
	for _, l := range f.Launches {
		part := l.Program
		if l.Ranks.Noun != "" {
			part = l.Ranks.String()
		}
		for _, v := range l.Env {
			part, launched = part+pair(v), append(launched, pair(v))
		}
		parts = append(parts, part)
	}
	for _, a := range f.Assignments {
		if !slices.Contains(launched, pair(a.Variable)) {
			parts = append(parts, "aside"+pair(a.Variable))
		}
	}
	for _, g := range f.Gaps {
		parts = append(parts, strings.TrimSpace(fmt.Sprintln("!", g.Kind, g.Name)))
	}
	return strings.ReplaceAll(strings.Join(parts, " | "), prefix, "")
}

func TestPrintouts(t *testing.T) {
	const set, unset = "set from environment", "using default"
	ro, gda := short("BACKEND=ro"), short("BACKEND=gda")
	oldRule := strings.Repeat("=", 80) + "\n"
	for _, c := range []struct{ name, text, want string }{
		{"those that were set", "hello\n" + short("HEAP_SIZE=8", "MAX_NUM_TEAMS=40") + "loss=3\n", "printout HEAP_SIZE=8 MAX_NUM_TEAMS=40"},
		{"copied from a terminal", strings.ReplaceAll(short("HEAP_SIZE=8", "GDA_TRAFFIC_CLASS=h"), "\n", "  \n"), "printout GDA_TRAFFIC_CLASS=104 HEAP_SIZE=8"},
		{"copied from a web page", strings.ReplaceAll(ro, " ", "\u00a0"), "printout BACKEND=ro"},
		{"none was set", short(), "printout"},
		{"all", top + lines("BACKEND=", "HEAP_SIZE=8", "MAX_NUM_TEAMS=40", "DISABLE_IPC=false", "DISABLE_MIXED_IPC=true", "GDA_TRAFFIC_CLASS=\x00") + footer,
			"printout DISABLE_MIXED_IPC=true HEAP_SIZE=8"},
		{"full", top + dashes + "# ROCSHMEM: Core\n" + dashes + full("BACKEND", "", "", unset) + full("HEAP_SIZE", "1073741824", "8", set) +
			full("MAX_NUM_TEAMS", "40", "40", set) + full("GDA_TRAFFIC_CLASS", "\x00", "\x00", unset) + footer, "printout HEAP_SIZE=8 MAX_NUM_TEAMS=40"},
		{"another release's default", top + full("SDMA_THRESHOLD", "256", "256", unset) + footer, "printout SDMA_THRESHOLD=256"},
		{"a form that we do not know", oldRule + strings.Repeat(" ", 20) + heading + "\n" + oldRule + "\n  ROCSHMEM_BACKEND\n    Current:       ro (" + set + ")\n" + oldRule, "printout | ! printout cut"},
		{"a byte", short("GDA_TRAFFIC_CLASS=j"), "printout GDA_TRAFFIC_CLASS=106"},
		{"a byte past ASCII", short("GDA_TRAFFIC_CLASS=\xa0"), "printout GDA_TRAFFIC_CLASS=160"},
		{"a byte that is a space", top + full("GDA_TRAFFIC_CLASS", "\x00", " ", set) + footer, "printout GDA_TRAFFIC_CLASS=32"},
		{"a lost byte", short("GDA_TRAFFIC_CLASS=\ufffd"), "printout GDA_TRAFFIC_CLASS=?"},
		{"a newer library", short("NOVELTY=1"), "printout | ! not in catalog NOVELTY"},
		{"cut short", top + lines("BACKEND=ro"), "printout BACKEND=ro | ! printout cut"},
		{"other output within", top + "1: step\n" + lines("BACKEND=ro") + "50%\r" + lines("HEAP_SIZE=8") + ruleLine, "printout BACKEND=ro HEAP_SIZE=8"},
		{"a script after it", ro + "#!/bin/sh\n" + lines("HEAP_SIZE=8"), "printout BACKEND=ro"},
		{"values around it", "+ export ROCSHMEM_HEAP_SIZE=8GB\nvar: invalid argument ROCSHMEM_MAX_NUM_TEAMS='x'\nraise ROCSHMEM_HEAP_SIZE\n" + ro,
			"printout BACKEND=ro | aside HEAP_SIZE=8GB | aside MAX_NUM_TEAMS=x | ! not printed HEAP_SIZE"},
		{"timestamps and colours", labelled("\x1b[32m2026-01-02T03:04:05Z\x1b[0m ", ro), "printout BACKEND=ro"},
		{"a timestamp before a colon", labelled("12:30:01: ", ro), "printout BACKEND=ro"},
		{"after progress bars", "0: " + strings.Repeat("\r50%|##  |", 1<<18) + ruleLine + labelled("0: ", ro[len(ruleLine):]), "printout BACKEND=ro"},
		{"two runs", ro + "done\n" + gda + ro, "printout 2 BACKEND=gda | printouts 1,3 BACKEND=ro"},
		{"srun", " 3: loss=1\n" + labelled(" 0: ", ro) + labelled("10: ", gda), "printout 1 BACKEND=ro | printout 2 BACKEND=gda"},
		{"Open MPI", labelled("[1,0]<stdout>:", ro) + labelled("[1,1]<stdout>:", ro), "printouts 1-2 BACKEND=ro"},
		{"Open MPI, glued", labelled("[1,0]<stdout>:", top) + "[1,0]<stdout>:# ROCSHMEM_HEAP_SIZE=12[1,1]<stderr>:hi\n" + labelled("[1,0]<stdout>:", "34\n"+ruleLine), "printout HEAP_SIZE=1234"},
		{"pdsh", labelled("n10: ", gda) + labelled("n9: ", ro), "printout 1 BACKEND=gda | printout 2 BACKEND=ro"},
		{"kubectl", labelled("[pod/a/c] 2026-01-02T03:04:05.1Z ", ro) + labelled("[pod/b/c] ", ro), "printouts 1-2 BACKEND=ro"},
		{"torchrun under srun", labelled("0: [default0]:", ro) + labelled("1: [default0]:", gda), "printout 1 BACKEND=ro | printout 2 BACKEND=gda"},
		{"a label twice", labelled("0: ", ro+gda) + labelled("1: ", ro), "printout 2 BACKEND=gda | printouts 1,3 BACKEND=ro"},
		{"with every rank's environment", "0: ROCSHMEM_BACKEND=ro\n1: ROCSHMEM_BACKEND=gda\n" + labelled("0: ", ro),
			"rank 1 BACKEND=gda | rank 0 BACKEND=ro | ! printout not read"},
	} {
		assert.Equal(t, c.want, launches(t, c.text, ""), c.name)
		assert.Equal(t, c.want, launches(t, strings.ReplaceAll(c.text, "\n", "\r\n"), ""), c.name)
	}
	assert.Equal(t, "printout BACKEND=ro", launches(t, "0: A=b\n"+labelled("0: ", ro), language.Log))
	_, err := read("# "+heading+"\nSee "+heading+".\n", language.Log)
	assert.ErrorContains(t, err, "has no printout")
}

// However the lines of processes with no label are mixed, each value is checked, and a doubt is noted.
func TestMixedPrintouts(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var left [][]string
		for _, heap := range []string{"1", "1", "2"} {
			left = append(left, strings.SplitAfter(short("BACKEND=ro", "HEAP_SIZE="+heap), "\n"))
		}
		text := ""
		for len(left) > 0 {
			i := rapid.IntRange(0, len(left)-1).Draw(t, "process")
			if text, left[i] = text+left[i][0], left[i][1:]; len(left[i]) == 0 {
				left = append(left[:i], left[i+1:]...)
			}
		}
		got := launches(t, text, "")
		assert.Contains(t, got, "HEAP_SIZE=1")
		assert.Contains(t, got, "HEAP_SIZE=2")
		if !strings.Contains(got, "! printout cut") {
			assert.Regexp(t, `printouts \S+ BACKEND=ro HEAP_SIZE=1`, got)
			assert.Regexp(t, `printout \d BACKEND=ro HEAP_SIZE=2`, got)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(labelled("[0] ", short("BACKEND=ro")) + top + full("HEAP_SIZE", "1", "2", "using default") + footer)
	f.Add("+ export ROCSHMEM_HEAP_SIZE=8GB\n" + labelled("[pod/a/c] ", short("HEAP_SIZE=8")) + "0: ROCSHMEM_BACKEND=ro\n")
	f.Fuzz(func(t *testing.T, text string) {
		facts, err := read(text, "")
		if err != nil {
			return
		}
		require.NotZero(t, len(facts.Launches)+len(facts.Gaps), "a log with no printout passed as clean")
		for _, a := range facts.Assignments {
			require.Positive(t, a.At.Line)
		}
	})
}

func TestALogWithNoPrintoutStillStatesValues(t *testing.T) {
	text := strings.Repeat("\r50%|##  |", 2<<20) + "\n+ export ROCSHMEM_HEAP_SIZE=8GB\n"
	assert.Equal(t, "aside HEAP_SIZE=8GB | ! no printout", launches(t, text, ""))
}
