package value

// Reason says why something is not known. Package words turns it into a sentence.
type Reason struct {
	Cause Cause
	// Subject names the variable, program, function or file. It never holds an argument
	// or a value, which may be a secret.
	Subject string
	At      Span
}

// Cause is a kind of Reason.
type Cause string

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
