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
)

const maxExtends = 50

type compose struct {
	*reader
	project  interpolate.Env // the .env file beside the Compose file
	services map[*node]map[string]*node
	files    map[string]*node
	envFiles map[string][]job.Var
	// referenced holds the names that were looked up in project.
	referenced map[string]bool
}

func newCompose(r *reader) *compose {
	return &compose{reader: r, services: map[*node]map[string]*node{}, files: map[string]*node{}, envFiles: map[string][]job.Var{}, referenced: map[string]bool{}}
}

func (c *compose) document(n *node) {
	c.readProject(n.pos)
	for _, include := range n.get("include").items {
		c.note(include.pos, "the included file %s is not read: check it too", cmp.Or(include.text(), include.get("path").text(), "list"))
	}
	for _, f := range n.get("services").fields {
		c.service(f.key, c.lineage(n, f.value))
	}
	if c.err == nil {
		c.unusedProject()
	}
}

func (c *compose) readProject(pos finding.Pos) {
	if !c.tree.Exists(pos.File) { // standard input has no folder
		return
	}
	path := beside(pos, ".env")
	vars, err := c.envFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.note(pos, "%s is not checked: %v", path, err)
	}
	for _, v := range vars {
		c.project.Set(v)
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
			c.job.Aside = append(c.job.Aside, v)
			c.report(finding.Warning, finding.NotForwarded, v, "", "%s reaches no service: name it under environment, or this file under env_file", v.Name)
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

// lineage returns a service after those that it extends.
func (c *compose) lineage(document, service *node) []*node {
	var all []*node
	for c.ok(c.expander.Copy(service.size, service.pos)) {
		all = append(all, service)
		extends := service.get("extends")
		if extends.null() {
			break
		}
		if len(all) > maxExtends {
			c.ok(fmt.Errorf("%s: extends is circular, or deeper than the limit of %d", extends.pos, maxExtends))
			break
		}
		name := cmp.Or(extends.text(), extends.get("service").text())
		var err error
		if file := extends.get("file"); !file.null() {
			document, err = c.otherFile(file)
		}
		if err == nil {
			service, err = c.named(document, name)
		}
		if err != nil {
			c.note(extends.pos, "the settings of the extended service %s are not checked: %v", name, err)
			break
		}
	}
	slices.Reverse(all)
	return all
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

func (c *compose) path(n *node) (string, error) {
	v := c.expand(n.value())
	if v.Unresolved != "" {
		return "", errors.New("its path " + v.Unresolved)
	}
	return beside(n.pos, v.Text), nil
}

func (c *compose) otherFile(n *node) (*node, error) {
	path, err := c.path(n)
	if err != nil || c.files[path] != nil {
		return c.files[path], err
	}
	f, err := c.tree.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t, err := parse(f)
	if !c.ok(err) {
		return nil, c.err
	}
	c.files[path] = append(t.documents, &node{})[0]
	return c.files[path], nil
}

func (c *compose) envFile(path string) ([]job.Var, error) {
	if vars, ok := c.envFiles[path]; ok {
		return vars, nil
	}
	f, err := c.tree.Open(path)
	if err != nil {
		return nil, err
	}
	vars, found, err := dotenv.Vars(f)
	c.ok(err)
	c.job.Findings, c.envFiles[path] = append(c.job.Findings, found...), vars
	return vars, nil
}

func (c *compose) service(name *node, lineage []*node) {
	var env interpolate.Env
	for _, service := range lineage {
		c.fromFiles(&env, service.get("env_file"))
	}
	entrypoint, command := &node{}, &node{}
	for _, service := range lineage {
		c.environment(&env, service.get("environment"))
		if n := service.get("entrypoint"); !n.absent() {
			entrypoint = n
		}
		if n := service.get("command"); !n.absent() {
			command = n
		}
	}
	c.container(job.Launch{Label: "service " + name.text(), Pos: name.pos}, &env, append(c.argv(entrypoint), c.argv(command)...))
}

func (c *compose) fromFiles(env *interpolate.Env, list *node) {
	files := list.items
	if files == nil && !list.null() && !list.is(yaml.SequenceNode) {
		files = []*node{list}
	}
	for _, n := range files {
		if n.fields != nil {
			n = n.get("path")
		}
		var vars []job.Var
		path, err := c.path(n)
		if err == nil {
			vars, err = c.envFile(path)
		}
		if err != nil {
			c.note(n.pos, "the env_file %s is not checked: %v", n.text(), err)
		}
		if !c.ok(c.expander.Copy(len(vars), n.pos)) {
			return
		}
		for _, v := range vars {
			env.Set(v)
		}
	}
}

func (c *compose) environment(env *interpolate.Env, n *node) {
	for _, f := range c.fields(n) {
		if !f.value.is(yaml.ScalarNode) || strings.ContainsAny(f.key.text(), "={$") {
			continue // and so is noted as unread
		}
		name := c.take(f.key).Text
		if f.value.null() {
			env.Set(c.passedThrough(name, f.key.pos))
			continue
		}
		v := untemplated(c.expand(f.value.value()))
		v.Name = name
		env.Set(c.retyped(v, f.value.source))
	}
	for _, item := range n.items {
		if !item.is(yaml.ScalarNode) {
			continue
		}
		v := untemplated(c.expand(item.value()))
		name, text, assigned := strings.Cut(v.Text, "=")
		if strings.ContainsAny(name, "{$") {
			c.note(item.pos, "the name of this variable %s, so it is not checked", cmp.Or(v.Unresolved, "is not a plain one"))
			continue
		}
		if v.Name, v.Text, v.Maybe = name, text, nil; !assigned {
			v = c.passedThrough(name, item.pos)
		}
		c.take(item)
		c.unread(job.Value{Text: text, Pos: v.Pos}, "is within the value of "+name)
		env.Set(v)
	}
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
	if tag != "!!int" && tag != "!!float" && tag != "!!bool" || source.Decode(&typed) != nil {
		return v
	}
	written := v.Text
	v.Text = fmt.Sprint(typed)
	digits := strings.TrimLeft(written, "+-")
	octal := len(digits) > 1 && digits[0] == '0' && digits[1] <= '9' && strings.TrimLeft(digits, "0") != v.Text && v.Text != "0"
	if v.Text != written && (tag == "!!float" || octal) {
		c.report(finding.Warning, finding.Suspicious, v, "", "%s: without quotes YAML reads %s as a number, and the container gets %s", v.Name, written, v.Text)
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
	if n.is(yaml.ScalarNode) {
		return split(c.expand(c.take(n)))
	}
	var argv []job.Var
	for _, item := range n.items {
		argv = append(argv, untemplated(c.expand(c.take(item))))
	}
	return argv
}
