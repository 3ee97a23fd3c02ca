package walk

import "path"

// Searched is a file, and what a search of it has shown.
type Searched struct {
	Name string
	Found
}

// Leads returns, for each file, the base names through which a chain of names leads from it to a file
// with a mention. A script's folder is often computed, so base names are compared; its reader finds out what is true.
// mentions searches a file that is not among all, and that the one with that index names.
func Leads(all []Searched, mentions func(by int, name string) bool) [][]string {
	var reached []string
	namedBy, searched := map[string][]int{}, map[string]bool{}
	for _, f := range all {
		searched[f.Name] = true
		if f.Mentions {
			reached = append(reached, path.Base(f.Name))
		}
	}
	for i, f := range all {
		if f.Mentions {
			continue
		}
		for _, name := range f.Names {
			namedBy[path.Base(name)] = append(namedBy[path.Base(name)], i)
			// The file may also be ignored, or lie outside the folders that were walked.
			if !searched[name] && mentions(i, name) {
				reached = append(reached, path.Base(name))
			}
			searched[name] = true
		}
	}
	leads := make([][]string, len(all))
	for k := 0; k < len(reached); k++ {
		for _, i := range namedBy[reached[k]] {
			if leads[i] == nil {
				reached = append(reached, path.Base(all[i].Name))
			}
			leads[i] = append(leads[i], reached[k])
		}
		delete(namedBy, reached[k])
	}
	return leads
}
