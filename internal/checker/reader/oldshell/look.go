package shell

import (
	"path"
	"strings"
)

// look is how much a command resembles a job, by its words alone.
type look uint8

const (
	likeTool   look = iota // it is found in PATH
	likeSystem             // the same, but called by its full path
	likeJob                // ./app, Python, or a server of models
)

const (
	servers       = " vllm sglang trtllm-serve text-generation-launcher "
	systemFolders = " /bin /sbin /usr/bin /usr/sbin /etc/init.d /opt/rocm/bin "
)

func (cmd command) look() look {
	if len(cmd.args) == 0 {
		return likeTool
	}
	best, words := likeTool, cmd.args[:1]
	if name := cmd.name(); name != hole && among(name, wrappers) && name != "xargs" && name != "flock" {
		words = cmd.args
	}
	for i, word := range words {
		name := strings.ReplaceAll(word.String(), hole, "...")
		switch base := word.Base(); {
		case i > 0 && (strings.HasPrefix(name, "-") || name == "..."):
		case i > 0 && among(base, utilities):
			return best
		case strings.HasPrefix(base, "python") || among(base, servers):
			return likeJob
		case among(path.Dir(name), systemFolders):
			best = likeSystem
		case strings.Contains(name, "/") || name == "...":
			return likeJob
		}
	}
	return best
}
