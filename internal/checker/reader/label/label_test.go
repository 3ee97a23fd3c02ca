package label

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lines writes each as "number noun label|text".
func lines(t *testing.T, text string) []string {
	t.Helper()
	var all []string
	require.NoError(t, Scan(strings.NewReader(text), func(l *Line) {
		who := strconv.Itoa(l.Number)
		if l.By.Style != None {
			who += " " + string(l.By.Noun()) + " " + l.By.String()
		}
		if l.Stderr {
			who += " stderr"
		}
		all = append(all, who+"|"+string(l.Text))
	}))
	return all
}

func TestLabels(t *testing.T) {
	for line, want := range map[string]string{
		"a":                                    "1|a",
		"12:30:01 a":                           "1|12:30:01 a",
		"1700000000: a":                        "1|1700000000: a",
		" 2: a":                                "1 rank 2|a",
		"2:":                                   "1 rank 2|",
		"[2] a":                                "1 rank 2|a",
		"[default2]:a":                         "1 rank 2|a",
		"[rank2]: a":                           "1 rank 2|a",
		"[1,2]<stdout>:a":                      "1 rank 2|a",
		"[job@1,2]<stderr>: a":                 "1 rank 2 stderr|a",
		"node2: a":                             "1 host node2|a",
		"[pod/p/c] 2026-01-02T03:04:05.6Z a b": "1 container p/c|a b",
		"1: [default3]:a":                      "1 rank 1/3|a",
		"2: a=b\r\n":                           "1 rank 2|a=b",
	} {
		assert.Equal(t, []string{want}, lines(t, line), line)
	}
}

func TestCutLinesAreJoined(t *testing.T) {
	assert.Equal(t, []string{"1 rank 1|A=1024", "2 rank 0|A=1024"}, lines(t, "[0] A=10[1] A=1024\n[0] 24\n"))
	assert.Equal(t, []string{"1 rank 1 stderr|b", "1 rank 0|a"}, lines(t, "[1,0]<stdout>:a[1,1]<stderr>:b\n"))
}

func TestALongLineComesInPieces(t *testing.T) {
	bars, size, last := strings.Repeat("50%\r", 5<<20), 0, Line{}
	require.NoError(t, Scan(strings.NewReader("3: "+bars+"done\n"), func(l *Line) {
		size += len(l.Text) + 1
		last = *l
	}))
	assert.Equal(t, len(bars+"done\n"), size)
	assert.Equal(t, 1, last.Number)
	assert.ErrorContains(t, Scan(strings.NewReader(strings.Repeat("x", maxLine+1)), func(*Line) {}), "limit of 16 MiB")
}
