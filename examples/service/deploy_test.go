package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
	"github.com/rocshmem-go/rocshmem/envvar"
)

func TestDeploy(t *testing.T) {
	registry, err := envvar.NewRegistry[settings]("GREETER_")
	require.NoError(t, err)
	result, err := check.Paths(t.Context(), os.DirFS("deploy"), []string{"."}, check.Options{Registries: []check.Registry{registry}})
	require.NoError(t, err)
	require.NoError(t, result.Write(t.Output(), "text"))
	assert.False(t, result.Failed)
	assert.NotZero(t, result.Settings, "no file sets a variable under the prefix")
}

func TestAMistakeInEachDeployedFileIsFound(t *testing.T) {
	mistakes, files := strings.NewReplacer(`"9000"`, `"-1"`, "GREETER_TOKEN_FILE", "GREETER_TOKEN_FLIE"), fstest.MapFS{}
	for _, name := range []string{"compose.yaml", "deployment.yaml"} {
		text, err := os.ReadFile("deploy/" + name)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: []byte(mistakes.Replace(string(text)))}
	}
	registry, err := envvar.NewRegistry[settings]("GREETER_")
	require.NoError(t, err)
	result, err := check.Paths(t.Context(), files, []string{"."}, check.Options{Registries: []check.Registry{registry}})
	require.NoError(t, err)
	var found []string
	for _, f := range result.Findings {
		found = append(found, f.Code+" "+f.Name)
	}
	assert.Equal(t, []string{"missing GREETER_TOKEN", "unknown GREETER_TOKEN_FLIE", "invalid GREETER_HTTP_PORT"}, found)
}
