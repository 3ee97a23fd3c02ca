// Package release tests that what users stored with a released commit still opens,
// and that the command keeps its flags.
//
// Each folder of testdata that is named for a commit holds what a build of that commit
// wrote, from testdata/inputs and testdata/program, or files that it was seen to obey.
// They stand for users' files, so they are never edited or made again. A new release
// adds a folder, and its own flags to flags.txt.
//
// The tests hold keys, meanings and formats, and never the wording of a message. The Go
// API is held against the latest release by api.sh.
package release
