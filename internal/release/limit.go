package release

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

const prefix = "ROCSHMEM_"

// Job is what is known of the processes that get some settings.
type Job struct {
	// Given returns what a release finds of a setting, which is named by its current name.
	Given func(r Release, name string) Given
	// ManyHosts means that the job is known to run on more than one host.
	ManyHosts bool
	// WithoutMPI means that its launcher is known to be none of MPI's.
	WithoutMPI bool
	// UnderRCCL means that it may run RCCL, which can make queue pairs with gda's code whatever the backend.
	UnderRCCL bool
}

// Given is a setting of a [Job]. The zero Given is not set.
type Given struct {
	Set   bool
	Value string // in canonical spelling
	// Unknown means that the value, or whether there is one, is not known.
	Unknown bool
	// Varies means that the same lines also serve with another value.
	Varies bool
}

// Harm is what comes of breaking a limit.
type Harm uint8

// The harms, least first.
const (
	Useless Harm = iota // the setting does nothing
	Risky               // the job fails or is slow, unless something holds that settings do not show
	Fatal               // the job fails
)

// A limit is a rule between settings.
type limit struct {
	name string
	// blames lists settings, without the prefix. The first that is not at its default
	// gets the blame, and if there is none, the limit is not broken.
	blames string
	// in lists the releases, as a Row does. seen lists those whose own source shows it.
	in, seen string
	harm     Harm
	// ours means that it holds for this module's runtime too.
	ours bool
	// broken returns words that follow NAME="value", or "" if the limit is kept.
	broken func(j *trial) string
}

// Breach is a limit that a job breaks.
type Breach struct {
	Limit string
	// Name is the setting to blame. Why follows NAME="value" in a sentence.
	Name, Why string
	// Others are the other settings that are set and have a part in it.
	Others []string
	Harm   Harm
	// Seen means that the release's own source shows the limit. Otherwise it is inferred.
	Seen bool
}

// Breaches returns the limits that a job breaks in r, at most one for a setting. A limit
// that rests on a value which is not known is never among them. With None they are those
// of the newest release, less any that another release with that limit would not see broken.
func (r Release) Breaches(job Job) []Breach {
	return breaches(func(l *parsedLimit) (Breach, bool) {
		if !l.in.Has(r) {
			return Breach{}, false
		}
		b := l.try(r, job)
		if b.Why == "" || r != None {
			return b, b.Why != ""
		}
		b.Seen = false
		return b, !slices.ContainsFunc(l.in.List(), func(other Release) bool {
			there := l.try(other, job)
			return there.Name == b.Name && there.Why == "" && !other.IsFork()
		})
	})
}

// OwnBreaches is [Release.Breaches] for a job that runs this module's runtime.
func OwnBreaches(job Job) []Breach {
	return breaches(func(l *parsedLimit) (Breach, bool) {
		if !l.ours {
			return Breach{}, false
		}
		b := l.try(None, job)
		return b, b.Why != ""
	})
}

func breaches(judge func(*parsedLimit) (Breach, bool)) []Breach {
	var all []Breach
	for _, l := range parsedLimits() {
		if b, broken := judge(l); broken && !slices.ContainsFunc(all, func(other Breach) bool { return other.Name == b.Name }) {
			all = append(all, b)
		}
	}
	return all
}

type parsedLimit struct {
	limit
	names    []string
	in, seen Set
}

var parsedLimits = sync.OnceValue(func() []*parsedLimit {
	var all []*parsedLimit
	for _, l := range limits() {
		parsed := &parsedLimit{limit: l, in: parseSet(l.in), seen: parseSet(l.seen)}
		for name := range strings.FieldsSeq(l.blames) {
			parsed.names = append(parsed.names, settingNamed(name))
		}
		all = append(all, parsed)
	}
	return all
})

// settingNamed panics on a fault in the table, which its tests find.
func settingNamed(name string) string {
	if Rows(prefix+name) == nil {
		panic("release: a limit names " + name + ", which no release reads")
	}
	return prefix + name
}

// try returns a breach with no Why if the limit is not seen to be broken, and with no Name if there is no setting to blame.
func (l *parsedLimit) try(r Release, job Job) Breach {
	i := slices.IndexFunc(l.names, func(name string) bool {
		given := job.Given(r, name)
		if !given.Set || given.Unknown {
			return false
		}
		initial, _ := r.Default(name)
		return given.Value != initial
	})
	if i < 0 {
		return Breach{}
	}
	j := &trial{Job: job, release: r, blamed: l.names[i], harm: l.harm}
	why := l.broken(j)
	if j.unknown {
		return Breach{Name: j.blamed}
	}
	return Breach{Limit: l.name, Name: j.blamed, Why: why, Others: j.others, Harm: j.harm, Seen: l.seen.Has(r)}
}

// A trial holds one job against one limit in one release. It notes what the limit looks at,
// so that no limit has to think of values that are not known.
type trial struct {
	Job
	release Release
	blamed  string
	harm    Harm
	others  []string
	unknown bool
}

// value returns the value of a setting, or its default. A release that lacks the setting
// acts as the newest does by default.
func (j *trial) value(short string) string {
	name := settingNamed(short)
	given := j.Given(j.release, name)
	j.unknown = j.unknown || given.Unknown
	if given.Set {
		if name != j.blamed && !slices.Contains(j.others, name) {
			j.others = append(j.others, name)
		}
		return given.Value
	}
	from := j.release
	if len(from.Setting(name)) == 0 {
		from = Newest()
	}
	initial, established := from.Default(name)
	j.unknown = j.unknown || !established
	return initial
}

// always is value, for a limit that is broken only if the setting never has another.
func (j *trial) always(short string) string {
	j.unknown = j.unknown || j.Given(j.release, settingNamed(short)).Varies
	return j.value(short)
}

func (j *trial) number(short string) uint64 {
	n, err := strconv.ParseUint(j.value(short), 10, 64)
	j.unknown = j.unknown || err != nil
	return n
}

// is reports whether the release is among some, which are listed as in a Row.
func (j *trial) is(releases string) bool { return parseSet(releases).Has(j.release) }

// usesGDA also goes by signs that the library will choose gda, and then the harm is only a risk.
func (j *trial) usesGDA() bool {
	if backend := j.value("BACKEND"); backend != "" {
		return backend == "gda"
	}
	j.harm = min(j.harm, Risky)
	return j.ManyHosts || strings.HasPrefix(j.blamed, prefix+"GDA_")
}
