// Package test holds the end-to-end tests of the runtime: the suite that every
// backend passes, and jobs that go wrong.
package test
