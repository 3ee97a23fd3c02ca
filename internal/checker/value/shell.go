package value

import "slices"

// The causes that the shell's reader meets.
const (
	ShellVariable Cause = "shell variable" // Subject, which a shell or Slurm sets, such as RANDOM
	IndirectName  Cause = "indirect name"  // a variable whose name is not known, as in ${!name}
	Reference     Cause = "reference"      // the name reference Subject
	ReadInto      Cause = "read into"      // the builtin Subject, such as read
	FileNames     Cause = "file names"     // a pattern, or a long list in braces
	Operator      Cause = "operator"       // an operation on Subject that is not worked out
	TooLarge      Cause = "too large"
	BadArithmetic Cause = "bad arithmetic" // bash fails at it
	HostName      Cause = "host name"
	ToolSetUp     Cause = "tool set-up"  // the code with which Subject, such as conda, sets itself up
	OwnExport     Cause = "own export"   // the output of "rocshmem-env export"
	Launcher      Cause = "launcher"     // what Subject says, in our own words, of a launcher or a cluster
	ModuleFile    Cause = "module file"  // the module Subject, which may set it
	OwnModule     Cause = "own module"   // the same, for a module that is named for the catalog's program
	InTree        Cause = "in tree"      // the full path of Subject, which is among our files
	FromStart     Cause = "from start"   // the same, for a path from the folder in which the script starts
	ListedNames   Cause = "listed names" // a command of the script lists its variables

	// These say why the file Subject was not read.
	NoSuchFile  Cause = "no such file"
	UnknownPath Cause = "unknown path"
	WrittenFile Cause = "written file"
	NotText     Cause = "not text"
	NotBash     Cause = "not bash"
	TooDeep     Cause = "too deep"
	TooCostly   Cause = "too costly"
)

// Has reports whether a piece of t has a trait.
func (t Text) Has(trait Traits) bool {
	return slices.ContainsFunc(t, func(p Piece) bool { return p.Has(trait) })
}

// Is reports whether t is one hole, with one of some causes.
func (t Text) Is(causes ...Cause) bool { return len(t) == 1 && slices.ContainsFunc(causes, t[0].Is) }

// IsPlace reports whether p stands for a path among our files.
func (p Piece) IsPlace() bool { return p.Is(InTree) || p.Is(FromStart) }
