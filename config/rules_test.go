package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARuleCannotNameAMissingVariable(t *testing.T) {
	a := advice{all: registry().Settings(Default())}
	assert.NotPanics(t, func() { Warnings() })
	assert.Panics(t, func() { a.add(false, "HEAP_SIZES", "", "") })
	assert.Panics(t, func() { a.add(false, "HEAP_SIZE", "HEAP_SIZES=1", "") })
}

func TestSuccessorsExist(t *testing.T) {
	for _, n := range Names() {
		if n.Current != "" {
			assert.Contains(t, []NameKind{NameCurrent, NameUnreleased}, Identify(n.Current).Kind, n.Name)
		}
	}
}
