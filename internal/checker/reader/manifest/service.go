package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

const maxExtends = 50

// The tags with which a service takes back what it has from an earlier document, or
// from the service that it extends.
const (
	resetTag    = "!reset"
	overrideTag = "!override"
)

// service is what bears on the environment of a Compose service.
type service struct {
	environment []job.Var // the last of a name counts
	// listed means that Compose holds environment as a list, as it does after any
	// merge. A !reset of one name does not reach into that.
	listed              bool
	envFiles, profiles  []*node
	entrypoint, command *node // nil unless given
	open                bool  // some of it is not known
}

// resolve returns a service of a document, on top of those that it extends.
func (c *compose) resolve(document, n *node, depth int) service {
	extends := attribute(n, "extends")
	switch {
	case !c.ok(c.expander.Copy(n.size, n.pos)):
		return service{}
	case extends.null():
		return c.own(n)
	case depth >= maxExtends:
		c.ok(job.Errorf(extends.pos, "extends is circular, or deeper than the limit of %d", maxExtends))
		return service{}
	}
	name := cmp.Or(extends.text(), extends.get("service").text())
	var err error
	if file := extends.get("file"); !file.null() {
		document, err = c.otherFile(file)
	}
	var extended *node
	if err == nil {
		extended, err = c.named(document, name)
	}
	if err != nil {
		c.note(extends.pos, "the settings of the extended service %s are not checked: %v", name, err)
		return service{open: true}.under(c.own(n))
	}
	return c.cleared(c.resolve(document, extended, depth+1), n).under(c.own(n))
}

// attribute is get, for a key that gives nothing if it is tagged !reset.
func attribute(n *node, key string) *node {
	if value := n.get(key); value.tag() != resetTag {
		return value
	}
	return &node{pos: n.pos}
}

// own returns what a service says itself.
func (c *compose) own(n *node) service {
	environment, files := attribute(n, "environment"), attribute(n, "env_file")
	s := service{listed: environment.is(yaml.SequenceNode), envFiles: files.items, profiles: attribute(n, "profiles").items}
	if !files.null() && !files.is(yaml.SequenceNode) {
		s.envFiles = []*node{files}
	}
	for _, v := range c.variables(environment, func(string) bool { return true }) {
		if strings.ContainsAny(v.Name, "{$") {
			c.note(v.Pos, "the name of this variable is computed, so it is not checked")
			s.open = true
			continue
		}
		s.environment = append(s.environment, v)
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
	tagged := func(n *node) bool { return n.tag() == resetTag || n.tag() == overrideTag }
	if tagged(n) {
		return service{}
	}
	if tagged(n.get("environment")) {
		s.environment, s.listed = nil, false
	}
	if tagged(n.get("env_file")) {
		s.envFiles = nil
	}
	if tagged(n.get("profiles")) {
		s.profiles = nil
	}
	if tagged(n.get("entrypoint")) {
		s.entrypoint = nil
	}
	if tagged(n.get("command")) {
		s.command = nil
	}
	reset := map[string]finding.Pos{}
	for _, f := range n.get("environment").fields {
		if f.value.tag() == resetTag {
			reset[f.key.text()] = f.key.pos
		}
	}
	s.environment = slices.DeleteFunc(slices.Clone(s.environment), func(v job.Var) bool {
		pos, ok := reset[v.Name]
		if ok && s.listed {
			c.report(finding.Warning, finding.Suspicious, job.Var{Name: v.Name, Value: job.Value{Pos: pos}},
				"%s keeps its value from %s: !reset does not remove a variable that was given in a list, or merged before", v.Name, v.Pos.From(pos))
		}
		return ok && !s.listed
	})
	return s
}

// under returns the merger of s with a service that comes later.
func (s service) under(later service) service {
	return service{
		environment: slices.Concat(s.environment, later.environment),
		listed:      s.listed || later.listed || len(s.environment) > 0 && len(later.environment) > 0,
		envFiles:    slices.Concat(s.envFiles, later.envFiles),
		profiles:    slices.Concat(s.profiles, later.profiles),
		entrypoint:  cmp.Or(later.entrypoint, s.entrypoint),
		command:     cmp.Or(later.command, s.command),
		open:        s.open || later.open,
	}
}

func (c *compose) named(document *node, name string) (*node, error) {
	if c.services[document] == nil {
		c.services[document] = map[string]*node{}
		for _, f := range document.get("services").fields {
			c.services[document][f.key.text()] = f.value
		}
	}
	if service := c.services[document][name]; service != nil {
		return service, nil
	}
	return nil, errors.New("no such service")
}

// otherFile returns the first document of the file that n names.
func (c *compose) otherFile(n *node) (*node, error) {
	path, err := c.path(n)
	if err != nil || c.files[path] != nil {
		return c.files[path], err
	}
	documents, err := c.parseFile(path)
	if err != nil {
		return nil, err
	}
	c.files[path] = append(documents, &node{})[0]
	c.documents = append(c.documents, c.files[path])
	return c.files[path], nil
}

func (c *compose) parseFile(path string) ([]*node, error) {
	f, err := c.tree.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t, err := parse(f)
	if err != nil { // its text could quote the file
		return nil, errors.New(path + " cannot be read as YAML")
	}
	return t.documents, nil
}
