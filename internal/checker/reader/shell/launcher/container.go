package launcher

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/environ"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/files"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/ledger"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/options"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	dockerOptions = options.Grammar{
		Short: "Hfacehlmpuvw", Image: true,
		Valued: `host context config log-level file project-name project-directory profile add-host cap-add cap-drop
			cidfile device entrypoint env env-file gpus group-add health-cmd hostname ipc label label-file mount name net
			network pid platform publish pull restart runtime security-opt shm-size ulimit user volume workdir`,
		Flags: `debug detach disable-content-trust help init interactive no-healthcheck oom-kill-disable privileged
			publish-all quiet read-only rm sig-proxy tty use-api-socket env-host http-proxy no-hosts remote
			read-only-tmpfs replace rmi rootfs tls tlsverify tls-verify unsetenv-all latest no-deps service-ports no-TTY remove-orphans
			build gpu mpi nccl`,
	}
	apptainerOptions = options.Grammar{
		Short: "BHSWo", Image: true,
		Valued: "env env-file bind home scratch workdir overlay pwd cwd mount app hostname network no-mount",
		Flags: `debug quiet silent verbose cleanenv compat contain containall fakeroot ipc net no-eval no-home no-init
			no-privs nv nvccli pid rocm unsquash userns uts writable writable-tmpfs`,
	}
)

// verb takes the operands up to one of some verbs, and the options of that. It returns "" for any other command.
func (c *call) verb(verbs ...string) string {
	verb := c.operand()
	for verb == "container" || verb == "compose" || verb == "instance" {
		c.scan(c.Rest)
		verb = c.operand()
	}
	if !slices.Contains(verbs, verb) {
		c.Ledger.Escape(c.Rest...)
		c.Ledger.Escape(c.Input)
		return ""
	}
	args := c.Rest
	c.who, c.Scanned = c.who+" "+verb, options.Scanned{}
	c.scan(args)
	// In "docker run $OPTIONS $IMAGE bash", the last of the unknown words is the image.
	if n := len(args) - len(c.Rest); c.Hidden != known && len(c.Rest) > 0 && state.MayBeWords(args[n-1]) &&
		(isCommand(c.Rest[0]) || isPath(c.Rest[0], "/")) {
		c.Hidden, c.Rest = c.grammar.Scan(args[:n]).Hidden, args[n-1:]
	}
	return verb
}

// docker follows docker and podman, whose containers get only what is named.
func docker(c *call) {
	isCompose := c.who == "docker-compose" || indexOf(c.Rest, "compose") == 0
	verb := c.verb("run", "create", "exec")
	if verb == "" {
		if isCompose { // its file may refer to any variable
			c.Env.Use(c.Ledger)
		}
		return
	}
	if isCompose {
		c.Hidden = c.dependsOn("the Compose file")
		c.Env.Open = c.Hidden
	}
	var lines []value.Text
	for _, file := range c.Values("env-file") {
		lines = append(lines, c.lines(fact.EnvFile, file)...)
	}
	container := c.operand() // or an image
	if entrypoint := c.Value("entrypoint"); entrypoint.Size() > 0 {
		c.Rest = slices.Insert(slices.Clip(c.Rest), 0, entrypoint)
	}
	c.enter(verb, container)
	for _, line := range lines {
		c.dockerLine(line.TrimLeft(" \t"))
	}
	fromFiles := c.Env
	for _, item := range c.Values("e", "env") {
		c.dockerItem(item, fromFiles)
	}
	name := c.Value("name").String()
	// An arm that this run does not reach may have started the container in an earlier one.
	if _, started := c.Containers[name]; verb != "exec" && (c.Machine.IsLive() || !started) {
		c.Containers[name] = c.snapshot()
	}
	c.Start(c.launched())
}

// device matches a volume that may be a GPU, as /dev/shm is not.
var device = lazy.Regexp(`(?m)^/dev($|:|/[^s])`)

// waiting programs keep a container running for an exec.
var waiting = []string{"sleep", "tail"}

// enter crosses into a container. One that has no GPU, or only waits for an exec, may not need the settings.
func (c *call) enter(verb, container string) {
	b := c.barrier(fact.NewContainer)
	running, started := c.Containers[container]
	if verb == "exec" && !started && strings.Contains(container, value.Hole) && len(c.Containers) > 0 {
		b.Hidden = cmp.Or(b.Hidden, c.dependsOn("which container this is"))
	}
	c.Main = verb == "exec" || c.Has("device", "gpus", "gpu", "privileged", "runtime") ||
		device().MatchString(value.Concat(c.Values("v", "volume"), "\n").String())
	isWaiting := len(c.Rest) > 0 && slices.Contains(waiting, files.Base(c.Rest[0]))
	c.Elsewhere, c.Job = true, c.Main || !c.Has("d", "detach")
	switch {
	case !c.Job: // it is like that of a database
		b.Unless = ledger.UsedElsewhere
	case !c.Main || verb != "exec" && (isWaiting || c.isIdle(verb)):
		b.Unless = ledger.GPUContainerGets
	}
	if !c.Has("env-host") {
		c.drop(b)
		c.Env.Sealed = verb != "exec" && b.Hidden == known
	}
	if verb == "exec" {
		c.Env = c.Env.Merge(running)
	} else if isWaiting {
		c.Rest = nil // the container stands for the commands that a person may add
	}
}

func (c *call) isIdle(verb string) bool {
	if len(c.Rest) == 0 {
		return verb == "create" || c.Has("d", "detach") && c.Has("i", "t", "interactive", "tty")
	}
	program := files.Base(c.Rest[0])
	return program == "sshd" || len(c.Rest) == 1 && c.Input == nil && slices.Contains(Shells, program)
}

// dockerLine applies one of an --env-file. Docker takes each as it stands: quotes stay, and nothing is expanded.
func (c *call) dockerLine(line value.Text) {
	key := nameOf(line)
	switch words := key.Split(" \t", ""); {
	case len(words) == 0 || key.String()[0] == '#':
		c.Ledger.Claim(line, fact.Comment)
	case words[len(words)-1].Equal(key):
		c.dockerItem(line, c.Env)
	default:
		c.flaw(fact.EnvFileName, words[len(words)-1], nil)
	}
}

// dockerItem applies one -e. For docker, a name that has no value takes back all that came after the files.
func (c *call) dockerItem(item value.Text, fromFiles environ.Env) {
	name, isPodman := item.String(), strings.HasPrefix(c.who, "podman")
	if prefix, isPattern := strings.CutSuffix(name, "*"); isPattern && isPodman {
		c.passFamilies(prefix)
	}
	if !isPodman && !hasValue(item) && c.Env.Has(name) && !c.own.Has(name) {
		c.unset(item)
		c.Env = c.Env.Copy(name, fromFiles, name)
	} else {
		c.pass(item)
	}
}

// apptainer follows Apptainer and Singularity, which pass the environment on unless they are told not to.
func apptainer(c *call) {
	verb := c.verb("exec", "run", "shell", "start")
	if verb == "" {
		return
	}
	isOn := func(option string) bool {
		on, _ := strconv.ParseBool(c.getenv("APPTAINER_"+option, "SINGULARITY_"+option).String()) // anything else is off
		return on
	}
	if c.Has("e", "cleanenv", "C", "containall", "compat") || isOn("CLEANENV") || isOn("CONTAINALL") || isOn("COMPAT") {
		c.drop(c.barrier(fact.CleanContainer))
	}
	for _, prefix := range environ.ContainerPrefixes {
		for _, name := range c.Ledger.Names() {
			c.Env = c.Env.Copy(name, c.own, prefix+name)
		}
	}
	scripts := items(c.Values("env-file")...)
	if scripts == nil {
		scripts = items(c.getenv("APPTAINER_ENV_FILE", "SINGULARITY_ENV_FILE"))
	}
	for _, script := range scripts {
		for _, line := range c.lines(fact.EnvFile, script) {
			c.apptainerLine(line)
		}
	}
	for _, list := range c.Values("env") {
		c.apptainerEnv(list)
	}
	c.operand()
	if verb != "exec" { // the image's own script gets the other words
		c.Ledger.Escape(c.Rest...)
		c.Rest = nil
	}
	c.Start(c.job())
}

// apptainerLine applies one of an --env-file, which is a script. Only a plain assignment is followed.
func (c *call) apptainerLine(line value.Text) {
	words := slices.DeleteFunc(line.Words(), func(word value.Text) bool { return word.String() == "export" })
	if len(words) == 1 && hasValue(words[0]) && !strings.ContainsAny(line.String(), "$`\\;") {
		c.pass(words[0])
	} else if len(words) > 0 && (!hasValue(words[0]) || c.Ledger.Mentions(line)) { // a command may set any
		c.Ledger.Gap(fact.UnknownCode, line.At(), c.dependsOn("the container's shell"))
		c.Env = c.Env.Doubted(value.UnreadCode.At(line.At()))
	}
}

// apptainerEnv applies one --env. Apptainer splits one with several = at its commas, and refuses an item that has none.
func (c *call) apptainerEnv(list value.Text) {
	all := []value.Text{list}
	if strings.Count(list.String(), "=") > 1 {
		all = list.Split(",", `"`)
	}
	c.pass(all...)
	var blamed value.Text // the last setting before such an item, or else the first after it
	refused := false
	for _, item := range all {
		if c.Ledger.LikeSetting(nameOf(item).String()) && (!refused || blamed == nil) {
			blamed = item
		}
		refused = refused || item.Known() && !hasValue(item)
	}
	if refused {
		c.flaw(fact.ItemWithoutValue, blamed, nil)
	}
}
