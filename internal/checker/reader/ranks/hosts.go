package ranks

import (
	"bytes"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/label"
)

// hostNames are the variables that may name a process's host, the most trusted first.
var hostNames = [...]string{"SLURMD_NODENAME", "PMIX_HOSTNAME", "HOSTNAME"}

func isHostName(text []byte) bool {
	return len(text) <= 253 && !bytes.ContainsFunc(text, func(c rune) bool {
		return c != '-' && c != '.' && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	})
}

// hosts returns that of each rank, or nil. A launcher may hand every rank the variable of the host that
// it was started on. So one that is the same for all counts only if the launcher has set it itself.
func (d *dump) hosts() []string {
	for k := range hostNames {
		hosts, first, trusted := make([]string, len(d.ranks)), -1, false
		for number, r := range d.ranks {
			if r == nil || r.variables == 0 {
				continue
			}
			if hosts[number] = r.hosts[k]; first < 0 {
				first = number
			}
			isOwn := k == 0 && r.by.Style == label.Srun || k == 1
			trusted = trusted || hosts[number] != hosts[first] || isOwn && hosts[number] != ""
		}
		if trusted {
			return hosts
		}
	}
	return nil
}
