// Package shell works out what each command of a script would get in its environment, without running any.
// It is an abstract interpreter of bash. It reads only the files and folders that the script and its launchers would.
//
// # Values
//
// Where bash has a string, the interpreter has an abstract value: a [value.Text], whose pieces are either
// known, with the bytes that they were written as, or holes, with the reason that they are not. So after
//
//	size=${1}G
//
// size is a hole ("the argument $1") and then "G". A script is read as if it started with an empty
// environment: ${X:-4} is 4, and a bare $X is a hole.
//
// A variable, the arguments, a function, the status, the working folder and the text of a file are each a
// [state.Cell], which holds the set of the bindings that it may have. Branches apply only to cells: a container
// that either arm starts is known afterwards.
//
// # Branches and joins
//
// A condition is true, false or unknown. If it is unknown, both arms run from the same state, and
// their results are joined: each variable then has the set of the values that any arm left in it.
//
//	if probe; then n=4 unit=G; else n=4096 unit=; fi   # n is 4 or 4096
//
// A command that reads such a variable runs once for each value. Each run is a trial, and the trials are joined again.
// A value remembers by which arms of the last eight joins it came, and the interpreter keeps a path condition, so
// $n$unit is 4G or 4096, and not 4096G. For the same reason a test narrows a variable within its arms.
//
// # Unreachable code
//
// If a condition is known, the other arm is unreachable. It still runs once, because a user who sets X gets there, and
// a bad value in it should be found. But it launches nothing, and a join takes no value from it. Functions that nothing
// calls, and code after an exit, are run in the same way at the end, if they mention a setting. The option set -e is
// ignored, so a command that fails never ends a path.
//
// # Loops and widening
//
// A loop is unrolled while its condition is known. Otherwise its body is run to a fixpoint, at which it
// stands for any number of rounds. Widening makes that end: a variable that keeps getting new values, or
// that has too many, is given a hole which stands for all of them. Widening loses precision, and never
// makes a value wrong. Code that cannot be read, such as eval "$(tool)", puts every older value in doubt.
//
// # Launches
//
// A command that is no builtin, function, script or known utility, such as ls, starts a program. A launcher, such as
// srun or docker, changes its environment on the way, and may be a barrier to some variables. What the program gets in
// the end is a [fact.Launch], and each value that a barrier stopped is a [fact.Loss]. A loss is sure only if no trial
// lets the value through, and no unknown word could. Whether it matters may depend on a later launch, so the ledger
// decides that when the script has ended.
//
// Text that goes to a file, a pipe or an unknown program escapes: it is not followed, so the scanner checks the
// settings in it by their shape. Text that goes to the terminal sets nothing.
//
// # Limits
//
// All work is counted in steps, so a result never depends on the clock. A loop that has had its allowance is widened
// sooner. A function that has proved costly, but neither starts a program, exits nor sees a setting, is no longer run,
// and only makes its variables unknown. Past [state.MaxSteps], the reader gives up the file.
//
// # The parts
//
//	script     parses code, and maps it back to the bytes of its file
//	state      cells, sets of bindings, forks and joins, trials, fixpoints, limits
//	environ    the variables of a process, and environments with their barriers
//	expansion  words, parameters, arithmetic and tests
//	files      paths, the working folder, and what the script has written
//	options    the options of a command
//	launcher   what each launcher passes on, and module files
//	ledger     what was seen, until it becomes facts
//
// This package is the control flow and the builtins. It knows names only through the recorder's catalog.
package shell
