package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// standsForAnother reports whether v only marks a value that is judged elsewhere.
func standsForAnother(v job.Var) bool { return v.Unresolved != "" && v.Checked && len(v.Maybe) == 0 }

// wrongNames returns the names of the table of releases that the library does not
// read, or no longer should, and that draw this code.
func (c *judge) wrongNames(n neighbours, code finding.Code) []finding.Finding {
	var found []finding.Finding
	for _, v := range n.vars {
		if !release.IsRecorded(v.Name) || c.isRight(v.Name) || standsForAnother(v) || c.codeFor(v.Name) != code {
			continue
		}
		meant := v
		if meant.Text = release.Carried(v.Name, v.Text); release.Carried(v.Name, "0") == release.Carried(v.Name, "1") {
			meant.Unresolved = "" // it means the same whatever its value
		}
		use := c.nameFor(v.Name)
		if use == "" && !c.MayRead(v.Name) {
			use = c.nameFor(release.Counterpart(v.Name))
		}
		if c.isServed(n, meant, use) {
			continue
		}
		advice := c.removal(v.Name)
		declared, _ := Declared(release.Current(use))
		written, err := declared.Canonical(v.Text)
		switch {
		case use != "" && err == nil && declared.Type == "bool" && written == "0" && meant.Text == "1":
			advice = finding.Advice{} // it says off, and was read as on, so either may be wanted
		case use != "":
			advice = c.moveTo(n, meant, use)
		case c.Certain() && release.Readers(v.Name) != 0 && c.doubt(v.Name) != "":
			advice = finding.Advice{} // it may be read after all
		}
		verdict := subject{Var: v}.finding(finding.Warning, code, advice, "%s", c.whyWrong(v.Name, use, code))
		if release.Readers(v.Name) != 0 {
			verdict = c.doubted(verdict)
		}
		found = append(found, verdict...)
	}
	return found
}

func (c *judge) renamed(n neighbours) []finding.Finding { return c.wrongNames(n, finding.Renamed) }

// codeFor tells a name that the library has left behind from one that it has yet to get.
func (c *judge) codeFor(name string) finding.Code {
	judged, readers := c.Release.OrNewest(), release.Readers(name).List()
	if c.Target == Go {
		judged = release.Newest()
	}
	ofAMD := slices.DeleteFunc(slices.Clone(readers), release.Release.IsFork)
	switch {
	case len(readers) == 0, c.reads(name):
		return finding.Renamed
	case len(ofAMD) > 0 && ofAMD[len(ofAMD)-1] < min(judged, release.Newest()):
		return finding.Renamed
	}
	return finding.NoEffect
}

func (c *judge) whyWrong(name, use string, code finding.Code) string {
	library, history := c.Release.Title(), release.History(name)
	switch {
	case c.Target == Go:
		library = "rocshmem-go"
	case c.Release == release.None:
		library = "AMD's newest library"
	}
	if code == finding.NoEffect {
		text := fmt.Sprintf("%s has no effect: %s does not read it. %s", name, library, history)
		if use != "" {
			text += " The name to use is " + use + "."
		}
		if other := release.Readers(name).List()[0]; c.Target != Go && c.Release == release.None {
			text += " If the job runs " + other.Title() + ", say --rocm " + other.String() + "."
		}
		return text
	}
	switch now := config.Identify(name).Current; {
	case use == "" && now == "":
		return fmt.Sprintf("%s is gone, with no successor. %s", name, history)
	case use == "":
		return fmt.Sprintf("%s is now %s, which %s does not read either. %s", name, now, library, history)
	case release.Readers(name) != 0 && !c.reads(name):
		return fmt.Sprintf("%s is now %s, and %s ignores the old name. %s", name, use, library, history)
	}
	return fmt.Sprintf("%s is now %s. %s", name, use, history)
}

// isServed reports whether v needs no finding, because its value reaches the
// library under a name that it reads. It then serves other releases.
func (c *judge) isServed(n neighbours, v job.Var, use string) bool {
	if use == "" {
		return false
	}
	if c.respelled && !c.filtered && isOurs(v.Name) && slices.Contains(release.Replaced(v.Name), use) {
		return true
	}
	for _, name := range namesOf(use) {
		other, beside := n.byName[name]
		switch {
		case !c.isRight(name):
		case !beside && n.elsewhere[name]:
			return true
		case beside && (isOurs(v.Name) && isOurs(name) || !differ(use, v, other)): // if they differ, that is a conflict
			return true
		}
	}
	return false
}

// namesOf returns each name under which any library reads the setting of a name.
func namesOf(name string) []string {
	v, _ := config.Registry().Lookup(release.Current(name))
	v.Name = release.Current(name)
	return release.NamesOf(v)
}

// differ reports whether a value meant for a setting, and a variable that has one
// of its names, are known to disagree.
func differ(setting string, meant, other job.Var) bool {
	declared, _ := Declared(release.Current(setting))
	a, errA := declared.Canonical(meant.Text)
	b, errB := declared.Canonical(release.Carried(other.Name, other.Text))
	return meant.Unresolved == "" && other.Unresolved == "" && errB == nil && (errA != nil || a != b)
}

// moveTo advises to give v's value to another name: beside v, if the job may run a
// release that reads v or be upgraded to one, and else in its place.
func (c *judge) moveTo(n neighbours, v job.Var, name string) finding.Advice {
	keep := c.Target != Go && (c.MayRead(v.Name) || release.Readers(v.Name).Has(release.Newest()))
	for _, sibling := range namesOf(name) {
		switch other, beside := n.byName[sibling]; {
		case !beside || sibling == v.Name:
		case sibling == strings.TrimSpace(v.Name) && other.Unresolved != "": // the scanner's reading of the same "NAME = value"
		case !c.isRight(sibling) && sibling != name && !differ(name, v, other):
		case keep || !release.IsRecorded(v.Name) && differ(name, v, other): // which value was meant cannot be told
			return finding.Advice{}
		case c.isRight(sibling), !differ(name, v, other):
			return remove
		default:
			return finding.Advice{}
		}
	}
	advice := finding.Advice{Action: finding.Set, Name: name}
	declared, _ := Declared(name)
	row := c.rowFor(name)
	value, err := canonical(declared, row, v.Text)
	if advice.Value = value; err != nil {
		advice.Value = repair(declared, v.Text)
	}
	switch known := v.Unresolved == "" && (err == nil || advice.Value != ""); {
	case row != nil && row.Parser.Presence && (!known || advice.Value != "1"):
		return finding.Advice{}
	case known:
		if advice = c.settled(advice); keep && (err != nil || advice.Value != value) { // the two names would disagree
			return finding.Advice{}
		}
	case v.Unresolved == "": // the value is no better under that name
		return finding.Advice{}
	default:
		advice = finding.Advice{Action: finding.Rename, Name: name}
	}
	if keep && advice.Action != finding.None {
		advice.Action = finding.Add
	}
	return advice
}

// unknown finds the names that nothing reads, and that no setting ever had.
func (c *judge) unknown(n neighbours) []finding.Finding {
	var found []finding.Finding
	for _, w := range n.warnings {
		if finding.Code(w.Code) == finding.Unknown {
			found = append(found, c.misspelled(n, n.byName[w.Entry.Name], w)...)
		}
	}
	for _, v := range n.vars {
		if v.Unresolved == "" || standsForAnother(v) || isOurs(v.Name) {
			continue
		}
		for _, w := range config.Warnings(envvar.Entries(envvar.Entry{Name: v.Name})) {
			if finding.Code(w.Code) == finding.Unknown {
				found = append(found, c.misspelled(n, v, w)...)
			}
		}
	}
	return found
}

// misspelled advises the near name only if the job gains by it. One that is more
// than a slip away is a guess, which needs a library that is sure not to read v.
func (c *judge) misspelled(n neighbours, v job.Var, w config.Warning) []finding.Finding {
	severity, advice, message := finding.Warning, finding.Advice{}, w.Message
	near, text, _ := strings.Cut(w.Fix, "=")
	use, unseen := c.nameFor(near), c.Target != Go && c.Release.IsFork()
	slip := near != "" && isSlip(v.Name, near)
	if slip && use == "" && !c.Certain() {
		use = near
	}
	switch {
	case unseen && !slip:
		message = fmt.Sprintf("%s is not known as a variable of %s, though copies of it differ", quote.Word(v.Name), c.Release.Title())
	case use != "":
		meant := v
		meant.Text = text
		severity, advice = finding.Error, c.moveTo(n, meant, use)
	case near != "":
		if message = sentences(message, whoReads(near)); slip {
			severity = finding.Error
		}
	case quote.Shell(v.Name) == v.Name && config.Identify(v.Name).Current == "":
		advice = remove
	}
	return subject{Var: v}.finding(severity, finding.Unknown, advice, "%s", message)
}

func isSlip(name, near string) bool {
	rest := func(s string) string {
		_, after, _ := strings.Cut(strings.ToUpper(strings.TrimSpace(s)), "M_")
		return after
	}
	_, whole := envvar.Nearest(rest(name), []string{rest(near)})
	return whole && len(rest(name))-len(rest(near)) < 3 && len(rest(near))-len(rest(name)) < 3
}

func whoReads(name string) string {
	if readers := release.Readers(name); readers != 0 {
		return "That is read only by " + readers.String()
	}
	return "That is read only by rocshmem-go"
}
