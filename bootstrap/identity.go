//go:build linux

package bootstrap

import (
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/config"
)

// An identity says where a PE runs.
type identity struct{ Host, Process string }

// A column has a text for each PE. Neighbours that share one keep it once.
type column struct {
	Texts []string
	Last  []int // the last rank that has each text
}

func newColumn(texts []string) column {
	var c column
	for rank, text := range texts {
		if rank+1 == len(texts) || texts[rank+1] != text {
			c.Texts, c.Last = append(c.Texts, text), append(c.Last, rank)
		}
	}
	return c
}

// at returns "" for a rank that the job does not have.
func (c column) at(rank int) string {
	if i, _ := slices.BinarySearch(c.Last, rank); rank >= 0 && i < min(len(c.Last), len(c.Texts)) {
		return c.Texts[i]
	}
	return ""
}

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
