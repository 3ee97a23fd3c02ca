package main

import (
	"cmp"
	"os"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
)

func write(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

// warn prints findings beside a command's real output, and returns the verdict.
func warn(findings []finding.Finding) error {
	if len(findings) > 0 {
		_, _ = os.Stderr.WriteString(output.StyleFor(os.Stderr).Findings(findings)) // nowhere left to report to
	}
	return verdict(findings)
}

// report prints a command's result, as JSON or as text, and returns the error of that, or else the verdict.
func report(asJSON bool, doc output.Document, text string) (err error) {
	if asJSON {
		err = output.WriteJSON(os.Stdout, doc)
	} else {
		err = write(text)
	}
	return cmp.Or(err, verdict(doc.Findings))
}

func verdict(findings []finding.Finding) error {
	if finding.Count(findings, finding.Error) > 0 {
		return errFindings
	}
	return nil
}
