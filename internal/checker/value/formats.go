package value

// The causes that the readers of manifests, Dockerfiles, .env files and Python meet.
const (
	Inherited     Cause = "inherited"      // a name with no value, which takes that of the environment
	Operation     Cause = "operation"      // an operator on the variable Subject, as in ${X%a}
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
