package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/facttest"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// In a manifest, <x> is a pod with these containers. In the result, = marks a launch
// that is compared, ? one of which only what it sets counts, and + one on several hosts.
func TestParts(t *testing.T) {
	words := strings.NewReplacer("<", "{spec: {containers: [", ">", "]}}",
		"GPU", "resources: {limits: {amd.com/gpu: 8}}", "ENV", "env: [{name: CAR_DOORS, value: ro}]")
	for _, c := range [][2]string{
		{"leaderWorkerTemplate: {size: 2, leaderTemplate: <{name: a}>, workerTemplate: <{name: b}>}", "leader a=+; worker b=+"},
		{"leaderWorkerTemplate: {leaderTemplate: &t <{name: a}>, workerTemplate: *t}", "leader a=+; worker a=+"},
		{"leaderWorkerTemplate: {size: 1, leaderTemplate: <{name: a}>, workerTemplate: <{name: b}>}", "leader a=; worker b"},
		{"leaderWorkerTemplate: {size: 2, workerTemplate: <{name: proxy}, {name: b, ENV}>}", "worker proxy; worker b=+"},
		{"leaderWorkerTemplate: {size: 2, leaderTemplate: <{name: a}>, workerTemplate: <{name: b, command: [/usr/sbin/sshd, -De]}>}", "leader a=+; worker b+"},
		{"leaderWorkerTemplate: {size: 3, leaderTemplate: <{name: router}>, workerTemplate: <{name: s, ENV}, {name: b, GPU}>}", "leader router=?; worker s; worker b=+"},
		{"pytorchReplicaSpecs: {Master: {template: <{name: s, ENV}, {name: pytorch}>}, Worker: {replicas: 3, template: <{name: pytorch}>}}",
			"master s; master pytorch=+; worker pytorch=+"},
		{"pytorchReplicaSpecs: {Master: {template: <{name: a}>}, Worker: {replicas: 0, template: <{name: b}>}}", "master a=; worker b"},
		{"mpiReplicaSpecs: {Launcher: {template: <{name: a}>}, Worker: {replicas: 2, template: <{name: b}>}}", "launcher a+; worker b=+"},
		{"mpiReplicaSpecs: {Launcher: {template: <{name: a}>}, Worker: {replicas: 1, template: <{name: b}>}}", "launcher a; worker b="},
		{"rayClusterSpec: {headGroupSpec: {template: <{name: a}>}, workerGroupSpecs: [{groupName: g, replicas: 1, template: <{name: b}>}]}", "head a=+; g b=+"},
		{"headGroupSpec: {rayStartParams: {num-gpus: '0'}, template: <{name: a}>}\nworkerGroupSpecs: [{replicas: 0, template: <{name: b}>}]", "head a; worker b="},
		{"template: <{name: a}, {name: b}>", "a; b"},
	} {
		j, err := facttest.Read(t, Read, textfile.File{Name: "f", Text: words.Replace(c[0])})
		require.NoError(t, err)
		var got []string
		for _, l := range j.Launches {
			text := strings.Replace(append(l.Via, l.Program)[0], "container ", "", 1)
			text = strings.TrimSuffix(text, ":")
			if l.Job != 0 {
				text += "="
			}
			if l.Open.Cause != "" {
				text += "?"
			}
			if l.ManyHosts {
				text += "+"
			}
			got = append(got, text)
		}
		assert.Equal(t, c[1], strings.Join(got, "; "), c[0])
	}
}

func TestEachJobHasItsOwnNumber(t *testing.T) {
	const one = "leaderWorkerTemplate: {leaderTemplate: &t {spec: {containers: [{name: a}]}}, workerTemplate: *t}\n"
	j, err := facttest.Read(t, Read, textfile.File{Name: "f", Text: one + "---\n" + one})
	require.NoError(t, err)
	require.Len(t, j.Launches, 4)
	assert.Equal(t, j.Launches[0].Job, j.Launches[1].Job)
	assert.NotEqual(t, j.Launches[1].Job, j.Launches[2].Job)
}
