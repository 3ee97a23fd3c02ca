// Package manifest reads the YAML and JSON that define jobs: Kubernetes manifests, Helm charts,
// Compose files and the workflows of GitHub and GitLab. Their scripts go to the shell's reader.
package manifest

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// holder matches the keys and kinds without which a broken file has no launches to miss.
var holder = lazy.Regexp(`ontainers[:"]|services:|steps:|image:|ConfigMap|Secret`)

// Read is the [fact.Reader] of YAML and JSON. In a file of another schema it finds nothing.
func Read(r *fact.Recorder, f *fact.File) error {
	documents, err := parse(f)
	if err != nil && holder().MatchString(f.Text) {
		return err
	}
	x := interpolate.New(r)
	var objects, project []*node
	for _, document := range documents {
		jobs := jobsOf(f.Name, document)
		includes := document.has("include") && strings.Contains(f.Name, "compose") // other tools have that key too
		switch isCompose := document.get("services").Kind == yaml.MappingNode || includes; {
		case document.has("kind"), jobs == nil && !isCompose:
			objects = append(objects, document)
		case jobs != nil:
			readWorkflow(x, document, jobs)
		default:
			project = append(project, document)
		}
	}
	if project != nil {
		readCompose(x, project)
	}
	readKubernetes(x, f, objects)
	return x.Err()
}
