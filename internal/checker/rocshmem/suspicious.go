package rocshmem

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// unlikely finds a value that is legal but nearly surely a mistake, as far as that holds for the release.
func (e *expert) unlikely(s rules.Subject) []finding.Finding {
	row, empty := e.rowFor(s.Name), strings.TrimSpace(s.Text) == ""
	meant, err := s.Declared.Canonical(s.Text)
	switch {
	case err != nil || e.Target != Go && e.Certain() && (row == nil || empty && isOurs(s.Name) && !row.EmptyAborts):
		return nil
	case !isOurs(s.Name):
		return e.unfitForRow(s, meant, row)
	}
	m := release.Unlikely(s.Declared.Name, meant, s.Text)
	if m.Why == "" {
		return nil
	}
	f := s.Suspicious("unlikely", "%s=%q %s", s.Name, s.Text, m.Why)
	switch {
	case s.Name == heapSize && slices.ContainsFunc(s.Pieces, isComputed): // its author has thought of the unit
	case m.FixName == s.Declared.Name: // under the name that was written, which its release reads
		f.Advice = set(s.Name, m.FixValue)
	case m.FixName != "" && e.reads(m.FixName):
		f.Advice = set(m.FixName, m.FixValue)
	case empty:
		f.Advice = remove
	}
	return one(f)
}

// isComputed reports whether a file has worked out a piece, and does not hold it as it is.
func isComputed(p value.Piece) bool { return !p.Has(value.Verbatim) && p.At.End > 0 }

// unfitForRow holds a value against what only its row says of it.
func (e *expert) unfitForRow(s rules.Subject, meant string, row *release.Row) []finding.Finding {
	n, err := strconv.ParseUint(meant, 10, 64)
	switch {
	case row.Parser.Form != nil && !row.Parser.Form.MatchString(s.Text):
		return one(s.Suspicious("malformed", "%s=%q is not what %s takes, which is %s. %s",
			s.Name, s.Text, e.reader(row), row.Parser.Takes, row.Remark))
	case err != nil || row.Multiple == 0 || row.Read(meant).Refused:
	case row.Most != 0 && n-n%row.Multiple > row.Most:
		return one(s.Suspicious("too large", "%s=%q is over %d, so the C++ library takes another value, "+
			"with a warning that its default level hides", s.Name, s.Text, row.Most))
	case n%row.Multiple != 0:
		taken := strconv.FormatUint(n-n%row.Multiple, 10)
		return advised(s.Suspicious("rounded", "%s=%q is no multiple of %d, so the C++ library warns and takes %s",
			s.Name, s.Text, row.Multiple, Describe(s.Declared, taken)), set(s.Name, taken))
	}
	return nil
}

// loopback finds a job on several hosts whose list of interfaces allows lo. The first
// allowed interface in the system's order is taken, and that order starts with lo.
func loopback(env rules.Environment) []finding.Finding {
	s, _ := env.Get(Prefix + "BOOTSTRAP_SOCKET_IFNAME")
	var list config.InterfaceList
	if !env.Launch.ManyHosts || !s.IsPlain() || list.UnmarshalText([]byte(s.Text)) != nil || list == "" || !list.Match("lo") {
		return nil
	}
	marks := strings.TrimSuffix(string(list), strings.TrimLeft(string(list), "^="))
	others := slices.DeleteFunc(list.Names(), func(name string) bool { return config.InterfaceList(marks + name).Match("lo") })
	advice := remove
	if strings.HasPrefix(marks, "^") {
		advice = set(s.Name, string(list)+",lo")
	} else if len(others) > 0 {
		advice = set(s.Name, marks+strings.Join(others, ","))
	}
	return advised(s.Suspicious("loopback", "%s=%q allows loopback, which comes first among a host's interfaces; "+
		"this job has several hosts, which cannot meet there", s.Name, s.Text), advice)
}

const heapSize = Prefix + "HEAP_SIZE"

func turnsOnRCCL(v fact.Variable) bool {
	return v.Name == release.RCCLSwitch && slices.ContainsFunc(v.Value.Texts, func(t value.Text) bool {
		number, _ := strconv.ParseInt(strings.TrimSpace(t.String()), 0, 64)
		return number != 0
	})
}

// rcclHeap finds a heap that cannot hold the two buffers that RCCL takes from it.
func (e *expert) rcclHeap(env rules.Environment) (found []finding.Finding) {
	heap, _ := env.Get(heapSize)
	if rccl, _ := env.Get(release.RCCLSwitch); turnsOnRCCL(fact.Variable{Name: rccl.Name, Value: rccl.Value}) {
		for _, size := range heap.Known() {
			found = append(found, e.unfitForRCCL(size)...)
		}
	}
	return found
}

// unfitForRCCL judges one size of the heap. RCCL sizes its buffers by the heap, and
// between 1 and 2 GiB makes each as large as that.
func (e *expert) unfitForRCCL(s rules.Subject) []finding.Finding {
	const small, gib = 256 << 20, 1 << 30
	var size, each, enough envvar.Size
	text := strings.TrimSpace(s.Text)
	switch {
	case !e.rccl || s.Name != heapSize || e.Target == Go || size.UnmarshalText([]byte(text)) != nil:
		return nil
	case size >= 1<<20 && size < 2*small: // another rule tells of a smaller one
		each, enough = small, gib
	case size > gib && size <= 2*gib:
		each, enough = size, 3*gib
	default:
		return nil
	}
	when := "when " + release.RCCLSwitch + " is on"
	if each == size && text != strconv.FormatUint(uint64(size), 10) { // RCCL reads the variable for itself
		when += " and the size is written in decimal"
	}
	f := s.Suspicious("unfit for RCCL", "%s=%q is a heap of %v, from which RCCL takes two buffers of %v each %s. "+
		"They fit in a heap of 512 MiB to 1 GiB, or of more than 2 GiB", s.Name, s.Text, size, each, when)
	return advised(f, set(s.Name, strconv.FormatUint(uint64(enough), 10)))
}

// overridden finds the settings that another one overrides, or that lack one which they need.
func (e *expert) overridden(env rules.Environment) []finding.Finding {
	changed := func(name string) (is, known bool) {
		s, isSet := env.Get(name)
		if !isSet || !e.reads(name) && release.Readers(name) != 0 { // what the release does not read overrides nothing
			return false, !env.Launch.IsOpen() && !env.Elsewhere[name]
		}
		meant, err := s.Declared.Canonical(s.Full())
		known = err == nil && !s.Unresolved
		return known && meant != s.Declared.Default, known
	}
	var found []finding.Finding
	for _, b := range release.Overridden(changed) {
		s, _ := env.Get(b.Name)
		found = append(found, advised(s.NoEffect("overridden", "%s=%q %s", s.Name, s.Text, b.Why), e.removal(s.Name))...)
	}
	return found
}

// limits finds the settings that cannot go together.
func (e *expert) limits(env rules.Environment) []finding.Finding {
	_, namesRCCL := env.Get(release.RCCLSwitch)
	job := release.Job{
		Given:      func(r release.Release, name string) release.Given { return e.givenTo(r, name, env) },
		ManyHosts:  env.Launch.ManyHosts,
		WithoutMPI: slices.Contains(env.Launch.Via, "torchrun"),
		UnderRCCL:  namesRCCL && e.Target != Go,
	}
	breaches := e.Release.Breaches
	if e.Target == Go {
		breaches = release.OwnBreaches
	}
	var found []finding.Finding
	for _, b := range breaches(job) {
		s, _ := env.Get(e.nameFor(b.Name))
		verdict := s.Suspicious
		if b.Harm == release.Useless {
			verdict = s.NoEffect
		}
		f := verdict(finding.Kind("limit: "+b.Limit), "%s=%q %s", s.Name, s.Text, b.Why)
		if f.Value = s.Text; b.Harm == release.Fatal && b.Seen && e.Certain() {
			f.Severity = finding.Error
		}
		for _, name := range b.Others {
			other, _ := env.Get(e.nameFor(name))
			f = f.RelatedTo(other.At)
			f.Value += " " + other.Name + "=" + other.Text
		}
		found = append(found, e.doubted(f, !b.Seen))
	}
	return found
}

// givenTo returns what a release finds of a setting, as it was meant. A value that is refused, unlikely
// or not acted on counts as not known: it has its own finding, and the limit may be kept once that is mended.
func (e *expert) givenTo(r release.Release, name string, env rules.Environment) release.Given {
	rows := r.Setting(name)
	if e.Target != Go && len(rows) == 0 {
		return release.Given{}
	} else if e.Target != Go {
		name = rows[0].Name
	}
	s, isSet := env.Get(name)
	switch {
	case !isSet:
		return release.Given{Varies: e.varies[name], Unknown: env.Launch.IsOpen() || env.Elsewhere[name]}
	case e.Target == Go && s.Declared.Tag.Get("readBy") == "cxx":
		return release.Given{}
	}
	meant, err := canonical(s.Declared, s.Text, rows...)
	isCut := s.Whole != "" && s.Text != value.Elision // text that is hidden whole is still some text
	if s.Unresolved || isCut || err != nil || e.notActedOn(s) != nil || e.unlikely(s) != nil {
		return release.Given{Unknown: true}
	}
	isDefault := slices.ContainsFunc(s.Pieces, func(p value.Piece) bool { return p.Has(value.Default) })
	return release.Given{Set: true, Value: meant, Varies: e.varies[name] || isDefault}
}

// varying returns the settings on which the launches that have any differ.
func varying(launches []fact.Launch) map[string]bool {
	varies := map[string]bool{}
	var first *fact.Launch
	for _, launch := range launches {
		launch.Env = where(launch.Env, func(v fact.Variable) bool { return strings.HasPrefix(v.Name, Prefix) })
		if launch.Role != fact.Job && launch.Role != fact.Program || launch.Job == 0 && len(launch.Env) == 0 {
			continue
		}
		first = cmp.Or(first, &launch)
		for _, v := range slices.Concat(first.Env, launch.Env) {
			was, _ := first.Get(v.Name)
			is, _ := launch.Get(v.Name)
			varies[v.Name] = varies[v.Name] || !was.Same(is)
		}
	}
	return varies
}
