package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the test binary stand in for the service.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_SERVICE") != "" {
		main()
		return
	}
	m.Run()
}

func TestTheDocsShowTheRealOutput(t *testing.T) {
	page, err := os.ReadFile("../../docs/library.md")
	require.NoError(t, err)
	steps := regexp.MustCompile("(?m)^\\$ (.*) go run ./examples/service (.*)\n((?:[^$`\n].*\n|\n)*)").FindAllStringSubmatch(string(page), -1)
	require.NotEmpty(t, steps)
	for _, step := range steps {
		cmd := exec.CommandContext(t.Context(), os.Args[0], strings.Fields(step[2])...)
		cmd.Env = append(strings.Fields(step[1]), "RUN_SERVICE=1", "GOCOVERDIR="+t.TempDir())
		out, _ := cmd.CombinedOutput() // one is meant to fail
		assert.Equal(t, step[3], string(out))
	}
}

func TestGreet(t *testing.T) {
	s := settings{Token: "key", Greetings: map[string]string{"no": "Hei"}}
	for token, want := range map[string]string{"key": "Hei\n", "other": "wrong token\n"} {
		request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/no", nil), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+token)
		s.greet(response, request)
		assert.Equal(t, want, response.Body.String())
	}
}
