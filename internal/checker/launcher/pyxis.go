package launcher

import "github.com/rocshmem-go/rocshmem/internal/checker/word"

// The options that the pyxis plug-in adds to Slurm's commands.
const (
	pyxisValued = " container-image container-mounts container-workdir container-name container-save container-env "
	pyxisFlags  = " container-mount-home no-container-mount-home container-remap-root no-container-remap-root container-entrypoint" +
		" no-container-entrypoint container-entrypoint-log container-writable container-readonly "
)

// pyxis returns the environment of a task in its container. A variable of the image
// would win unless --container-env names it, but an image is taken to have no settings.
func pyxis(options word.Options, env Env) Env {
	for _, list := range options.Values(" container-env ") {
		for _, name := range list.Split(",", "") {
			if _, _, assigns := name.Cut("="); !assigns && name.Why() == "" {
				env = env.Pass(name, env)
			}
		}
	}
	return env
}
