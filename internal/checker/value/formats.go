package value

import (
	"iter"
	"regexp"
)

// The causes that the readers of manifests, Dockerfiles, .env files and Python meet.
const (
	Inherited     Cause = "inherited"      // a name with no value, which takes that of the environment
	Operation     Cause = "operation"      // an operator on the variable Subject, as in ${X%a}
	Unsubstituted Cause = "unsubstituted"  // a ${...} in a manifest, which waits for envsubst
	NoEntry       Cause = "no entry"       // a $(Subject) in a manifest, which no earlier entry sets
	Unrendered    Cause = "unrendered"     // a template that is not YAML until it is rendered
	NoGPU         Cause = "no GPU"         // a part of a job that asks for none, while another does
	Stored        Cause = "stored"         // a Secret, a field of the pod, or the like: Subject says which
	BuildArgument Cause = "build argument" // an ARG with no default
	ShellOnly     Cause = "shell only"     // a command or arithmetic in a .env file
	Dialect       Cause = "dialect"        // Subject, a rare form
	UsedElsewhere Cause = "used elsewhere" // another file, or the program itself, may still use it
	ChangedDict   Cause = "changed dict"   // a dict that reaches code which is not followed
)

// At returns the reason that c is at a place.
func (c Cause) At(at Span) Reason { return Reason{Cause: c, At: at} }

// Of is At for a cause with a subject.
func (c Cause) Of(subject string, at Span) Reason { return Reason{c, subject, at} }

// Groups is [Cursor.Match], and also returns each named group that took part in the match. If there is no match, that is nil.
func (c *Cursor) Groups(pattern *regexp.Regexp) (before, match Text, groups map[string]Text) {
	at := pattern.FindStringSubmatchIndex(c.rest)
	if at == nil {
		return c.Take(len(c.rest)), nil, nil
	}
	before, match, groups = c.Take(at[0]), c.Take(at[1]-at[0]), map[string]Text{}
	for i, name := range pattern.SubexpNames() {
		if name != "" && at[2*i] >= 0 {
			groups[name] = match.Slice(at[2*i]-at[0], at[2*i+1]-at[0])
		}
	}
	return before, match, groups
}

// Matches yields the [Cursor.Groups] of one match after another. The pattern must not match empty text.
func (t Text) Matches(pattern *regexp.Regexp) iter.Seq[map[string]Text] {
	return func(yield func(map[string]Text) bool) {
		for c := t.Cursor(); ; {
			if _, _, groups := c.Groups(pattern); groups == nil || !yield(groups) {
				return
			}
		}
	}
}
