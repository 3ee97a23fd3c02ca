package check

import (
	"context"
	"path"
)

// band is how many files of a chain are each read as a job of their own.
const band = 8

// readAll reads sources, the heads of chains first. Where a.sh sources b.sh, which sources c.sh and so on, to
// read each as a job would take quadratic time. So a file far down a chain is left to a job that has followed it.
func (r *run) readAll(ctx context.Context, sources []*source, read func(*source)) error {
	followed := map[string]bool{}
	for _, wave := range byDepth(sources) {
		err := r.inParallel(ctx, func(s *source, _ searchers) { read(s) }, func(queue func(*source)) error {
			for _, s := range wave {
				if followed[r.walker.Full(s.name)] {
					s.verdict = &verdict{mentions: s.found.Mentions}
				} else {
					queue(s)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, s := range wave {
			for i := 0; s.verdict != nil && i < len(s.includes); i++ {
				followed[r.walker.Full(s.includes[i])] = true
			}
		}
	}
	return nil
}

// byDepth groups sources by their distance from one that no other names, a band at a time.
func byDepth(sources []*source) [][]*source {
	byBase, named := map[string][]*source{}, map[string]bool{}
	for _, s := range sources {
		byBase[path.Base(s.name)] = append(byBase[path.Base(s.name)], s)
		for _, name := range s.found.Names {
			named[path.Base(name)] = named[path.Base(name)] || path.Base(name) != path.Base(s.name)
		}
	}
	var waves [][]*source
	var descend func(base string, depth int)
	descend = func(base string, depth int) {
		same := byBase[base]
		delete(byBase, base)
		for _, s := range same {
			if depth/band == len(waves) {
				waves = append(waves, nil)
			}
			waves[depth/band] = append(waves[depth/band], s)
			for _, name := range s.found.Names {
				descend(path.Base(name), depth+1)
			}
		}
	}
	for _, heads := range []bool{true, false} { // a cycle has no head
		for _, s := range sources {
			if base := path.Base(s.name); !heads || !named[base] {
				descend(base, 0)
			}
		}
	}
	return waves
}
