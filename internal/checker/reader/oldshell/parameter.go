package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
)

// volatile lists what a shell sets by itself, so that no default applies.
const volatile = " 0 ? $ ! - _ RANDOM SRANDOM SECONDS PPID UID EUID PWD HOSTNAME LINENO BASHPID BASH_SOURCE BASH_REMATCH EPOCHSECONDS OPTARG OPTIND REPLY PIPESTATUS "

// looked is a parameter before any operator applies.
type looked struct {
	items   []text
	list    bool // it has [@] or [*]
	set     bool
	outside bool
}

func (s *shell) parameter(w *words, p *syntax.ParamExp, q quoting) {
	if p.Param != nil && p.Names != 0 && p.Param.Value != "" && job.MayStartSetting(p.Param.Value) {
		s.namesWith(w, p)
		return
	}
	if p.Param == nil || p.Names != 0 {
		w.add(unknown("depends on "+s.src.quoted(p), s.at(p)))
		return
	}
	l := s.look(p)
	if p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull && s.conditional(w, p, &l, q) {
		return
	}
	if l.outside {
		l.items = []text{unknown("depends on $"+p.Param.Value+", which this file does not set", s.at(p))}
	}
	items := s.edit(p, l)
	if l.list && (p.Param.Value == "*" || index(p) == "*") && (q >= double || w.ifs == "") {
		separator := " "
		if ifs := s.get("IFS").values[0]; ifs.set {
			separator = ifs.text().Slice(0, 1).String()
		}
		items, l.list = []text{join(items, separator)}, false
	}
	if len(items) == 0 && !l.list {
		items = []text{nil}
	}
	for i, item := range items {
		if i > 0 {
			w.end()
		}
		if l.list && q >= double { // an item may stand for several
			w.add(item)
		} else {
			w.addExpansion(item, q)
		}
	}
}

// namesWith expands ${!ROCSHMEM_@}, with which a script passes all settings on.
func (s *shell) namesWith(w *words, p *syntax.ParamExp) {
	for _, name := range slices.Sorted(maps.Keys(s.relevance)) {
		if strings.HasPrefix(name, p.Param.Value) && s.pick(name).set {
			w.end()
			w.add(literal(name, s.at(p)))
		}
	}
	s.spend(len(s.relevance))
}

func index(p *syntax.ParamExp) string {
	if word, ok := p.Index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

func (s *shell) look(p *syntax.ParamExp) looked {
	name := p.Param.Value
	open := func(why string) looked { return looked{items: []text{unknown(why, s.at(p))}, set: true} }
	list := index(p) == "@" || index(p) == "*"
	if p.Excl && !list {
		target := s.pick(name)
		if name = target.text().String(); !syntax.ValidName(name) {
			return open("depends on " + s.src.quoted(p))
		}
		s.claim(name, target.text().Pos())
	}
	position, err := strconv.Atoi(name)
	positional := err == nil && position > 0 || name == "@" || name == "*" || name == "#"
	if positional {
		name, list = arguments, name == "@" || name == "*"
	}
	s.used[name] = true
	v := s.pick(name)
	switch {
	case positional && v.outside:
		return open("depends on the argument $" + p.Param.Value)
	case v.outside:
		if t, ok := s.specialPath(name, s.at(p)); ok {
			return looked{items: []text{t}, set: true}
		}
		if among(name, volatile) || s.inSlurm && strings.HasPrefix(name, "SLURM_") {
			return open("depends on $" + name)
		}
		return looked{outside: true, list: list}
	case list && p.Excl:
		return looked{items: s.keys(v, p), list: true, set: true}
	case list:
		return looked{items: v.items, list: true, set: len(v.items) > 0}
	case (positional || p.Index != nil) && !v.associative && !v.countedTo(position):
		return open(join(v.items, "").Why())
	case p.Param.Value == "#":
		return looked{items: []text{literal(strconv.Itoa(len(v.items)), s.at(p))}, set: true}
	}
	i, why := max(position-1, 0), ""
	if p.Index != nil {
		i, why = s.subscript(v, p.Index)
	}
	if why != "" {
		// Any element can be meant, so each is checked.
		var ok bool
		if i, ok = s.choose(choiceKey{offset: p.Pos().Offset() + 1}, len(v.items)+1, why); !ok || i == len(v.items) {
			return open(why)
		}
	}
	if i < 0 || i >= len(v.items) {
		return looked{}
	}
	return looked{items: v.items[i : i+1], set: true}
}

// counted reports whether the number of items is known. An item that is unknown
// as a whole may stand for any number of them, unless it was in quotes.
func (v value) counted() bool { return !slices.ContainsFunc(v.items, text.MayBeWords) }

// countedTo reports whether the items before a position are counted. Position 0 asks for all.
func (v value) countedTo(position int) bool {
	if position > 0 {
		v.items = v.items[:min(position-1, len(v.items))]
	}
	return v.counted()
}

func (s *shell) keys(v value, p *syntax.ParamExp) []text {
	if !v.associative && !v.counted() {
		return []text{unknown(join(v.items, "").Why(), s.at(p))}
	}
	keys := make([]text, len(v.items))
	for i, item := range v.items {
		if keys[i] = literal(strconv.Itoa(i), s.at(p)); v.associative {
			keys[i] = literal(v.keys[i], item.Pos())
		}
	}
	return keys
}

// subscript returns the place of an element, which may be out of range.
func (s *shell) subscript(v value, expr syntax.ArithmExpr) (i int, why string) {
	if v.associative {
		key := s.key(expr)
		return slices.Index(v.keys, key.String()), key.Why()
	}
	n := s.arithmetic(expr)
	if n.n < 0 {
		n.n += int64(len(v.items))
	}
	return int(n.n), n.why
}

func (s *shell) key(expr syntax.ArithmExpr) text {
	if word, ok := expr.(*syntax.Word); ok && word.Lit() == "" {
		return s.string(word, bare)
	}
	// It was parsed as arithmetic, or blanked out because it is none.
	code, pos := s.src.written(expr), s.at(expr)
	if !strings.ContainsAny(code, "$'\"\\`") {
		return s.src.literal(code, expr.Pos())
	}
	s.spend(parseCost)
	word, err := syntax.NewParser().Document(strings.NewReader(code))
	if err != nil || strings.ContainsAny(code, "'\"\\`(") {
		return unknown("depends on the key "+s.src.quoted(expr), pos)
	}
	defer s.enter(&source{name: s.src.name, code: code, spans: []span{{0, pos}}, holes: s.src.holes})()
	return s.string(word, document)
}

// conditional applies the operators - = + and ?, and reports whether that gave
// the whole result.
func (s *shell) conditional(w *words, p *syntax.ParamExp, l *looked, q quoting) bool {
	op := p.Exp.Op
	whole := join(l.items, " ")
	if op == syntax.ErrorUnset || op == syntax.ErrorUnsetOrNull {
		if op == syntax.ErrorUnsetOrNull && whole.Size() == 0 && !l.outside && !l.list { // the script goes on only if a user fills it in
			s.forget(p.Param.Value, "depends on what $"+p.Param.Value+" is set to", s.at(p))
			l.items = []text{unknown("depends on what $"+p.Param.Value+" is set to", s.at(p))}
		}
		return false
	}
	orNull := op == syntax.AlternateUnsetOrNull || op == syntax.DefaultUnsetOrNull || op == syntax.AssignUnsetOrNull
	present := l.set && (!orNull || whole.Size() > 0)
	if whole.String() == hole && !whole[0].IsPath() {
		way, ok := 0, false
		if p.Exp.Word != nil && s.src.written(p.Exp.Word) != `""` { // an empty default adds nothing to check
			way, ok = s.choose(choiceKey{offset: p.Pos().Offset() + 1}, 2, whole.Why())
		}
		if !ok {
			w.add(whole)
			return true
		}
		present = way == 0
	}
	s.soft = s.soft || l.outside
	alternate := op == syntax.AlternateUnset || op == syntax.AlternateUnsetOrNull
	switch {
	case present && !alternate:
		return false
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		*l = looked{items: []text{s.string(p.Exp.Word, q)}, set: true}
		s.assign(p.Param.Value, scalar(l.items[0], s.at(p)))
		return false
	case q >= double && !l.list:
		w.add(nil)
	}
	if present == alternate && p.Exp.Word != nil {
		s.parts(w, p.Exp.Word.Parts, max(q, operand))
	}
	return true
}

// edit applies the operators that measure or change a value.
func (s *shell) edit(p *syntax.ParamExp, l looked) []text {
	if !p.Length && p.Slice == nil && p.Repl == nil && (p.Exp == nil || p.Exp.Op <= syntax.AssignUnsetOrNull) {
		return l.items
	}
	whole := join(l.items, "")
	open := []text{unknown("depends on "+s.src.quoted(p), s.at(p))}
	onlyCounts := l.list && value{items: l.items}.counted() && p.Repl == nil && p.Exp == nil
	switch {
	case p.Exp != nil && p.Exp.Op == syntax.RemSmallSuffix && p.Exp.Word != nil && p.Exp.Word.Lit() == "/*" && whole.Why() != "" && s.locate(whole).IsPath():
		return []text{s.locate(whole).Join("..").Text(whole.Why(), s.at(p))}
	case whole.Why() != "" && !onlyCounts:
		s.hand(whole, false)
		return []text{unknown(whole.Why(), s.at(p))}
	case l.list && p.Length:
		return []text{literal(strconv.Itoa(len(l.items)), s.at(p))}
	case l.list && p.Slice != nil:
		return s.sublist(p, l.items, open)
	case !l.list && len(l.items) == 0:
		l.items = []text{nil}
	}
	known, ok := s.knownOperator(p)
	edited := make([]text, len(l.items))
	for i, item := range l.items {
		if s.spend(100); !ok || item.Size() > maxEdited {
			s.hand(whole, false)
			return open
		}
		result, err := expand.Literal(&expand.Config{Env: expand.ListEnviron("v=" + item.String())}, &syntax.Word{Parts: []syntax.WordPart{known}})
		if err != nil {
			return open
		}
		s.spend(len(result) / 16)
		edited[i] = literal(result, s.at(p))
	}
	return edited
}

func (s *shell) sublist(p *syntax.ParamExp, items, open []text) []text {
	from, length := s.arithmetic(p.Slice.Offset), number{n: int64(len(items))}
	if p.Slice.Length != nil {
		length = s.arithmetic(p.Slice.Length)
	}
	if p.Index == nil {
		from.n-- // arguments count from 1
	}
	if from.why != "" || length.why != "" || from.n < 0 || length.n < 0 {
		return open
	}
	items = items[min(from.n, int64(len(items))):]
	return items[:min(length.n, int64(len(items)))]
}

// knownOperator returns p on a variable v, with nothing left in it to expand.
func (s *shell) knownOperator(p *syntax.ParamExp) (*syntax.ParamExp, bool) {
	known, ok := &syntax.ParamExp{Param: &syntax.Lit{Value: "v"}, Length: p.Length}, true
	word := func(part syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: []syntax.WordPart{part}} }
	pattern := func(w *syntax.Word) *syntax.Word {
		text, fine := s.pattern(w)
		ok = ok && fine
		return word(&syntax.Lit{Value: text})
	}
	integer := func(expr syntax.ArithmExpr) syntax.ArithmExpr {
		if expr == nil {
			return nil
		}
		n := s.arithmetic(expr)
		ok = ok && n.why == "" && n.n >= -maxEdited && n.n <= maxEdited
		return word(&syntax.Lit{Value: strconv.FormatInt(n.n, 10)})
	}
	switch {
	case p.Slice != nil:
		known.Slice = &syntax.Slice{Offset: integer(p.Slice.Offset), Length: integer(p.Slice.Length)}
	case p.Repl != nil:
		with := s.string(p.Repl.With, bare)
		known.Repl = &syntax.Replace{All: p.Repl.All, Orig: pattern(p.Repl.Orig), With: word(&syntax.SglQuoted{Value: with.String()})}
		ok = ok && !strings.Contains(known.Repl.Orig.Lit(), "(") && with.Why() == "" && with.Size() <= maxEdited && !strings.Contains(with.String(), "&") && strings.IndexAny(known.Repl.Orig.Lit(), "#%") != 0
	case p.Exp != nil:
		known.Exp = &syntax.Expansion{Op: p.Exp.Op, Word: pattern(p.Exp.Word)}
		ok = ok && p.Exp.Op != syntax.OtherParamOps && !strings.ContainsAny(known.Exp.Word.Lit(), `\(`)
	}
	return known, ok
}
