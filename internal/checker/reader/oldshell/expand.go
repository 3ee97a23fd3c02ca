package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// words gathers the fields of an expansion. Package expand cannot serve here: it
// has no way to say that a part of a word is unknown.
type words struct {
	done         []text
	current      text
	open         bool   // current is a field, even if it is empty
	ifs          string // empty where nothing is split
	size, pieces int
}

func (w *words) add(t text) {
	w.open = true
	for _, p := range t {
		if p.S != "" {
			w.current, w.size = append(w.current, p), w.size+len(p.S)
			w.pieces++
		}
	}
}

func (w *words) end() {
	if w.open {
		w.done, w.current, w.open = append(w.done, w.current), nil, false
		w.size++
	}
}

const tooLarge = "depends on a value that is too large to follow"

// addExpansion adds the result of an expansion, which is split unless it is in quotes.
func (w *words) addExpansion(t text, q quoting) {
	if q < double {
		w.addLoose(t)
		return
	}
	w.add(t.AsOneWord())
}

// addLoose adds the result of an expansion that is not in quotes.
func (w *words) addLoose(t text) {
	for _, p := range t {
		for p.Why == "" {
			i := strings.IndexAny(p.S, w.ifs)
			if i < 0 {
				break
			}
			if i > 0 {
				w.add(literal(p.S[:i], p.Pos))
			}
			w.end()
			if p.S[i] == '\n' {
				p.Pos.Line++
			}
			p.S = p.S[i+1:]
		}
		if p.S != "" {
			p.Quoted = false
			w.add(text{p})
		}
	}
}

// quoting is the context of a part of a word.
type quoting int

const (
	bare     quoting = iota
	operand          // bare inside ${X:-...}, where even literal text is split
	double           // in double quotes
	document         // in a here-document
)

// fields expands the words of a command.
func (s *shell) fields(args ...*syntax.Word) []text {
	w := words{ifs: " \t\n"}
	if ifs := s.pickFrom(s.get("IFS"), choiceKey{}); ifs.set && ifs.text().Why() == "" {
		w.ifs = ifs.text().String()
	}
	for _, arg := range args {
		for _, word := range s.braces(arg) {
			s.parts(&w, word.Parts, bare)
			if s.src.crlf != nil && s.src.endsInCR(arg) && strings.Contains(w.current.String(), "ROCSHMEM_") && strings.Contains(w.current.String(), "=") {
				w.add(literal("\r", w.current.Pos()))
			}
			w.end()
		}
	}
	s.spend(w.size/16 + w.pieces)
	return w.done
}

func (s *shell) braces(word *syntax.Word) []*syntax.Word {
	if !strings.Contains(s.src.written(word), "{") {
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(split) {
		return []*syntax.Word{word}
	}
	var all []*syntax.Word
	for one, err := range expand.BracesSeq(nil, split) {
		if s.spend(1); err != nil || len(all) > maxUnrolled {
			// Too many to follow: stand in for the rest with something unknown.
			return append(all, &syntax.Word{Parts: []syntax.WordPart{&syntax.ExtGlob{OpPos: word.Pos(), Pattern: &syntax.Lit{}}}})
		}
		for i, part := range one.Parts {
			if lit, ok := part.(*syntax.Lit); ok { // these have lost their places
				one.Parts[i] = &syntax.Lit{ValuePos: word.Pos(), ValueEnd: word.End(), Value: lit.Value}
			}
		}
		all = append(all, one)
	}
	return all
}

// string expands a word that is not split, such as the value of an assignment.
func (s *shell) string(word *syntax.Word, q quoting) text {
	if word == nil {
		return nil
	}
	var w words
	s.parts(&w, word.Parts, q)
	w.end()
	s.spend(w.size/16 + w.pieces)
	return join(w.done, " ")
}

func (s *shell) parts(w *words, parts []syntax.WordPart, q quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value := part.Value
			if i == 0 && q == bare && (value == "~" || strings.HasPrefix(value, "~/")) {
				w.add(unknown("depends on the home folder", s.at(part)))
				value = value[1:]
			}
			if t := s.src.literal(unescape(value, q), part.Pos()); q == operand && !strings.Contains(value, `\`) {
				w.addLoose(t)
			} else {
				w.add(t)
			}
		case *syntax.SglQuoted:
			value := part.Value
			if part.Dollar {
				value, _, _ = expand.Format(&expand.Config{}, value, nil) // without arguments it cannot fail
				value, _, _ = strings.Cut(value, "\x00")
			}
			w.add(s.src.literal(value, part.Pos()))
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				w.add(nil)
			}
			s.parts(w, part.Parts, double)
		case *syntax.ParamExp:
			s.parameter(w, part, q)
		case *syntax.ArithmExp:
			w.add(s.arithmetic(part.X).text(s.at(part)).AsOneWord())
		case *syntax.CmdSubst:
			w.addExpansion(s.substitute(part), q)
		case *syntax.ProcSubst:
			out := s.out
			s.out = elsewhere
			s.subshell(func() { s.statements(part.Stmts) })
			s.out = out
			w.add(unknown("depends on the command "+s.src.quoted(part), s.at(part)))
		default:
			w.add(unknown("depends on a pattern or a long list", s.at(part)))
		}
		if w.size > 4*maxValueSize || w.pieces > 64*maxPieces {
			s.hand(join(append(w.done, w.current), " "), false)
			*w = words{ifs: w.ifs}
			w.add(unknown(tooLarge, s.at(part)))
		}
	}
}

func unescape(s string, q quoting) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (q < double || strings.IndexByte("$`\\", s[i+1]) >= 0 || q == double && s[i+1] == '"') {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// pattern expands a word in which only what is unquoted is special.
func (s *shell) pattern(word *syntax.Word) (string, bool) {
	if word == nil {
		return "", true
	}
	var b strings.Builder
	for _, part := range word.Parts {
		t := s.string(&syntax.Word{Parts: []syntax.WordPart{part}}, bare)
		if t.Why() != "" {
			return "", false
		}
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(part.Value)
		case *syntax.SglQuoted, *syntax.DblQuoted:
			b.WriteString(pattern.QuoteMeta(t.String(), 0))
		default:
			b.WriteString(t.String())
		}
	}
	return b.String(), b.Len() <= maxEdited
}
