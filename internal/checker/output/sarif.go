package output

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rules"
	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// These types are the parts of SARIF 2.1.0 that we write.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID      finding.Code `json:"id"`
		Short   sarifMessage `json:"shortDescription"`
		Full    sarifMessage `json:"fullDescription"`
		Help    sarifMessage `json:"help"`
		Default struct {
			Level finding.Severity `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID       finding.Code      `json:"ruleId,omitempty"`
		Level        finding.Severity  `json:"level"`
		Message      sarifMessage      `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Related      []sarifLocation   `json:"relatedLocations,omitempty"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
		Fingerprints map[string]string `json:"partialFingerprints,omitempty"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitempty"`
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
	sarifFix struct {
		Description sarifMessage  `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion  `json:"deletedRegion"`
		Inserted sarifMessage `json:"insertedContent"`
	}
)

// SARIF writes findings for a code-scanning service, and the files that were not read.
func SARIF(w io.Writer, all []finding.Finding, unreadable []error) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: len(unreadable) == 0}}}
	run.Tool.Driver.Name = "rocshmem-env"
	for _, r := range rules.Table {
		rule := sarifRule{ID: r.Code, Short: sarifText(r.Summary), Full: sarifText(r.Summary + " " + r.Help), Help: sarifText(r.Help)}
		rule.Default.Level = r.Severity
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	for _, err := range unreadable {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifResult{Level: finding.Error, Message: sarifText(err.Error())})
	}
	// A fingerprint has no line and no words, so that an alert outlives an edit above it, and a new release of ours.
	seen := map[[sha256.Size]byte]int{}
	for _, f := range all {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", artifact(f.File).URI, f.Code, f.Kind, f.Name, f.Value))
		seen[sum]++
		result := newSARIFResult(f)
		result.Fingerprints = map[string]string{"cause/v1": fmt.Sprintf("%x:%d", sum[:8], seen[sum])}
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func newSARIFResult(f finding.Finding) sarifResult {
	result := sarifResult{RuleID: f.Code, Level: f.Severity, Message: sarifText(f.Text())}
	if f.Fix != "" {
		result.Message.Text += "\nfix: " + sarifText(fixLine(f)).Text
	}
	if f.File == "" { // GitHub refuses a whole log if one result has no location
		f.File = f.Pos.String()
	}
	result.Locations = []sarifLocation{newSARIFLocation(0, f.File, sarifRegion{max(f.Line, 1), f.Column, f.EndLine, f.EndColumn})}
	for i, pos := range f.Related {
		result.Related = append(result.Related, newSARIFLocation(i+1, pos.File, sarifRegion{StartLine: max(pos.Line, 1)}))
	}
	change := sarifChange{Artifact: artifact(f.File)}
	for _, e := range f.Edits {
		change.Replacements = append(change.Replacements, sarifReplacement{sarifRegion{e.Line, e.Column, e.Line, e.EndColumn}, sarifMessage{e.Text}})
	}
	if len(f.Edits) > 0 {
		result.Fixes = []sarifFix{{sarifText("Write " + f.Edits[0].Text), []sarifChange{change}}}
	}
	return result
}

func newSARIFLocation(id int, file string, region sarifRegion) sarifLocation {
	l := sarifLocation{ID: id}
	l.Physical.Artifact, l.Physical.Region = artifact(file), region
	return l
}

func artifact(file string) sarifArtifact {
	u := url.URL{Path: strings.TrimPrefix(file, "./")}
	if filepath.IsAbs(file) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(file, "/")
	}
	return sarifArtifact{u.String()}
}

// markup is what a SARIF message would take for a link or a placeholder.
var markup = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) sarifMessage { return sarifMessage{markup.Replace(quote.Terminal(text))} }
