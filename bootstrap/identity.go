//go:build linux

package bootstrap

import (
	"crypto/rand"
	"os"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/config"
)

// An identity says where a PE runs.
type identity struct{ Host, Process string }

// thisProcess is random, because process ids repeat across hosts and containers.
var thisProcess = sync.OnceValue(rand.Text)

// thisHost has the boot id because host names repeat. Either part may be absent.
var thisHost = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(name + " " + string(boot))
})

func hello(cfg config.Config, rank, size int) message {
	self := identity{Host: cfg.Bootstrap.HostID, Process: thisProcess()}
	if self.Host == "" {
		self.Host = thisHost()
	}
	return message{Kind: kindHello, Rank: rank, Size: size, Self: self, Settings: sharedSettings(cfg)}
}
