// Package manifest reads the YAML and JSON that define jobs: Kubernetes manifests, Compose
// files, and the workflows of GitHub and GitLab. Their scripts go to the shell's reader.
package manifest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/interpolate"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// holders matches the keys and kinds without which a broken file has no containers to miss.
var holders = regexp.MustCompile(`(ontainers|services|image)["']?\s*:|ConfigMap|Secret`)

// Read is the [fact.Reader] of YAML and JSON. In a file of another schema it finds nothing.
func Read(r *fact.Recorder, f *fact.File) error {
	s := &source{Expander: interpolate.New(r), shared: map[value.Span]bool{}}
	documents, err := s.parse(f)
	if err != nil && !holders.MatchString(f.Text) {
		return nil
	} else if err != nil {
		return err
	}
	first := len(r.Assignments)
	k, c := newKubernetes(s, documents), newCompose(s)
	for _, document := range documents {
		switch jobs := gitHubJobs(document); {
		case len(jobs) > 0:
			s.gitHub(document, jobs)
		case isGitLab(f.Name):
			s.gitLab(document)
		case isCompose(f.Name, document):
			c.document(document)
		default:
			k.walk(document, "")
			k.envOfPod(document)
		}
	}
	c.finish()
	k.unusedStores()
	s.markShared(r.Assignments[first:])
	return s.Err()
}

// isCompose takes a list under "include" for a sign only in a file with Compose's name,
// since other tools have that key too.
func isCompose(file string, document *node) bool {
	includes := document.get("include").items != nil && strings.Contains(path.Base(file), "compose")
	return document.get("kind").absent() && (document.get("services").is(yaml.MappingNode) || includes)
}

// source is what the readers of the schemas share.
type source struct {
	*interpolate.Expander
	// shared holds the lines, as spans with no offsets, of the scalars that may serve more than an environment.
	shared map[value.Span]bool
}

func (s *source) parse(f *fact.File) ([]*node, error) {
	documents, anchored, err := parse(f)
	for _, n := range anchored {
		s.share(n.text())
	}
	return documents, err
}

func lineOf(p value.Piece) value.Span { return value.Span{File: p.At.File, Line: p.At.Line} }

func (s *source) share(t value.Text) {
	for _, p := range t {
		s.shared[lineOf(p)] = true
	}
}

// markShared keeps a value from passing for Straight if an alias may take it elsewhere too.
func (s *source) markShared(assignments []fact.Assignment) {
	for i, a := range assignments {
		shared := slices.ContainsFunc(slices.Concat(a.Value.Texts...), func(p value.Piece) bool { return s.shared[lineOf(p)] })
		if shared && a.Path == fact.Straight {
			assignments[i].Path = fact.Indirect
		}
	}
}

// untemplated makes a hole of what Helm or Jinja has yet to fill in.
func (s *source) untemplated(t value.Text) value.Text {
	return s.Placeholders(t, "{{", "}}", value.Template)
}

// entry returns the variable that a key names.
func entry(key *node, text value.Text) interpolate.Entry {
	return interpolate.Entry{Name: key.String(), At: key.span(), Text: text}
}
