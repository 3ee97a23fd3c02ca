package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSuccessorsExist(t *testing.T) {
	for _, n := range Names() {
		if n.Current != "" {
			assert.Contains(t, []NameKind{NameCurrent, NameUnreleased}, Identify(n.Current).Kind, n.Name)
		}
	}
}
