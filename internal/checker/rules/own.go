package rules

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// A value may run on into text that is not the setting's, and that may be a secret:
//
//	docker run -e ROCSHMEM_HEAP_SIZE=8GB,HF_TOKEN=hf_x
//
// [Job] and [Settings] cut each value first, here to "8GB,...". So no rule, and nothing
// that prints a setting, has the rest to quote.

var (
	// A word of a typed value may hold arithmetic that no shell expanded.
	typedWord = lazy.Compile(`[\pL\pN_.+*^<$(){}%-]+`)
	levelWord = lazy.Compile(`[\pL\pN_:]+`)
	digits    = lazy.Compile(`^\s*[-+]?[0-9]*`)
	// runOn finds where free text ends: at its first group that matches.
	runOn = lazy.Compile(`(?:[\r\n]|\\n)()\s*\S` + // another line
		`|[\s,;&|?]()["']*[\w.-]+["']?(?:=|: )` + // another variable
		`|^["']?\w+=().` +
		`|(?:^|[\s,;])()["']*--?\w` + // an option
		`|\s#().` + // a comment
		`|[;&|]()\s*[^\s,;]+\s+[^\s,;]|(?:\$\(|` + "`" + `)().` + // a command
		`|://().|:()[^\s:@]+@`) // the inside of a URL
	nameRunOn = lazy.Compile(`(?s)^(\s*\w+_[^\s,;:]*[\s,;:]+)\S.*`)
)

// ownJob returns j with every name and value cut to what is its own.
func ownJob(j job.Job) job.Job {
	j.Launches, j.Findings, j.Aside = slices.Clone(j.Launches), slices.Clone(j.Findings), Own(j.Aside)
	for i := range j.Launches {
		j.Launches[i].Vars = Own(j.Launches[i].Vars)
	}
	for i, f := range j.Findings {
		if name := ownName(f.Name); name != f.Name {
			j.Findings[i].Name, j.Findings[i].Message = name, strings.ReplaceAll(f.Message, f.Name, name)
		}
	}
	return j
}

// Own returns vars as output may show them. It copies them only if one is cut.
func Own(vars []job.Var) []job.Var {
	shared := true
	for i, v := range vars {
		name := ownName(v.Name)
		isCut := func(value job.Value) bool { return ownValue(name, value) != value }
		if name == v.Name && !isCut(v.Value) && !slices.ContainsFunc(v.Maybe, isCut) {
			continue
		}
		if shared {
			vars, shared = slices.Clone(vars), false
		}
		v.Name, v.Value, v.Maybe = name, ownValue(name, v.Value), slices.Clone(v.Maybe)
		for k := range v.Maybe {
			v.Maybe[k] = ownValue(name, v.Maybe[k])
		}
		vars[i] = v
	}
	return vars
}

// ownName cuts a name that lacks its =, as in -e "ROCSHMEM_BACKEND ro --token x".
func ownName(name string) string {
	if !strings.ContainsAny(name, " \t\r\n,;:") {
		return name
	}
	if near := config.Identify(name).Current; near != "" && isSlip(name, near) {
		return name
	}
	return nameRunOn().ReplaceAllString(name, "${1}"+word.Elision)
}

func ownValue(name string, v job.Value) job.Value {
	isMark := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	if v.Whole != "" || !v.Borrowed && !strings.ContainsFunc(v.Text, isMark) {
		return v
	}
	var end int
	if declared, _ := Declared(name); isFreeText(declared) {
		end = freeEnd(declared, v)
	} else {
		end = typedEnd(declared, name, v)
	}
	if end < len(v.Text) {
		v.Text, v.Whole = v.Text[:end]+word.Elision, v.Text
	}
	return v
}

func isFreeText(v envvar.Var) bool {
	return v.Name == "" || v.Type == "string" || strings.HasSuffix(v.Type, " list")
}

// freeEnd returns the length of what is a text's or a list's own. Another variable's
// text is so only if it makes sense here.
func freeEnd(declared envvar.Var, v job.Value) int {
	if v.Borrowed && declared.Name != "" {
		_, err := declared.Canonical(v.Text)
		senseless := func(w config.Warning) bool { return finding.Code(w.Code) == finding.Suspicious }
		if err != nil || slices.ContainsFunc(config.Warnings(envvar.Entries(entry(declared.Name, v))), senseless) {
			return 0
		}
	}
	at := runOn().FindStringSubmatchIndex(v.Text)
	if at == nil {
		return len(v.Text)
	}
	return slices.Max(at[2:])
}

// typedEnd returns the length of what is a typed value's own: as many words as its type
// can make sense of, or else the first if it was written for this setting. The marks after
// them stay, since they are often the fault, and so do the digits that the C++ library takes.
func typedEnd(declared envvar.Var, name string, v job.Value) int {
	if _, err := declared.Canonical(v.Text); err == nil || rowWithWord(declared, name, v.Text) != nil {
		return len(v.Text)
	}
	const most = 8
	words := typedWord()
	if declared.Type == "debug level" {
		words = levelWord()
	}
	all := words.FindAllStringIndex(v.Text, most+1)
	for n := min(len(all), most); n > 0; n-- {
		head, first := v.Text[:all[n-1][1]], v.Text[all[0][0]:all[0][1]]
		written := n == 1 && (!v.Borrowed && !strings.Contains(head, "\n") || word.IsNumeral(first))
		switch understood := written || makesSense(declared, head); {
		case understood && n == len(all):
			return len(v.Text)
		case understood:
			return all[n][0]
		}
	}
	if len(all) == 0 {
		return len(v.Text)
	}
	return len(digits().FindString(v.Text))
}

// makesSense reports whether every word of a text has a part in its value, or in the repair of it.
func makesSense(declared envvar.Var, text string) bool {
	if declared.Type == "debug level" { // its repair drops the words that it does not know
		_, err := declared.Canonical(text)
		return err == nil
	}
	return !strings.Contains(text, "#") && repair(declared, text) != ""
}

// cutShort returns the verdict on free text that was cut, whose start may be faultless.
// Of the findings about the whole, it keeps no word and no advice.
func (c *judge) cutShort(s subject) []finding.Finding {
	whole := s
	whole.Text = s.Whole
	found := c.valueRules(whole)
	if len(found) == 0 {
		return nil
	}
	takes := ""
	if s.declared.Allowed != "" {
		takes = " (" + s.declared.Allowed + ")"
	}
	return s.finding(found[0].Severity, found[0].Code, finding.Advice{},
		"%s=%q is not what this setting takes%s; what may be another's text is not shown", s.Name, s.Text, takes)
}
