package rules

import (
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// loopback finds a job on several hosts whose list of interfaces allows lo. The first
// allowed interface in the system's order is taken, and that order starts with lo.
func (c *judge) loopback(j job.Job) []finding.Finding {
	var found []finding.Finding
	for _, launch := range j.Launches {
		v, set := launch.Get("ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME")
		var list config.InterfaceList
		if !launch.ManyHosts || launch.Minor || !set || v.Unresolved != "" || list.UnmarshalText([]byte(v.Text)) != nil || list == "" || !list.Match("lo") {
			continue
		}
		advice := remove
		if better := withoutLoopback(list); better != "" {
			advice = finding.Advice{Action: finding.Set, Name: v.Name, Value: better}
		}
		found = append(found, subject{Var: v}.finding(finding.Warning, finding.Suspicious, advice,
			"%s=%q allows loopback, which comes first among a host's interfaces; this job has several hosts, which cannot meet there", v.Name, v.Text)...)
	}
	return found
}

// withoutLoopback returns "" if the list allows nothing else.
func withoutLoopback(list config.InterfaceList) string {
	marks, names := string(list[:len(list)-len(strings.TrimLeft(string(list), "^="))]), list.Names()
	if strings.HasPrefix(marks, "^") {
		names = append(names, "lo")
	} else if names = slices.DeleteFunc(names, func(name string) bool { return config.InterfaceList(marks + name).Match("lo") }); len(names) == 0 {
		return ""
	}
	return marks + strings.Join(names, ",")
}
