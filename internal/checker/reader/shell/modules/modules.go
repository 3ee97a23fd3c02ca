// Package modules follows the commands of Lmod and of Environment Modules, and the plain statements of their files.
package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// System is the module system of one shell process.
type System struct {
	machine *state.Machine
	ledger  *ledger.Ledger
	vars    *environ.Variables
	files   *files.Files
	folder  func() files.Place
	state   *state.Cell[loaded]
	loading map[string]bool
}

// loaded is what the commands so far have done.
type loaded struct {
	mpi      string
	settings []setting
	// ownFolder means that "module use" has named a folder that cannot be read.
	ownFolder bool
	// unread is a module that may have set anything.
	unread value.Reason
}

type setting struct{ module, name string }

func (l loaded) Unify(other loaded) (loaded, bool) {
	l.ownFolder, l.unread = l.ownFolder || other.ownFolder, cmp.Or(l.unread, other.unread)
	return l, l.mpi == other.mpi && slices.Equal(l.settings, other.settings)
}
func (loaded) Top(all []loaded, _ value.Reason) loaded { return all[len(all)-1] }
func (loaded) Size() int                               { return 0 }

// New returns the system of a process. Folder gives its working folder.
func New(m *state.Machine, l *ledger.Ledger, vars *environ.Variables, f *files.Files, folder func() files.Place) *System {
	return &System{
		machine: m, ledger: l, vars: vars, files: f, folder: folder,
		state: state.NewCell(m, state.Only(loaded{mpi: vars.Inherited.MPI})), loading: map[string]bool{},
	}
}

// Apply adds to a command's environment what the modules say of it.
func (s *System) Apply(env environ.Env) environ.Env {
	all := s.state.Get().Values
	env.MPI = all[0].mpi
	for _, l := range all {
		env.Open = cmp.Or(env.Open, l.unread)
		if l.mpi != env.MPI {
			env.MPI = ""
		}
	}
	return env
}

func (s *System) change(edit func(*loaded)) {
	l := s.state.Pick()
	s.machine.Spend(len(l.settings))
	l.settings = slices.Clone(l.settings)
	edit(&l)
	s.state.Set(l)
}

// Run runs "module" or "ml".
func (s *System) Run(cmd launcher.Command) {
	isOption := func(t value.Text) bool {
		return strings.HasPrefix(t.String(), "--") || slices.Contains([]string{"-a", "-f", "-q", "-s", "-t", "-v"}, t.String())
	}
	args := slices.DeleteFunc(slices.Clone(cmd.Args[1:]), isOption)
	if len(args) == 0 {
		return
	}
	switch verb, names := args[0].String(), args[1:]; verb {
	case "use":
		s.use(names, slices.ContainsFunc(cmd.Args, func(t value.Text) bool { return t.String() == "-a" || t.String() == "--append" }))
	case "purge", "reset", "restore", "r":
		s.unload("")
		if len(names) > 0 { // a collection
			s.doubt(s.ledger.Names(), reason(value.ModuleFile, names[0], cmd.At))
		}
	case "unload", "rm", "del", "remove":
		for _, name := range names {
			s.unload(name.String())
		}
	case "swap", "switch", "sw":
		if len(names) > 0 {
			s.unload(names[0].String())
			s.load(names[len(names)-1], cmd.At)
		}
	case "load", "add", "try-load", "try-add":
		s.loadAll(names, cmd.At)
	case "av", "avail", "help", "keyword", "list", "overview", "save", "savelist", "show", "spider", "unuse", "whatis":
	default:
		if cmd.Name() == "ml" {
			s.loadAll(args, cmd.At)
		}
	}
}

func reason(cause value.Cause, module value.Text, at value.Span) value.Reason {
	return value.Reason{Cause: cause, Subject: files.Shown(module), At: at}
}

func (s *System) use(dirs []value.Text, atEnd bool) {
	var found []value.Text
	for _, dir := range dirs {
		if name, _ := s.files.Find(s.folder(), dir); s.files.Exists(s.folder(), dir) {
			found = append(found, files.InTree(name).Text(dir.At()))
		} else {
			s.change(func(l *loaded) { l.ownFolder = true })
		}
	}
	if len(found) == 0 {
		return
	}
	all := []value.Text{value.Concat(found, ":"), s.vars.Pick("MODULEPATH").Text()}
	if atEnd {
		slices.Reverse(all)
	}
	s.vars.Assign(value.Computed("MODULEPATH", dirs[0].At()), environ.Export(value.Concat(all, ":")))
}

func (s *System) loadAll(names []value.Text, at value.Span) {
	for _, name := range names {
		if other, removes := strings.CutPrefix(name.String(), "-"); removes {
			s.unload(other)
		} else {
			s.load(name, at)
		}
	}
}

// unload removes what a module has set, or with no name what all have.
func (s *System) unload(name string) {
	removes := func(module string) bool {
		return name == "" || module == name || strings.HasPrefix(module, name+"/") || strings.HasPrefix(name, module+"/")
	}
	s.change(func(l *loaded) {
		if removes(l.mpi) {
			l.mpi = ""
		}
		l.settings = slices.DeleteFunc(l.settings, func(set setting) bool {
			if removes(set.module) {
				s.vars.Unset(value.Computed(set.name, value.Span{}))
			}
			return removes(set.module)
		})
	})
}

func (s *System) load(name value.Text, at value.Span) {
	if launcher.IsMPIModule(name.String()) {
		defer s.change(func(l *loaded) { l.mpi = name.String() })
	}
	file := s.find(name)
	if file == nil {
		s.loadUnread(name, at)
		return
	}
	if s.loading[file.Name] {
		return
	}
	s.loading[file.Name] = true
	defer delete(s.loading, file.Name)
	defer s.machine.Nest()()
	s.machine.Spend(len(file.Text) / 4)
	if family, _, _ := strings.Cut(name.String(), "/"); family != "" { // one version replaces another
		s.unload(family)
	}
	for _, step := range steps(file) {
		if !step.conditional {
			s.apply(step, name, at)
			continue
		}
		either := s.machine.Fork()
		either.Note()
		s.machine.Each(state.Trials{}, func() { s.apply(step, name, at) })
		either.Note()
		either.Join(value.Reason{Cause: value.Branch, At: step.name.At()})
	}
}

func (s *System) apply(step step, module value.Text, at value.Span) {
	switch name := step.name.String(); step.action {
	case load:
		s.load(step.name, step.name.At())
	case unset:
		s.vars.Unset(step.name)
	case touch:
		s.doubt([]string{name}, reason(value.ModuleFile, module, at))
	case set:
		if !step.conditional {
			s.noteReplaced(step, module, at)
		}
		s.vars.Assign(step.name, environ.Export(step.value))
		if s.ledger.Follows(name) {
			s.change(func(l *loaded) { l.settings = append(l.settings, setting{module.String(), name}) })
		}
	}
}

// noteReplaced records a setting that the script exported for nothing.
func (s *System) noteReplaced(by step, module value.Text, at value.Span) {
	name := by.name.String()
	all := s.vars.Get(name).Values
	old := all[0]
	if s.machine.Reach != state.Live || len(all) > 1 || !environ.IsDelivered(old) || !s.ledger.IsSetting(name) {
		return
	}
	if old.At.File == at.File && !old.Text().Equal(by.value) && !s.ledger.Was(name, old.At, ledger.Used) {
		s.ledger.Flaw(fact.Flaw{Kind: fact.ModuleReplaces, Name: name, At: old.At, Subject: files.Shown(module), Related: at})
	}
}

// find returns the file of a module, or nil. Which of several versions is the default is not worked out, so each is tried.
func (s *System) find(name value.Text) *fact.File {
	if !name.Known() {
		return nil
	}
	for _, dir := range s.vars.Pick("MODULEPATH").Text().Split(":", "") {
		found, _ := s.files.Find(s.folder(), dir)
		if found == "" {
			continue
		}
		base := path.Join(found, name.String())
		candidates := []string{base + ".lua", base}
		versions := slices.DeleteFunc(s.files.Tree.List(base), func(version string) bool { return version[0] == '.' })
		if len(versions) > 0 {
			why := value.Reason{Cause: value.Launcher, Subject: "the default version of a module", At: name.At()}
			if i, chosen := s.machine.Choose(len(versions), why); chosen {
				candidates[1] = path.Join(base, versions[i])
			}
		}
		for _, candidate := range candidates {
			if file, _ := s.files.Open(files.Place{}, files.InTree(candidate).Text(name.At())); file != nil {
				return file
			}
		}
	}
	return nil
}

// toolchains set paths, wherever their modules are kept.
var toolchains = strings.Fields(`amd anaconda anaconda3 aocc apptainer cce clang cmake conda cpe cray craype cuda gcc gnu intel
	libfabric llvm lumi miniconda miniconda3 miniforge miniforge3 ninja partition prgenv python rocm singularity ucx`)

// loadUnread deals with a module that is not among our files. One for the catalog's program may well set its
// variables, and the user can move an export below it. One of the user's own may too, but a note on each would
// be noise. A site's other modules set paths.
func (s *System) loadUnread(name value.Text, at value.Span) {
	family, _, _ := strings.Cut(name.String(), "/")
	maker, _, _ := strings.Cut(strings.ToLower(family), "-")
	inOwnFolder := s.state.Get().Any(func(l loaded) bool { return l.ownFolder })
	switch {
	case s.machine.Reach != state.Live:
	case s.ledger.IsOwnModule(name.String()):
		why := reason(value.OwnModule, name, at)
		for _, setting := range s.ledger.Names() {
			if all := s.vars.Get(setting); s.ledger.IsSetting(setting) && all.Any(environ.IsDelivered) {
				s.vars.Cell(setting).Put(all.Or(state.Only(all.Values[0].Top(all.Values, why)), why, nil))
			}
		}
		s.change(func(l *loaded) { l.unread = why })
	case strings.Contains(family, value.Hole), inOwnFolder && !slices.Contains(toolchains, maker) && !launcher.IsMPIModule(family):
		s.doubt(s.ledger.Names(), reason(value.ModuleFile, name, at))
	}
}

// doubt makes the exported ones among some variables unresolved, with no note.
func (s *System) doubt(names []string, why value.Reason) {
	for _, name := range names {
		if s.ledger.Follows(name) && s.vars.Get(name).Any(environ.IsDelivered) {
			s.vars.Change(name, func(b environ.Binding) environ.Binding {
				b.Doubt = &why
				return b
			})
		}
	}
}
