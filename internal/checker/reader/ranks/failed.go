package ranks

import (
	"strconv"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

var (
	failedTasks = lazy.Compile(`^srun: error: \S+ tasks? (?:\d+[-,])*(\d{1,6}): Exited`)
	failedHost  = lazy.Compile(`^(?:pdsh@\S+|clush:) (\S+: )(?:\w+ )?exited`)
)

// failed takes a launcher's word that a process has failed, and reports whether the line
// is that. The process may have printed nothing, as when "env | grep" finds no setting.
func (c *collector) failed(line []byte) bool {
	if m := failedTasks().FindSubmatch(line); m != nil && c.style == srun {
		last, _ := strconv.Atoi(string(m[1]))
		c.size = max(c.size, last+1)
		return true
	}
	m := failedHost().FindSubmatch(line)
	if m == nil || c.style != named {
		return false
	}
	if number, _, ok := c.cut(append(m[1][:len(m[1]):len(m[1])], "A="...)); ok { // as if the host had written a variable
		c.rank(number)
	}
	return true
}
