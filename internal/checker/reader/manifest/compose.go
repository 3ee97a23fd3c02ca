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
	project   interpolate.Env // the .env file beside the Compose file
	services  map[*node]map[string]*node
	files     map[string]*node
	envFiles  map[string]*dotenv.File
	documents []*node // of this file, and of those that it extends
	// referenced holds the names that were looked up in project.
	referenced map[string]bool
}

func newCompose(r *reader) *compose {
	return &compose{reader: r, services: map[*node]map[string]*node{}, files: map[string]*node{}, envFiles: map[string]*dotenv.File{}, referenced: map[string]bool{}}
}

func (c *compose) document(n *node) {
	if c.documents = append(c.documents, n); len(c.documents) == 1 {
		c.readProject(n.pos)
	}
	for _, include := range n.get("include").items {
		c.note(include.pos, "the included file %s is not read: check it too", cmp.Or(include.text(), include.get("path").text(), "list"))
	}
	for _, f := range n.get("services").fields {
		lineage, whole := c.lineage(n, f.value)
		c.service(job.Launch{Label: "service " + f.key.text(), Pos: f.key.pos, Open: !whole}, lineage)
	}
}

// finish accounts for the values that no service gets.
func (c *compose) finish() {
	c.unusedProject()
	for _, n := range c.documents {
		c.elsewhere(n)
	}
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
	if file, err := c.envFile(path); err == nil {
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

// lineage returns a service after those that it extends, and whether all were found.
func (c *compose) lineage(document, service *node) (all []*node, whole bool) {
	for c.ok(c.expander.Copy(service.size, service.pos)) {
		all = append(all, service)
		extends := service.get("extends")
		if whole = extends.null(); whole {
			break
		}
		if len(all) > maxExtends {
			c.ok(job.Errorf(extends.pos, "extends is circular, or deeper than the limit of %d", maxExtends))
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
	return all, whole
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
	if err != nil { // its text could quote the file
		return nil, errors.New(path + " cannot be read as YAML")
	}
	c.files[path] = append(t.documents, &node{})[0]
	c.documents = append(c.documents, c.files[path])
	return c.files[path], nil
}

func (c *compose) envFile(path string) (*dotenv.File, error) {
	if file, ok := c.envFiles[path]; ok && file == nil {
		return nil, errors.New("it is no .env file")
	} else if ok {
		return file, nil
	}
	f, err := c.tree.Open(path)
	if err != nil {
		return nil, err
	}
	file, err := dotenv.Parse(f)
	if c.envFiles[path] = file; err == nil {
		c.job.Findings = append(c.job.Findings, file.Findings...)
		c.seen = append(c.seen, file.Env.Replaced()...)
	}
	return file, err
}

func (c *compose) service(own job.Launch, lineage []*node) {
	var env interpolate.Env
	for _, service := range lineage {
		whole := c.fromFiles(&env, service.get("env_file"))
		own.Open = own.Open || !whole
	}
	entrypoint, command := &node{}, &node{}
	for _, service := range lineage {
		for _, v := range c.variables(service.get("environment"), func(string) bool { return true }) {
			if strings.ContainsAny(v.Name, "{$") {
				c.note(v.Pos, "the name of this variable is computed, so it is not checked")
				own.Open = true
				continue
			}
			env.Set(v)
		}
		if n := service.get("entrypoint"); !n.absent() {
			entrypoint = n
		}
		if n := service.get("command"); !n.absent() {
			command = n
		}
	}
	c.container(own, &env, append(c.argv(entrypoint), c.argv(command)...))
}

// fromFiles sets the variables of env_file, and reports whether all were read.
func (c *compose) fromFiles(env *interpolate.Env, list *node) (whole bool) {
	files := list.items
	if files == nil && !list.null() && !list.is(yaml.SequenceNode) {
		files = []*node{list}
	}
	whole = true
	for _, n := range files {
		optional := n.get("required").text() == "false"
		if n.fields != nil {
			n = n.get("path")
		}
		var file *dotenv.File
		path, err := c.path(n)
		if err == nil {
			file, err = c.envFile(path)
		}
		if err != nil && (!optional || !errors.Is(err, fs.ErrNotExist)) {
			c.note(n.pos, "the env_file %s is not checked: %v", n.text(), err)
		}
		if whole = whole && err == nil && !file.Open; err == nil && c.ok(c.expander.Copy(len(file.Env.All()), n.pos)) {
			for _, v := range file.Env.All() {
				env.Set(v)
			}
		}
	}
	return whole
}

// variables returns the wanted ones of a mapping, or of a list of NAME=value.
func (c *compose) variables(n *node, wanted func(name string) bool) []job.Var {
	var vars []job.Var
	for _, f := range n.fields {
		switch name := f.key.text(); {
		case !f.value.is(yaml.ScalarNode) || strings.ContainsAny(name, "={$") || !wanted(name):
		case f.value.null():
			vars = append(vars, c.entry(f.key, c.passedThrough(name, f.key.pos)))
		default:
			vars = append(vars, c.retyped(c.entry(f.key, untemplated(c.expand(f.value.value()))), f.value.source))
		}
	}
	for _, item := range n.items {
		if written, _, _ := strings.Cut(item.text(), "="); !item.is(yaml.ScalarNode) || !wanted(written) {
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
	if tag != "!!int" && tag != "!!float" && tag != "!!bool" || source.Decode(&typed) != nil {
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
	if n.is(yaml.ScalarNode) {
		return split(c.expand(n.value()))
	}
	var argv []job.Var
	for _, item := range n.items {
		argv = append(argv, untemplated(c.expand(item.value())))
	}
	return argv
}
