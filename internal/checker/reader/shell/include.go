package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// evalString runs code that a string holds, and reports whether it could.
func (s *shell) evalString(code text, pos finding.Pos) bool {
	src, err := stringSource(code, s.src.name)
	s.spend(parseCost + code.size())
	if err != nil || strings.TrimSpace(code.String()) == hole {
		s.unread("", pos, "the code that runs here %s, so what it sets is not checked", cmp.Or(code.why(), "cannot be parsed"))
		s.mentions(code, "that code", true)
		return false
	}
	s.runSource(src)
	return true
}

// include follows "source FILE".
func (s *shell) include(cmd command) {
	if len(cmd.args) < 2 {
		return
	}
	file, ok := s.open(cmd.args[1], "sourced file")
	if !ok || s.including[file.Name] {
		return
	}
	src, err := fileSource(file.Name, file.Text)
	if s.spend(parseCost + len(file.Text)); err != nil {
		s.unread("", cmd.pos, "the sourced file %s is not checked: %v", file.Name, err)
		return
	}
	s.saved(file, src)
	s.including[file.Name] = true
	defer delete(s.including, file.Name)
	if len(cmd.args) > 2 {
		defer s.put(arguments, s.get(arguments))
		s.setArguments(cmd.args[2:])
	}
	s.within("return", "depends on a branch in "+file.Name, func() { s.runSource(src) })
}

// open reads a file that the script names, or reports that it cannot. A relative
// name is looked up beside the script, then in the working folder.
func (s *shell) open(name text, what string) (textfile.File, bool) {
	folder, path, why := filepath.Dir(s.src.name), name.String(), name.why()
	candidates := []string{filepath.Join(folder, path), filepath.Clean(path)}
	if filepath.IsAbs(path) {
		candidates = candidates[1:]
	} else if len(name) > 0 && name[0].folder {
		candidates, why = []string{filepath.Join(filepath.Dir(name[0].pos.File), path[1:])}, name[1:].why()
	}
	if why != "" {
		s.unread("", name.pos(), "the %s %s is not checked: its name %s", what, strings.ReplaceAll(path, hole, "..."), why)
		return textfile.File{}, false
	}
	var failure error
	for _, candidate := range candidates {
		file, err := s.tree.Open(candidate)
		if s.spend(parseCost); err == nil {
			return file, true
		}
		failure = cmp.Or(failure, err)
	}
	s.unread("", name.pos(), "the %s %s is not checked: %v", what, strings.ReplaceAll(path, hole, "..."), failure)
	return textfile.File{}, false
}
