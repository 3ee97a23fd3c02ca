// Package modules follows the commands of Lmod and of Environment Modules, and the plain statements of their files.
// Like them, it keeps its state in the variables MODULEPATH and LOADEDMODULES.
package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Loaded lists the modules that were read or are of an MPI. A hole in it stands for the others.
const Loaded = "LOADEDMODULES"

// MPI tells which kinds the name of a module, a program or a folder is a sign of.
func MPI(name string) (openMPI, hydra bool) {
	name = "/" + strings.ReplaceAll(strings.ToLower(name), ":", "/")
	has := func(parts string) bool {
		return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(name, part) })
	}
	return has("openmpi open-mpi /ompi hpcx orterun prterun oshrun shmemrun"),
		has("hydra mpich mvapich /impi -impi intel-mpi intelmpi intel-oneapi-mpi oneapi/mpi /pals -pals")
}

// Command is one "module" or "ml" of a shell.
type Command struct {
	Machine *state.Machine
	Ledger  *ledger.Ledger
	Vars    *environ.Variables
	Files   *files.Files
	Folder  files.Place
	At      value.Span
}

// Run runs it.
func (c Command) Run(words []value.Text) {
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(t value.Text) bool {
		return strings.HasPrefix(t.String(), "--") || strings.HasPrefix(t.String(), "-") && t.Size() == 2
	})
	if len(args) == 0 {
		return
	}
	switch verb, names := args[0].String(), args[1:]; verb {
	case "use":
		c.use(names, slices.ContainsFunc(words, func(t value.Text) bool { return t.String() == "-a" || t.String() == "--append" }))
	case "purge", "reset", "restore", "r":
		c.unload("")
		if len(names) > 0 { // a collection
			c.doubt(names[0], c.Ledger.Names()...)
		}
	case "unload", "rm", "del", "remove":
		for _, name := range names {
			c.unload(name.String())
		}
	case "swap", "switch", "sw":
		if len(names) > 0 {
			c.unload(names[0].String())
			c.load(names[len(names)-1])
		}
	case "load", "add", "try-load", "try-add":
		c.load(names...)
	case "av", "avail", "help", "keyword", "list", "overview", "save", "savelist", "show", "spider", "unuse", "whatis":
	default:
		if words[0].String() == "ml" {
			c.load(args...)
		}
	}
}

// list returns the items of one of the two variables.
func (c Command) list(name string) []value.Text {
	if b := c.Vars.Pick(name); b.Has(environ.Defined) {
		return b.Text().Split(":", "")
	}
	return []value.Text{value.Unknown(value.Reason{Cause: value.Outside, Subject: name, At: c.At})}
}

func (c Command) setList(name string, items []value.Text) {
	c.Vars.Assign(value.Computed(name, c.At), environ.Export(value.Concat(items, ":")))
}

func (c Command) reason(cause value.Cause, subject value.Text) value.Reason {
	return value.Reason{Cause: cause, Subject: files.Shown(subject), At: c.At}
}

func (c Command) use(folders []value.Text, atEnd bool) {
	for i, folder := range folders {
		folders[i] = value.Unknown(c.reason(value.UnreadFile, folder))
		if name, _ := c.Files.Find(c.Folder, folder); c.Files.Exists(c.Folder, folder) {
			folders[i] = files.InTree(name).Text(folder.At())
		}
	}
	if atEnd {
		c.setList("MODULEPATH", append(c.list("MODULEPATH"), folders...))
	} else {
		c.setList("MODULEPATH", append(folders, c.list("MODULEPATH")...))
	}
}

// unload removes what a module has set, or with no name what all have.
func (c Command) unload(name string) {
	all := c.list(Loaded)
	kept := slices.DeleteFunc(slices.Clone(all), func(module value.Text) bool {
		m := module.String() + "/"
		if m == value.Hole+"/" || name != "" && !strings.HasPrefix(m, name+"/") && !strings.HasPrefix(name, m) {
			return false
		}
		statements, _ := c.read(module)
		for _, s := range statements {
			if s.verb == "setenv" && s.plain {
				c.Vars.Unset(s.name)
			}
		}
		return true
	})
	if len(kept) < len(all) {
		c.setList(Loaded, kept)
	}
}

func (c Command) load(modules ...value.Text) {
	defer c.Machine.Nest()()
	for _, module := range modules {
		if other, removes := strings.CutPrefix(module.String(), "-"); removes {
			c.unload(other)
			continue
		}
		statements, found := c.read(module)
		if !found {
			c.loadUnread(module)
		}
		openMPI, hydra := MPI(module.String())
		if !found && !openMPI && !hydra || slices.ContainsFunc(c.list(Loaded), module.Equal) {
			continue
		}
		family, _, _ := strings.Cut(module.String(), "/")
		c.unload(cmp.Or(family, "/")) // one version replaces another
		c.setList(Loaded, append(c.list(Loaded), module))
		for _, s := range statements {
			c.apply(s, module)
		}
	}
}

func (c Command) apply(s statement, module value.Text) {
	switch {
	case s.loads() && s.plain && s.value == nil:
		c.load(s.name)
	case s.loads():
		c.loadUnread(append(s.name, value.Unknown(c.reason(value.ModuleFile, module))...))
	case s.verb == "unsetenv" && s.plain:
		c.Vars.Unset(s.name)
	case s.verb == "setenv" && s.plain:
		name, all := s.name.String(), c.Vars.Get(s.name.String()).Values
		old := all[0]
		if c.Machine.Reach == state.Live && len(all) == 1 && environ.IsDelivered(old) && c.Ledger.IsSetting(name) &&
			old.At.File == c.At.File && !old.Text().Equal(s.value) && !c.Ledger.Was(name, old.At, ledger.Used) {
			c.Ledger.Flaw(fact.Flaw{Kind: fact.ModuleReplaces, Name: name, At: old.At, Subject: files.Shown(module), Related: c.At})
		}
		c.Vars.Assign(s.name, environ.Export(s.value))
	default:
		c.doubt(module, s.name.String())
	}
}

// read returns the statements of a module that is among our files. Which of several versions
// is the default is not worked out, so each is tried.
func (c Command) read(module value.Text) ([]statement, bool) {
	for _, folder := range c.list("MODULEPATH") {
		found, _ := c.Files.Find(c.Folder, folder)
		if found == "" || !module.Known() {
			continue
		}
		base := path.Join(found, module.String())
		candidates := []string{base + ".lua", base}
		versions := slices.DeleteFunc(c.Files.Tree.List(base), func(version string) bool { return version[0] == '.' })
		if len(versions) > 0 {
			why := value.Reason{Cause: value.Launcher, Subject: "the default version of a module", At: module.At()}
			if i, chosen := c.Machine.Choose(len(versions), why); chosen {
				candidates[1] = path.Join(base, versions[i])
			}
		}
		for _, name := range candidates {
			if file, _ := c.Files.Open(files.Place{}, files.InTree(name).Text(module.At())); file != nil {
				c.Machine.Spend(len(file.Text) / 4)
				return statements(files.Whole(file), path.Ext(name) == ".lua"), true
			}
		}
	}
	return nil, false
}

// toolchains set paths, wherever their modules are kept.
const toolchains = `amd anaconda anaconda3 aocc apptainer cce clang cmake conda cpe cray craype cuda gcc gnu intel
	libfabric llvm lumi miniconda miniconda3 miniforge miniforge3 ninja partition prgenv python rocm singularity ucx`

// loadUnread deals with a module that is not among our files. One for the catalog's program may well set its
// variables, and the user can move an export below it. One of the user's own may too, but a note on each would
// be noise. A site's other modules set paths.
func (c Command) loadUnread(module value.Text) {
	family, _, _ := strings.Cut(strings.ToLower(module.String()), "/")
	maker, _, _ := strings.Cut(family, "-")
	openMPI, hydra := MPI(family)
	isUnread := func(folder value.Text) bool { return folder.Reason().Cause == value.UnreadFile }
	mayBeUsers := !openMPI && !hydra && !slices.Contains(strings.Fields(toolchains), maker) &&
		slices.ContainsFunc(c.list("MODULEPATH"), isUnread)
	switch {
	case c.Machine.Reach != state.Live:
	case c.Ledger.IsOwnModule(module.String()):
		why := c.reason(value.OwnModule, module)
		for _, name := range c.Ledger.Names() {
			if all := c.Vars.Get(name); c.Ledger.IsSetting(name) && all.Any(environ.IsDelivered) {
				c.Vars.Cell(name).Put(all.Or(state.Only(all.Values[0].Top(all.Values, why)), why, nil))
			}
		}
		c.Vars.Inherited.Open = why
	case mayBeUsers || strings.Contains(family, value.Hole):
		c.doubt(module, c.Ledger.Names()...)
	}
}

// doubt makes the exported ones among some variables unresolved, with no note.
func (c Command) doubt(module value.Text, names ...string) {
	why := c.reason(value.ModuleFile, module)
	for _, name := range names {
		if c.Ledger.Follows(name) && c.Vars.Get(name).Any(environ.IsDelivered) {
			c.Vars.Change(name, func(b environ.Binding) environ.Binding {
				b.Doubt = &why
				return b
			})
		}
	}
}
