package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// Compose takes the first of these that a folder has, and then the first of the overrides.
var (
	defaultFiles  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideFiles = []string{"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"}
)

type compose struct {
	*reader
	project   interpolate.Env // the .env file beside the Compose file
	services  map[*node]map[string]*node
	files     map[string]*node
	documents []*node // of this file, and of those that it extends
	// merged holds each service as the documents so far leave it, and names their order.
	merged map[string]*service
	names  []*node
	// referenced holds the names that were looked up in project.
	referenced map[string]bool
	// placed holds the variables under a service's environment, even if they are replaced later.
	placed map[job.Claim]bool
}

func newCompose(r *reader) *compose {
	return &compose{
		reader: r, services: map[*node]map[string]*node{}, files: map[string]*node{}, merged: map[string]*service{},
		referenced: map[string]bool{}, placed: map[job.Claim]bool{},
	}
}

// document merges the services of a document into those of the earlier ones.
func (c *compose) document(n *node) {
	if c.documents = append(c.documents, n); len(c.documents) == 1 {
		c.readProject(n.pos)
	}
	for _, include := range n.get("include").items {
		c.note(include.pos, "the included file %s is not read: check it too", word.Shown(cmp.Or(include.text(), include.get("path").text(), "list")))
	}
	if tag := n.get("services").tag(); tag == resetTag || tag == overrideTag {
		c.merged, c.names = map[string]*service{}, nil
	}
	for _, f := range attribute(n, "services").fields {
		name := f.key.text()
		earlier, known := c.merged[name]
		if !known {
			c.names = append(c.names, f.key)
		}
		if f.value.tag() == resetTag {
			c.merged[name] = nil
			continue
		}
		s := c.resolve(n, f.value, 0)
		if earlier != nil && c.ok(c.expander.Copy(len(earlier.environment)+len(earlier.envFiles)+len(earlier.profiles), f.key.pos)) {
			s = c.cleared(*earlier, f.value).under(s)
		}
		c.merged[name] = &s
	}
}

// finish launches the services, and accounts for the values that none of them gets.
func (c *compose) finish() {
	if len(c.documents) == 0 {
		return
	}
	for _, name := range c.laterFiles(c.documents[0].pos) {
		c.mergeFile(c.documents[0].pos, name)
	}
	for _, name := range c.names {
		if s := c.merged[name.text()]; s != nil {
			c.launch(name, *s)
		}
	}
	c.unusedProject()
	for _, n := range c.documents {
		c.elsewhere(n)
	}
	for _, n := range c.documents {
		for _, f := range n.get("services").fields {
			c.place(f.value)
		}
	}
	for _, n := range c.documents {
		if len(c.names) > 0 && n.pos.File == c.documents[0].pos.File {
			c.noteMisplaced(n)
		}
	}
}

// place records the settings under a service's environment, and the merged ones that they
// replace. The rest of a merged environment is lost if the service has its own.
func (c *compose) place(service *node) {
	own := map[string]bool{}
	environment := service.get("environment")
	for _, v := range c.variables(&node{items: environment.items, fields: slices.Concat(environment.fields, environment.overridden)}, job.IsSetting) {
		c.placed[job.Claim{Name: v.Name, Pos: v.Pos}], own[v.Name] = true, true
	}
	for _, f := range service.overridden {
		for _, v := range c.variables(f.value, func(name string) bool { return own[name] && f.key.text() == "environment" }) {
			c.placed[job.Claim{Name: v.Name, Pos: v.Pos}] = true
		}
	}
}

// noteMisplaced notes the settings that are in no service's environment. Those of a
// build are for its Dockerfile, and those of a command are the shell's to judge.
func (c *compose) noteMisplaced(n *node) {
	for _, v := range c.variables(n, job.IsSetting) {
		if at := (job.Claim{Name: v.Name, Pos: v.Pos}); !c.placed[at] && v.Pos.File == n.pos.File {
			c.placed[at] = true
			c.report(finding.Note, finding.Unresolved, v, "%s may not reach the job: it is not under the environment key of any service", v.Name)
		}
	}
	for _, f := range n.fields {
		if key := f.key.text(); key != "build" && key != "command" && key != "entrypoint" && f.value.depth > 0 {
			c.noteMisplaced(f.value)
		}
	}
}

// laterFiles returns the files that Compose merges into the one at pos when it is given
// no -f: the rest of a COMPOSE_FILE that starts with that one, or else the override file.
func (c *compose) laterFiles(pos finding.Pos) []string {
	if list, set := c.lookup("COMPOSE_FILE"); set {
		if names := strings.Split(list.Text, ":"); beside(pos, names[0]) == filepath.Clean(pos.File) {
			return names[1:min(len(names), maxExtends)]
		}
		return nil
	}
	exists := func(name string) bool { return c.tree.Exists(beside(pos, name)) }
	main, override := slices.IndexFunc(defaultFiles, exists), slices.IndexFunc(overrideFiles, exists)
	if main < 0 || override < 0 || defaultFiles[main] != filepath.Base(pos.File) {
		return nil
	}
	return []string{overrideFiles[override]}
}

// mergeFile merges the documents of a file beside the one at pos.
func (c *compose) mergeFile(pos finding.Pos, name string) {
	documents, err := c.parseFile(beside(pos, name))
	if err != nil {
		c.note(pos, "a file that overrides this one is not followed: %v", err)
		for _, s := range c.merged {
			if s != nil {
				s.open = true
			}
		}
	}
	for _, n := range documents {
		c.document(n)
	}
}

func (c *compose) launch(name *node, s service) {
	env, whole := c.fromFiles(s)
	for _, v := range s.environment {
		env.Set(v)
	}
	own := job.Launch{Label: "service " + name.text(), Pos: name.pos, Open: s.open || !whole, Minor: !c.enabled(s)}
	c.container(own, &env, append(c.argv(s.entrypoint), c.argv(s.command)...))
}

// enabled reports whether a service starts when no profile is named on the command line.
func (c *compose) enabled(s service) bool {
	v, _ := c.lookup("COMPOSE_PROFILES")
	for active := range strings.SplitSeq(v.Text, ",") {
		active = strings.TrimSpace(active)
		if active == "*" || slices.ContainsFunc(s.profiles, func(n *node) bool { return c.expand(n.value()).Text == active }) {
			return true
		}
	}
	return len(s.profiles) == 0
}

// elsewhere finds the variables of anchors, build arguments and other files' services.
func (c *compose) elsewhere(n *node) {
	for _, v := range c.variables(n, job.Relevant) {
		c.outOfReach(v)
	}
	for _, f := range slices.Concat(n.fields, n.overridden) {
		if key := f.key.text(); key != "command" && key != "entrypoint" && f.value.depth > 0 {
			c.elsewhere(f.value)
		}
	}
}

func (c *compose) readProject(pos finding.Pos) {
	if !c.tree.Exists(pos.File) { // standard input has no folder
		return
	}
	path := beside(pos, ".env")
	if file, err := c.envFile(path, "", dotenv.Scope{Compose: true}); err == nil {
		c.project = file.Env
	} else if !errors.Is(err, fs.ErrNotExist) {
		c.note(pos, "%s is not followed: %v", path, err)
	}
}

// unusedProject reports the settings in .env that no service has, since Compose
// reads that file only to fill in references.
func (c *compose) unusedProject() {
	launched := map[string]bool{}
	for _, l := range c.job.Launches {
		for _, v := range l.Vars {
			launched[v.Name] = true
		}
	}
	for _, v := range c.project.Relevant() {
		if !launched[v.Name] && !c.referenced[v.Name] {
			c.report(finding.Warning, finding.NotForwarded, v, "%s reaches no service: name it under environment, or this file under env_file", v.Name)
		}
	}
	for _, v := range c.project.History() {
		if c.referenced[v.Name] && !job.IsSetting(v.Name) { // the project's own, such as an image's tag
			c.job.Claims = append(c.job.Claims, job.Claim{Name: v.Name, Pos: v.Pos})
		} else {
			c.outOfReach(v)
		}
	}
}

func (c *compose) lookup(name string) (job.Var, bool) {
	c.referenced[name] = true
	return c.project.Get(name)
}

func beside(pos finding.Pos, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(pos.File), path)
}

func (c *compose) path(n *node) (string, error) {
	v := c.expand(n.value())
	if v.Unresolved != "" {
		return "", errors.New("its path " + v.Unresolved)
	}
	return beside(n.pos, v.Text), nil
}

// variables returns the wanted ones of a mapping, or of a list of NAME=value.
func (c *compose) variables(n *node, wanted func(name string) bool) []job.Var {
	var vars []job.Var
	for _, f := range n.fields {
		switch name := f.key.text(); {
		case !f.value.is(yaml.ScalarNode) && f.value.tag() != resetTag || strings.ContainsAny(name, "={$") || !wanted(name):
		case f.value.tag() == resetTag:
			c.claim(f.key)
		case f.value.null():
			vars = append(vars, c.entry(f.key, c.passedThrough(name, f.key.pos)))
		default:
			vars = append(vars, c.retyped(c.entry(f.key, untemplated(c.expand(f.value.value()))), f.value.source))
		}
	}
	for _, item := range n.items {
		written, _, _ := strings.Cut(item.text(), "=")
		if !item.is(yaml.ScalarNode) || !wanted(written) {
			continue
		}
		if item.tag() == resetTag { // Compose drops the item, and no more
			c.job.Claims = append(c.job.Claims, job.Claim{Name: written, Pos: item.pos})
			continue
		}
		v := untemplated(c.expand(item.value()))
		name, text, assigned := strings.Cut(v.Text, "=")
		if v.Name, v.Text, v.Maybe = name, text, nil; !assigned {
			v = c.passedThrough(name, item.pos)
			c.claim(item)
		}
		vars = append(vars, v)
	}
	return vars
}

func (c *compose) passedThrough(name string, pos finding.Pos) job.Var {
	if v, ok := c.lookup(name); ok {
		return v
	}
	return job.Var{Name: name, Value: job.Value{Pos: pos}, Unresolved: "is taken from the environment that Compose runs in"}
}

// retyped gives an unquoted number or boolean the text that Compose prints for it.
func (c *compose) retyped(v job.Var, source *yaml.Node) job.Var {
	tag := source.ShortTag()
	var typed any
	if tag != "!!int" && tag != "!!float" && tag != "!!bool" && tag != "!!timestamp" || source.Decode(&typed) != nil {
		return v
	}
	written := v.Text
	v.Text = fmt.Sprint(typed)
	digits := strings.TrimLeft(written, "+-")
	octal := len(digits) > 1 && digits[0] == '0' && digits[1] <= '9' && strings.TrimLeft(digits, "0") != v.Text && v.Text != "0"
	if v.Text != written && (tag == "!!float" || octal) {
		c.report(finding.Warning, finding.Suspicious, v, "%s: without quotes YAML reads %s as a number, and the container gets %s", v.Name, written, v.Text)
	}
	return v
}

func (c *compose) expand(v job.Value) job.Var {
	if c.err != nil {
		return job.Var{Value: v}
	}
	expanded, err := c.expander.Compose(v, c.lookup)
	c.ok(err)
	return expanded
}

func (c *compose) argv(n *node) []job.Var {
	if n == nil {
		return nil
	}
	if n.is(yaml.ScalarNode) {
		return split(c.expand(n.value()))
	}
	var argv []job.Var
	for _, item := range n.items {
		argv = append(argv, untemplated(c.expand(item.value())))
	}
	return argv
}
