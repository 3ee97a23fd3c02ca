package value

// Cause is a kind of Reason.
type Cause string

// At returns the reason that c is at a place.
func (c Cause) At(at Span) Reason { return Reason{Cause: c, At: at} }

// Of is At for a cause with a subject.
func (c Cause) Of(subject string, at Span) Reason { return Reason{c, subject, at} }

// The causes that several readers meet.
const (
	Outside       Cause = "outside"        // the variable Subject, which the file does not set
	Argument      Cause = "argument"       // an argument of the script, such as $1
	Command       Cause = "command"        // the output or the status of the program Subject
	Branch        Cause = "branch"         // a condition
	Loop          Cause = "loop"           // the rounds of a loop
	UnreadFile    Cause = "unread file"    // the file Subject
	UnreadCode    Cause = "unread code"    // code that ran, and was not followed
	Template      Cause = "template"       // a placeholder that a tool fills in
	Expression    Cause = "expression"     // code of a language that is not evaluated
	NotFollowed   Cause = "not followed"   // a mention that no reader has accounted for
	NotUnderstood Cause = "not understood" // a mention in no known shape
	Syntax        Cause = "syntax"         // an error of syntax
	Limit         Cause = "limit"          // the limit Subject
)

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

// The causes that the readers of manifests, Dockerfiles, .env files and Python meet.
const (
	Inherited     Cause = "inherited"      // a name with no value, which takes that of the environment
	Unsubstituted Cause = "unsubstituted"  // a ${...} in a manifest, which waits for envsubst
	NoEntry       Cause = "no entry"       // a $(Subject) in a manifest, which no earlier entry sets
	Unrendered    Cause = "unrendered"     // a template that is not YAML until it is rendered
	NoGPU         Cause = "no GPU"         // a part of a job that asks for none, while another does
	Stored        Cause = "stored"         // a Secret, a field of the pod, or the like: Subject says which
	BuildArgument Cause = "build argument" // an ARG with no default
	ShellOnly     Cause = "shell only"     // a command or arithmetic in a .env file
	Dialect       Cause = "dialect"        // Subject, a rare form
	UsedElsewhere Cause = "used elsewhere" // another file, or the program itself, may still use it
	ChangedDict   Cause = "changed dict"   // a dict that reaches code which is not followed
)

// The causes in captured environments and logs.
const (
	NextLine      Cause = "next line"      // the output of env does not show where a value ends
	WasUnresolved Cause = "was unresolved" // so a saved JSON document says
	LostByte      Cause = "lost byte"      // the value was printed as a byte that is not text
)
