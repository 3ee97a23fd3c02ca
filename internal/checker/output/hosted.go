package output

import (
	"cmp"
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

// GitHub writes findings as workflow commands, which annotate a pull request. fromTop gives a file's path there.
func GitHub(all []finding.Finding, fromTop func(string) string) string {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, f := range all {
		command, place := strings.Replace(string(f.Severity), "note", "notice", 1), ""
		if f.File != "" {
			place = fmt.Sprintf("file=%s,line=%d,", property.Replace(quote.Terminal(fromTop(f.File))), max(f.Line, 1))
		}
		fmt.Fprintf(&b, "::%s %stitle=rocshmem-env %s::%s\n", command, place, f.Code, data.Replace(withFix(f)))
	}
	return b.String()
}

func withFix(f finding.Finding) string {
	if f.Fix == "" {
		return quote.Terminal(f.Text())
	}
	return quote.Terminal(f.Text()) + "\nfix: " + fixLine(f)
}

// SARIF writes findings for a code-scanning service in SARIF 2.1.0, with the files that were not read.
func SARIF(w io.Writer, all []finding.Finding, unreadable []error, fromTop func(string) string) error {
	described, notices, results := []Object{}, []Object{}, []Object{}
	for _, r := range rules.Table {
		described = append(described, Object{
			"id": r.Code, "shortDescription": message(r.Summary), "fullDescription": message(r.Summary + " " + r.Help),
			"help": message(r.Help), "defaultConfiguration": Object{"level": r.Severity},
		})
	}
	for _, err := range unreadable {
		notices = append(notices, Object{"level": finding.Error, "message": message(quote.Terminal(err.Error()))})
	}
	// A fingerprint has no line and no words, so that an alert outlives an edit above it, and a new release of ours.
	seen := map[[sha256.Size]byte]int{}
	for _, f := range all {
		f.File = cmp.Or(fromTop(f.File), f.Pos.String()) // GitHub refuses a whole log if one result has no location
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q", uri(f.File), f.Code, f.Kind, f.Name, f.Value))
		seen[sum]++
		results = append(results, result(f, fmt.Sprintf("%x:%d", sum[:8], seen[sum]), fromTop))
	}
	return WriteJSON(w, Object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []Object{{
			"tool":        Object{"driver": Object{"name": "rocshmem-env", "rules": described}},
			"invocations": []Object{{"executionSuccessful": len(notices) == 0, "toolExecutionNotifications": notices}},
			"columnKind":  "unicodeCodePoints", "results": results,
		}},
	})
}

func result(f finding.Finding, fingerprint string, fromTop func(string) string) Object {
	related, replacements := []Object{}, []Object{}
	for i, pos := range f.Related {
		related = append(related, location(i+1, fromTop(pos.File), region(pos.Line, 0, 0, 0)))
	}
	out := Object{
		"ruleId": f.Code, "level": f.Severity, "message": message(withFix(f)), "relatedLocations": related,
		"locations":           []Object{location(0, f.File, region(f.Line, f.Column, f.EndLine, f.EndColumn))},
		"partialFingerprints": Object{"cause/v1": fingerprint},
	}
	for _, e := range f.Edits {
		deleted := region(e.Line, e.Column, e.Line, e.EndColumn)
		replacements = append(replacements, Object{"deletedRegion": deleted, "insertedContent": Object{"text": e.Text}})
	}
	if len(f.Edits) > 0 {
		out["fixes"] = []Object{{
			"description":     message("Write " + quote.Terminal(f.Edits[0].Text)),
			"artifactChanges": []Object{{"artifactLocation": Object{"uri": uri(f.File)}, "replacements": replacements}},
		}}
	}
	return out
}

func location(id int, file string, region Object) Object {
	return Object{"id": id, "physicalLocation": Object{"artifactLocation": Object{"uri": uri(file)}, "region": region}}
}

func region(line, column, endLine, endColumn int) Object {
	if min(column, endLine, endColumn) < 1 {
		return Object{"startLine": max(line, 1)}
	}
	return Object{"startLine": line, "startColumn": column, "endLine": endLine, "endColumn": endColumn}
}

func uri(file string) string {
	u := url.URL{Path: strings.TrimPrefix(file, "./")}
	if filepath.IsAbs(file) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(file, "/")
	}
	return u.String()
}

// markup is what a SARIF message would take for a link or a placeholder.
var markup = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func message(text string) Object { return Object{"text": markup.Replace(text)} }
