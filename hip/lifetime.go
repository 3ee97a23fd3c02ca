//go:build linux

package hip

import (
	"maps"
	"slices"
	"sync"
)

// A lifetime lets Close wait for the calls in progress, and refuses later ones.
// Unlike a read lock, it can be entered twice and never makes a caller wait.
type lifetime struct {
	mu     sync.Mutex
	ended  bool
	active sync.WaitGroup
}

// enter must be followed by leave, unless it fails.
func (l *lifetime) enter(what string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return failure(invalidHandle, "the %s is closed", what)
	}
	l.active.Add(1)
	return nil
}

func (l *lifetime) leave() { l.active.Done() }

// end reports whether it is the first to be called.
func (l *lifetime) end() bool {
	l.mu.Lock()
	first := !l.ended
	l.ended = true
	l.mu.Unlock()
	l.active.Wait()
	return first
}

// A registry holds the things that a device must release when it closes.
type registry[K comparable, V any] struct {
	mu    sync.Mutex
	items map[K]V
}

func (r *registry[K, V]) add(key K, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.items == nil {
		r.items = map[K]V{}
	}
	r.items[key] = value
}

func (r *registry[K, V]) take(key K) (V, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok := r.items[key]
	delete(r.items, key)
	return value, ok
}

func (r *registry[K, V]) keys() []K {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.items))
}

func (r *registry[K, V]) takeAll() map[K]V {
	r.mu.Lock()
	defer r.mu.Unlock()
	items := r.items
	r.items = nil
	return items
}
