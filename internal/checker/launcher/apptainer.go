package launcher

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var apptainerOptions = word.Grammar{
	Short: "BHSWo",
	Valued: " env env-file bind home scratch workdir overlay pwd cwd mount app hostname network network-args dns security add-caps" +
		" drop-caps fusemount no-mount cpus memory apply-cgroups pem-path device ",
	Flags: " cleanenv compat contain containall fakeroot ipc net no-eval no-home no-init no-privs nv nvccli pid rocm unsquash userns" +
		" uts writable writable-tmpfs ",
	Guess: beforeImage,
}

// containerPrefixes put a variable into an Apptainer container. The later wins.
var containerPrefixes = []string{"SINGULARITYENV_", "APPTAINERENV_"}

// InContainer returns the name that a variable has in an Apptainer container.
func InContainer(name string) string {
	for _, prefix := range containerPrefixes {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// apptainer follows Apptainer and Singularity, which pass the environment on
// unless they are told not to.
func apptainer(sh Shell, cmd Command) {
	_, args, _ := word.Grammar{Short: "c", Valued: " config "}.Scan(cmd.Args[1:])
	if len(args) > 1 && args[0].String() == "instance" {
		args = args[1:]
	}
	if len(args) == 0 || !word.Among(args[0].String(), " exec run shell start ") {
		sh.Hand(cmd.Args...)
		return
	}
	options, rest, hidden := scanToImage(apptainerOptions, args[1:])
	who, env := cmd.name()+" "+args[0].String(), cmd.Env
	clean, _ := variable(env, "APPTAINER_CLEANENV", "APPTAINER_CONTAINALL", "SINGULARITY_CLEANENV", "SINGULARITY_CONTAINALL")
	if options.Has(" e cleanenv C containall compat ") || word.Among(strings.ToLower(clean.String()), " 1 true ") {
		env = env.Behind(Barrier{Who: who, Pos: cmd.Pos, Reason: "is told to clean the environment", Fix: `--env NAME="$NAME"`, Hidden: hidden})
	}
	for _, prefix := range containerPrefixes {
		for _, name := range sh.Settings() {
			env, cmd.AsWritten = env.Copy(name, cmd.Env, prefix+name), cmd.AsWritten || cmd.Env.Has(prefix+name)
		}
	}
	for _, file := range options.Values(" env-file ") { // it is a script here
		env = sh.Source(file, env)
	}
	for _, list := range options.Values(" env ") {
		pairs := []word.Text{list}
		if strings.Count(list.String(), "=") > 1 {
			pairs = list.Split(",", `"`)
		}
		for _, pair := range pairs {
			env = env.Pass(pair, nil)
		}
	}
	rest = rest[min(1, len(rest)):] // the image
	if args[0].String() != "exec" {
		sh.Hand(rest...)
		rest = nil
	}
	sh.Start(cmd.asJob(who, rest, env))
}
