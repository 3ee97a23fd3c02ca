package shell

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
)

// locate returns where a path leads. The result is no path if that is not known.
func (s *shell) locate(t text) location {
	switch name := t.String(); {
	case name == "":
	case t[0].IsPath() && t[1:].Why() == "" && (len(name) == 1 || name[1] == '/'):
		return t[0].Join(name[1:])
	case t.Why() != "":
	case path.IsAbs(name):
		return location{Kind: inTree, Path: name}
	default:
		if dir := s.pick(workingDir).text(); len(dir) == 1 && dir[0].IsPath() {
			return dir[0].Join(name)
		}
	}
	return location{}
}

// find returns the file that a path names. A script may be started in its own
// folder, in ours, or in any folder up to the top of its repository.
func (s *shell) find(t text) (string, error) {
	l := s.locate(t)
	switch {
	case !l.IsPath() || s.tree == nil:
		return "", errUnknownName(cmp.Or(t.Why(), "starts from a folder that is not known"))
	case l.Kind == inTree:
		return l.Path, nil
	}
	name, known := s.found[l.Path]
	if !known {
		name = s.search(l.Path)
		s.found[l.Path] = name
	}
	if name == "" {
		return "", fs.ErrNotExist
	}
	return name, nil
}

func (s *shell) search(relative string) string {
	s.spend(parseCost)
	dir := path.Dir(s.main)
	starts := []string{dir, "."}
	if root, ok := s.root(); ok {
		for n := 0; dir != root && n < 64; n++ {
			dir = path.Join(dir, "..")
			starts = append(starts, dir)
		}
	}
	for _, start := range starts {
		if name := path.Join(start, relative); s.tree.Exists(name) {
			return name
		}
	}
	return ""
}

// errUnknownName holds words that follow "its name".
type errUnknownName string

func (e errUnknownName) Error() string { return "its name " + string(e) }

// specialPath returns the value of a variable that names a folder or the script.
func (s *shell) specialPath(name string, pos finding.Pos) (text, bool) {
	why := "depends on $" + name
	switch {
	case name == "PWD":
		return s.pick(workingDir).text().Or(unknown(why, pos)), true
	case name == "0" && s.script != "":
		return location{Kind: inTree, Path: s.script}.Text(why, pos), true
	case name == "BASH_SOURCE":
		return location{Kind: inTree, Path: s.src.name}.Text(why, pos), true
	case name == "HOSTNAME":
		return location{Kind: thisHost}.Text(why, pos), true
	case among(name, " SLURM_SUBMIT_DIR PBS_O_WORKDIR LS_SUBCWD SGE_O_WORKDIR "):
		return location{Kind: fromStart, Path: "."}.Text(why, pos), true
	case among(name, " GITHUB_WORKSPACE CI_PROJECT_DIR "):
		return s.rootText(why, pos), true
	}
	return nil, false
}

func (s *shell) rootText(why string, pos finding.Pos) text {
	if root, ok := s.root(); ok {
		return location{Kind: inTree, Path: root}.Text(why, pos)
	}
	return location{Kind: fromStart, Path: "."}.Text(why, pos)
}

// pathUtility returns the output of a command that works out a path.
func (s *shell) pathUtility(cmd command) (text, bool) {
	_, args, _ := grammar{}.Scan(cmd.args[1:])
	name, why := cmd.name(), "depends on "+cmd.name()
	switch {
	case name == "pwd":
		return s.specialPath("PWD", cmd.pos)
	case name == "git" && slices.ContainsFunc(cmd.args, isWord("--show-toplevel")):
		return s.rootText(why, cmd.pos), true
	case len(args) != 1 || !among(name, " dirname realpath readlink "):
		return nil, false
	}
	l := s.locate(args[0])
	if name == "dirname" {
		l = l.Join("..")
	}
	return l.Text(why, cmd.pos), l.IsPath()
}

// changeDir is cd, pushd and popd.
func (s *shell) changeDir(cmd command) {
	_, args, _ := grammar{}.Scan(cmd.args[1:])
	stack := s.pick(workingDir).items
	var l location
	if len(args) == 1 && args[0].String() != "-" && !strings.HasPrefix(args[0].String(), "+") {
		l = s.locate(args[0])
	}
	dir := []text{l.Text("depends on the working folder", cmd.pos)}
	switch name := cmd.name(); {
	case name == "pushd":
		stack = slices.Concat(dir, stack[:min(len(stack), maxRecursion)])
	case name == "popd" && len(stack) > 1:
		stack = stack[1:]
	default:
		stack = slices.Concat(dir, stack[min(1, len(stack)):])
	}
	s.put(workingDir, only(value{items: stack, attributes: attributes{set: true}}))
	s.status = yes
}
