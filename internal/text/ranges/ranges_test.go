package ranges

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormat(t *testing.T) {
	for want, ranks := range map[string][]int{"": nil, "3": {3}, "0-1": {0, 1}, "0-2,11": {11, 2, 0, 1, 1}, "1,3,5-6": {1, 3, 5, 6}} {
		assert.Equal(t, want, Format(ranks))
	}
}

func TestNamed(t *testing.T) {
	assert.Equal(t, "PE 3", Named("PE", []int{3}))
	assert.Equal(t, "ranks 3-4", Named("rank", []int{3, 4}))
	var even []int
	for i := range 1000 {
		even = append(even, 2*i)
	}
	assert.Regexp(t, `^ranks 0,2,4,[\d,]{50,60},\.\.\. \(1000 in all\)$`, Named("rank", even))
}
