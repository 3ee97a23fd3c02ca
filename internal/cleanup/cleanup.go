// Package cleanup releases resources in the reverse order of their making.
package cleanup

import (
	"errors"
	"slices"
	"sync"
)

// Stack holds the functions that release resources. Its zero value is empty, and
// it is safe for concurrent use.
type Stack struct {
	mutex sync.Mutex
	steps []func() error
}

// Push adds a step, which will run before those that were added earlier.
func (s *Stack) Push(step func() error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.steps = append(s.steps, step)
}

// Run empties the stack. It runs every step, even after one fails, and joins
// their errors.
func (s *Stack) Run() error {
	s.mutex.Lock()
	steps := s.steps
	s.steps = nil
	s.mutex.Unlock()
	var errs []error
	for _, step := range slices.Backward(steps) {
		errs = append(errs, step())
	}
	return errors.Join(errs...)
}
