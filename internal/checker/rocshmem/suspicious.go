package rocshmem

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func suspicion(kind finding.Kind, advice finding.Advice) rules.Verdict {
	return rules.Verdict{Severity: finding.Warning, Code: finding.Suspicious, Kind: kind, Advice: advice}
}

// unlikely passes on what package config finds suspicious in one value, as far as
// it holds for the release.
func (e *expert) unlikely(s rules.Subject) []finding.Finding {
	row := e.rowFor(s.Name)
	if !isOurs(s.Name) {
		return append(rounded(s, row), e.malformed(s, row)...)
	}
	empty := strings.TrimSpace(s.Text) == ""
	if e.Target != Go && e.Certain() && (row == nil || empty && !row.EmptyAborts) {
		return nil
	}
	var found []finding.Finding
	for _, w := range e.warningsOf(s) {
		if finding.Code(w.Code) != finding.Suspicious {
			continue
		}
		var advice finding.Advice
		switch {
		case w.FixName == s.Declared.Name: // under the name that was written, which its release reads
			advice = set(s.Name, w.FixValue)
		case w.FixName != "" && e.reads(w.FixName):
			advice = set(w.FixName, w.FixValue)
		case empty:
			advice = remove
		}
		if isComputed(s.Pieces) && addsUnit(s.Text, advice.Value) {
			advice = finding.Advice{} // whoever computes a number has thought of its unit
		}
		found = append(found, s.AboutValue(suspicion("unlikely", advice), "%s", w.Message))
	}
	return found
}

// isComputed reports whether a file has worked out a text, and does not hold it as it is.
func isComputed(t value.Text) bool {
	return slices.ContainsFunc(t, func(p value.Piece) bool { return !p.Has(value.Verbatim) && p.At.End > 0 })
}

// addsUnit reports whether a guess is that a plain number was meant in a larger unit.
func addsUnit(text, guess string) bool {
	was, errWas := strconv.ParseUint(text, 10, 64)
	is, errIs := strconv.ParseUint(guess, 10, 64)
	return errWas == nil && errIs == nil && was > 0 && is/was >= 1000
}

func (e *expert) malformed(s rules.Subject, row *release.Row) []finding.Finding {
	if row == nil || row.Parser.Form == nil || row.Parser.Form.MatchString(s.Text) {
		return nil
	}
	return one(s.AboutValue(suspicion("malformed", finding.Advice{}), "%s=%q is not what %s takes, which is %s. %s",
		s.Name, s.Text, e.reader(row), row.Parser.Takes, row.Remark))
}

func rounded(s rules.Subject, row *release.Row) []finding.Finding {
	meant, err := s.Declared.Canonical(s.Text)
	if err != nil || row == nil || row.Multiple == 0 {
		return nil
	}
	n, err := strconv.ParseUint(meant, 10, 64)
	switch {
	case err != nil || row.Read(meant).Refused:
		return nil
	case row.Most != 0 && n-n%row.Multiple > row.Most:
		return one(s.AboutValue(suspicion("too large", finding.Advice{}),
			"%s=%q is over %d, so the C++ library takes another value, with a warning that its default level hides", s.Name, s.Text, row.Most))
	case n%row.Multiple == 0:
		return nil
	}
	taken := strconv.FormatUint(n-n%row.Multiple, 10)
	return one(s.AboutValue(suspicion("rounded", set(s.Name, taken)),
		"%s=%q is no multiple of %d, so the C++ library warns and takes %s", s.Name, s.Text, row.Multiple, Describe(s.Declared, taken)))
}

// loopback finds a job on several hosts whose list of interfaces allows lo. The first
// allowed interface in the system's order is taken, and that order starts with lo.
func loopback(env rules.Environment) []finding.Finding {
	s, isSet := env.Get("ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME")
	if !isSet || s.Unresolved || !env.Launch.ManyHosts || env.Launch.Role == fact.Helper {
		return nil
	}
	var list config.InterfaceList
	if err := list.UnmarshalText([]byte(s.Text)); err != nil || list == "" || !list.Match("lo") {
		return nil
	}
	advice := remove
	if better := withoutLoopback(list); better != "" {
		advice = set(s.Name, better)
	}
	return one(s.AboutValue(suspicion("loopback", advice),
		"%s=%q allows loopback, which comes first among a host's interfaces; this job has several hosts, which cannot meet there",
		s.Name, s.Text))
}

// withoutLoopback returns "" if the list allows nothing else.
func withoutLoopback(list config.InterfaceList) string {
	marks, names := string(list[:len(list)-len(strings.TrimLeft(string(list), "^="))]), list.Names()
	if strings.HasPrefix(marks, "^") {
		names = append(names, "lo")
	} else if names = slices.DeleteFunc(names, func(name string) bool { return config.InterfaceList(marks + name).Match("lo") }); len(names) == 0 {
		return ""
	}
	return marks + strings.Join(names, ",")
}
