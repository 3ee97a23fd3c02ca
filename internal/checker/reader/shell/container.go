package shell

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

var (
	engineGrammar = grammar{short: "Hclfp", valued: " host context config log-level file project-name profile env-file root runroot url connection "}
	dockerGrammar = grammar{
		short: "acehlmpuvw",
		flags: " detach disable-content-trust help init interactive no-healthcheck oom-kill-disable privileged publish-all quiet" +
			" read-only rm sig-proxy tty use-api-socket env-host http-proxy no-hosts read-only-tmpfs replace rmi rootfs tls-verify" +
			" unsetenv-all latest no-deps service-ports no-TTY remove-orphans build gpu mpi nccl ",
	}
	apptainerGrammar = grammar{
		short: "BHSWo",
		valued: " env env-file bind home scratch workdir overlay pwd cwd mount app hostname network network-args dns security add-caps" +
			" drop-caps fusemount no-mount cpus memory apply-cgroups pem-path device ",
	}
)

// docker follows docker and podman, whose containers get only what is named.
func (s *shell) docker(cmd command) {
	_, args, _ := engineGrammar.scan(cmd.args[1:])
	if len(args) > 0 && among(args[0].String(), " container compose ") {
		_, args, _ = engineGrammar.scan(args[1:])
	}
	if len(args) == 0 || !among(args[0].String(), " run create exec ") {
		s.hand(join(cmd.args, " "), false)
		s.print(nil)
		return
	}
	verb := args[0].String()
	options, rest, hidden := dockerGrammar.scanImage(args[1:])
	who := cmd.name() + " " + verb
	env := cmd.env.behind(barrier{who, cmd.pos, "gives a container only what is named", "-e NAME", hidden})
	if options.has(" env-host ") {
		env = cmd.env
	}
	var inherited *environ
	if len(rest) > 0 {
		if verb == "exec" {
			inherited = s.containers[rest[0].String()]
		}
		rest = rest[1:] // the image or container
	}
	var named []text
	for _, file := range options.values(" env-file ") {
		lines, ok := s.dockerEnvFile(file)
		named, cmd.open = append(named, lines...), cmd.open || !ok
	}
	own := inherited
	for _, arg := range append(named, options.values(" e env ")...) {
		own = s.forward(own, cmd.env, arg)
	}
	var changes []*environ
	for e := own; e != nil; e = e.parent {
		changes = append(changes, e)
	}
	for _, e := range slices.Backward(changes) {
		env = env.with(e.name, e.v)
	}
	if names := options.values(" name "); len(names) > 0 {
		s.containers[names[0].String()] = own
	}
	rest = append(slices.DeleteFunc(options.values(" entrypoint "), func(t text) bool { return t.size() == 0 }), rest...)
	if len(rest) > 0 && among(command{args: rest}.name(), " sleep tail ") {
		for _, name := range s.names { // it waits for an exec, perhaps by hand
			s.setAside(name, own.get(name).values...)
		}
	}
	cmd.elsewhere = true
	s.start(cmd.through(who, rest, env))
}

// scanImage is scan for a command whose first operand is an image, which may be
// one of the unknown words. It is, if a program follows them.
func (g grammar) scanImage(args []text) (all options, rest []text, hidden string) {
	all, rest, hidden = g.scan(args)
	n := len(args) - len(rest)
	if hidden == "" || len(rest) == 0 || !args[n-1].mayBeWords() {
		return all, rest, hidden
	}
	next := command{args: rest}
	if word := rest[0].String(); handler(next.name()) == nil && !strings.HasPrefix(next.name(), "python") && !among(word, " sleep tail torchrun vllm ") &&
		!strings.HasPrefix(word, "./") && !strings.HasPrefix(word, "/") || strings.HasSuffix(word, ".sif") {
		return all, rest, hidden
	}
	all, rest, hidden = g.scan(args[:n])
	return all, slices.Concat(rest, args[n:]), hidden
}

// dockerEnvFile returns the lines of an --env-file. Docker takes each as it
// stands: quotes stay, and nothing is expanded.
func (s *shell) dockerEnvFile(name text) ([]text, bool) {
	file, ok := s.open(name, "env file")
	s.spend(len(file.Text) / 16)
	var lines []text
	for i, line := range strings.Split(file.Unix(), "\n") {
		pos := finding.Pos{File: file.Name, Line: i + 1}
		if line = strings.TrimLeft(line, " \t"); line == "" || line[0] == '#' {
			continue
		}
		key, _, _ := strings.Cut(line, "=")
		if words := strings.Fields(key); len(words) > 0 && words[len(words)-1] != key && s.relevant(words[len(words)-1]) {
			s.claim(words[len(words)-1], pos)
			s.report(finding.Error, finding.Invalid, job.Claim{Name: words[len(words)-1], Pos: pos}, "%q is no name to --env-file, which allows no export and no space before =", key)
			continue
		}
		lines = append(lines, literal(line, pos))
	}
	return lines, ok
}

// apptainer follows Apptainer and Singularity, which pass the environment on
// unless they are told not to.
func (s *shell) apptainer(cmd command) {
	_, args, _ := grammar{short: "c", valued: " config "}.scan(cmd.args[1:])
	if len(args) > 1 && args[0].String() == "instance" {
		args = args[1:]
	}
	if len(args) == 0 || !among(args[0].String(), " exec run shell start ") {
		s.hand(join(cmd.args, " "), false)
		s.print(nil)
		return
	}
	options, rest, hidden := apptainerGrammar.scanImage(args[1:])
	who, env := cmd.name()+" "+args[0].String(), cmd.env
	if options.has(" e cleanenv C containall compat ") {
		env = env.behind(barrier{who, cmd.pos, "is told to clean the environment", `--env NAME="$NAME"`, hidden})
	}
	for _, prefix := range containerPrefixes {
		for _, name := range s.names {
			if v := cmd.env.get(prefix + name); v.delivered() {
				env = env.with(name, v)
			}
		}
	}
	// An env file is a script here.
	for _, file := range options.values(" env-file ") {
		child := s.child(command{env: env})
		child.put(exportAll, only(value{attributes: attributes{set: true}}))
		child.include(command{args: []text{nil, file}, pos: cmd.pos})
		env = &environ{shell: child}
	}
	for _, list := range options.values(" env ") {
		pairs := []text{list}
		if strings.Count(list.String(), "=") > 1 {
			pairs = list.split(',', `"`)
		}
		for _, pair := range pairs {
			env = s.forward(env, nil, pair)
		}
	}
	rest = rest[min(1, len(rest)):] // the image
	if args[0].String() != "exec" {
		s.hand(join(rest, " "), false)
		rest = nil
	}
	s.start(cmd.through(who, rest, env))
}

// containerPrefixes put a variable into an Apptainer container. The later wins.
var containerPrefixes = []string{"SINGULARITYENV_", "APPTAINERENV_"}
