package release

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed table_messages.txt
var messageTable string

// Message is a line that a job's log may hold.
type Message struct {
	Level Level
	Form  LineForm
	In    Set
	// Parts are the pieces of its text that never vary, in order. One is empty where it starts or ends with anything.
	Parts []string
	*Meaning
}

// Meaning is what one or more messages tell. Its Cause may have {name}, for the setting that the line names.
type Meaning struct {
	Cause string
	Cures []string
	// Override is the one of Cures with which the job goes on, though the message is still printed.
	Override string
}

// Level says what a message means for the job.
type Level string

// The levels of the library's messages, and then those of a shell's or a launcher's.
const (
	LevelError   Level = "error"   // the process ends
	LevelOther   Level = "other"   // it is an error, and its cause is not known
	LevelTimeout Level = "timeout" // the process ends, perhaps only because another did
	LevelEcho    Level = "echo"    // the process ends because another did
	LevelWarning Level = "warning" // the job goes on
	LevelProbe   Level = "probe"   // a backend is ruled out, and the job may not need it

	LevelAbort  Level = "abort"
	LevelFault  Level = "fault" // its Cures are for the calls of the library that fail with no message
	LevelEnding Level = "ending"
)

// IsLibrary reports whether the C++ library prints the messages of a level.
func (l Level) IsLibrary() bool { return l != LevelAbort && l != LevelFault && l != LevelEnding }

// LineForm says what a line must look like for a message to be the library's.
type LineForm string

// The forms. A tag is the level and the PE, as in "E0003 ".
const (
	FormAny    LineForm = "any"    // no other program has these words
	FormLine   LineForm = "line"   // they are all of the line, but for a tag
	FormShort  LineForm = "short"  // the same, and with no tag they may still be another program's
	FormMarked LineForm = "marked" // they follow a tag, or the line names a file of the library's source
)

// Tagging returns the releases that put a tag before their messages.
func Tagging() Set { return parseSet("7.13+") }

// Messages returns the table of messages. The caller must not change it.
var Messages = sync.OnceValue(func() []Message {
	var all []Message
	meaning := &Meaning{}
	for line := range strings.Lines(messageTable) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case line == "" || line[0] == '#':
			meaning = &Meaning{}
		case line[0] != ' ':
			head, text, _ := strings.Cut(line, " | ")
			words := strings.Fields(head)
			all = append(all, Message{Level(words[0]), LineForm(words[1]), parseSet(words[2]), strings.Split(text, "*"), meaning})
		case meaning.Cause == "":
			meaning.Cause = strings.TrimSpace(line)
		default:
			mark, cure, _ := strings.Cut(strings.TrimSpace(line), " ")
			meaning.Cures = append(meaning.Cures, cure)
			if mark == "!" {
				meaning.Override = cure
			}
		}
	}
	return all
})
