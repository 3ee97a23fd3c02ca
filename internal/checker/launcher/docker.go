package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

var (
	engineOptions = word.Grammar{Short: "Hclfp", Valued: " host context config log-level file project-name project-directory profile env-file root runroot url connection "}
	dockerOptions = word.Grammar{
		Short: "acehlmpuvw",
		Valued: " add-host annotation attach blkio-weight blkio-weight-device cap-add cap-drop cgroup-parent cgroupns cidfile cpu-count" +
			" cpu-percent cpu-period cpu-quota cpu-rt-period cpu-rt-runtime cpu-shares cpus cpuset-cpus cpuset-mems detach-keys" +
			" device device-cgroup-rule device-read-bps device-read-iops device-write-bps device-write-iops dns dns-opt dns-option" +
			" dns-search domainname entrypoint env env-file expose gpus group-add health-cmd health-interval health-retries" +
			" health-start-interval health-start-period health-timeout hostname io-maxbandwidth io-maxiops ip ip6 ipc isolation label" +
			" label-file link link-local-ip log-driver log-opt mac-address memory memory-reservation memory-swap memory-swappiness" +
			" mount name net net-alias network network-alias oom-score-adj pid pids-limit platform publish pull restart runtime" +
			" security-opt shm-size stop-signal stop-timeout storage-opt sysctl tmpfs ulimit user userns uts volume volume-driver" +
			" volumes-from workdir" +
			" authfile hooks-dir pod secret unsetenv ",
		Flags: " detach disable-content-trust help init interactive no-healthcheck oom-kill-disable privileged publish-all quiet" +
			" read-only rm sig-proxy tty use-api-socket env-host http-proxy no-hosts read-only-tmpfs replace rmi rootfs tls-verify" +
			" unsetenv-all latest no-deps service-ports no-TTY remove-orphans build gpu mpi nccl ",
		Guess: beforeImage,
	}
)

// docker follows docker and podman, whose containers get only what is named.
func docker(sh Shell, cmd Command) {
	_, args, _ := engineOptions.Scan(cmd.Args[1:])
	compose := cmd.name() == "docker-compose"
	if len(args) > 0 && word.Among(args[0].String(), " container compose ") {
		compose = args[0].String() == "compose"
		_, args, _ = engineOptions.Scan(args[1:])
	}
	if len(args) == 0 || !word.Among(args[0].String(), " run create exec ") {
		sh.Hand(cmd.Args...)
		return
	}
	verb := args[0].String()
	options, rest, hidden := scanToImage(dockerOptions, args[1:])
	who := cmd.name() + " " + verb
	if compose {
		hidden, cmd.Open = "depends on the Compose file", true
	}
	var fromFiles []word.Text
	for _, file := range options.Values(" env-file ") {
		text, ok := open(sh, "env file", file)
		if !ok { // it may well be made from the environment
			hidden, cmd.Open = dependsOn(file), true
		}
		fromFiles = append(fromFiles, dockerEnvFile(sh, text)...)
	}
	if _, started := sh.Containers()[lastContainer]; verb == "exec" && len(rest) > 0 && rest[0].Why() != "" && started && sh.Containers()[rest[0].String()] == nil {
		hidden = cmp.Or(hidden, "depends on which container this is")
	}
	env, gpu := cmd.Env, verb == "exec" || hasGPU(options)
	service := !gpu && options.Has(" d detach ") // such as a database
	if !options.Has(" env-host ") {
		env = env.Behind(Barrier{
			Who: who, Pos: cmd.Pos, Reason: "gives a container only what is named", Fix: "-e NAME", Hidden: hidden,
			Housekeeping: service, Prepares: !gpu || verb != "exec" && isIdle(verb, options, rest),
		})
	}
	if len(rest) > 0 {
		if verb == "exec" {
			env = env.Merge(sh.Containers()[rest[0].String()])
		}
		rest = rest[1:] // the image or container
	}
	for _, line := range fromFiles {
		env = env.Pass(line, cmd.Env)
	}
	files := env
	for _, arg := range options.Values(" e env ") {
		env = dockerEnv(sh, cmd, env, files, arg)
	}
	if name, named := options.Last(" name "); named {
		sh.Containers()[name.String()] = env
	}
	if verb != "exec" {
		sh.Containers()[lastContainer] = env
	}
	if entrypoint, _ := options.Last(" entrypoint "); entrypoint.Size() > 0 {
		rest = append([]word.Text{entrypoint}, rest...)
	}
	if len(rest) > 0 && word.Among(rest[0].Base(), " sleep tail ") { // it waits for an exec, perhaps by hand
		env.Use()
	}
	cmd.Elsewhere, cmd.Job, cmd.Main = true, !service, gpu
	sh.Start(cmd.through(who, rest, env))
}

// lastContainer is the key of the container that the script started last, with a name or without.
const lastContainer = "last container"

func hasGPU(options word.Options) bool {
	mountsDevices := func(volume word.Text) bool {
		return strings.HasPrefix(volume.String(), "/dev") && !strings.HasPrefix(volume.String(), "/dev/shm")
	}
	return options.Has(" device gpus gpu privileged runtime ") || slices.ContainsFunc(options.Values(" v volume "), mountsDevices)
}

// isIdle reports whether a new container only waits for an exec. Rest starts with its image.
func isIdle(verb string, options word.Options, rest []word.Text) bool {
	if len(rest) < 2 {
		return verb == "create" || options.Has(" d detach ") && options.Has(" i t interactive tty ")
	}
	return rest[1].Base() == "sshd" || len(rest) == 2 && word.Among(rest[1].Base(), " bash sh zsh ")
}

// dockerEnv applies one -e to env, which was files before the first.
func dockerEnv(sh Shell, cmd Command, env, files Env, arg word.Text) Env {
	name := arg.String()
	if prefix, pattern := strings.CutSuffix(name, "*"); pattern && !strings.Contains(name, "=") && strings.HasPrefix(cmd.name(), "podman") {
		for _, setting := range sh.Settings() {
			if strings.HasPrefix(setting, prefix) {
				env = env.Copy(setting, cmd.Env, setting)
			}
		}
		return env
	}
	if env.Has(name) && !cmd.Env.Has(name) { // a name with no value takes back an earlier -e
		return env.Unset(arg).Copy(name, files, name)
	}
	return env.Pass(arg, cmd.Env)
}

// dockerEnvFile returns the lines of an --env-file. Docker takes each as it stands:
// quotes stay, and nothing is expanded.
func dockerEnvFile(sh Shell, text word.Text) []word.Text {
	var lines []word.Text
	for _, line := range text.Lines() {
		line = line.TrimLeft(" \t")
		key, _, _ := strings.Cut(line.String(), "=")
		switch words := strings.Fields(key); {
		case len(words) == 0 || key[0] == '#':
		case words[len(words)-1] != key && job.Relevant(words[len(words)-1]):
			sh.Report(finding.Finding{
				Severity: finding.Error, Code: finding.Invalid, Name: words[len(words)-1], Pos: line.Pos(),
				Message: fmt.Sprintf("%s is no name to --env-file here, which allows no export and no space before =", words[len(words)-1]),
			})
		default:
			lines = append(lines, line)
		}
	}
	return lines
}
