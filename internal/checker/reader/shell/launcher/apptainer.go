package launcher

import (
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
	clean, _ := h.variable(env, "APPTAINER_CLEANENV", "APPTAINER_CONTAINALL", "SINGULARITY_CLEANENV", "SINGULARITY_CONTAINALL")
	if s.Has("e", "cleanenv", "C", "containall", "compat") || clean.String() == "1" || strings.EqualFold(clean.String(), "true") {
		env = h.behind(env, cmd.barrier(fact.CleanContainer, who, s.Hidden))
	}
	for _, prefix := range environ.ContainerPrefixes {
		for _, name := range h.Ledger.Names() {
			env = env.Copy(name, cmd.Env, prefix+name)
		}
	}
	for _, file := range s.Values("env-file") { // it is a script here
		env = h.Source(file, env)
	}
	for _, list := range s.Values("env") {
		pairs := []value.Text{list}
		if strings.Count(list.String(), "=") > 1 {
			pairs = list.Split(",", `"`)
		}
		for _, pair := range pairs {
			env = h.set(env, pair)
		}
	}
	rest := afterFirst(s.Rest)
	if args[0].String() != "exec" { // the image's own script gets them
		h.hand(rest...)
		rest = nil
	}
	h.Start(cmd.asJob(who, rest, env))
}
