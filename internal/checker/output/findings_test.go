package output_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

func TestOnlyANoteLeavesOutSomeOfItsFiles(t *testing.T) {
	inNineFiles := func(severity finding.Severity) string {
		var all []finding.Finding
		for i := range 9 {
			at := value.Span{File: fmt.Sprintf("%d.sh", i), Line: 1}
			all = append(all, finding.New(severity, finding.Renamed, "former name", "N", at, "N is now M"))
		}
		return output.Style{}.Findings(all)
	}
	assert.Equal(t, 8, strings.Count(inNineFiles(finding.Warning), "also at"))
	assert.Contains(t, inNineFiles(finding.Note), "also at 4.sh:1\n    and in 4 more files")
}
