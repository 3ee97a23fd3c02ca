package shell

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
)

// sink is where a command's output goes.
type sink int8

const (
	terminal      sink = iota
	elsewhere          // a file or a pipe, so it may be a job
	substitution       // $(...)
	unknownCaller      // of a function that this script never calls
)

func (s *shell) sinkOf(redirects []*syntax.Redirect) sink {
	out := s.out
	for _, r := range redirects {
		writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.DplOut, syntax.RdrAll, syntax.AppAll}, r.Op)
		switch target := strings.Trim(s.src.written(r.Word), `"'`); {
		case !writes || r.N != nil && r.N.Value != "1" || target == "/dev/stdout":
		case r.Op == syntax.DplOut && target == "2", among(target, " /dev/null /dev/stderr /dev/tty "):
			out = terminal
		default:
			out = elsewhere
			s.rewritten[path.Base(target)]++
		}
	}
	return out
}

// print takes a command's output, which is nil if it is not known.
func (s *shell) print(t text) {
	if s.out == substitution {
		s.each(func() {
			more := t
			if t == nil {
				more = unknown("is printed by a command", finding.Pos{})
			}
			if before := s.pick(captured).text(); !isUnknown(before) {
				s.put(captured, only(s.appended(scalar(before, more.Pos()), more, more.Pos())))
			}
		})
	}
	s.show(t)
}

// show accounts for the mentions in text that is printed.
func (s *shell) show(t text) {
	for m, pos := range s.mentions(t) {
		if at := (job.Claim{Name: m.Name, Pos: pos(m.Start)}); !s.wasPrinted[at] {
			s.wasPrinted[at], s.printed = true, append(s.printed, at)
		}
		if s.out != terminal && m.Role > mention.Bare && !m.Printed {
			s.handMention(t, m, pos, s.out == unknownCaller)
		}
	}
}

// discard accounts for the mentions in text that is only compared, or not used at all.
func (s *shell) discard(t text) {
	out := s.out
	s.out = terminal
	s.show(t)
	s.out = out
}

// printers are the commands whose arguments and input go to their output, or nowhere.
const printers = " echo cat logger grep egrep printenv "

// pass notes that text goes to a command that may act on it. Its mentions then need
// a verdict, even if the same text is printed too.
func (s *shell) pass(t text) {
	for m, pos := range s.mentions(t) {
		s.passed[job.Claim{Name: m.Name, Pos: pos(m.Start)}] = true
	}
}

// hand has the settings checked in text that goes to something which we do not follow.
func (s *shell) hand(t text, doubtful bool) {
	for m, pos := range s.mentions(t) {
		if m.Role >= mention.Bare && !m.Printed {
			s.handMention(t, m, pos, doubtful)
		} else {
			s.claim(m.Name, pos(m.Start))
		}
	}
}

// handOver is hand for values that are about to be forgotten.
func (s *shell) handOver(values ...value) {
	for _, v := range values {
		s.hand(join(v.items, " "), false)
	}
}

func (s *shell) handMention(t text, m mention.Mention, pos func(int) finding.Pos, doubtful bool) {
	at := pos(m.Start)
	at.Line += m.ValueLine - m.Line
	v := job.FromMention(m, at)
	v.Doubtful = v.Doubtful || doubtful
	if len(t) < maxPieces && m.Role == mention.Computed {
		if why := t.Slice(m.Start, m.Statement.End).Why(); why != "" {
			v.Unresolved = why
		}
	}
	if key := (asideKey{v.Name, v.Value}); !s.wasHanded[key] {
		s.wasHanded[key], s.handed = true, append(s.handed, v)
	}
}

// mentions yields those in t, each with a function that says where an offset of t
// was written. The offsets that it is given must not go back.
func (s *shell) mentions(t text) iter.Seq2[mention.Mention, func(int) finding.Pos] {
	return func(yield func(mention.Mention, func(int) finding.Pos) bool) {
		all := t.String()
		if s.spend(len(all) / 64); !mention.Possible(all) {
			return
		}
		rest, start, counted := t, 0, 0 // of rest[0], and how far its lines are counted
		line := t[0].Pos
		pos := func(offset int) finding.Pos {
			for offset >= start+len(rest[0].S) {
				start, rest = start+len(rest[0].S), rest[1:]
				line, counted = rest[0].Pos, start
			}
			line.Line += strings.Count(all[counted:offset], "\n")
			counted = offset
			return line
		}
		for _, m := range mention.Scan("", all) {
			if s.spend(20); !yield(m, pos) {
				return
			}
		}
	}
}

// substitute returns what $(...) gives.
func (s *shell) substitute(c *syntax.CmdSubst) text {
	outer, out := s.get(captured), s.out
	s.put(captured, unset)
	s.out = substitution
	s.subshell(func() { s.statements(c.Stmts) })
	output := s.get(captured)
	s.put(captured, outer)
	s.out = out

	why := "depends on the command " + s.src.quoted(c)
	if slices.ContainsFunc(output.values, func(v value) bool { return isUnknown(v.text()) }) {
		return unknown(why, s.at(c))
	}
	v := s.pickFrom(output, choiceKey{offset: c.Pos().Offset() + 1})
	s.soft, s.doubted = s.soft || v.soft, cmp.Or(s.doubted, v.doubted)
	t := v.text()
	t = t.Slice(0, len(strings.TrimRight(t.String(), "\n")))
	for i := range t {
		if t[i].Kind != plain {
			t[i].Why = why
		}
	}
	return t
}

// isUnknown reports whether t holds the output of a command that is not modelled.
func isUnknown(t text) bool {
	return slices.ContainsFunc(t, func(p piece) bool { return p.Why != "" && p.Pos == finding.Pos{} })
}

// utility models the programs that start no job.
func (s *shell) utility(cmd command) {
	name, args := cmd.name(), cmd.args[1:]
	line := func(t text) text { return slices.Concat(t, literal("\n", cmd.pos)) }
	switch {
	case name == "echo":
		s.status = yes
		s.echo(args, cmd.pos)
	case name == "printf" && len(args) > 0 && format(args[0], args[1:]) != nil:
		s.print(format(args[0], args[1:]))
	case name == "printf" || name == "logger":
		s.show(join(args, " "))
		s.print(nil)
	case name == "cat" && len(args) == 0 && cmd.input != nil:
		s.print(cmd.input)
		s.keepDocument(cmd)
	case name == "hostname":
		s.print(line(location{Kind: thisHost}.Text("depends on the host's name", cmd.pos)))
	case among(name, " conda mamba micromamba pyenv ssh-agent dircolors ") && !mention.Possible(join(args, " ").String()):
		s.print(location{Kind: hook}.Text("depends on "+name, cmd.pos))
	case among(name, " grep egrep printenv ") && s.out == terminal:
		s.show(join(cmd.args, " "))
	default:
		if found, ok := s.pathUtility(cmd); ok {
			s.print(line(found))
			return
		}
		if among(name, " cp mv ln tee sed ") && len(args) > 0 {
			s.rewritten[path.Base(args[len(args)-1].String())]++
		}
		if name == "cat" && s.out != terminal {
			s.scanScripts(args)
		}
		s.hand(join(cmd.args, " "), name == "awk")
		s.hand(cmd.input, false)
		s.print(nil)
	}
}

// format returns the output of printf if that has only %s, %d and \n, and nil otherwise.
func format(layout text, args []text) text {
	out, all := literal("", layout.Pos()), layout.String()
	for start := 0; layout.Why() == "" && len(all) < maxEdited; {
		n := strings.IndexAny(all[start:], `%\`)
		if n < 0 {
			if len(args) > 0 { // the layout would be used again
				return nil
			}
			return append(out, layout.From(start)...)
		}
		out = append(out, layout.Slice(start, start+n)...)
		switch verb := all[start+n : min(start+n+2, len(all))]; {
		case verb == `\n`:
			out = append(out, literal("\n", layout.Pos())...)
		case len(args) > 0 && (verb == "%s" || verb == "%d" && isDecimal(args[0].String())):
			out, args = append(out, args[0]...), args[1:]
		default:
			return nil
		}
		start += n + 2
	}
	return nil
}

func isDecimal(word string) bool {
	n, err := strconv.Atoi(word)
	return err == nil && strconv.Itoa(n) == word
}

func (s *shell) echo(args []text, pos finding.Pos) {
	end, escapes := "\n", false
	for ; len(args) > 0 && among(args[0].String(), " -n -e -E -ne -en "); args = args[1:] {
		if escapes = escapes || strings.Contains(args[0].String(), "e"); strings.Contains(args[0].String(), "n") {
			end = ""
		}
	}
	t := slices.Concat(join(args, " "), literal(end, pos))
	if escapes && strings.Contains(t.String(), `\`) {
		s.show(t)
		t = nil
	}
	s.print(t)
}
