package python

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

type tokenKind uint8

const (
	symbol    tokenKind = iota // a name, a keyword, a number or an operator
	literal                    // a string; text is what stands between its quotes
	formatted                  // the same, for an f-string
	group                      // text is the opening bracket
)

type token struct {
	kind  tokenKind
	text  string
	at    value.Span
	inner code
}

var keywords = strings.Fields(`and as assert await class def del elif else except for from global if import in is
	lambda nonlocal not or raise return while with yield`)

func (t token) is(symbols ...string) bool {
	return t.kind == symbol && slices.Contains(symbols, t.text)
}

func (t token) opens(bracket string) bool { return t.kind == group && t.text == bracket }

func (t token) isString() bool { return t.kind == literal || t.kind == formatted }

func (t token) isName() bool {
	return t.kind == symbol && t.text != "" && isWord(t.text[0]) && !t.is(keywords...)
}

// isDisplay reports whether t is {key: value}, and no set or comprehension.
func (t token) isDisplay() bool {
	return t.opens("{") && !t.inner.has("for") && (len(t.inner) == 0 || t.inner.has(":", "**"))
}

// argument returns one of a call's by its place or its name, or nil.
func (t token) argument(place int, name string) code {
	for i, item := range t.inner.split(",") {
		if keyword, content := item.keyword(); keyword == nil && i == place || keyword.get(0).text == name {
			return content
		}
	}
	return nil
}

// code is a run of tokens within one pair of brackets.
type code []token

// get returns the zero token for an index that is out of range.
func (c code) get(i int) token {
	if i < 0 || i >= len(c) {
		return token{}
	}
	return c[i]
}

// cut is [strings.Cut] at the first of some symbols.
func (c code) cut(symbols ...string) (before, after code, found bool) {
	if i := slices.IndexFunc(c, func(t token) bool { return t.is(symbols...) }); i >= 0 {
		return c[:i], c[i+1:], true
	}
	return c, nil, false
}

func (c code) has(symbols ...string) bool {
	_, _, found := c.cut(symbols...)
	return found
}

// split returns the parts between some symbols, without those that are empty.
func (c code) split(symbols ...string) []code {
	var parts []code
	for len(c) > 0 {
		part, rest, _ := c.cut(symbols...)
		if len(part) > 0 {
			parts = append(parts, part)
		}
		c = rest
	}
	return parts
}

// items returns those of a display or a call, or else its one comprehension.
func (c code) items() []code {
	if c.has("for") {
		return []code{c}
	}
	return c.split(",")
}

// keyword takes name=value or **value apart. The name becomes a string.
func (c code) keyword() (name, content code) {
	if c[0].is("**") {
		return nil, c[1:]
	}
	if !c.get(1).is("=") {
		return nil, c
	}
	return code{{kind: literal, text: c[0].text, at: c[0].at}}, c[2:]
}

// assignment returns the targets of a statement, without an annotation, and all from the = or += before its value.
func (c code) assignment() (targets, rest code) {
	head, _, _ := c.cut("lambda")
	for i, t := range slices.Backward(head) {
		if t.kind == symbol && strings.HasSuffix(t.text, "=") && !t.is("==", "!=", "<=", ">=", ":=") {
			targets, _, _ = c[:i].cut(":")
			return targets, c[i:]
		}
	}
	return nil, nil
}

// spelling joins the tokens, and has only the opening bracket of a group.
func (c code) spelling() string {
	var b strings.Builder
	for _, t := range c {
		b.WriteString(t.text)
	}
	return b.String()
}

// take removes the first token, if there is one.
func (c *code) take() token {
	t := c.get(0)
	*c = (*c)[min(1, len(*c)):]
	return t
}
