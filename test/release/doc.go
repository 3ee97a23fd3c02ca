// Package release tests that what commit 6c51a14 wrote and offered still works.
//
// The files in testdata/json, testdata/export and testdata/log, and ids.txt,
// flags.txt and program/output.txt, came from a build of that commit. They stand
// for what users have stored, so they are never edited or made again. The Go API
// is held against the same commit by api.sh.
package release
