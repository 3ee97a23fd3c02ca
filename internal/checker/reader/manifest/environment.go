package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// variables returns the wanted ones of a mapping, or of a list of NAME=value. A name that
// is not known has a hole.
func (c *compose) variables(n *node, wanted func(name string) bool) []interpolate.Entry {
	var all []interpolate.Entry
	for _, f := range n.fields {
		switch name := f.key.String(); {
		case strings.ContainsAny(name, "={$") || !wanted(name):
		case f.value.tag() == resetTag:
			c.Claim(f.key.span(), fact.PassesOn)
		case f.value.null():
			all = append(all, c.passedThrough(f.key.text()))
		case f.value.is(yaml.ScalarNode):
			all = append(all, c.retyped(c.expandEntry(entry(f.key, f.value.text())), f.value.source))
		}
	}
	for _, item := range n.items {
		if written, _, _ := strings.Cut(item.String(), "="); !item.is(yaml.ScalarNode) || !wanted(written) {
			continue
		}
		if item.tag() == resetTag { // Compose drops the item, and no more
			c.ClaimAll(item.text(), fact.PassesOn)
			continue
		}
		all = append(all, c.item(item.text()))
	}
	return all
}

// item reads NAME=value, either of which may come from a reference.
func (c *compose) item(written value.Text) interpolate.Entry {
	name, text, assigned := written.Cut("=")
	if assigned && !strings.ContainsAny(name.String(), "${") {
		return c.expandEntry(interpolate.Entry{Name: name.String(), At: name.At(), Text: interpolate.Placed(text, written.At())})
	}
	name, text, assigned = c.expand(written).Cut("=")
	name = interpolate.Placed(name, written.At())
	if !assigned {
		return c.passedThrough(name)
	}
	return interpolate.Entry{Name: name.String(), At: name.At(), Text: interpolate.Placed(text, written.At())}
}

// passedThrough returns a variable that is only named.
func (c *compose) passedThrough(name value.Text) interpolate.Entry {
	text, set := c.project.lookup(name.String())
	if !set {
		text = value.Unknown(value.Reason{Cause: value.Inherited, At: name.At()})
	}
	return interpolate.Entry{Name: name.String(), At: name.At(), Text: text}
}

// retyped gives an unquoted number, boolean or date the text that Compose prints for it.
func (c *compose) retyped(e interpolate.Entry, source *yaml.Node) interpolate.Entry {
	tag := source.ShortTag()
	var typed any
	if !slices.Contains([]string{"!!int", "!!float", "!!bool", "!!timestamp"}, tag) || source.Decode(&typed) != nil {
		return e
	}
	printed := fmt.Sprint(typed)
	if printed == source.Value {
		return e
	}
	e.Text = value.Computed(printed, e.Text.At())
	digits := strings.TrimLeft(source.Value, "+-")
	octal := len(digits) > 1 && digits[0] == '0' && digits[1] <= '9' &&
		strings.TrimLeft(digits, "0") != printed && printed != "0"
	if tag == "!!float" || octal {
		c.Flaw(fact.Flaw{Kind: fact.Retyped, At: e.Text.At(), Name: e.Name, Value: e.Text})
	}
	return e
}

// recordPlaces records each variable of the documents by where it stands, even if it is replaced later.
func (c *compose) recordPlaces() {
	placed := map[value.Span]bool{}
	for _, document := range c.documents {
		for _, f := range document.get("services").fields {
			for _, e := range c.environmentOf(f.value) {
				c.Record(e, fact.Straight)
				placed[e.At] = true
			}
		}
	}
	for _, document := range c.documents {
		c.eachElsewhere(document, nil, func(e interpolate.Entry, keys []string) {
			inService := len(keys) > 2 && keys[0] == "services"
			if placed[e.At] {
				if inService && keys[2] != "environment" { // an alias also makes it a label, say
					c.share(e.Text)
				}
				return
			}
			placed[e.At] = true
			c.Record(e, fact.Indirect)
			// The variables of a build are for its Dockerfile, and other files have other users.
			if len(c.names) > 0 && e.At.File == c.documents[0].at.File && !slices.Contains(keys, "build") {
				c.MayLose(e, fact.Barrier{Kind: fact.NoEnvironment, At: e.At})
			}
		})
	}
}

// environmentOf returns the followed variables under a service's environment, and the merged ones
// that they replace. The rest of a merged environment is lost if the service has its own.
func (c *compose) environmentOf(service *node) []interpolate.Entry {
	environment := service.get("environment")
	fields := slices.Concat(environment.fields, environment.overridden)
	all := c.variables(&node{items: environment.items, fields: fields}, c.Follows)
	own := map[string]bool{}
	for _, e := range all {
		own[e.Name] = true
	}
	for _, f := range service.overridden {
		if f.key.String() == "environment" {
			all = append(all, c.variables(f.value, func(name string) bool { return own[name] })...)
		}
	}
	return all
}

// eachElsewhere visits each followed variable outside commands, with the keys that lead to it.
func (c *compose) eachElsewhere(n *node, keys []string, visit func(interpolate.Entry, []string)) {
	for _, e := range c.variables(n, c.Follows) {
		visit(e, keys)
	}
	for _, f := range slices.Concat(n.fields, n.overridden) {
		if key := f.key.String(); key != "command" && key != "entrypoint" && f.value.depth > 0 {
			c.eachElsewhere(f.value, append(keys, key), visit)
		}
	}
}
