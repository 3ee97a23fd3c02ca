package reader_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

func read(t *testing.T, name, text string) *fact.Facts {
	t.Helper()
	file, err := textfile.Decode(strings.NewReader(text)).File(name)
	require.NoError(t, err)
	facts, err := reader.Read(file, toy.Catalog{}, "")
	require.NoError(t, err)
	return facts
}

// summary has the values that are assigned, and then the kinds of the losses, flaws and gaps with their lines.
func summary(f *fact.Facts) string {
	var all []string
	for _, a := range f.Assignments {
		for _, text := range a.Value.Texts {
			all = append(all, strings.ReplaceAll(text.String(), value.Hole, "?"))
		}
	}
	for _, l := range f.Losses {
		all = append(all, fmt.Sprintf("%s@%d", l.Barrier.Kind, l.At.Line))
	}
	for _, flaw := range f.Flaws {
		all = append(all, fmt.Sprintf("flaw@%d", flaw.At.Line))
	}
	for _, g := range f.Gaps {
		all = append(all, fmt.Sprintf("%s@%d", g.Kind, g.At.Line))
	}
	return strings.Join(all, ", ")
}

func try(t *testing.T, name string, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		assert.Equal(t, want, summary(read(t, name, text)), text)
		assert.Equal(t, want, summary(read(t, name, strings.ReplaceAll(text, "\n", "\r\n"))), "with CRLF: %s", text)
	}
}

func TestTheScriptsOfADocumentGoToTheShell(t *testing.T) {
	try(t, "guide.md", map[string]string{
		"```bash\nCAR_FUEL=1\n./app\n```":                            "1, not exported@2",
		"```bash\nA=$(python3 a.py)\nCAR_FUEL=1\n```":                "1",
		"```bash\nCAR_FUEL=1\n```":                                   "1",
		"```sh\nT=8G\nexport CAR_FUEL=$T\nsource site.sh\n./a\n```":  "8G",
		"> ```sh\n> export CAR_FUEL=1\n> ./app\n> ```":               "1",
		"```console\n$ CAR_FUEL=1 \\\n  ./app\nCAR_FUEL is low\n```": "1",
		"```bash\nCAR_FUEL=<litres> ./app\n```":                      "",
		"```bash\nexport CAR_FUEL=1\nif then\n```":                   "1",
		"```yaml\nCAR_FUEL: 1\n```":                                  "1",
		"Never write CAR_FUEL=8G.":                                   "",
	})
	assert.Contains(t, summary(read(t, "guide.md", "```bash\nexport CAR_FUEL = 1\n```")), "flaw@2")
	const notebook = `{"cells": [{"cell_type": "code", "source": ["%%bash\n",` + "\n" + `"CAR_FUEL=1\n", "./app"]}]}`
	try(t, "n.ipynb", map[string]string{notebook: "1, not exported@2"})
}

func TestMake(t *testing.T) {
	try(t, "Makefile", map[string]string{
		"export CAR_FUEL = 1\nrun:\n\t./app":                                     "1",
		"CAR_FUEL = 1\nexport CAR_FUEL\nrun:\n\t./app":                           "1",
		"CAR_FUEL = 1\nrun:\n\t./app":                                            "1, make variable@1",
		"CAR_FUEL = 1\nexport\nrun:\n\t./app":                                    "1",
		"CAR_FUEL = 1\nrun:\n\t./app --fuel $(CAR_FUEL)":                         "1",
		"run:\n\texport CAR_FUEL=1\n\t./app":                                     "1, recipe line@2",
		".ONESHELL:\nrun:\n\texport CAR_FUEL=1\n\t./app":                         "1",
		"run:\n\t@export CAR_FUEL=1; \\\n\t./app":                                "1",
		"export CAR_FUEL = 1\nrun:\n\tsrun --export=NONE $(APP)":                 "1, export option@1",
		"export CAR_FUEL = 1\nRUN = srun\nrun:\n\t$(RUN) --export=NONE ./a":      "1, export option@1",
		"export CAR_FUEL = 1\nRUN=mpirun -x CAR_FUEL\nrun:\n\t$(RUN) -H a,b ./a": "1",
		"export CAR_FUEL = 1\nRUN = env \\\n  true\nrun:\n\t$(RUN) -i ./a":       "1",
		"T ?= 8G\nrun:\n\tCAR_FUEL=$(T) ./app":                                   "8G",
		"T = 1\nT = 2\nrun:\n\tCAR_FUEL=$(T) ./app":                              "1, 2",
		"T = 8G\nexport CAR_FUEL = $(or $(T),1)":                                 "1, 8G",
		"A = $(A)$(A)\nrun:\n\tCAR_FUEL=1 ./app $(A)":                            "1",
	})
}

func TestWhatNoReaderClaimsIsJudgedByItsShape(t *testing.T) {
	for text, want := range map[string]string{
		"srun ./app --export=CAR_FUEL=1":                 "1, unfollowed@1",
		"export CAR_FUEL=1\nsrun ./app --tag CAR_FUEL=1": "1, 1",
		"tool set CAR_FUEL to 1\ntool CAR_FUEL":          "bare name@1",
		"if then\nexport CAR_FUEL=1":                     "1, whole file@1",
		"":                                               "empty file@1",
	} {
		assert.Equal(t, want, summary(read(t, "job.sh", text)), text)
	}
}

func TestNothingIsADefaultWhileAnUnfollowedMentionNamesIt(t *testing.T) {
	for name, text := range map[string]string{
		"ray.py":  `ray.init(runtime_env={"env_vars": {"CAR_FUEL": "1"}})`,
		"call.py": `configure("CAR_FUEL", size)`,
		"job.sh":  "tool set CAR_FUEL\n./app",
	} {
		facts := read(t, name, text)
		fuel, named := facts.WithDoubts(facts.Main()).Get("CAR_FUEL")
		_, resolved := fuel.Value.Resolved()
		assert.True(t, named && !resolved, name)
	}
}

func TestACapturedEnvironmentIsARecord(t *testing.T) {
	for _, text := range []string{"A=1\x00CAR_FUEL=2\x00", "declare -x CAR_FUEL=\"1\"\n"} {
		l := read(t, "saved.env", text).Files[0].Language
		assert.Equal(t, language.Captured, l.Form, text)
		assert.Equal(t, language.Record, l.Kind, text)
	}
}

func TestBareCarriageReturnsEndLines(t *testing.T) {
	assert.Equal(t, "8G", summary(read(t, "job.env", "# old line ends\rCAR_FUEL=8G\r")))
}

func TestBinaryIsRefused(t *testing.T) {
	_, err := reader.Read(textfile.File{Name: "app", Text: "\x7fELF\x02\x01\x00\x00CAR_FUEL=1\x00"}, toy.Catalog{}, "")
	assert.ErrorContains(t, err, "app: is a binary file")
}

func FuzzRead(f *testing.F) {
	f.Add("Makefile", "T ?= 8G\nexport CAR_NAME = $(or $(T),1)\nrun:\n\tCAR_FUEL=$(T) srun ./app $$A \\\n\t-v\n")
	f.Add("a.md", "```bash\n$ CAR_FUEL=1 ./app\n```\n\n    export CAR_FUEL=2\n.. code:: sh\n\n  CAR_FUEL=3\n")
	f.Add("a.ipynb", `{"cells": [{"cell_type": "code", "source": ["%env CAR_FUEL=1\n", "!CAR_FUEL=\"2\" ./app"]}]}`)
	f.Add("a.yml", "t: [1, 2]\nCAR_FUEL: ${{ matrix.t }}\n")
	f.Fuzz(func(t *testing.T, name, text string) {
		facts, err := reader.Read(textfile.File{Name: name, Text: text}, toy.Catalog{}, "")
		if err != nil {
			require.Contains(t, text, "\x00")
			return
		}
		for _, a := range facts.Assignments {
			for _, alternative := range a.Value.Texts {
				for _, p := range alternative {
					if p.Has(value.Verbatim) {
						require.Equal(t, p.S, text[p.At.Start:p.At.End])
					}
				}
			}
		}
	})
}
