package launcher

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Like Lmod and Environment Modules, we keep their state in two variables. A hole in one stands for the site's part.
const (
	modulePath    = "MODULEPATH"
	loadedModules = "LOADEDMODULES" // only those that were read, or are of an MPI
)

// modules is one "module" or "ml" at work. Unlike a launcher, it changes the variables of its shell.
type modules struct {
	*Host
	at value.Span
}

// moduleOption matches one, and not the -name with which ml unloads a module.
var moduleOption = lazy.Regexp(`^-(-|.$)`)

// Module runs "module" or "ml".
func (h *Host) Module(cmd Command) {
	m, words := modules{h, cmd.At}, cmd.Args
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(t value.Text) bool { return moduleOption().MatchString(t.String()) })
	if len(args) == 0 {
		return
	}
	switch verb, names := args[0].String(), args[1:]; verb {
	case "use":
		m.use(names, indexOf(words, "-a") > 0 || indexOf(words, "--append") > 0)
	case "purge", "reset", "restore", "r":
		m.unload("")
		if len(names) > 0 { // a collection
			m.doubt(names[0], m.Ledger.Names()...)
		}
	case "unload", "rm", "del", "remove":
		for _, name := range names {
			m.unload(name.String())
		}
	case "swap", "switch", "sw":
		if len(names) > 0 {
			m.unload(names[0].String())
			m.load(names[len(names)-1])
		}
	case "load", "add", "try-load", "try-add":
		m.load(names...)
	case "av", "avail", "help", "keyword", "list", "overview", "save", "savelist", "show", "spider", "unuse", "whatis":
	default:
		if words[0].String() == "ml" {
			m.load(args...)
		}
	}
}

// list returns the items of one of the two variables.
func (m modules) list(name string) []value.Text {
	if b := m.Vars.Pick(name); b.Has(state.Defined) {
		return b.Text().Split(":", "")
	}
	return []value.Text{value.Unknown(value.Outside.Of(name, m.at))}
}

func (m modules) setList(name string, items []value.Text) {
	m.Vars.Assign(value.Computed(name, m.at), state.Holding(value.Concat(items, ":"), state.Delivered))
}

func (m modules) reason(cause value.Cause, subject value.Text) value.Reason {
	return cause.Of(files.Shown(subject), m.at)
}

func (m modules) use(folders []value.Text, atEnd bool) {
	for i, folder := range folders {
		folders[i] = value.Unknown(m.reason(value.UnreadFile, folder))
		if name, _ := m.Files.Find(folder); m.Files.Exists(folder) {
			folders[i] = files.InTree(name, folder.At())
		}
	}
	if atEnd {
		m.setList(modulePath, append(m.list(modulePath), folders...))
	} else {
		m.setList(modulePath, append(folders, m.list(modulePath)...))
	}
}

// unload removes what a module has set, or with no name what all have.
func (m modules) unload(name string) {
	all := m.list(loadedModules)
	kept := slices.DeleteFunc(slices.Clone(all), func(module value.Text) bool {
		full := module.String() + "/"
		if !module.Known() || name != "" && !strings.HasPrefix(full, name+"/") && !strings.HasPrefix(name, full) {
			return false
		}
		statements, _ := m.read(module)
		for _, s := range statements {
			if s.verb == "setenv" && s.plain {
				m.Vars.Unset(s.name)
			}
		}
		return true
	})
	if len(kept) < len(all) {
		m.setList(loadedModules, kept)
	}
}

func (m modules) load(names ...value.Text) {
	defer m.Machine.Nest()()
	for _, module := range names {
		if other, removes := strings.CutPrefix(module.String(), "-"); removes {
			m.unload(other)
			continue
		}
		statements, found := m.read(module)
		if !found {
			m.loadUnread(module)
		}
		if !found && mpiOf(module.String()) == "" || slices.ContainsFunc(m.list(loadedModules), module.Equal) {
			continue
		}
		family, _, _ := strings.Cut(module.String(), "/")
		m.unload(cmp.Or(family, "/")) // one version replaces another
		m.setList(loadedModules, append(m.list(loadedModules), module))
		for _, s := range statements {
			m.apply(s, module)
		}
	}
}

func (m modules) apply(s statement, module value.Text) {
	switch {
	case s.verb == "" && s.plain && s.value == nil:
		m.load(s.name)
	case s.verb == "":
		m.loadUnread(append(s.name, value.Unknown(m.reason(value.ModuleFile, module))...))
	case s.verb == "unsetenv" && s.plain:
		m.Vars.Unset(s.name)
	case s.verb == "setenv" && s.plain:
		m.noteReplaced(s, module)
		m.Vars.Assign(s.name, state.Holding(s.value, state.Delivered))
	default:
		m.doubt(module, s.name.String())
	}
}

// noteReplaced records a setting that the script has exported for nothing.
func (m modules) noteReplaced(by statement, module value.Text) {
	name := by.name.String()
	all := m.Vars.Get(name).Values
	if old := all[0]; m.Machine.IsLive() && len(all) == 1 && old.Has(state.Delivered) &&
		old.At.File == m.at.File && !old.Text().Equal(by.value) && !m.Ledger.Was(name, old.At, ledger.Used) &&
		m.Ledger.IsSetting(name) {
		m.Ledger.Flaw(fact.Flaw{
			Kind: fact.ModuleReplaces, Name: name, At: old.At, Subject: files.Shown(module), Related: m.at,
		})
	}
}

// read returns the statements of a module that is among our files. Which of several versions
// is the default is not worked out, so each is tried.
func (m modules) read(module value.Text) ([]statement, bool) {
	for _, folder := range m.list(modulePath) {
		found, _ := m.Files.Find(folder)
		if found == "" || !module.Known() {
			continue
		}
		base := path.Join(found, module.String())
		candidates := []string{base + ".lua", base}
		versions := slices.DeleteFunc(m.Files.Tree.List(base), func(version string) bool { return version[0] == '.' })
		if len(versions) > 0 {
			why := value.Launcher.Of("the default version of a module", module.At())
			if i, chosen := m.Machine.Choose(len(versions), why); chosen {
				candidates[1] = path.Join(base, versions[i])
			}
		}
		for _, name := range candidates {
			if file, _ := m.Files.Open(files.InTree(name, module.At())); file != nil {
				m.Machine.Spend(len(file.Text) / 4)
				return statements(file.Whole(), path.Ext(name) == ".lua"), true
			}
		}
	}
	return nil, false
}

// toolchain matches the modules that set paths, wherever they are kept.
var toolchain = lazy.Regexp(`(?i)^(amd|aocc|apptainer|cce|clang|cmake|(ana|mini)?conda3?|cpe|cray|craype|cuda|gcc|gnu|intel|` +
	`libfabric|llvm|lumi|miniforge3?|ninja|partition|prgenv|python|rocm|singularity|ucx)(-|$)`)

// loadUnread deals with a module that is not among our files. One for the catalog's program may well set its
// variables, and the user can move an export below it. One of the user's own may too, but a note on each would
// be noise. A site's other modules set paths.
func (m modules) loadUnread(module value.Text) {
	family, _, _ := strings.Cut(module.String(), "/")
	isUnread := func(folder value.Text) bool { return folder.Reason().Cause == value.UnreadFile }
	mayBeUsers := mpiOf(family) == "" && !toolchain().MatchString(family) && slices.ContainsFunc(m.list(modulePath), isUnread)
	switch {
	case !m.Machine.IsLive():
	case m.Ledger.IsOwnModule(module.String()):
		why := m.reason(value.OwnModule, module)
		for _, name := range m.Ledger.Names() {
			if all := m.Vars.Get(name); m.Ledger.IsSetting(name) && all.May(state.Delivered) {
				m.Vars.Cell(name).Put(all.Or(state.Only(state.Top(all.Values, why)), why))
			}
		}
		m.Vars.Inherited.Open = why
	case mayBeUsers || strings.Contains(family, value.Hole):
		m.doubt(module, m.Ledger.Names()...)
	}
}

// doubt makes the exported ones among some variables unresolved, with no note.
func (m modules) doubt(module value.Text, names ...string) {
	why := m.reason(value.ModuleFile, module)
	for _, name := range names {
		if m.Ledger.Follows(name) && m.Vars.Get(name).May(state.Delivered) {
			m.Vars.Change(name, func(b *state.Binding) { b.Doubt = &why })
		}
	}
}
