package manifest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// service is a Compose service or a job of GitLab, as the layers that define it: those that it extends, and those of later documents.
type service struct {
	name   *node
	layers []*node // the last wins
}

const (
	maxLayers = 50
	resetTag  = "!reset"
)

// takesBack reports whether a node has a tag that drops what the earlier layers gave.
func takesBack(n *node) bool { return n.Tag == resetTag || n.Tag == "!override" }

// given returns what the layers give to a key.
func (s *service) given(key string) (all []*node) {
	for _, layer := range s.layers {
		n := layer.get(key)
		if takesBack(n) {
			all = nil
		}
		if n != absent && n.Tag != resetTag {
			all = append(all, n)
		}
	}
	return all
}

// last returns what the last layer that has a key gives to it.
func (s *service) last(key string) *node {
	all := append([]*node{absent}, s.given(key)...)
	return all[len(all)-1]
}

// items returns those of a key whose lists are joined.
func (s *service) items(key string) (all []*node) {
	for _, n := range s.given(key) {
		all = append(all, n.list()...)
	}
	return all
}

// merge returns the services of some documents, in the order in which they first appear.
func (c *compose) merge(documents []*node) (all []*service) {
	byName := map[string]*service{}
	for _, document := range documents {
		for _, include := range document.get("include").items {
			why := value.UnreadFile.Of(value.Shown(cmp.Or(include.Value, include.get("path").Value, "list")), include.at)
			c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.Included, At: include.at, Why: why, AlwaysNoted: true})
		}
		if takesBack(document.get("services")) {
			all, byName = nil, map[string]*service{}
		}
		for _, f := range document.get("services").fields {
			s := byName[f.key.Value]
			if s == nil {
				s = &service{name: f.key}
				all, byName[f.key.Value] = append(all, s), s
			}
			if takesBack(f.value) {
				s.layers = nil
			}
			if f.value.Tag != resetTag {
				c.add(s, document, f.value, 0)
			}
		}
	}
	return slices.DeleteFunc(all, func(s *service) bool { return s.layers == nil })
}

// add gives a service a layer of a document, on top of those that it extends.
func (c *compose) add(s *service, document, layer *node, depth int) {
	extends := layer.get("extends")
	if depth >= maxLayers {
		c.Fail(value.Limit, "50 levels of extends, which may be circular", layer.at)
	}
	if c.Spend(interpolate.ItemSize*layer.size, layer.at) && !extends.null() && extends.Tag != resetTag {
		if file := extends.get("file"); !file.null() {
			document = append(c.open(beside(file.at, c.expand(file.text()).String())), absent)[0]
		}
		name := cmp.Or(extends.Value, extends.get("service").Value)
		if base := document.get("services", name); base == absent {
			c.unseen = c.Unread(fact.Extended, name, extends.at)
		} else {
			c.add(s, document, base, depth+1)
		}
	}
	s.layers = append(s.layers, layer)
}

func (c *compose) launch(s *service) {
	direct := c.environment(s)
	env, open := c.withFiles(s, direct)
	own := fact.Launch{Program: "service " + s.name.Value, At: s.name.at, Open: cmp.Or(c.unseen, open)}
	c.doubtBuilt(s, env)
	isShared := slices.ContainsFunc(c.envFiles[s], func(f listedFile) bool { return c.users[f.path] > 1 })
	// With no image, it only adds to a service of another file. A shared env_file does not show which program it runs.
	own.Sealed = (s.given("image") != nil || s.given("build") != nil) && (!isShared || c.FollowsAny(direct))
	if c.isEnabled(s.items("profiles")) { // else it is a helper
		own.Role = fact.Job
	}
	c.Launch(own, env, append(c.argv(s.last("entrypoint")), c.argv(s.last("command"))...))
}

// doubtBuilt records each name that a service lacks, and that the Dockerfile of its image may set.
func (c *compose) doubtBuilt(s *service, env interpolate.Env) {
	for _, build := range s.given("build") {
		folder := c.expand(cmp.Or(build.byKey["context"], build).text()).String()
		name := cmp.Or(build.get("dockerfile").Value, "Dockerfile")
		text, _ := c.Tree.Open(beside(build.at, path.Join(folder, name))) // else it is like any other image
		f := &fact.File{File: text, Language: language.Named("Dockerfile")}
		if c.Spend(len(f.Text), build.at) {
			c.Scan(f)
		}
		for _, at := range f.Mentions {
			if set := f.Text[at.Start:at.End]; env.Lookup(set) == nil && c.IsSetting(set) {
				c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.BuiltImage, At: build.at, Name: set, OnlyIfSet: true})
			}
		}
	}
}

// isEnabled reports whether a service starts when no profile is named on the command line.
func (c *compose) isEnabled(profiles []*node) bool {
	active := strings.Fields(strings.ReplaceAll(c.lookup("COMPOSE_PROFILES").String(), ",", " "))
	return profiles == nil || slices.Contains(active, "*") || slices.ContainsFunc(profiles, func(n *node) bool {
		return slices.Contains(active, c.expand(n.text()).String())
	})
}

// argv returns the words of a command. Compose splits a string as a shell would, but runs none.
func (c *compose) argv(command *node) []value.Text {
	argv := c.expand(command.text()).SplitQuoted(" \t\r\n", value.Quoting{Quotes: `"'`, Escape: '\\', Marks: value.Drop})
	for _, item := range command.items {
		argv = append(argv, interpolate.Placed(c.expand(item.text()), item.at))
	}
	return argv
}

// environment returns the variables under that key of a service.
func (c *compose) environment(s *service) (env interpolate.Env) {
	listed := false // Compose holds them as a list, as it does after any merge, and a !reset does not reach into that
	for _, n := range s.given("environment") {
		for _, f := range n.fields {
			if earlier, set := env[f.key.Value]; set && f.value.Tag == resetTag && listed {
				c.Flaw(fact.Flaw{Kind: fact.IdleReset, At: f.key.text().At(), Name: earlier.Name, Related: earlier.At})
			} else if f.value.Tag == resetTag {
				delete(env, f.key.Value)
			}
		}
		entries := c.variables[n]
		listed = listed || n.Kind == yaml.SequenceNode || len(env) > 0 && entries != nil
		env.Set(entries...)
	}
	return env
}

// record reads the variables of each service, even if they are replaced later or serve only its build.
// Those in any other place are left to the scanner.
func (c *compose) record(documents []*node) {
	var lists []*node
	for _, document := range documents {
		for _, service := range document.get("services").fields {
			own := service.value.get("environment")
			lists = append(lists, own, service.value.get("build", "args"))
			// Its own environment replaces all of a merged one, which is meant only for the names that it sets again.
			for _, f := range service.value.replaced {
				isLost := func(v field) bool { return !own.has(v.key.Value) }
				lists = append(lists, &node{fields: slices.DeleteFunc(slices.Clone(f.value.fields), isLost)})
			}
			for _, f := range service.value.fields {
				for _, n := range f.value.scalars() {
					n.lent = n.lent || f.key.Value != "environment"
				}
			}
		}
	}
	for _, n := range lists {
		c.variables[n] = c.read(n)
	}
}

// read records and returns the variables of a mapping, or of a list of NAME=value.
func (c *compose) read(n *node) (all []interpolate.Entry) {
	add := func(e interpolate.Entry, assigned bool, written *node) {
		if !assigned {
			e = e.Inherit(c.lookup(e.Name))
		}
		if strings.Contains(e.Name, value.Hole) {
			c.unseen = c.Gap(fact.ComputedName, e.At, value.UnreadCode.At(e.At))
			return
		}
		c.Record(e, written.path())
		all = append(all, e)
	}
	for _, f := range slices.Concat(n.replaced, n.fields) {
		if f.value.Tag == resetTag {
			c.ClaimText(f.key.text(), fact.PassesOn)
		} else if !strings.ContainsAny(f.key.Value, "={$") && f.value.Content == nil {
			e := c.Expand(f.entry(), interpolate.Compose, c.lookup)
			add(c.retyped(e, f.value), !f.value.null(), f.value)
		}
	}
	for _, item := range n.items {
		switch name, text, assigned := item.text().Cut("="); {
		case item.Tag == resetTag: // Compose drops the item, and no more
			c.ClaimText(item.text(), fact.PassesOn)
		case strings.ContainsAny(name.String(), "${"):
			name, text, assigned = c.expand(item.text()).Cut("=")
			add(interpolate.Named(name, text), assigned, item)
		default:
			add(c.Expand(interpolate.Named(name, text), interpolate.Compose, c.lookup), assigned, item)
		}
	}
	return all
}

// retyped gives an unquoted number, boolean or date the text that Compose prints for it.
func (c *compose) retyped(e interpolate.Entry, n *node) interpolate.Entry {
	var typed any
	if !slices.Contains([]string{"!!int", "!!float", "!!bool", "!!timestamp"}, n.Tag) || n.Decode(&typed) != nil {
		return e
	}
	if printed := fmt.Sprint(typed); printed != n.Value {
		e.Text = value.Computed(printed, e.Text.At())
		// 0x10 is meant as 16, but 010 is hardly meant as 8.
		if decimal, err := strconv.Atoi(n.Value); n.Tag == "!!float" || err == nil && strconv.Itoa(decimal) != printed {
			c.Flaw(fact.Flaw{Kind: fact.Retyped, At: e.Text.At(), Name: e.Name, Value: e.Text})
		}
	}
	return e
}
