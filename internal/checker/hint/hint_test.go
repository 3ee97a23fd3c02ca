package hint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/hint"
)

func TestOnlyWhatAJobUsesIsAHint(t *testing.T) {
	for text, want := range map[string]string{
		"module swap rocm/6.4.1 rocm/7.2":                    "rocm/7.2",
		"module swap rocm/7.2":                               "rocm/7.2",
		"module -q unload rocm/6.4.1;module load rocm/7.0.2": "rocm/7.0.2",
		"module unload \\\n  rocm/6.4.1\nml rocm/7.2":        "rocm/7.2",
		"module unload rocm/6.4.1\r\nml rocm/7.2\r\n":        "rocm/7.2",
		"module is-loaded rocm/6.4.1 && exit":                "",
		"if [ -d /opt/rocm-6.4.1 ]; then":                    "",
		"[[ -d /opt/rocm-6.4.1 ]] && P=/opt/rocm-7.2.0":      "/opt/rocm-7.2.0",
		"echo \"this needs\n/opt/rocm-7.2.0 or later\"":      "",
		"echo \"a\\\"b\"\nml rocm/7.2\necho \"c\"":           "rocm/7.2",
		"rm -rf /opt/rocm-6.4.1":                             "",

		"steps: (\n- run: |\n    echo rocm/6.4.1\n    ml rocm/7.2\n": "rocm/7.2",
		"RUN make && rm -rf /opt/rocm-6.4.1":                         "",

		// These words are no commands here.
		"make test ROCM_PATH=/opt/rocm-7.2.0":            "/opt/rocm-7.2.0",
		"srun -p test --container-image=pytorch:rocm7.0": "pytorch:rocm7.0",
		"./tool show /opt/rocm-7.2.0":                    "/opt/rocm-7.2.0",

		strings.Repeat("(", 1<<20) + " /opt/rocm-7.2.0": "/opt/rocm-7.2.0",
	} {
		var got []string
		for _, h := range hint.In(text) {
			got = append(got, h.Text)
		}
		assert.Equal(t, want, strings.Join(got, " "), "%.80s", text)
	}
}

func FuzzIn(f *testing.F) {
	f.Add("if [ -d /opt/rocm-6.4.1 ]; then\nmodule swap rocm/6.4 \"rocm/7.2")
	f.Add("case $x in a) [[ rocm/6.4")
	f.Fuzz(func(t *testing.T, text string) {
		for _, h := range hint.In(text) {
			assert.True(t, strings.HasPrefix(text[h.Offset:], h.Text), "%+v", h)
		}
	})
}
