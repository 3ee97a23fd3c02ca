package launcher

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

var (
	engineOptions = options.Grammar{
		Short: "Hclfp",
		Valued: strings.Fields(`host context config log-level file project-name project-directory profile env-file root
			runroot url connection`),
	}
	dockerOptions = options.Grammar{
		Short: "acehlmpuvw",
		Valued: strings.Fields(`add-host annotation attach blkio-weight blkio-weight-device cap-add cap-drop cgroup-parent
			cgroupns cidfile cpu-count cpu-percent cpu-period cpu-quota cpu-rt-period cpu-rt-runtime cpu-shares cpus cpuset-cpus
			cpuset-mems detach-keys device device-cgroup-rule device-read-bps device-read-iops device-write-bps device-write-iops
			dns dns-opt dns-option dns-search domainname entrypoint env env-file expose gpus group-add health-cmd health-interval
			health-retries health-start-interval health-start-period health-timeout hostname io-maxbandwidth io-maxiops ip ip6 ipc
			isolation label label-file link link-local-ip log-driver log-opt mac-address memory memory-reservation memory-swap
			memory-swappiness mount name net net-alias network network-alias oom-score-adj pid pids-limit platform publish pull
			restart runtime security-opt shm-size stop-signal stop-timeout storage-opt sysctl tmpfs ulimit user userns uts volume
			volume-driver volumes-from workdir authfile hooks-dir pod secret unsetenv`),
		Flags: strings.Fields(`detach disable-content-trust help init interactive no-healthcheck oom-kill-disable privileged
			publish-all quiet read-only rm sig-proxy tty use-api-socket env-host http-proxy no-hosts read-only-tmpfs replace rmi
			rootfs tls-verify unsetenv-all latest no-deps service-ports no-TTY remove-orphans build gpu mpi nccl`),
		Guess: beforeImage,
	}
)

// container is one run, create or exec of docker or podman.
type container struct {
	options.Scanned // Rest starts with the image, or with the container of an exec
	verb            string
}

// docker follows docker and podman, whose containers get only what is named.
func docker(h *Host, cmd Command) {
	args, compose := engineOptions.Scan(cmd.Args[1:]).Rest, cmd.Name() == "docker-compose"
	if len(args) > 0 && isOneOf(args[0], "container", "compose") {
		args, compose = engineOptions.Scan(args[1:]).Rest, isOneOf(args[0], "compose")
	}
	if len(args) == 0 || !isOneOf(args[0], "run", "create", "exec") {
		h.hand(cmd.Args...)
		return
	}
	c := container{h.scanToImage(dockerOptions, args[1:]), args[0].String()}
	if compose {
		c.Hidden = cmd.dependsOn("the Compose file")
		cmd.Env.Open = c.Hidden
	}
	env := h.containerEnv(cmd, c)
	if name, _ := c.Last("name"); c.verb != "exec" {
		h.Memory.containers[name.String()] = h.snapshot(env)
	}
	rest := afterFirst(c.Rest)
	if entrypoint, _ := c.Last("entrypoint"); entrypoint.Size() > 0 {
		rest = append([]value.Text{entrypoint}, rest...)
	}
	if len(rest) > 0 && isWaiting(files.Base(rest[0])) { // the settings are there for an exec, perhaps by hand
		for _, name := range h.Ledger.Names() {
			if env.Has(name) {
				h.Vars.Serve(name)
				h.Ledger.Note(name, cmd.At, ledger.Used)
			}
		}
	}
	cmd.Elsewhere, cmd.Job, cmd.Main = true, !c.isService(), c.hasGPU()
	h.Start(cmd.through(cmd.Name()+" "+c.verb, rest, env))
}

func (h *Host) containerEnv(cmd Command, c container) environ.Env {
	b := cmd.barrier(fact.NewContainer, cmd.Name()+" "+c.verb, c.Hidden)
	var lines []value.Text
	for _, file := range c.Values("env-file") {
		text, why := h.read(fact.EnvFile, file)
		if why != known { // it may well be made from the environment
			b.Hidden, cmd.Env.Open = why, why
		}
		lines = append(lines, h.dockerEnvFile(text)...)
	}
	var running environ.Env
	if c.verb == "exec" && len(c.Rest) > 0 {
		var started bool
		running, started = h.Memory.containers[c.Rest[0].String()]
		if !started && !c.Rest[0].Known() && len(h.Memory.containers) > 0 && b.Hidden == known {
			b.Hidden = cmd.dependsOn("which container this is")
		}
	}
	switch {
	case c.isService():
		b.Unless = ledger.Served
	case !c.hasGPU() || c.isIdle():
		b.Unless = ledger.MainGets
	}
	env := cmd.Env
	if !c.Has("env-host") {
		env = h.behind(env, b)
		env.Sealed = c.verb != "exec" && b.Hidden == known
	}
	env = env.Merge(running)
	for _, line := range lines {
		env = h.dockerEnv(cmd, env, env, line)
	}
	fromFiles := env
	for _, arg := range c.Values("e", "env") {
		env = h.dockerEnv(cmd, env, fromFiles, arg)
	}
	return env
}

func (c container) hasGPU() bool {
	mountsDevices := func(volume value.Text) bool {
		return strings.HasPrefix(volume.String(), "/dev") && !strings.HasPrefix(volume.String(), "/dev/shm")
	}
	return c.verb == "exec" || c.Has("device", "gpus", "gpu", "privileged", "runtime") ||
		slices.ContainsFunc(c.Values("v", "volume"), mountsDevices)
}

// isService reports whether a container is like that of a database.
func (c container) isService() bool { return !c.hasGPU() && c.Has("d", "detach") }

// isIdle reports whether a new container only waits for an exec.
func (c container) isIdle() bool {
	switch {
	case c.verb == "exec":
		return false
	case len(c.Rest) < 2:
		return c.verb == "create" || c.Has("d", "detach") && c.Has("i", "t", "interactive", "tty")
	}
	program := files.Base(c.Rest[1])
	return program == "sshd" || len(c.Rest) == 2 && slices.Contains(Shells, program)
}

// dockerEnv applies one -e, or a line of a file, to env, which was fromFiles before the first -e.
func (h *Host) dockerEnv(cmd Command, env, fromFiles environ.Env, arg value.Text) environ.Env {
	name, podman := arg.String(), strings.HasPrefix(cmd.Name(), "podman")
	prefix, isPattern := strings.CutSuffix(name, "*")
	switch {
	case strings.Contains(name, "="):
	case isPattern && podman:
		for _, followed := range h.Ledger.Names() {
			if strings.HasPrefix(followed, prefix) {
				env = env.Copy(followed, cmd.Env, followed)
			}
		}
		return env
	case env.Has(name) && !cmd.Env.Has(name) && podman:
		h.Ledger.Named(arg)
		return env
	case env.Has(name) && !cmd.Env.Has(name): // for docker, a name with no value takes back an earlier -e
		return h.unset(env, arg).Copy(name, fromFiles, name)
	}
	return h.pass(env, cmd.Env, arg)
}

// dockerEnvFile returns the lines of an --env-file. Docker takes each as it stands:
// quotes stay, and nothing is expanded.
func (h *Host) dockerEnvFile(text value.Text) []value.Text {
	var lines []value.Text
	for _, line := range text.Lines() {
		line = line.TrimLeft(" \t")
		key, _, _ := line.Cut("=")
		switch words := key.Split(" \t", ""); {
		case len(words) == 0 || key.String()[0] == '#':
			h.Ledger.Claim(line, fact.Comment)
		case words[len(words)-1].Equal(key):
			lines = append(lines, line)
		default:
			h.flaw(fact.EnvFileName, words[len(words)-1], value.Span{})
		}
	}
	return lines
}
