package rocshmem

import (
	"cmp"
	"fmt"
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
func (e *expert) unlikely(s rules.Subject) finding.Finding {
	row, empty := e.rowFor(s.Name), strings.TrimSpace(s.Text) == ""
	meant, err := s.Declared.Canonical(s.Text)
	if err != nil || e.Target != Go && e.Certain() && (row == nil || empty && isOurs(s.Name) && !row.EmptyAborts) {
		return rules.None
	}
	m := release.Unlikely(s.Declared.Name, meant, s.Text)
	if !isOurs(s.Name) {
		m = e.unfitForRow(s, meant, row)
	}
	if m.Why == "" {
		return rules.None
	}
	f := rules.Suspicious(s, "unlikely", "%v %s", s, m.Why)
	isComputed := func(p value.Piece) bool { return !p.Has(value.Verbatim) && p.At.End > 0 }
	switch {
	case s.Name == heapSize && slices.ContainsFunc(s.Pieces, isComputed): // its author has thought of the unit
	case m.FixName == s.Declared.Name: // under the name that was written, which its release reads
		f.Advice = set(s.Name, m.FixValue)
	case e.reads(m.FixName):
		f.Advice = set(m.FixName, m.FixValue)
	case empty:
		f.Advice = remove
	}
	return f
}

// unfitForRow holds a value against what only its row says of it.
func (e *expert) unfitForRow(s rules.Subject, meant string, row *release.Row) (m release.Mistake) {
	switch n, err := strconv.ParseUint(meant, 10, 64); {
	case row.Parser.Form != nil && !row.Parser.Form.MatchString(s.Text):
		m.Why = fmt.Sprintf("is not what %s takes, which is %s. %s", e.reader(row), row.Parser.Takes, row.Remark)
	case err != nil || row.Multiple == 0 || row.Read(meant).Refused:
	case row.Most != 0 && n-n%row.Multiple > row.Most:
		m.Why = fmt.Sprintf("is over %d, so the C++ library takes another value, with a warning that its default level hides", row.Most)
	case n%row.Multiple != 0:
		m.Why = fmt.Sprintf("is no multiple of %d, so the C++ library warns and takes %d", row.Multiple, n-n%row.Multiple)
	}
	return m
}

// loopback finds a job on several hosts whose list of interfaces allows lo. The first
// allowed interface in the system's order is taken, and that order starts with lo.
func loopback(env rules.Environment) finding.Finding {
	s := env.Get(Prefix + "BOOTSTRAP_SOCKET_IFNAME")
	var list config.InterfaceList
	if !env.Launch.ManyHosts || !s.IsPlain() || list.UnmarshalText([]byte(s.Text)) != nil || list == "" || !list.Match("lo") {
		return rules.None
	}
	f := rules.Suspicious(s, "loopback", "%v allows loopback, which comes first among a host's interfaces; "+
		"this job has several hosts, which cannot meet there", s)
	if list[0] == '^' {
		f.Advice = set(s.Name, string(list)+",lo")
	} else if len(list.Names()) == 1 {
		f.Advice = remove
	}
	return f
}

// mayBeOn reports whether RCCL may take a value for true.
func mayBeOn(v value.Value) bool {
	return slices.ContainsFunc(v.Texts, func(t value.Text) bool {
		number, _ := strconv.ParseInt(strings.TrimSpace(t.String()), 0, 64)
		return number != 0
	})
}

// unfitForRCCL finds a heap that cannot hold the two buffers that RCCL takes from it. RCCL sizes
// them by the heap, and between 1 and 2 GiB makes each as large as that.
func (e *expert) unfitForRCCL(s rules.Subject) finding.Finding {
	const small, gib = 256 << 20, 1 << 30
	var size envvar.Size
	if !e.rccl || s.Name != heapSize || e.Target == Go || size.UnmarshalText([]byte(strings.TrimSpace(s.Text))) != nil {
		return rules.None
	}
	each, enough := size, "3221225472"
	if size >= 1<<20 && size < 2*small { // another rule tells of a smaller one
		each, enough = small, "1073741824"
	} else if size <= gib || size > 2*gib {
		return rules.None
	}
	return rules.Suspicious(s, "unfit for RCCL", "%v is a heap of %v. With %s on, and that size in decimal, RCCL takes "+
		"two buffers of %v each from it. They fit in a heap of 512 MiB to 1 GiB, or of more than 2 GiB",
		s, size, release.RCCLSwitch, each).Advised(set(s.Name, enough))
}

// limits finds the settings that another one overrides, that lack one which they need, or that cannot go together.
func (e *expert) limits(env rules.Environment) (found []finding.Finding) {
	job := release.Job{
		Given:      func(r release.Release, name string) release.Given { return e.givenTo(r, name, env) },
		ManyHosts:  env.Launch.ManyHosts,
		WithoutMPI: slices.Contains(env.Launch.Via, "torchrun"),
		UnderRCCL:  env.Has(release.RCCLSwitch) && e.Target != Go,
	}
	changed := func(name string) (is, known bool) {
		given := job.Given(e.Release, name)
		return given.Set && given.Value != env.Get(name).Declared.Default, !given.Unknown
	}
	for _, b := range release.Overridden(changed) {
		s := env.Get(b.Name)
		found = append(found, rules.NoEffect(s, "overridden", "%v %s", s, b.Why).Advised(e.removal(s.Name)))
	}
	breaches := e.Release.Breaches
	if e.Target == Go {
		breaches = release.OwnBreaches
	}
	for _, b := range breaches(job) {
		s, verdict := env.Get(e.nameFor(b.Name)), rules.Suspicious
		if b.Harm == release.Useless {
			verdict = rules.NoEffect
		}
		f := verdict(s, finding.Kind("limit: "+b.Limit), "%v %s", s, b.Why)
		f.Value = s.Text
		if b.Harm == release.Fatal && b.Seen && e.Certain() {
			f.Severity = finding.Error
		}
		for _, name := range b.Others {
			other := env.Get(e.nameFor(name))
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
	s := env.Get(name)
	if s.Name == "" {
		return release.Given{Varies: e.varies[name], Unknown: env.Launch.IsOpen() || env.Elsewhere[name]}
	}
	meant, err := canonical(s.Declared, s.Text, rows...)
	switch isCut := s.Whole != "" && s.Text != value.Elision; { // text that is hidden whole is still some text
	case e.Target == Go && s.Declared.Tag.Get("readBy") == "cxx":
		return release.Given{}
	case s.Unresolved || isCut || err != nil || e.notActedOn(s).Code != "" || e.unlikely(s).Code != "":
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
