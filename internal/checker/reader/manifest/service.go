package manifest

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

const maxExtends = 50

// The tags with which a service takes back what it has from an earlier document, or
// from the service that it extends.
const (
	resetTag    = "!reset"
	overrideTag = "!override"
)

func takesBack(n *node) bool { return n.tag() == resetTag || n.tag() == overrideTag }

// attribute is get, for a key that gives nothing if it is tagged !reset.
func attribute(n *node, key string) *node {
	if found := n.get(key); found.tag() != resetTag {
		return found
	}
	return &node{at: n.at}
}

// service is what bears on the environment of a Compose service.
type service struct {
	environment []interpolate.Entry // the last of a name counts
	// listed means that Compose holds environment as a list, as it does after any
	// merge. A !reset of one name does not reach into that.
	listed              bool
	envFiles, profiles  []*node
	entrypoint, command *node // nil unless given
	open                value.Reason
	hasImage            bool // else it only adds to a service of another file
}

// size is what a copy of s counts for.
func (s service) size() int {
	return interpolate.ItemSize * (len(s.environment) + len(s.envFiles) + len(s.profiles))
}

// resolve returns a service of a document, on top of those that it extends.
func (c *compose) resolve(document, n *node, depth int) service {
	extends := attribute(n, "extends")
	switch {
	case !c.Spend(interpolate.ItemSize*n.size, n.at):
		return service{}
	case extends.null():
		return c.own(n)
	case depth >= maxExtends:
		c.Fail(value.Limit, "50 levels of extends, which may be circular", extends.at)
		return service{}
	}
	if file := extends.get("file"); !file.null() {
		document = c.otherFile(file)
	}
	name := cmp.Or(extends.String(), extends.get("service").String())
	extended := c.named(document, name)
	if extended == nil {
		return service{open: c.Gap(fact.Extended, extends.at, unread(name, extends.at))}.under(c.own(n))
	}
	return c.cleared(c.resolve(document, extended, depth+1), n).under(c.own(n))
}

// own returns what a service says itself.
func (c *compose) own(n *node) service {
	environment, files := attribute(n, "environment"), attribute(n, "env_file")
	s := service{listed: environment.is(yaml.SequenceNode), envFiles: files.items, profiles: attribute(n, "profiles").items}
	s.hasImage = !n.get("image").absent() || !n.get("build").absent()
	if !files.null() && !files.is(yaml.SequenceNode) {
		s.envFiles = []*node{files}
	}
	for _, e := range c.variables(environment, func(string) bool { return true }) {
		if strings.Contains(e.Name, value.Hole) {
			s.open = c.Gap(fact.ComputedName, e.At, value.Reason{Cause: value.UnreadCode, At: e.At})
		} else {
			c.Record(e, fact.Straight)
			s.environment = append(s.environment, e)
		}
	}
	if entrypoint := attribute(n, "entrypoint"); !entrypoint.absent() {
		s.entrypoint = entrypoint
	}
	if command := attribute(n, "command"); !command.absent() {
		s.command = command
	}
	return s
}

// cleared returns s without what the tags of n take back.
func (c *compose) cleared(s service, n *node) service {
	if takesBack(n) {
		return service{}
	}
	if takesBack(n.get("environment")) {
		s.environment, s.listed = nil, false
	}
	if takesBack(n.get("env_file")) {
		s.envFiles = nil
	}
	if takesBack(n.get("profiles")) {
		s.profiles = nil
	}
	if takesBack(n.get("entrypoint")) {
		s.entrypoint = nil
	}
	if takesBack(n.get("command")) {
		s.command = nil
	}
	reset := map[string]value.Span{}
	for _, f := range n.get("environment").fields {
		if f.value.tag() == resetTag {
			reset[f.key.String()] = f.key.span()
		}
	}
	var kept []interpolate.Entry
	for _, e := range s.environment {
		at, isReset := reset[e.Name]
		if isReset && s.listed {
			c.Flaw(fact.Flaw{Kind: fact.IdleReset, At: at, Name: e.Name, Related: e.At})
		}
		if !isReset || s.listed {
			kept = append(kept, e)
		}
	}
	s.environment = kept
	return s
}

// under returns the merger of s with a service that comes later.
func (s service) under(later service) service {
	return service{
		environment: slices.Concat(s.environment, later.environment),
		hasImage:    s.hasImage || later.hasImage,
		listed:      s.listed || later.listed || len(s.environment) > 0 && len(later.environment) > 0,
		envFiles:    slices.Concat(s.envFiles, later.envFiles),
		profiles:    slices.Concat(s.profiles, later.profiles),
		entrypoint:  cmp.Or(later.entrypoint, s.entrypoint),
		command:     cmp.Or(later.command, s.command),
		open:        cmp.Or(s.open, later.open),
	}
}

// named returns a service of a document, or nil.
func (c *compose) named(document *node, name string) *node {
	if c.services[document] == nil {
		c.services[document] = map[string]*node{}
		for _, f := range document.get("services").fields {
			c.services[document][f.key.String()] = f.value
		}
	}
	return c.services[document][name]
}

// otherFile returns the first document of the file that n names. It is absent if the file cannot be read.
func (c *compose) otherFile(n *node) *node {
	path, known := c.path(n)
	if !known {
		return &node{}
	}
	if c.extended[path] == nil {
		c.extended[path] = &node{}
		if documents, err := c.open(path); err == nil && len(documents) > 0 {
			c.extended[path], c.documents = documents[0], append(c.documents, documents[0])
		}
	}
	return c.extended[path]
}
