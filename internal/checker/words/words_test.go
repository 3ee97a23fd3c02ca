package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// constants returns the values of the constants of a type, from the source of its package.
func constants(t *testing.T, folder, typeName string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("..", folder, "*.go"))
	require.NoError(t, err)
	var all []string
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) != 1 {
				continue
			}
			kind, name := spec.Type, spec.Values[0]
			if literal, ok := name.(*ast.CompositeLit); ok && len(literal.Elts) > 0 {
				kind, name = literal.Type, literal.Elts[0]
			}
			if id, ok := kind.(*ast.Ident); ok && id.Name == typeName {
				text, err := strconv.Unquote(name.(*ast.BasicLit).Value)
				require.NoError(t, err)
				assert.NotContains(t, all, text, "two kinds have one value")
				all = append(all, text)
			}
		}
	}
	require.NotEmpty(t, all)
	return all
}

func TestEachKindHasWords(t *testing.T) {
	const placeholder = `(^|[^$])\{[a-z]+\}`
	complete := func(kind, text string) {
		t.Helper()
		assert.NotEmpty(t, text, kind)
		assert.NotRegexp(t, placeholder, text, kind)
	}
	for _, cause := range constants(t, "value", "Cause") {
		assert.NotEmpty(t, causes[value.Cause(cause)], cause)
		complete(cause, Reason(value.Reason{Cause: value.Cause(cause), Subject: "S"}, value.Span{}))
	}
	for _, kind := range constants(t, "fact", "BarrierKind") {
		row := OfLoss(fact.Loss{Barrier: fact.Barrier{Kind: fact.BarrierKind(kind)}})
		complete(kind, row.Text)
		assert.NotRegexp(t, placeholder, row.Cure, kind)
	}
	for _, kind := range constants(t, "fact", "GapKind") {
		complete(kind, OfGap(fact.Gap{Kind: fact.GapKind(kind)}))
	}
	var worded []string
	for kind := range flaws {
		worded = append(worded, kind.Name)
		complete(kind.Name, OfFlaw(fact.Flaw{Kind: kind}, "V").Text)
	}
	assert.ElementsMatch(t, constants(t, "fact", "FlawKind"), worded)
}

func TestAUsersTextIsNoPlaceholder(t *testing.T) {
	why := value.Reason{Cause: value.UnreadFile, Subject: "{at}.env"}
	assert.Equal(t, "depends on {at}.env, which is not read", Reason(why, value.Span{}))
}
