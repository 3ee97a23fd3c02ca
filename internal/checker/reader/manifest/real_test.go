//go:build !race

// The real tool takes a while, and the race detector has nothing to find in it.

package manifest

import (
	"encoding/json"
	"maps"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestRealCompose(t *testing.T) {
	program := testkit.Program(t, "docker-compose")
	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			dir := writeProject(t, p.files)
			cmd := exec.CommandContext(t.Context(), program, "config", "--format", "json")
			cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"HOME=" + dir}, t.Output()
			out, err := cmd.Output()
			require.NoError(t, err)
			var project struct {
				Services map[string]struct{ Environment map[string]*string }
			}
			require.NoError(t, json.Unmarshal(out, &project))
			ours, theirs := predict(t, dir), map[string]map[string]string{}
			for name, service := range project.Services {
				theirs[name] = map[string]string{}
				for variable, value := range service.Environment {
					if value != nil {
						theirs[name][variable] = strings.ReplaceAll(*value, "$$", "$")
					}
				}
				// Nothing comes from outside here, so Compose must leave those unset.
				maps.DeleteFunc(ours[name], func(_, value string) bool { return value == "?" })
			}
			assert.Equal(t, outline(theirs), outline(ours))
		})
	}
}
