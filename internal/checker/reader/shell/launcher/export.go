package launcher

import (
	"iter"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// inheritedExport is how sbatch tells the srun calls of its script about --export.
const inheritedExport = "SLURM_EXPORT_ENV"

// exportVariables stand in for srun's --export. The first wins.
var exportVariables = []string{"SRUN_EXPORT_ENV", inheritedExport}

// exportList holds the items of Slurm's --export.
type exportList []value.Text

// parseExport splits at the commas outside quotes. The quotes stay, unless they stand around a whole item.
func parseExport(list value.Text) exportList {
	items := list.SplitKeepingQuotes(",", `"'`)
	for i, item := range items {
		items[i] = item.Unquoted()
	}
	return items
}

func (e exportList) index(keyword string) int {
	return slices.IndexFunc(e, func(t value.Text) bool { return strings.EqualFold(t.String(), keyword) })
}

// export returns what a list lets through of from. A variable that from has wins over each of the first few items.
func (h *Host) export(e exportList, from environ.Env, b environ.Barrier, few int) environ.Env {
	if slices.ContainsFunc(e, hasValue) {
		b.Kind = map[fact.BarrierKind]fact.BarrierKind{fact.ExportOption: fact.ExportValues, fact.InheritedExport: fact.InheritedValues}[b.Kind]
	}
	if i := e.index(value.Hole); i >= 0 { // it may be ALL
		b.Hidden = e[i].Reason()
	}
	env := from
	if e.index("ALL") < 0 {
		env = h.behind(from, b)
	}
	for i, item := range e {
		if trimmed := item.TrimLeft(" \t"); trimmed.Size() < item.Size() {
			h.skipped(fact.SpacedItem, trimmed, value.Span{})
			continue
		}
		env = h.pass(env, from, item)
		name, _, assigns := item.Cut("=")
		if assigns && i < few {
			env = env.Copy(name.String(), from, name.String())
		}
		if assigns {
			h.checkCommas(e[i:], from)
		}
	}
	return env
}

// skipped records an item that Slurm passes over, and has its value checked.
func (h *Host) skipped(why fact.FlawKind, item value.Text, related value.Span) {
	if hasValue(item) {
		h.set(environ.Env{}, item)
		h.flaw(why, item, related)
	}
}

// lastExport returns the --export that counts, and deals with those that it replaces.
func (h *Host) lastExport(env environ.Env, given options.List) (value.Text, bool) {
	lists := given.Values("export")
	if len(lists) == 0 {
		return nil, false
	}
	last := lists[len(lists)-1]
	for _, list := range lists[:len(lists)-1] {
		for _, item := range parseExport(list) {
			if name, _, _ := item.Cut("="); strings.Contains(last.String(), name.String()) || !last.Known() {
				h.pass(env, env, item) // overridden on purpose
			} else {
				h.skipped(fact.ReplacedList, item, last.At())
			}
		}
	}
	return last, true
}

// clashes yields each item that gives a setting another value than env does, with the place of that one.
func (h *Host) clashes(items exportList, env environ.Env) iter.Seq2[value.Text, value.Span] {
	return func(yield func(value.Text, value.Span) bool) {
		for _, item := range items {
			name, t, assigns := item.Cut("=")
			if !assigns || !h.Ledger.LikeSetting(name.String()) {
				continue
			}
			if old, set := h.binding(env, name.String()); set && !old.Text().Equal(t) && !yield(item, old.At) {
				return
			}
		}
	}
}

// checkCommas records a list of values in the first item that is cut at a comma, or keeps the
// quotes that were meant to prevent that.
func (h *Host) checkCommas(items exportList, from environ.Env) {
	_, t, _ := items[0].Cut("=")
	if s := t.String(); strings.Contains(s, ",") && (s[0] == '"' || s[0] == '\'') {
		h.flaw(fact.KeptQuotes, items[0], value.Span{})
	}
	if len(items) == 1 || hasValue(items[1]) {
		return
	}
	next := items[1].String()
	isKeyword := slices.Contains([]string{"ALL", "NONE", "NIL"}, strings.ToUpper(next))
	if next != strings.ToUpper(next) && !from.Has(next) && !isKeyword {
		h.flaw(fact.CutAtComma, items[0], value.Span{})
	}
}
