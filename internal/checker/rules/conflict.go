package rules

import "github.com/rocshmem-go/rocshmem/internal/checker/finding"

// conflict finds that s disagrees with the name of its variable that takes precedence.
func conflict(s Subject, env Environment) []finding.Finding {
	if s.Unresolved || s.Declared.Name == "" || s.Name == s.Declared.Name {
		return nil
	}
	for _, name := range append([]string{s.Declared.Name}, s.Declared.Also...) {
		first, set := env.Get(name)
		if !set || first.Unresolved {
			continue
		}
		theirs, theirErr := s.Declared.Canonical(first.Full())
		ours, ourErr := s.Declared.Canonical(s.Full())
		if theirErr != nil || ourErr != nil || theirs == ours {
			return nil
		}
		return []finding.Finding{s.AboutValue(Verdict{Severity: finding.Error, Code: finding.Conflict, Kind: "two names"},
			"%s=%q disagrees with %s=%q, another name of the same variable", s.Name, s.Text, first.Name, first.Text)}
	}
	return nil
}
