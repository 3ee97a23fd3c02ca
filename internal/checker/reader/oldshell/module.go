package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/modulefile"
)

// These names are no shell's.
const (
	setByModules = "set by modules" // the items are names of variables, and the keys their modules
	ownModules   = "own modules"    // set once "module use" has named a folder that cannot be read
	unreadModule = "unread module"  // exported once a module may have set anything
)

// isModuleSetUp recognizes the files that define the module command, which is followed
// without them.
func isModuleSetUp(name text) bool {
	dir, base := path.Split(name.String())
	return strings.HasSuffix(dir, "/init/") && among(base, " bash sh ksh zsh profile ") ||
		dir == "/etc/profile.d/" && among(base, " modules.sh lmod.sh z00_lmod.sh ")
}

// module follows the commands of Lmod and of Environment Modules.
func (s *shell) module(cmd command) {
	s.print(nil)
	var args []text
	for _, arg := range cmd.args[1:] {
		if word := arg.String(); !strings.HasPrefix(word, "--") && !among(word, " -a -f -q -s -t -v ") {
			args = append(args, arg)
		}
	}
	if len(args) == 0 {
		return
	}
	switch verb, names := args[0].String(), args[1:]; {
	case verb == "use":
		s.useModules(names, slices.ContainsFunc(cmd.args, func(t text) bool { return among(t.String(), " -a --append ") }))
	case among(verb, " purge reset "):
		s.unloadModule("")
	case among(verb, " restore r "):
		s.unloadModule("")
		if len(names) > 0 {
			s.doubtSettings("may be changed by the collection of modules at " + cmd.pos.From(s.mainPos()))
		}
	case among(verb, " unload rm del remove "):
		for _, name := range names {
			s.unloadModule(name.String())
		}
	case among(verb, " swap switch sw ") && len(names) > 0:
		s.unloadModule(names[0].String())
		s.loadModule(names[len(names)-1], cmd.pos)
	case among(verb, " load add try-load try-add "):
		s.loadModules(names, cmd.pos)
	case cmd.name() == "ml" && !among(verb, " av avail help keyword list overview save savelist show spider unuse whatis "):
		s.loadModules(args, cmd.pos)
	}
}

func (s *shell) useModules(dirs []text, atEnd bool) {
	var found []text
	for _, dir := range dirs {
		if name, err := s.find(dir); err == nil && s.tree.Exists(name) {
			found = append(found, location{Kind: inTree, Path: name}.Text("depends on the folder of modules", dir.Pos()))
		} else {
			s.put(ownModules, only(scalar(dir, dir.Pos())))
		}
	}
	if len(found) == 0 {
		return
	}
	all := []text{join(found, ":"), s.pick("MODULEPATH").text()}
	if atEnd {
		slices.Reverse(all)
	}
	v := scalar(join(all, ":"), dirs[0].Pos())
	v.exported = true
	s.assign("MODULEPATH", v)
}

func (s *shell) loadModules(names []text, pos finding.Pos) {
	for _, name := range names {
		if other, removes := strings.CutPrefix(name.String(), "-"); removes {
			s.unloadModule(other)
		} else {
			s.loadModule(name, pos)
		}
	}
}

// unloadModule removes what a module has set, or with no name what all have.
func (s *shell) unloadModule(name string) {
	removes := func(module string) bool {
		return name == "" || module == name || strings.HasPrefix(module, name+"/") || strings.HasPrefix(name, module+"/")
	}
	if mpi := s.pick(launcher.LoadedMPI); mpi.set && removes(mpi.text().String()) {
		s.put(launcher.LoadedMPI, unset)
	}
	set, kept := s.pick(setByModules), value{attributes: attributes{set: true}}
	s.spend(len(set.keys))
	for i, module := range set.keys {
		if removes(module) {
			s.noteDelivery(set.items[i].String(), unset) // dropped on purpose
			s.put(set.items[i].String(), unset)
		} else {
			kept.keys, kept.items = append(kept.keys, module), append(kept.items, set.items[i])
		}
	}
	if len(kept.keys) < len(set.keys) {
		s.put(setByModules, only(kept))
	}
}

func (s *shell) loadModule(name text, pos finding.Pos) {
	if launcher.IsMPIModule(name.String()) {
		defer s.put(launcher.LoadedMPI, exportedText(name))
	}
	file, err := s.tree.Open(s.findModule(name))
	if err != nil {
		s.unreadModule(name, pos)
		return
	}
	if s.including[file.Name] {
		return
	}
	s.including[file.Name] = true
	defer delete(s.including, file.Name)
	defer s.nest(pos)()
	s.spend(parseCost + len(file.Text)/4)
	if family, _, _ := strings.Cut(name.String(), "/"); family != "" { // one version replaces another
		s.unloadModule(family)
	}
	for _, step := range modulefile.Read(file) {
		switch step.Action {
		case modulefile.Load:
			s.loadModule(step.Name, step.Name.Pos())
		case modulefile.Unset:
			s.unset([]text{step.Name})
		case modulefile.Set:
			v := scalar(step.Value, step.Name.Pos())
			v.exported = true
			s.replacedByModule(step.Name.String(), v, name, pos)
			s.assign(step.Name.String(), v)
			set := s.pick(setByModules)
			s.spend(len(set.keys))
			set.keys, set.items, set.set = append(slices.Clip(set.keys), name.String()), append(slices.Clip(set.items), step.Name), true
			s.put(setByModules, only(set))
		}
	}
}

// replacedByModule reports a setting that the script exported for nothing.
func (s *shell) replacedByModule(name string, by value, module text, pos finding.Pos) {
	values := s.get(name).values
	old := job.Claim{Name: name, Pos: values[0].pos}
	if s.reach != live || len(values) > 1 || !values[0].exported || !job.IsSetting(name) || s.delivered[old] || old.Pos.File != s.src.name ||
		values[0].text().Equal(by.text()) {
		return
	}
	f := newFinding(finding.Warning, finding.NoEffect, old, "", "%s has no effect: at %s, the module %s replaces it; export it after that", name, pos.From(old.Pos), shown(module.String()))
	f.Related = []finding.Pos{by.pos}
	s.add(f)
}

func exportedText(t text) *variable {
	v := scalar(t, t.Pos())
	v.exported = true
	return only(v)
}

// findModule returns the file of a module, or "". Which of several versions is the
// default is not worked out, so each is tried.
func (s *shell) findModule(name text) string {
	if name.Why() != "" {
		return ""
	}
	for _, dir := range s.pick("MODULEPATH").text().Split(":", "") {
		found, err := s.find(dir)
		if err != nil {
			continue
		}
		s.spend(parseCost)
		base := path.Join(found, name.String())
		versions := slices.DeleteFunc(s.tree.List(base), func(version string) bool { return version[0] == '.' })
		switch {
		case s.tree.Exists(base + ".lua"):
			return base + ".lua"
		case len(versions) > 0:
			if i, ok := s.choose(choiceKey{v: only(value{})}, len(versions), "depends on the default version of the module "+name.String()); ok {
				return path.Join(base, versions[i])
			}
			return ""
		case s.tree.Exists(base):
			return base
		}
	}
	return ""
}

// unreadModule deals with a module that is not among our files. One for rocSHMEM may
// well set its variables, and the user can move an export below it. One of the user's
// own may too, but a note on each would be noise. A site's other modules set paths.
func (s *shell) unreadModule(name text, pos finding.Pos) {
	why := "may be changed by the module " + shown(name.String()) + " at " + pos.From(s.mainPos())
	switch family, _, _ := strings.Cut(name.String(), "/"); {
	case s.reach != live:
	case modulefile.IsForRocSHMEM(name.String()):
		why += ", unless it is exported after that"
		for _, setting := range s.names {
			if v := s.get(setting); job.IsSetting(setting) && v.delivered() {
				last := v.values[slices.IndexFunc(v.values, func(w value) bool { return w.set })]
				s.put(setting, &variable{values: slices.Concat(v.values[:min(len(v.values), maxValues)], []value{last.forgotten(why, last.pos)}), why: why})
			}
		}
		s.put(unreadModule, exportedText(name))
	case strings.Contains(family, hole) || s.get(ownModules) != outside && !modulefile.IsToolchain(family) && !launcher.IsMPIModule(family):
		s.doubtSettings(why)
	}
}

// doubtSettings makes the exported settings unresolved, with no note.
func (s *shell) doubtSettings(why string) {
	s.spend(len(s.names))
	for _, name := range s.names {
		if v := s.get(name); v.delivered() {
			s.put(name, v.doubted(&why))
		}
	}
}
