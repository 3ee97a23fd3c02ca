package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/launcher"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// evaluatedExport is set by eval "$(rocshmem-env export)". As a variable, it ends with
// its subshell, and may be unset after a branch.
const evaluatedExport = "evaluated export"

var takesExport = lazy.Compile(`\$\(\S*rocshmem-env export( +--(format|rocm)[ =]\S+)* *\)`)

// respelledFor returns when rocshmem-env last respelled the values that cmd passes on, or 0.
// Only a launcher and eval act on the output of export: to any other program it is text.
func (s *shell) respelledFor(cmd command, written string) int {
	if len(cmd.args) > 0 && strings.Contains(written, "rocshmem-env") && takesExport().MatchString(written) {
		switch evaluates := cmd.name() == "eval"; {
		case evaluates && len(cmd.args) == 2 && cmd.args[1].String() == hole:
			s.put(evaluatedExport, only(value{born: s.tick(), attributes: attributes{set: true}}))
		case evaluates || slices.ContainsFunc(cmd.args, func(arg text) bool { return launcher.Is(arg.Base()) }):
			return s.tick()
		}
	}
	earliest := s.clock
	for _, v := range s.get(evaluatedExport).values {
		if !v.set {
			return cmd.respelled
		}
		earliest = min(earliest, v.born)
	}
	return max(cmd.respelled, earliest)
}
