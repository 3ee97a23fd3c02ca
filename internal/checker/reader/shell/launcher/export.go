package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// exportVariables stand in for srun's --export. The first wins, and sbatch hands its own list on in the second.
var exportVariables = []string{"SRUN_EXPORT_ENV", "SLURM_EXPORT_ENV"}

// exportItems splits an --export at the commas outside quotes. The quotes stay, unless they stand around a whole item.
func exportItems(list value.Text) []value.Text {
	all := list.SplitQuoted(",", value.Quoting{Quotes: `"'`, Marks: value.Keep})
	for i, item := range all {
		all[i] = item.Unquoted()
	}
	return all
}

func indexOf(all []value.Text, keyword string) int {
	return slices.IndexFunc(all, func(t value.Text) bool { return strings.EqualFold(t.String(), keyword) })
}

// srunExport applies --export. NONE ends the list, and with ALL a variable that is already exported wins over it.
func (c *call) srunExport() {
	list, given := c.lastExport()
	if !given {
		inherited, set := c.variable(exportVariables...)
		if !set {
			return
		}
		list = inherited
	}
	all := exportItems(list)
	if end := indexOf(all, "NONE"); end >= 0 {
		if given {
			c.skip(fact.AfterNone, nil, all[end:]...)
		}
		all = all[:end]
	}
	c.export(all, len(all), !given)
}

// submit gives a batch script its environment. Unlike srun, sbatch applies
// the items of --export in order, so one after ALL wins.
func (c *call) submit() {
	if file, given := c.Last("export-file"); given {
		c.unread(fact.EnvFile, file, value.NotText.Of(files.Shown(file), file.At()))
	}
	if list, given := c.lastExport(); given && !strings.EqualFold(list.String(), "ALL") {
		all := exportItems(list)
		c.export(all, indexOf(all, "ALL"), false)
		c.define(exportVariables[1], list)
		c.Env = c.Env.Copy(exportVariables[1], c.own, exportVariables[1]) // the submitter's list wins
	}
	c.allocate()
}

// export passes on what a list names. With ALL, a variable that is already exported wins over so many
// of the first items: all for srun, and those before ALL for sbatch.
func (c *call) export(all []value.Text, overridden int, inherited bool) {
	hasAll := indexOf(all, "ALL") >= 0
	if !hasAll {
		c.drop(c.exportBarrier(all, inherited))
	}
	for i, item := range all {
		if trimmed := item.TrimLeft(" \t"); trimmed.Size() < item.Size() {
			c.skip(fact.SpacedItem, nil, trimmed)
			continue
		}
		c.pass(item)
		name, t, assigns := item.Cut("=")
		if !assigns {
			continue
		}
		loses := hasAll && i < overridden
		if loses {
			c.Env = c.Env.Copy(name.String(), c.own, name.String())
		}
		switch exported, s := c.otherValue(name.String(), t), t.String(); {
		case exported != nil && loses && !inherited:
			c.flaw(fact.BesideAll, item, exported)
		case exported != nil && !hasAll && inherited:
			c.flaw(fact.InheritedValue, exported, item)
		case strings.Contains(s, ",") && (s[0] == '"' || s[0] == '\''):
			c.flaw(fact.KeptQuotes, item, nil)
		case i+1 < len(all) && !likeItem().MatchString(all[i+1].String()) && !c.own.Has(all[i+1].String()):
			c.flaw(fact.CutAtComma, item, nil)
		}
	}
}

// otherValue returns the name of a setting at the place that has exported it with another value, or nil.
func (c *call) otherValue(name string, t value.Text) value.Text {
	if c.Ledger.LikeSetting(name) {
		if old := c.Machine.Pick(c.own.Get(name)); old.Has(state.Defined) && !old.Text().Equal(t) {
			return value.Computed(name, old.At)
		}
	}
	return nil
}

// likeItem matches what is more like an item than like the rest of a value, as the b of N=a,b is.
var likeItem = lazy.Regexp(`=|^([A-Z_\x00][A-Z0-9_\x00]*|(?i:all|none|nil))$`)

// exportBarrier returns that of a list without ALL. If it has values, ALL in its place is no cure.
func (c *call) exportBarrier(all []value.Text, inherited bool) environ.Barrier {
	b, withValues := c.barrier(fact.InheritedExport), fact.InheritedValues
	switch {
	case !inherited:
		b.Kind, withValues, b.Hidden = fact.ExportOption, fact.ExportValues, known
	case c.own.Has(exportVariables[0]):
		b.Who = exportVariables[0]
	default:
		b.Who = "sbatch or " + exportVariables[1]
	}
	if slices.ContainsFunc(all, hasValue) {
		b.Kind = withValues
	}
	if i := indexOf(all, value.Hole); i >= 0 { // it may be ALL
		b.Hidden = all[i].Reason()
	}
	return b
}

// skip records the items that Slurm passes over, and has their values checked.
func (c *call) skip(why fact.FlawKind, related value.Text, all ...value.Text) {
	for _, item := range all {
		if hasValue(item) {
			new(*c).pass(item)
			c.flaw(why, item, related)
		}
	}
}

// lastExport returns the --export that counts, and deals with those that it replaces.
func (c *call) lastExport() (value.Text, bool) {
	lists := c.Values("export")
	last, given := c.Last("export")
	for _, list := range lists[:max(len(lists)-1, 0)] {
		for _, item := range exportItems(list) {
			if strings.Contains(last.String(), nameOf(item).String()) || !last.Known() {
				new(*c).pass(item) // it is replaced on purpose, and only checked
			} else {
				c.skip(fact.ReplacedList, last, item)
			}
		}
	}
	return last, given
}
