package main

import (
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

// finish returns the error of a command's output, or else the verdict.
func finish(written error, findings []finding.Finding) error {
	if written != nil {
		return written
	}
	return verdict(findings)
}

func verdict(findings []finding.Finding) error {
	if finding.Count(findings, finding.Error) > 0 {
		return errFindings
	}
	return nil
}
