package finding

import "strings"

// Remarks are what is learnt of a finding after its rule has spoken. They become words in [Finding.Text].
type Remarks struct {
	// Guarded means that the value may never become a setting.
	Guarded bool
	// Library is a sentence on what the job's library does in this case.
	Library string
	// Besides is a sentence on what else must change, if the fix is to work.
	Besides string
	// Doubt is a sentence on what the finding rests on, if that is not sure.
	Doubt    string
	Exported Export
	Held     Hold
	// HeldBy is the place that may use the value, for [HeldUsed].
	HeldBy Pos
	// Likewise counts the other jobs of which the same holds.
	Likewise int
}

// Export is what the commands export and exec do with the value of a finding.
type Export uint8

// The ways to export.
const (
	NotPassedOn Export = iota + 1
	LeftOut
	AsInFix
)

// Hold is why an edit is not made.
type Hold uint8

// The holds.
const (
	HeldMisfit   Hold = iota + 1 // the new text may not fit where the old one stands
	HeldDocument                 // the file is a document or a notebook, and was not named
	HeldTest                     // the file is a test, and was not named
	HeldIndirect                 // the literal is not seen to go straight into an environment
	HeldUsed                     // something may read the value
)

// Text returns the message with its remarks.
func (f Finding) Text() string {
	r, text := f.Remarks, f.Message
	if r.Guarded {
		text = "if this becomes a setting: " + text
	}
	text = addSentence(addSentence(addSentence(text, r.Library), r.Besides), r.Doubt)
	switch r.Exported {
	case NotPassedOn:
		text = addClause(text, "it is not passed on")
	case LeftOut:
		text = addSentence(text, "It is left out")
	case AsInFix:
		text = addSentence(text, "It is passed on as in the fix")
	}
	text = addClause(text, r.hold())
	if r.Likewise > 0 {
		text += " (and likewise in " + Plural(r.Likewise, "more job") + ")"
	}
	return text
}

func (r Remarks) hold() string {
	switch r.Held {
	case HeldMisfit:
		return "the new value may not fit the quotes or the text around it, so change it by hand"
	case HeldDocument:
		return "a document may show this value on purpose, so it is fixed only if you name the file"
	case HeldTest:
		return "a test may have this value on purpose, so it is fixed only if you name the file"
	case HeldIndirect:
		return "this text may serve more than the setting, so only --unsafe-fixes changes it"
	case HeldUsed:
		return r.HeldBy.String() + " may use this value too, so only --unsafe-fixes changes it"
	}
	return ""
}

func addSentence(text, sentence string) string {
	switch {
	case sentence == "":
		return text
	case strings.HasSuffix(text, "?"), strings.HasSuffix(text, "."):
		return text + " " + sentence
	}
	return text + ". " + sentence
}

func addClause(text, clause string) string {
	if clause == "" {
		return text
	}
	return strings.TrimSuffix(text, ".") + "; " + clause
}
