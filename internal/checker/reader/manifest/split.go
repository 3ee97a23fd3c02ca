package manifest

import (
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// split cuts a Compose command into arguments. It knows quotes, but no shell is involved.
func split(command job.Var) []job.Var {
	var argv []job.Var
	pos, rest := command.Pos, command.Text
	for {
		start := strings.TrimLeft(rest, blanks)
		if start == "" {
			return argv
		}
		pos.Line += strings.Count(rest[:len(rest)-len(start)], "\n")
		arg := job.Var{Value: job.Value{Pos: pos}}
		if arg.Text, rest = cutWord(start); strings.Contains(arg.Text, "$(") {
			arg.Unresolved = command.Unresolved
		}
		pos.Line += strings.Count(start[:len(start)-len(rest)], "\n")
		argv = append(argv, untemplated(arg))
	}
}

const blanks = " \t\r\n"

func cutWord(text string) (word, rest string) {
	var b strings.Builder
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(text):
			i++
			b.WriteByte(text[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(blanks, c) >= 0:
			return b.String(), text[i:]
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), ""
}
