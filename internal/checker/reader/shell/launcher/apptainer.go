package launcher

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var apptainerOptions = options.Grammar{
	Short: "BHSWo",
	Valued: strings.Fields(`env env-file bind home scratch workdir overlay pwd cwd mount app hostname network network-args
		dns security add-caps drop-caps fusemount no-mount cpus memory apply-cgroups pem-path device`),
	Flags: strings.Fields(`cleanenv compat contain containall fakeroot ipc net no-eval no-home no-init no-privs nv nvccli
		pid rocm unsquash userns uts writable writable-tmpfs`),
	Guess: beforeImage,
}

// apptainer follows Apptainer and Singularity, which pass the environment on unless they are told not to.
func apptainer(h *Host, cmd Command) {
	args := options.Grammar{Short: "c", Valued: []string{"config"}}.Scan(cmd.Args[1:]).Rest
	if startsWith(args, "instance") {
		args = args[1:]
	}
	if len(args) == 0 || !isOneOf(args[0], "exec", "run", "shell", "start") {
		h.hand(cmd.Args...)
		return
	}
	s := h.scanToImage(apptainerOptions, args[1:])
	who, env := cmd.Name()+" "+args[0].String(), cmd.Env
	isOn := func(option string) bool {
		t, _ := h.variable(cmd.Env, "APPTAINER_"+option, "SINGULARITY_"+option)
		on, _ := strconv.ParseBool(t.String()) // anything else is off
		return on
	}
	if s.Has("e", "cleanenv", "C", "containall", "compat") || isOn("CLEANENV") || isOn("CONTAINALL") || isOn("COMPAT") {
		env = h.behind(env, cmd.barrier(fact.CleanContainer, who, s.Hidden))
	}
	for _, prefix := range environ.ContainerPrefixes {
		for _, name := range h.Ledger.Names() {
			env = env.Copy(name, cmd.Env, prefix+name)
		}
	}
	lists := s.Values("env-file")
	if list, set := h.variable(cmd.Env, "APPTAINER_ENV_FILE", "SINGULARITY_ENV_FILE"); set && len(lists) == 0 {
		lists = []value.Text{list}
	}
	for _, list := range lists {
		for _, file := range list.Split(",", `"`) { // each is a script here
			env = h.Source(file, env)
		}
	}
	for _, list := range s.Values("env") {
		for _, pair := range h.apptainerPairs(list) {
			env = h.pass(env, cmd.Env, pair)
		}
	}
	rest := afterFirst(s.Rest)
	if args[0].String() != "exec" { // the image's own script gets them
		h.hand(rest...)
		rest = nil
	}
	h.Start(cmd.asJob(who, rest, env))
}

// apptainerPairs returns what one --env was meant to set. Apptainer splits one with several = at its
// commas, and ends at an item that has none.
func (h *Host) apptainerPairs(list value.Text) []value.Text {
	items := []value.Text{list}
	if strings.Count(list.String(), "=") > 1 {
		items = list.Split(",", `"`)
	}
	var pairs []value.Text
	refused := -1
	for _, item := range items {
		bare := item.Known() && !strings.Contains(item.String(), "=")
		if last := len(pairs) - 1; bare && last >= 0 && !h.Ledger.LikeSetting(item.String()) {
			pairs[last] = value.Concat([]value.Text{pairs[last], item}, ",")
		} else {
			pairs = append(pairs, item)
		}
		if bare {
			refused = len(pairs) - 1
		}
	}
	if refused >= 0 {
		suspects := slices.Concat(pairs[refused:], pairs[:refused])
		isSetting := func(pair value.Text) bool { name, _, _ := pair.Cut("="); return h.Ledger.LikeSetting(name.String()) }
		if i := slices.IndexFunc(suspects, isSetting); i >= 0 {
			h.flaw(fact.ItemWithoutValue, suspects[i], value.Span{})
		}
	}
	return pairs
}
