package rules

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// A value may run on into text that is not the setting's, and that may be a secret:
//
//	docker run -e ROCSHMEM_HEAP_SIZE=8GB,HF_TOKEN=hf_x
//
// A [Subject] has each value cut, here to "8GB,...". So no rule, and nothing that prints a
// setting, has the rest to quote.

var (
	digits = regexp.MustCompile(`^\s*[-+]?[0-9]*`)
	// runOn finds where free text ends: at its first group that matches.
	runOn = regexp.MustCompile(`(?:[\r\n]|\\n)()\s*\S` + // another line
		`|[\s,;&|?]()["']*[\w.-]+["']?(?:=|: )` + // another variable
		`|\s()[A-Z]\w*_[A-Z]\w*\s+\S` + // another variable that lacks its =
		`|^["']?\w+=().` +
		`|(?:^|[\s,;])()["']*--?\w` + // an option
		`|\s#().` + // a comment
		`|[;&|]()\s*[^\s,;]+\s+[^\s,;]|(?:\$\(|` + "`" + `)().` + // a command
		`|://().|:()[^\s:@]+@`) // the inside of a URL
	numeral   = regexp.MustCompile(`^[-+]?[0-9.]+[A-Za-z]{0,3}$`)
	nameRunOn = regexp.MustCompile(`(?s)^(\s*\w+_[^\s,;:]*[\s,;:]+)\S.*`)
)

// wordsOf returns the offsets of a typed value's first words. One may hold arithmetic that no shell expanded.
func wordsOf(v envvar.Var, text string, most int) (all [][2]int) {
	marks := "_.+*^<$(){}%-"
	if v.Type == "debug level" {
		marks = "_:"
	}
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(marks, r)
	}
	end := 0
	for word := range strings.FieldsFuncSeq(text, separates) {
		if len(all) == most {
			break
		}
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		all = append(all, [2]int{start, end})
	}
	return all
}

// shownName cuts a name that lacks its =, as in -e "ROCSHMEM_BACKEND ro --token x".
func (j Judge) shownName(name string) string {
	if !strings.ContainsAny(name, " \t\r\n,;:") || j.Catalog.Identify(name).Slip {
		return name
	}
	return nameRunOn.ReplaceAllString(name, "${1}"+value.Elision)
}

// shownLength returns how much of a text is its variable's own.
func (j Judge) shownLength(s Subject) int {
	borrowed := slices.IndexFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Borrowed) && p.S != "" })
	written := len(s.Text) // the start of the text that the file writes for this very name
	if borrowed >= 0 {
		written = s.Pieces[:borrowed].Size()
	}
	isMark := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	switch {
	case borrowed < 0 && !strings.ContainsFunc(s.Text, isMark):
		return len(s.Text)
	case !isFreeText(s.Declared):
		return j.typedEnd(s, written)
	case borrowed >= 0 && (s.Declared.Name != "" && !j.understands(s) || j.takesAnything(s)):
		return min(written, freeEnd(s.Text))
	}
	return freeEnd(s.Text)
}

func (j Judge) understands(s Subject) bool {
	if j.Expert != nil {
		return j.Expert.Understands(s)
	}
	_, err := s.Declared.Canonical(s.Text)
	return err == nil
}

// takesAnything reports whether s is a listed or tracked variable with no choices. Then nothing tells
// the text that it takes from another variable, as in NCCL_DEBUG=$HF_TOKEN, from a secret.
func (j Judge) takesAnything(s Subject) bool {
	added, ok := j.Catalog.(catalog.WithExact)
	return ok && s.Declared.Choices == nil && j.Catalog.Identify(s.Name).Kind == catalog.Setting &&
		slices.ContainsFunc(added.Exact(), func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) })
}

func isFreeText(v envvar.Var) bool {
	return v.Name == "" || strings.HasSuffix(v.Type, " list") ||
		slices.Contains([]string{"string", "text", "url", "pattern", "list", "map"}, v.Type)
}

// cutHidesVerdict reports whether what is shown of a typed value would pass, as "8,..." does for C's strtoll.
func cutHidesVerdict(s Subject) bool {
	_, err := s.Declared.Canonical(s.Text)
	return err == nil
}

// freeEnd returns the length of what is a text's or a list's own.
func freeEnd(text string) int {
	if at := runOn.FindStringSubmatchIndex(text); at != nil {
		return slices.Max(at[2:])
	}
	return len(text)
}

// typedEnd returns the length of what is a typed value's own: as many words as its type
// can make sense of, or else the first if it was written for this setting. The marks after
// them stay, since they are often the fault, and so do the digits that a lax parser takes.
func (j Judge) typedEnd(s Subject, written int) int {
	const most = 8
	if j.understands(s) {
		return len(s.Text)
	}
	all := wordsOf(s.Declared, s.Text, most+1)
	if len(all) == 0 {
		return len(s.Text)
	}
	for n := min(len(all), most); n > 0; n-- {
		head, first := s.Text[:all[n-1][1]], s.Text[all[0][0]:all[0][1]]
		own := n == 1 && (len(head) <= written && !strings.Contains(head, "\n") || numeral.MatchString(first))
		switch understood := own || makesSense(s.Declared, head); {
		case understood && n == len(all):
			return len(s.Text)
		case understood:
			return all[n][0]
		}
	}
	return len(digits.FindString(s.Text))
}

// makesSense reports whether every word of a text has a part in its value, or in the repair of it.
func makesSense(declared envvar.Var, text string) bool {
	if declared.Type == "debug level" { // its repair drops the words that it does not know
		_, err := declared.Canonical(text)
		return err == nil
	}
	return !strings.Contains(text, "#") && Repair(declared, text) != ""
}

// cutShort returns the verdict on free text that was cut, whose start may be faultless.
// Of the findings about the whole, it keeps no word and no advice.
func (j Judge) cutShort(s Subject) []finding.Finding {
	whole := s
	whole.Text, whole.Whole = s.Whole, ""
	found := j.value(whole)
	i := slices.IndexFunc(found, func(f finding.Finding) bool { return f.Value == whole.Text })
	if i < 0 {
		return nil
	}
	takes := ""
	if s.Declared.Allowed != "" {
		takes = " (" + s.Declared.Allowed + ")"
	}
	return []finding.Finding{s.AboutValue(Verdict{Severity: found[i].Severity, Code: found[i].Code, Kind: "cut short"},
		"%s=%q is not what this setting takes%s; what may be another's text is not shown", s.Name, s.Text, takes)}
}
