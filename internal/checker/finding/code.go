package finding

// Code is the kind of a finding. Codes appear in JSON, and never change.
type Code string

// The codes. Package rules describes each.
const (
	Invalid      Code = "invalid"
	Conflict     Code = "conflict"
	Misread      Code = "misread"
	Unknown      Code = "unknown"
	Missing      Code = "missing"
	Renamed      Code = "renamed"
	NoEffect     Code = "no-effect"
	Suspicious   Code = "suspicious"
	NotForwarded Code = "not-forwarded"
	Unresolved   Code = "unresolved"
	Mismatch     Code = "mismatch"
	Host         Code = "host"
	Failure      Code = "failure"
	UnusedAllow  Code = "unused-allow"
)
